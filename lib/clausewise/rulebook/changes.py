"""What differs between two versions of a book."""

from collections import Counter
from typing import Any

import pandas as pd

from clausewise.rulebook.book import Book
from clausewise.rulebook.explanation import START

_COLUMNS = ["change", "label", "rule", "old_points", "new_points", "note"]


def compare_books(old: Book, new: Book) -> pd.DataFrame:
    """List the rules that were added or removed, and those whose points changed.

    Returns
    -------
    DataFrame
        `change` is "added", "removed" or "changed". `label`, `rule`, `old_points`, `new_points` and `note`
        describe the rule. A reworded rule is one removed and one added. Starting points are "(start)".
    """
    before, after = _points(old), _points(new)
    notes = {(rule.label, str(rule.when)): rule.note for rule in old.rules + new.rules if rule.note}
    rows = [
        (change, *key, before.get(key), after.get(key), notes.get(key, ""))
        for change, keys in [
            ("added", [key for key in after if key not in before]),
            ("removed", [key for key in before if key not in after]),
            ("changed", [key for key in after if key in before and before[key] != after[key]]),
        ]
        for key in keys
    ]
    return pd.DataFrame(rows, columns=_COLUMNS).astype({"old_points": "Int64", "new_points": "Int64"})


def _points(book: Book) -> Counter[tuple[Any, str]]:
    """A rule that is written twice counts as one, with the sum of its points."""
    points = Counter({(label, START): book.start.get(label, 0) for label in book.labels})
    for rule in book.rules:
        points[rule.label, str(rule.when)] += rule.points
    return points
