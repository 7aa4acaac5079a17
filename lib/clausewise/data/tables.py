"""A user's table, read whole as labelled examples, or in chunks for labelling."""

import os
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pandas as pd

from clausewise._utils.spreadsheet import from_text
from clausewise.data.headers import Layout, column_of_sentences
from clausewise.data.labels import (
    all_labels,
    are_flags,
    fold,
    label_notes,
    merge_spellings,
    quoted,
    read_labels,
)
from clausewise.data.table_formats import (
    HEADER_WITHIN,
    Row,
    Source,
    estimate_rows,
    is_blank,
    read_rows,
    whole_characters,
)

MAX_TEXT_CHARACTERS = 1_000_000
MAX_ROWS = 5_000_000
MAX_TABLE_SIZE = 2_000_000_000
_CHUNK_CHARACTERS = 10_000_000


class Table:
    """An open table, which can be read once.

    Attributes
    ----------
    columns : list of str
    text_at : int
        The position of the column of texts.
    declared : bool
        Whether the format itself names the columns, as JSON and Parquet do.
    source : Source
        Its `notes` are complete when the rows have been read.
    """

    def __init__(self, path: str | os.PathLike[str], layout: Layout, encoding: str | None = None) -> None:
        self.source = Source(Path(path).expanduser(), encoding, layout.rate)
        self.name, self.layout = self.source.path.name, layout
        rows = read_rows(self.source)
        first = list(islice(rows, HEADER_WITHIN))
        self._header_row, self.columns = layout.find_header(self.name, first)
        self.declared = first[0][0] == 0
        self.has_header = self.declared or layout.header is not False
        self._rows = chain(first, rows)
        self.text_at = self._find_texts(first)
        if not self.declared and layout.assumes_header(self.columns):
            self.source.remarks.append(
                f"took row {self._header_row} ({quoted(self.columns, 4)}) as the header. If it is data, set "
                "header=False (--no-header)"
            )

    def _find_texts(self, first: list[Row]) -> int:
        place = self.layout.find_column(self.name, self.columns, "text")
        if place is None and self.layout.text is None and not self.has_header:
            label_at = self.layout.find_column(self.name, self.columns, "label")
            if label_at is not None and len(self.columns) == 2:
                return 1 - label_at
            place = column_of_sentences(first, len(self.columns))
        if place is None:
            raise self.layout.no_column(self.name, self.columns, "text", self.declared)
        return place

    def find_labels(self) -> int | None:
        """Return the position of the column of labels, if there is one."""
        place = self.layout.find_column(self.name, self.columns, "label", taken=self.text_at)
        if place is None and self.layout.label is None and not self.has_header and len(self.columns) == 2:
            return 1 - self.text_at
        if place == self.text_at:
            raise ValueError(
                f"{self.columns[place]!r} cannot be both the text_column (--text-column) and the "
                "label_column (--label-column)."
            )
        return place

    def rows(self) -> Iterator[Row]:
        """Yield the rows below the header, each as wide as it."""
        width, gap = len(self.columns), range(0)
        for number, cells in self._rows:
            blank = not self.declared and all(map(is_blank, cells))
            if number <= self._header_row:
                if number < self._header_row and not blank:
                    self.source.count("left out rows above the header", number)
                continue
            if blank:
                gap = range(gap.start if gap else number, number + 1)
                continue
            if gap and width == 1:  # where a blank line is the only way to write an empty text
                yield from ((row, [""]) for row in gap)
            elif gap:
                self.source.count("left out blank rows", gap.start, times=len(gap))
            gap = range(0)
            if len(cells) != width:
                if not all(map(is_blank, cells[width:])):
                    raise ValueError(
                        f"{self.name}, row {number}: more cells than the table's {width} columns "
                        f"({quoted(self.columns)}). Name every column, and put quotation marks around any "
                        "text that contains the separator."
                    )
                cells = cells[:width] + [None] * (width - len(cells))
            yield number, cells

    def string(self, number: int, cell: Any, role: str) -> str:
        """Return a cell as text."""
        if not isinstance(cell, str):
            if isinstance(cell, list | dict | bytes):
                raise ValueError(
                    f"{self.name}, row {number}: the {role} is of type {type(cell).__name__}, not a string. "
                    f"If that is the wrong column, set {role}_column (--{role}-column)."
                )
            whole = isinstance(cell, float) and cell.is_integer()
            cell = "" if is_blank(cell) else str(int(cell) if whole else cell)
        if len(cell) > MAX_TEXT_CHARACTERS:
            raise ValueError(
                f"{self.name}, row {number}: the {role} has over {MAX_TEXT_CHARACTERS:,} characters."
            )
        return unicodedata.normalize(
            "NFC", whole_characters(from_text(cell) if self.source.delimited else cell)
        )

    def text(self, number: int, cells: list[Any]) -> str:
        """Return a row's text, with line ends as "\\n" whatever the format."""
        return self.string(number, cells[self.text_at], "text").strip().replace("\r\n", "\n")

    def chunks(self, chunk_rows: int = 10_000) -> Iterator[tuple[pd.DataFrame, list[str]]]:
        """Yield the table in constant memory, as (rows with all their columns, the text of each row).

        Cells keep their values, and rows without a text are kept, with the text "". A table with no rows
        gives one empty chunk, so that its header can still be written.
        """
        rows: list[list[Any]] = []
        texts: list[str] = []
        characters = 0
        for number, cells in self.rows():
            if len(rows) >= chunk_rows or characters >= _CHUNK_CHARACTERS:
                yield pd.DataFrame(rows, columns=self.columns, dtype=object), texts
                rows, texts, characters = [], [], 0
            rows.append(cells)
            texts.append(self.text(number, cells))
            characters += len(texts[-1]) + len(cells)
        yield pd.DataFrame(rows, columns=self.columns, dtype=object), texts


@dataclass(frozen=True, eq=False)
class TableTexts:
    """The texts of a table.

    Attributes
    ----------
    name : str
        The file's name.
    rows : DataFrame
        `text`, `label` and `row`. A label is a string or, where a text can have several, a list of strings.
        `row` is the number that a spreadsheet shows, a line of JSON Lines, or else a record counted from 1.
    unlabelled : DataFrame
        `text` and `row` of the rows whose label is empty.
    notes : list of str
        What was skipped or merged, and what about the labels may be a mistake.
    """

    name: str
    rows: pd.DataFrame
    unlabelled: pd.DataFrame
    notes: list[str]


def read_examples(
    source: str | os.PathLike[str],
    *,
    text_column: str | int | None = None,
    label_column: str | int | None = None,
    header: bool | int = True,
    encoding: str | None = None,
    label_separator: str | None = None,
    require_labels: bool = True,
) -> TableTexts:
    """Read a file's texts and labels. The options are those of `load_corpus`.

    With `require_labels=False`, the file may have no labelled row, or no column of labels.
    """
    layout = Layout(text_column, label_column, header)
    _check_size(Source(Path(source).expanduser(), encoding, layout.rate), header is not False)
    table = Table(source, layout, encoding)
    if table.source.n_records > MAX_ROWS:
        raise _too_large(table.name)
    label_at = table.find_labels()
    if label_at is None and (require_labels or label_column is not None):
        raise layout.no_column(table.name, table.columns, "label", table.declared)
    names = [table.columns[place] for place in (table.text_at, label_at) if place is not None]
    if list(map(fold, names)) not in (["text", "label"], ["text"]):
        pairs = [
            f"{role} from {quoted([name])}" for role, name in zip(("texts", "labels"), names, strict=False)
        ]
        table.source.remarks.append(f"read {' and '.join(pairs)}")

    rows = pd.DataFrame(_texts_and_labels(table, label_at), columns=["text", "label", "row"])
    labels = read_labels(rows.label.tolist(), label_separator)
    if are_flags(labels, label_separator):
        raise ValueError(
            f"The labels of {table.name}, in the column {names[1]!r}, are a flag or a probability for each "
            "position, as in [1, 0, 0]. Give each text the names of its labels, as in ['card', 'pin']."
        )
    rows = rows.assign(label=pd.Series(labels))
    rows, unlabelled = rows[rows.label.notna()], rows[rows.label.isna()]
    no_label = rows.row[rows.label.map(len) == 0]
    for what, numbers in (("that have no label", unlabelled.row), ("to which no label applies", no_label)):
        if label_at is not None and len(numbers):
            table.source.count(f"rows {what}", numbers.iloc[0], times=len(numbers))
    if require_labels and len(no_label) == len(rows):
        problem = f"{table.name} has no row with both a text and a label in columns {quoted(names)}."
        raise ValueError(" ".join([problem, *table.source.notes]))
    if header is True and str(label_column).isdecimal() and names[1] in set(all_labels(rows.label)):
        raise ValueError(
            f"The first row of {table.name} could be its header or an example with the label {names[1]!r}. "
            "Set header=False (--no-header) or header=1 (--header-row 1)."
        )

    [rows], merged = merge_spellings([rows.reset_index(drop=True)])
    notes = [*table.source.notes, *merged, *(f"{table.name}: {note}" for note in label_notes(rows))]
    return TableTexts(table.name, rows, unlabelled[["text", "row"]].reset_index(drop=True), notes)


def _too_large(name: str) -> ValueError:
    return ValueError(
        f"{name} is too large to train on: the limits are {MAX_ROWS:,} rows and "
        f"{MAX_TABLE_SIZE:,} bytes or characters. Use a part of it."
    )


def _check_size(source: Source, has_header: bool) -> None:
    too_many_bytes = source.path.is_file() and source.path.stat().st_size > MAX_TABLE_SIZE
    if too_many_bytes or estimate_rows(source, has_header) > MAX_ROWS:
        raise _too_large(source.path.name)


def _texts_and_labels(table: Table, label_at: int | None) -> list[tuple[str, Any, int]]:
    header = (table.columns[table.text_at], None if label_at is None else table.columns[label_at])
    kept, characters = [], 0
    for count, (number, cells) in enumerate(table.rows(), 1):
        text, cell = table.text(number, cells), None if label_at is None else cells[label_at]
        label: Any
        if isinstance(cell, list):
            label = [table.string(number, item, "label") for item in cell]
        else:
            label = "" if is_blank(cell) else table.string(number, cell, "label")
        characters += len(text) + len(label)
        if count > MAX_ROWS or characters > MAX_TABLE_SIZE:
            raise _too_large(table.name)
        if not text:
            table.source.count("left out rows that have no text", number)
        elif text == header[0] and str(label).strip() == header[1]:
            table.source.count("left out rows that repeat the header", number)
        else:
            kept.append((text, label, number))
    return kept
