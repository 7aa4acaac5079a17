"""Matching a model's names for its classes to the user's labels."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from clausewise.data.labels import fold

_SPELLINGS = {"neg": "negative", "pos": "positive", "false": "0", "true": "1"}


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
