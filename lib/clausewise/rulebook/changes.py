"""What differs between two versions of a book."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

import pandas as pd

from clausewise.rulebook.book import Book
from clausewise.rulebook.explanation import OTHERWISE, START
from clausewise.rulebook.language import Term, Word, bind, canonical, lists_in

TEMPERATURE = "(temperature)"
_COLUMNS = ["change", "label", "rule", "old_points", "new_points", "note", "old", "new"]


class _Part(NamedTuple):
    """A rule or a setting. `value` is all that can differ about it, in words."""

    rule: str = ""
    value: str = ""
    points: int | None = None
    note: str = ""


def compare_books(old: Book, new: Book) -> pd.DataFrame:
    """List every difference that can change a label, a probability or whether a text is unsure.

    Returns
    -------
    DataFrame
        `change` is "added", "removed" or "changed", and `old` and `new` say in words from what to what.
        `label`, `rule`, `old_points`, `new_points` and `note` describe a rule; a reworded one is removed and
        added. For a list or setting, `rule` is such as "@card" or "(min_lead)", and `label` may be "".
    """
    before, after = _parts(old), _parts(new)
    changes = [("added", key) for key in after if key not in before]
    changes += [("removed", key) for key in before if key not in after]
    changes += [("changed", key) for key in after if key in before and before[key].value != after[key].value]
    rows = []
    for change, key in changes:
        was, now = before.get(key, _Part()), after.get(key, _Part())
        about = (key[0], now.rule or was.rule, was.points, now.points, now.note or was.note)
        rows.append((change, *about, was.value, now.value))
    return pd.DataFrame(rows, columns=_COLUMNS).astype({"old_points": "Int64", "new_points": "Int64"})


def _parts(book: Book) -> dict[tuple[Any, str], _Part]:
    """Key the parts by label and meaning. A rule that is written twice is one, with the sum of its points."""
    starts = {label: book.start.get(label, 0) for label in book.labels}
    parts = {(label, START): _Part(START, f"{points:+}", points) for label, points in starts.items()}
    gains: dict[tuple[Any, str], Counter[int]] = defaultdict(Counter)  # by priority
    names = {
        name: [Term((Word(f"@{name}"),))] for name in book.lists
    }  # a list's terms get a row of their own
    for rule in book.rules:
        key = rule.label, canonical(bind(rule.when, names))
        gains[key][rule.priority] += rule.points
        worth = [f"{n:+}, priority {rank}" if rank else f"{n:+}" for rank, n in sorted(gains[key].items())]
        note = rule.note or parts.get(key, _Part()).note
        parts[key] = _Part(str(rule.when), "; ".join(worth), gains[key].total(), note)
    used = sorted({name for rule in book.rules for name in lists_in(rule.when)})
    settings = {("", f"@{name}"): ", ".join(sorted(set(map(str, book.lists[name])))) for name in used}
    if book.min_lead is not None:
        settings |= {(label, "(min_lead)"): _number(book.min_lead.get(label, 0)) for label in book.labels}
    if book.otherwise is not None:
        settings["", OTHERWISE] = str(book.otherwise)
    settings["", "(several_labels)"] = str(book.multilabel).lower()
    settings["", TEMPERATURE] = _number(book.temperature)
    return parts | {key: _Part(key[1], value) for key, value in settings.items()}


def _number(value: float) -> str:
    return repr(float(value)).removesuffix(".0")
