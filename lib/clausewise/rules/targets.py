"""What a model learns from: one label for each text, several labels, or a teacher's probabilities."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.utils.class_weight import compute_class_weight

from clausewise._utils.checks import as_label_sets, as_labels, check_classes, has_label_sets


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
    """

    classes: NDArray
    matrix: csr_array
    weights: NDArray[np.float64]
    multilabel: bool = False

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
    targets = labels if isinstance(labels, Targets) else _encode(labels, n_texts)
    if len(targets) != n_texts:
        raise ValueError(f"There are {n_texts:,} texts but {len(targets):,} labels.")
    check_classes(targets.classes)
    if sample_weight is None and class_weight is None:
        return targets
    weights = targets.weights * _sample_weights(sample_weight, n_texts)
    if class_weight is not None:
        weights = weights * _class_weights(class_weight, targets, weights)
    if not weights.any():
        raise ValueError("Every text has a weight of 0, so there is nothing to learn from.")
    return replace(targets, weights=weights)


def _encode(labels: Any, n_texts: int) -> Targets:
    if labels is not None and not isinstance(labels, str) and not hasattr(labels, "shape"):
        labels = list(labels)  # an iterator can be read only once
    multilabel = has_label_sets(labels)
    if multilabel:
        flat, sizes = as_label_sets(labels, n_texts)
    else:
        flat, sizes = as_labels(labels, n_texts), np.ones(n_texts, np.intp)
    classes = np.array(sorted(set(flat.tolist())), flat.dtype)
    numbers = {label: code for code, label in enumerate(classes.tolist())}
    codes = np.fromiter(map(numbers.__getitem__, flat.tolist()), np.int32, len(flat))
    indptr = np.r_[0, np.cumsum(sizes)].astype(np.int32)
    matrix = csr_array((np.ones(len(codes)), codes, indptr), shape=(n_texts, len(classes)))
    matrix.sort_indices()
    return Targets(classes, matrix, np.ones(n_texts), multilabel)


def _sample_weights(sample_weight: Any, n_texts: int) -> NDArray[np.float64]:
    weights = np.asarray(1.0 if sample_weight is None else sample_weight, np.float64)
    if weights.shape not in [(), (n_texts,)] or not (np.isfinite(weights) & (weights >= 0)).all():
        raise ValueError(f"sample_weight needs a number of at least 0 for each of the {n_texts:,} texts.")
    return weights


def _class_weights(class_weight: Any, targets: Targets, weights: NDArray) -> NDArray[np.float64]:
    """Give each text the weight of its class, or the mean weight of its classes."""
    classes = targets.classes
    if isinstance(class_weight, dict):
        if unknown := [label for label in class_weight if label not in set(classes.tolist())]:
            raise ValueError(f"class_weight names {unknown[0]!r}, which is not among the labels.")
        by_class = compute_class_weight(class_weight, classes=classes, y=classes)
        if not (np.isfinite(by_class) & (by_class >= 0)).all():
            raise ValueError("class_weight needs a number of at least 0 for each class that it names.")
    elif isinstance(class_weight, str) and class_weight == "balanced":
        totals = weights @ targets.matrix
        by_class = totals.sum() / len(classes) / np.where(totals > 0, totals, np.inf)
    else:
        raise ValueError(f"class_weight must be None, 'balanced' or a dict by label, not {class_weight!r}.")
    shares = targets.matrix.sum(axis=1)
    return np.divide(targets.matrix @ by_class, shares, out=np.ones(len(targets)), where=shares > 0)
