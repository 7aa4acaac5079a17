"""What a model learns from: one label for each text, several labels, or a teacher's probabilities."""

import re
import warnings
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, issparse

from clausewise._utils.checks import SETS, as_labels, check_classes, check_ordered_labels

MAX_LONE_CLASSES = 200  # with under two texts each, more classes than this are taken for identifiers


@dataclass(frozen=True, eq=False)
class Targets:
    """The training targets of some texts.

    Attributes
    ----------
    classes : ndarray of shape (n_classes,)
        In sorted order.
    matrix : csr_array of shape (n_texts, n_classes)
        1 for each of a text's labels, or a teacher's probabilities.
    weights : ndarray of shape (n_texts,)
        Sample weights, with the class weights multiplied in.
    multilabel : bool
        Whether a text may have any number of labels.
    indicator : bool
        Whether those came as a matrix of 0 and 1.
    """

    classes: NDArray
    matrix: csr_array
    weights: NDArray[np.float64]
    multilabel: bool = False
    indicator: bool = False

    @cached_property
    def codes(self) -> NDArray[np.intp]:
        """The position in `classes` of each text's most probable class."""
        if (np.diff(self.matrix.indptr) == 1).all():  # scipy's argmax loops over the rows in Python
            return self.matrix.indices.astype(np.intp)
        return np.asarray(self.matrix.argmax(axis=1), np.intp).ravel()

    def __len__(self) -> int:
        return self.matrix.shape[0]

    def take(self, rows: NDArray[np.integer]) -> "Targets":
        """Return the targets of some of the texts."""
        return replace(self, matrix=self.matrix[rows], weights=self.weights[rows])


def as_targets(labels: Any, n_texts: int, sample_weight: Any = None, class_weight: Any = None) -> Targets:
    """Read the arguments of `fit`. The weights mean what they do in scikit-learn."""
    targets = read_labels(labels, n_texts)
    check_classes(targets.classes)
    if not targets.indicator:
        _check_names(targets.classes.tolist(), targets.matrix.nnz)
    elif (targets.classes[:-1] >= targets.classes[1:]).any():  # the columns of the answers are sorted
        raise ValueError("The columns of labels must be distinct and sorted: use labels.sort_index(axis=1).")
    if sample_weight is None and class_weight is None:
        return targets
    weights = targets.weights * _sample_weights(sample_weight, n_texts)
    if class_weight is not None:
        weights = weights * _class_weights(class_weight, targets, weights)
    if not weights.any():
        raise ValueError("Every text has a weight of 0, so there is nothing to learn from.")
    return replace(targets, weights=weights)


def read_labels(labels: Any, n_texts: int) -> Targets:
    """Read a label for each text, a list of labels for each, or scikit-learn's matrix of 0 and 1."""
    if not isinstance(labels, Targets):
        check_ordered_labels(labels)
        labels = labels if hasattr(labels, "shape") else list(labels)  # an iterator can be read only once
        matrix = _indicator_matrix(labels)
        labels = _from_names(labels) if matrix is None else _from_matrix(matrix, labels)
    if len(labels) != n_texts:
        raise ValueError(f"There are {n_texts:,} texts but {len(labels):,} labels.")
    return labels


def _check_names(names: list[Any], n_labels: int) -> None:
    found = f"There are {len(names):,} different labels among {n_labels:,}. Is this a column of identifiers?"
    if len(names) > max(MAX_LONE_CLASSES, n_labels / 2):
        raise ValueError(f"{found} Labels must repeat.")
    if len(names) > max(10, n_labels / 2):  # one example for each of a few classes is a task too
        warnings.warn(found, stacklevel=5)
    if written := [name for name in names if re.match(r"""\[(['"]|\d+,? [\d, ]+]$)""", str(name))]:
        warnings.warn(
            f"The label {written[0]!r:.60} is a string, and counts as one class. If it is several labels, "
            "give a list for each text, or read the table with load_corpus.",
            stacklevel=5,
        )


def _indicator_matrix(labels: Any) -> csr_array | None:
    """Return labels that have a column for each class as numbers, and None for any other form."""
    if issparse(labels):
        return csr_array(labels, dtype=float, copy=True)
    nested = getattr(labels, "ndim", 1) == 1
    if nested and not all(isinstance(cell, list | tuple | np.ndarray) for cell in labels):
        return None
    cells = np.array([list(cell) for cell in labels] if nested else labels, object)
    if cells.ndim != 2 or cells.shape[1] < 2:
        return None
    values = set(cells.ravel().tolist())
    if nested and not any(isinstance(value, float) and value % 1 for value in values):
        # Lists with a third value, or that all name the same two, are lists of labels.
        same_pair = cells.shape[1] == len(values) == 2 and (cells == cells[0]).all()
        if len(values) > 2 or same_pair or (cells.shape[1] == 2 and not values <= {0, 1, "0", "1"}):
            return None
    try:
        return csr_array(cells.astype(float))
    except (TypeError, ValueError):
        return csr_array([[np.nan]])


def _from_matrix(matrix: csr_array, labels: Any) -> Targets:
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    if (matrix.data != 1).any():
        if ((matrix.data > 0) & (matrix.data <= 1)).all():
            raise ValueError(
                "The labels look like probabilities. Give each text its likeliest class, with "
                "labels.argmax(axis=1), or learn from the model that gave them, with clausewise.teach."
            )
        raise ValueError(
            "A matrix of labels needs a column for each label, and 0 or 1 in every cell. "
            "Or give each text a list of its labels, such as ['late', 'refund']."
        )
    classes = as_labels(getattr(labels, "columns", range(matrix.shape[1])))
    return Targets(classes, matrix, np.ones(matrix.shape[0]), multilabel=True, indicator=True)


def _from_names(labels: Any) -> Targets:
    cells = np.asarray(labels, object).tolist() if hasattr(labels, "shape") else labels
    multilabel = getattr(labels, "ndim", 1) == 1 and any(
        issubclass(kind, SETS) for kind in set(map(type, cells))
    )
    if isinstance(labels, list) and all(isinstance(cell, list | tuple) and len(cell) == 1 for cell in labels):
        multilabel = False  # a column vector, as `table[["label"]].values.tolist()` gives
    if multilabel:
        sets = [_label_set(cell, row) for row, cell in enumerate(cells)]
        flat, sizes = as_labels([label for cell in sets for label in cell]), list(map(len, sets))
    else:
        flat = as_labels(labels)
        sizes = [1] * len(flat)
    classes = np.array(sorted(set(flat.tolist())), flat.dtype)
    numbers = {label: code for code, label in enumerate(classes.tolist())}
    codes = np.fromiter(map(numbers.__getitem__, flat.tolist()), np.int32, len(flat))
    indptr = np.r_[0, np.cumsum(sizes)].astype(np.int32)
    matrix = csr_array((np.ones(len(codes)), codes, indptr), shape=(len(sizes), len(classes)))
    matrix.sort_indices()
    return Targets(classes, matrix, np.ones(len(sizes)), multilabel)


def _label_set(cell: Any, row: int) -> dict[Any, None]:
    if not isinstance(cell, SETS):
        raise ValueError(f"Some texts have a list of labels, but text {row} has {cell!r}. Use [] for none.")
    return dict.fromkeys(as_labels(list(cell)).tolist())


def _sample_weights(sample_weight: Any, n_texts: int) -> NDArray[np.float64]:
    weights = np.asarray(1.0 if sample_weight is None else sample_weight, np.float64)
    if weights.shape not in [(), (n_texts,)] or not (np.isfinite(weights) & (weights >= 0)).all():
        raise ValueError(f"sample_weight needs a number of at least 0 for each of the {n_texts:,} texts.")
    return weights


def _class_weights(class_weight: Any, targets: Targets, weights: NDArray) -> NDArray[np.float64]:
    """Give each text the weight of its class, or the mean weight of its classes."""
    classes = targets.classes
    if isinstance(class_weight, dict):
        known = set(classes.tolist())
        unknown = [label for label in class_weight if label not in known]
        if unknown and not known <= set(class_weight):  # if every class has a weight, none is misspelt
            raise ValueError(f"class_weight names {unknown[0]!r}, which is not among the labels.")
        by_class = np.array([class_weight.get(label, 1) for label in classes.tolist()], float)
        if not (np.isfinite(by_class) & (by_class >= 0)).all():
            raise ValueError("class_weight needs a number of at least 0 for each class that it names.")
    elif isinstance(class_weight, str) and class_weight == "balanced":
        totals = weights @ targets.matrix
        by_class = totals.sum() / len(classes) / np.where(totals > 0, totals, np.inf)
    else:
        raise ValueError(f"class_weight must be None, 'balanced' or a dict by label, not {class_weight!r}.")
    shares = targets.matrix.sum(axis=1)
    return np.divide(targets.matrix @ by_class, shares, out=np.ones(len(targets)), where=shares > 0)
