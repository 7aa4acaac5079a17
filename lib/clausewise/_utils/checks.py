"""Checks of arguments, shared by the estimators."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d


def check_number(name: str, value: Any, low: float, high: float = np.inf, *, whole: bool = False) -> None:
    """Refuse anything but a number from `low` to `high`."""
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral if whole else Real)
        or not low <= float(value) <= high
    ):
        span = f"of at least {low:,}" if high == np.inf else f"from {low:,} to {high:,}"
        raise ValueError(f"{name} must be a {'whole ' if whole else ''}number {span}, not {value!r}.")


def check_choice(name: str, value: Any, *choices: Any) -> None:
    """Refuse anything but one of `choices`."""
    if not any(np.ndim(value) == 0 and value == choice for choice in choices):
        raise ValueError(f"{name} must be {' or '.join(map(repr, choices))}, not {value!r}.")


def as_labels(labels: Any, n_texts: int) -> NDArray:
    """Return one label per text as an array, or say what is wrong with them."""
    if labels is None or isinstance(labels, str):
        raise ValueError("Expected a list of labels, one per text.")
    cells = np.asarray(labels if hasattr(labels, "shape") else list(labels), dtype=object)
    if cells.shape[1:] not in [(), (1,)] or any(isinstance(x, list | tuple | set) for x in cells.flat):
        raise ValueError("Some texts have several labels. Give each exactly one, or fit one model per label.")
    values = column_or_1d(cells).tolist()
    if len(values) != n_texts:
        raise ValueError(f"There are {n_texts:,} texts but {len(values):,} labels.")
    for row, value in enumerate(values):
        if not isinstance(value, str | Real | np.bool_) or value != value:
            raise ValueError(f"Label {row} is {value!r}: missing, or neither a word nor a number.")
    kinds = {isinstance(value, str) for value in values}
    if len(kinds) > 1:
        raise ValueError("The labels mix words and numbers. Use one kind, such as labels.astype(str).")
    if kinds == {True}:
        return np.array(values, dtype=object)
    check_classification_targets(np.array(values))
    return np.array(values)


def check_classes(classes: NDArray) -> None:
    """Refuse to learn from fewer than two classes."""
    if len(classes) < 2:
        found = f"only one class, {classes.tolist()[0]!r}" if len(classes) else "no rows"
        raise ValueError(f"Learning needs at least two classes, but the labels have {found}.")
