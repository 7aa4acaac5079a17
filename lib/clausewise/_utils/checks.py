"""Checks of arguments, shared by the estimators."""

from collections.abc import Iterable, Mapping, Set
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

SETS = (list, tuple, set, frozenset, np.ndarray)  # what may hold the labels of one text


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


def check_ordered_labels(labels: Any) -> None:
    """Refuse what cannot hold labels in the order of their texts."""
    if isinstance(labels, str | bytes | Mapping) or not isinstance(labels, Iterable):
        raise ValueError("Expected a list or one column of labels, one per text, such as table['label'].")
    if isinstance(labels, Set):
        raise ValueError("A set has no order. Give the labels as a list, one per text.")


def as_labels(labels: Any, n_texts: int | None = None) -> NDArray:
    """Return one label per text as an array, or say what is wrong with them."""
    check_ordered_labels(labels)
    cells = np.asarray(labels if hasattr(labels, "shape") else list(labels), dtype=object)
    values = cells.ravel().tolist()
    kinds = set(map(type, values))
    if cells.shape[1:] not in [(), (1,)] or any(issubclass(kind, SETS) for kind in kinds):
        raise ValueError("Some texts have several labels, and this needs exactly one for each text.")
    if n_texts is not None and len(values) != n_texts:
        raise ValueError(f"There are {n_texts:,} texts but {len(values):,} labels.")
    if kinds and all(issubclass(kind, str) for kind in kinds):
        return np.array(values if kinds == {str} else list(map(str, values)), dtype=object)
    for row, value in enumerate(() if kinds <= {int, bool} else values):
        if not isinstance(value, str | Real | np.bool_) or value != value:
            raise ValueError(f"Label {row} is {value!r}: missing, or neither a word nor a number.")
    if any(issubclass(kind, str) for kind in kinds):
        raise ValueError("The labels mix words and numbers. Use one kind, such as labels.astype(str).")
    numbers = np.array(values)
    if numbers.dtype.kind == "f" and not (np.isfinite(numbers) & (numbers == np.round(numbers))).all():
        raise ValueError("The labels are continuous numbers, not classes. Group them into classes first.")
    return numbers


def plain_labels(labels: Any) -> list[Any]:
    """Return one plain Python value for each text. Unlike `as_labels`, this takes any mix of values."""
    import pandas as pd  # predicting from a saved model does not need it

    check_ordered_labels(labels)
    if getattr(labels, "ndim", 1) != 1:
        raise ValueError("Expected a list or one column of labels, such as table['label'].")
    values = labels.tolist() if hasattr(labels, "tolist") else list(labels)
    for row, label in enumerate(values):
        if pd.api.types.is_list_like(label):
            raise ValueError(f"Label {row} is {label!r:.40}. Each text needs exactly one label.")
        if pd.isna(label):
            raise ValueError(f"Label {row} is missing. Drop the texts that have no label.")
    return [label.item() if isinstance(label, np.generic) else label for label in values]


def check_classes(classes: NDArray) -> None:
    """Refuse to learn from fewer than two classes."""
    if len(classes) < 2:
        found = f"only one class, {classes.tolist()[0]!r}" if len(classes) else "no rows"
        raise ValueError(f"Learning needs at least two classes, but the labels have {found}.")
