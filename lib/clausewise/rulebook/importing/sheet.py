"""A table of rules: its header, and what each column holds."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from clausewise.data.labels import fold, quoted
from clausewise.data.table_formats import HEADER_WITHIN, Row, Source, is_blank, read_rows
from clausewise.rulebook.record import MAX_RULES, Record

_ROLES = {
    "label": re.compile(r"labels?|category|class|topic|intent|tag"),
    "when": re.compile(r"when|rules?|query|queries"),
    "keyword": re.compile(r"(key ?words?|terms?|phrases?|words?)[ _.]?\d*"),
    "points": re.compile(r"points"),
    "priority": re.compile(r"priority"),
    "note": re.compile(r"notes?"),
}
_LAYOUTS = (
    "Name the columns label and when (or rule, query or keyword), or give each label a column of keywords"
)
_ONLY_BESIDE_LABELS = re.compile(
    r"labels?|category|topic|intent|when|rule|query|keywords?\b.*|notes?|remarks|points|unnamed: \d+"
)
_DECLARED = 0  # the row number of a header that is no row of the table


class Entry(NamedTuple):
    """One cell of rules or keywords, with the rest of its row."""

    place: str
    column: str  # in lower case, or empty where the column's name is the label
    is_keyword: bool
    cell: Any
    values: dict[str, Any]  # its label, and any points, priority and note


def read_table(rules: Any, encoding: str | None) -> tuple[Record, list[Row]]:
    """Return an empty record, and the rows that hold anything, header included."""
    notes = []
    if isinstance(rules, str | os.PathLike):
        source = Source(Path(rules).expanduser(), encoding, _rate)
        record, rows = Record(source.path.name), list(islice(_filled(read_rows(source)), 2 * MAX_RULES + 1))
        notes = source.notes
    else:
        record, rows = Record("The table"), list(_filled(enumerate(_cells(rules))))
    for note in notes:
        record.warn("", note.removeprefix(f"{record.name}: "))
    if not 1 < len(rows) <= 2 * MAX_RULES:
        raise ValueError(f"{record.name} must have a header and from 1 to {MAX_RULES:,} rules. {_LAYOUTS}.")
    return record, rows


def _cells(rules: Any) -> list[list[Any]]:
    if isinstance(rules, pd.DataFrame):
        rules = rules.reset_index() if _role(rules.index.name) == "label" else rules
        return [list(rules.columns), *rules.astype(object).where(rules.notna(), None).to_numpy().tolist()]
    if isinstance(rules, Mapping):
        return [list(rules), *map(list, zip_longest(*map(items_of, rules.values())))]
    rows = list(rules) if isinstance(rules, Iterable) else [rules]
    if all(isinstance(row, Mapping) for row in rows):
        return _cells(pd.DataFrame(rows, dtype=object))
    raise ValueError(
        "rules must be a DataFrame, a file's path, or a list such as [{'label': 'a', 'when': 'b'}]."
    )


def items_of(cell: Any) -> list[Any]:
    """Return the items of a list, a set or a column, with None for each gap. Anything else is one item."""
    items = (sorted(cell, key=str) if isinstance(cell, set) else cell) if _is_several(cell) else [cell]
    return [None if pd.isna(item) is True else item for item in items]


def _is_several(cell: Any) -> bool:
    return pd.api.types.is_list_like(cell) and not isinstance(cell, Mapping)


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if _width(row[1]))


def _width(cells: list[Any]) -> int:
    return sum(not _is_blank(cell) for cell in cells)


def _is_blank(cell: Any) -> bool:
    return all(map(_is_blank, items_of(cell))) if _is_several(cell) else is_blank(cell)


def _role(name: Any) -> str | None:
    return next((role for role, names in _ROLES.items() if names.fullmatch(fold(str(name)[:50]))), None)


def _names_both(cells: list[Any]) -> bool:
    roles = set(map(_role, cells))
    return "label" in roles and bool(roles & {"when", "keyword"})


def _header(rows: list[Row]) -> Row:
    """Find the row that names labels and rules or, failing that, the first that is no title."""
    rows = rows[:1] if rows[0][0] == _DECLARED else rows[:HEADER_WITHIN]
    wide = next((row for row in rows if _width(row[1]) > 1), rows[0])
    return next((row for row in rows if _names_both(row[1])), wide)


def _rate(rows: list[Row]) -> tuple[int, int]:
    """Rate one reading of a file: best if it names its columns, else by its rows as long as the header."""
    if not (rows := list(_filled(rows))):
        return -1, 0
    cells = _header(rows)[1]
    n_even = sum(len(row) == len(cells) for _, row in rows) if len(cells) > 1 else 0
    return HEADER_WITHIN + 1 if _names_both(cells) else n_even, len(cells)


def entries(record: Record, rows: list[Row], may_be_keywords: bool) -> list[Entry]:
    """List the cells that hold rules. Whatever else the table holds is noted in the record."""
    top, header = _header(rows)
    roles = list(map(_role, header))
    by_column = not _names_both(header)  # a column of keywords for each label
    if by_column:
        _check_columns(
            record.name, header, [cells for number, cells in rows if number > top], may_be_keywords
        )
    elif twice := [role for role in _ROLES if role != "keyword" and roles.count(role) > 1]:
        rivals = quoted(name for name, role in zip(header, roles, strict=True) if role == twice[0])
        raise ValueError(
            f"{record.name}: the columns {rivals} could each give the {twice[0]}. Rename all but one."
        )
    elif unused := [
        name for name, role in zip(header, roles, strict=True) if not role and not is_blank(name)
    ]:
        record.warn("", f"ignored the columns {quoted(unused)}")

    found = []
    for number, cells in rows:
        place, columns = f"row {number}", list(zip_longest(header, roles, cells))
        if number < top:
            is_rule = _width(cells) >= _width(header) or _names_both(
                [r for _, r, c in columns if not _is_blank(c)]
            )
            (record.fault if is_rule else record.warn)(place, "a row above the header is not read")
        if number <= top:
            continue
        is_numbered = str(cells[0]).isdecimal()  # as pandas saves its index, in a column with no name
        if any(is_blank(name) and not _is_blank(cell) for name, _, cell in columns[is_numbered:]):
            record.fault(
                place, "a cell is in a column with no name. Name it, or quote a cell that holds commas"
            )
        filled = [
            (name, role, cell) for name, role, cell in columns if not is_blank(name) and not _is_blank(cell)
        ]
        if by_column:
            found += [
                Entry(f"{place}, column {name}", "", True, cell, {"label": name}) for name, _, cell in filled
            ]
            continue
        values = {role: cell for _, role, cell in filled if role in ("label", "points", "priority", "note")}
        own = [
            Entry(place, fold(name), role == "keyword", cell, values)
            for name, role, cell in filled
            if role in ("when", "keyword")
        ]
        if not own or "label" not in values:
            record.fault(
                place, f"it has no {'label' if own else 'rule or keyword'}. Add one, or delete the row"
            )
        elif _names_both(cells) and values["label"] in header:  # the header again
            continue
        elif len({entry.is_keyword for entry in own}) > 1:
            record.fault(place, "it has both a rule and a keyword. Give each a row, or rename a column")
        else:
            found += own
    return found


def _check_columns(name: str, header: list[Any], rows: list[list[Any]], may_be_keywords: bool) -> None:
    """Refuse to take the columns for labels where the table more likely has a column of labels."""
    columns = ([str(cell) for cell in column if not _is_blank(cell)] for column in zip_longest(*rows))
    repeats = any(len(cells) >= 3 and 2 * len(set(cells)) <= len(cells) for cells in columns)
    named = any(_ONLY_BESIDE_LABELS.fullmatch(fold(str(cell))) for cell in header)
    if repeats or named or not may_be_keywords:
        raise ValueError(f"{name} has the columns {quoted(header)}. {_LAYOUTS}.")
