"""Which row of a table is its header, and which columns hold the texts and the labels."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from clausewise.data.labels import fold, quoted
from clausewise.data.table_formats import Row, is_blank

_USUAL_NAMES = {
    "text": "text sentence review comment tweet message document content body question utterance",
    "label": "label class category sentiment target polarity topic intent rating stars",
}
_LABEL_LISTS = {"classes", "categories", "topics", "intents", "tags"}
# How well a cell names a column: `intents`, `review_text`, `review`, and `text` or the name asked for.
_PLURAL, _COMPOUND, _USUAL, _EXACT = range(1, 5)
_HEADER_ADVICE = "If that is not the header, set header=False (--no-header) or header=ROW (--header-row)."


def _width(cells: list[Any]) -> int:
    return sum(not is_blank(cell) for cell in cells)


@dataclass(frozen=True)
class Layout:
    """What the user said about a table.

    Attributes
    ----------
    text, label : str, int or None
        A column's name or its number from 1. None looks for the usual names.
    header : bool or int
        True looks for the header, a number is its row, and False means that there is none.
    """

    text: str | int | None = None
    label: str | int | None = None
    header: bool | int = True

    def __post_init__(self) -> None:
        if self.header is not False and not (isinstance(self.header, int) and self.header >= 1):
            raise ValueError(
                "header must be True, False (--no-header) or a row number from 1 (--header-row), "
                f"not {self.header!r}."
            )

    def _number(self, role: str) -> int | None:
        wanted = str(getattr(self, role)).strip()
        return int(wanted) if wanted.isdecimal() else None

    def _name(self, role: str) -> str | None:
        wanted = getattr(self, role)
        return None if wanted is None or self._number(role) is not None else str(wanted)

    def _match(self, cell: Any, role: str) -> int:
        if is_blank(cell) or len(str(cell)) > 500:
            return 0
        name, usual = fold(str(cell)), _USUAL_NAMES[role].split()
        if (wanted := self._name(role)) is not None:
            return _EXACT if name == fold(wanted) else 0
        if name in (role, f"{role}s"):
            return _EXACT
        if role == "label" and name in _LABEL_LISTS:
            return _PLURAL
        words = re.split(r"[ _.-]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(cell))))
        if len(words) > 3 or not all(map(str.isalnum, words)) or words[-1] not in usual:
            return 0
        return _USUAL if len(words) == 1 else _COMPOUND

    def _matches(self, row: Row) -> tuple[int, int]:
        """Return how well a row names the column of texts, and that of labels."""
        text, label = (max(self._match(cell, role) for cell in row[1]) for role in ("text", "label"))
        return text, label

    def _headers(self, rows: list[Row]) -> list[Row]:
        """Return the header among the first rows, or the two rows that could be it."""
        filled = [row for row in rows if _width(row[1])]
        if not filled or filled[0][0] == 0:
            return filled[:1]
        if self.header is not True:
            return [row for row in filled if row[0] == self.header]

        def names_texts(row: Row) -> bool:
            text, label = self._matches(row)
            # A lower row may be data, so a compound name alone, such as "great review", is not enough.
            return text >= _USUAL or bool(text and (label or row is filled[0]))

        named = list(filter(names_texts, filled))
        if not named:
            return filled[:1]
        header = named[0]
        wide = next((row for row in named if _width(row[1]) > 1), header)
        if wide is not header:  # a single cell: the name of the only column, or a title
            if min(self._matches(wide)) >= _USUAL:
                header = wide
            elif self._matches(header)[0] < _USUAL:
                return [header, wide]
        above = [row for row in filled if row[0] < header[0]]
        rivals = [row for row in above if _width(row[1]) >= _width(header[1])]
        if not rivals or self._name("text"):
            return [header]
        numbers = {number for number, _ in filled}
        set_off = header[0] - 1 not in numbers and header[0] + 1 in numbers
        # Details such as "Exported,May" are as wide as a table of two columns.
        names_both = min(self._matches(header)) >= (_EXACT if _width(header[1]) > 2 else _PLURAL)
        if set_off or names_both:
            return [header]
        return rivals[:1] if self._number("text") else [rivals[0], header]

    def assumes_header(self, columns: list[str]) -> bool:
        """Tell whether the first row became the header with nothing to show that it is one."""
        by_number = self._number("text") is not None and self.text not in columns
        return self.header is True and by_number and not any(self._matches((0, columns)))

    def rate(self, rows: list[Row]) -> tuple[int, int]:
        """Rate one reading of a file by its first rows. Return a score, and the number of columns."""
        if self.header is False:
            widths = Counter(len(cells) for _, cells in rows if _width(cells))
            if not widths or min(widths) == 1:
                return 0, min(widths, default=0)
            width, n_rows = widths.most_common(1)[0]
            # Lines that split into all sorts of widths are whole texts, each with commas of its own.
            whole = 2 * n_rows < widths.total() and self.label is None and self._number("text") in (None, 1)
            return (0, 1) if whole else (n_rows, width)
        headers = self._headers(rows)
        return (sum(self._matches(headers[-1])), len(headers[-1][1])) if headers else (-1, 0)

    def find_header(self, name: str, rows: list[Row]) -> tuple[int, list[str]]:
        """Return the header's row number and the columns' names. Without a header, those are numbers."""
        if not any(_width(cells) for _, cells in rows):
            raise ValueError(f"{name} is empty, or has nothing in its first rows.")
        if self.header is False and rows[0][0] != 0:
            ends = Counter(len(_trimmed(cells)) for _, cells in rows if _width(cells))
            return 0, [f"column_{number}" for number in range(1, max(ends) + 1)]
        headers = self._headers(rows)
        if not headers:
            raise ValueError(f"{name} has nothing in row {self.header}, which header (--header-row) names.")
        if len(headers) > 1:
            readings = " or ".join(
                f"row {number} ({quoted(_trimmed(cells), 4)})" for number, cells in headers
            )
            raise ValueError(
                f"The header of {name} could be {readings}. Set text_column (--text-column) to the name of "
                "the texts' column, or header (--header-row) to the row's number."
            )
        number, cells = headers[0]
        return number, _trimmed(cells)

    def find_column(self, name: str, columns: list[str], role: str, taken: int | None = None) -> int | None:
        """Return the position of the column of texts or labels, or None if no name or option tells it."""
        wanted, option = getattr(self, role), f"{role}_column (--{role}-column)"
        if columns.count(wanted) == 1:
            return columns.index(wanted)
        if (number := self._number(role)) is not None:
            if not 1 <= number <= len(columns):
                raise ValueError(
                    f"{name} has no column {number}: {option} counts from 1 to {len(columns)} "
                    f"({quoted(columns)})."
                )
            return number - 1
        matches = [0 if place == taken else self._match(cell, role) for place, cell in enumerate(columns)]
        # Between `review` and `review_body` only the user can choose.
        least = _EXACT if _EXACT in matches else _COMPOUND if max(matches) >= _COMPOUND else _PLURAL
        places = [place for place, match in enumerate(matches) if match >= least]
        if len(places) > 1:
            rivals = quoted(columns[place] for place in places)
            raise ValueError(
                f"{name} has several possible {role} columns: {rivals}. Set {option} to a name or a number."
            )
        return places[0] if places else None

    def no_column(self, name: str, columns: list[str], role: str, declared: bool) -> ValueError:
        """Make the error for a column that was not found. A `declared` header is no row of the file."""
        wanted, option = getattr(self, role), f"{role}_column (--{role}-column)"
        problem = f"no column {wanted!r}" if wanted is not None else f"no column that is plainly the {role}"
        if declared:
            return ValueError(
                f"{name} has {problem}, only {quoted(columns, 20)}. Set {option} to one of them."
            )
        if self.header is False:
            return ValueError(f"{name} has {problem}. Set {option} to a number from 1 to {len(columns)}.")
        return ValueError(
            f"{name} has {problem}. Its header reads {quoted(columns, 20)}. "
            f"Set {option} to a name or a number. {_HEADER_ADVICE}"
        )


def _trimmed(cells: list[Any]) -> list[str]:
    last = max(place for place, cell in enumerate(cells) if not is_blank(cell))
    return ["" if is_blank(cell) else str(cell).strip() for cell in cells[: last + 1]]


def column_of_sentences(rows: list[Row], n_columns: int) -> int | None:
    """Find the texts where no header names them: the longest column, if only it mostly has several words."""
    if n_columns == 1:
        return 0
    columns = [
        [str(cells[place]).strip() for _, cells in rows if place < len(cells) and not is_blank(cells[place])]
        for place in range(n_columns)
    ]
    wordy = [place for place, cells in enumerate(columns) if 2 * sum(" " in c for c in cells) > len(cells)]
    longest = max(range(n_columns), key=lambda place: sum(map(len, columns[place])))
    return longest if wordy == [longest] else None
