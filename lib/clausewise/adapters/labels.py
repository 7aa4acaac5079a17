"""Matching a model's names for its classes to the user's labels."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from clausewise.data.labels import fold

_SPELLINGS = {"neg": "negative", "pos": "positive", "false": "0", "true": "1"}


def as_labels(labels: Any) -> list[Any]:
    """Return one plain Python value for each text, or say what is wrong."""
    if isinstance(labels, str | bytes) or getattr(labels, "ndim", 1) != 1 or not isinstance(labels, Iterable):
        raise ValueError("Expected a list or one column of labels, such as table['label'].")
    values = labels.tolist() if hasattr(labels, "tolist") else list(labels)
    for row, label in enumerate(values):
        if pd.api.types.is_list_like(label):
            raise ValueError(f"Label {row} is {label!r:.40}. Each text needs exactly one label.")
        if pd.isna(label):
            raise ValueError(f"Label {row} is missing. Drop the texts that have no label.")
    return [label.item() if isinstance(label, np.generic) else label for label in values]


def distinct(labels: Iterable[Any]) -> list[Any]:
    """Return the different labels in scikit-learn's order, or by their spelling if they have no order."""
    found = set(labels)
    try:
        return sorted(found)
    except TypeError:
        return sorted(found, key=repr)


def find(label: Any, classes: Sequence[Any]) -> int | None:
    """Return which class a label names: "POSITIVE" is "pos", and "LABEL_1" is 1. None if no single one."""
    if label in classes:
        return classes.index(label)
    matches = [number for number, name in enumerate(classes) if _meaning(name) == _meaning(label)]
    return matches[0] if len(matches) == 1 else None


def _meaning(label: Any) -> str:
    name = re.sub(r"^(?:label_)?(-?\d+)(?:\.0+)?$", r"\1", fold(str(label)))
    return _SPELLINGS.get(name, name)
