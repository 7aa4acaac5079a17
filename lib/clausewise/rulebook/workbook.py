"""The rule file as a workbook, with the sheets rules, start, banned and settings."""

import io
import warnings
import zlib
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import Any
from zipfile import BadZipFile, ZipFile

from openpyxl import Workbook, load_workbook
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape

from clausewise._utils.spreadsheet import MAX_CELL_CHARACTERS, workbook_text
from clausewise.rulebook.record import MAX_BYTES, MAX_RULES, Record

# Columns and their widths. The first column of a sheet is required, and the first three of `rules`.
SHEETS = {
    "rules": {"label": 34, "points": 8, "when": 70, "locked": 8, "note": 40},
    "start": {"label": 34, "points": 8, "min_lead": 10},
    "banned": {"term": 34},
    "settings": {"setting": 18, "value": 22},
}
_TEXT_COLUMNS = {"label", "when", "note", "term"}
_MAX_COLUMNS = 100
_MAX_ROWS = 2 * MAX_RULES

Cells = dict[str, tuple[str, str]]  # by column name: the value and its place


def write_workbook(values: dict[str, Any]) -> bytes:
    """Lay out a book's values. Every text is stored as text, never as a formula."""
    leads = values.get("min_lead") or {}
    rows: dict[str, list[Sequence[Any]]] = {
        "rules": [[rule.get(column) for column in SHEETS["rules"]] for rule in values["rules"]],
        "start": [(label, points, leads.get(label)) for label, points in values["start"].items()],
        "banned": [(term,) for term in values["banned"]],
        "settings": [(key, value) for key, value in values.items() if not isinstance(value, dict | list)],
    }
    workbook = Workbook()
    workbook.remove(workbook.active)
    for name, columns in SHEETS.items():
        sheet = workbook.create_sheet(name)
        sheet.freeze_panes = "A2"
        for number, (column, width) in enumerate(columns.items(), 1):
            number_format = "@" if column in _TEXT_COLUMNS else "General"  # so that a typed 007 stays 007
            sheet.column_dimensions[get_column_letter(number)].width = width
            sheet.column_dimensions[get_column_letter(number)].number_format = number_format
            sheet.cell(1, number, column).font = Font(bold=True)
            for row, cells in enumerate(rows[name], 2):
                _store(sheet.cell(row, number), cells[number - 1], number_format)
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()


def _store(cell: Any, value: Any, number_format: str) -> None:
    cell.number_format = number_format
    is_count = isinstance(value, int) and number_format != "@"
    is_exact = isinstance(value, float) and float(f"{value:.15g}") == value  # Excel keeps 15 digits
    if value is None or is_count or is_exact:
        cell.value = value
    else:
        text = workbook_text(str(value))
        if len(text) > MAX_CELL_CHARACTERS:
            raise ValueError(
                f"A workbook's cell holds {MAX_CELL_CHARACTERS:,} characters at most. Save this book as YAML."
            )
        cell.value, cell.data_type = text, "s"


def read_workbook(content: bytes, name: str) -> Record:
    """Read every cell as text. Only the sheet of rules is required, and a lone sheet may have any name."""
    with ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > 5 * MAX_BYTES:
            raise ValueError(
                f"{name} unpacks to over {5 * MAX_BYTES // 10**6} MB, the limit for a rule file."
            )
    try:
        return _read_sheets(load_workbook(io.BytesIO(content), read_only=True), name)
    except (BadZipFile, zlib.error, EOFError, OSError, KeyError, TypeError, SyntaxError) as error:
        raise ValueError(f"{name} is damaged, or is not an Excel workbook ({error}).") from error


def _read_sheets(workbook: Any, name: str) -> Record:
    sheets = {sheet.title.strip().lower(): sheet for sheet in workbook.worksheets}
    if "rules" not in sheets:
        if len(sheets) > 1:
            raise ValueError(f"{name} has no sheet named rules. Give that name to the sheet of rules.")
        sheets = {"rules": workbook.worksheets[0]}
    record = Record(name, {"format": "1", "rules": [], "start": {}, "banned": []})

    def rows(sheet: str) -> Iterator[Cells]:
        return _rows(sheets[sheet], sheet, name) if sheet in sheets else iter(())

    for number, cells in enumerate(rows("rules")):
        record.values["rules"].append({column: value for column, (value, _) in cells.items() if value})
        record.places |= {("rules", number, column): place for column, (_, place) in cells.items()}
    for number, cells in enumerate(rows("banned")):
        record.values["banned"].append(cells["term"][0])
        record.places["banned", number] = cells["term"][1]
    for cells in rows("start"):
        label, place = cells["label"]
        _add(record, ("start", label), cells.get("points", ("", place)), default="0")
        if cells.get("min_lead", ("", place))[0]:
            _add(record, ("min_lead", label), cells["min_lead"])
    for cells in rows("settings"):
        setting, place = cells["setting"]
        if setting.strip().lower() in ("rules", "start", "banned", "min_lead"):
            raise ValueError(f"{name}, {place}: {setting} has a sheet or column of its own. Move it there.")
        if cells.get("value", ("", place))[0]:
            _add(record, (setting.strip().lower(),), cells["value"])
    return record


def _add(record: Record, key: tuple[str, ...], cell: tuple[str, str], default: str = "") -> None:
    value, place = cell
    if key in record.places:
        raise ValueError(
            f"{record.name}, {place}: {key[-1]!r} is given twice, also in {record.places[key]}. Keep one."
        )
    target = record.values.setdefault(key[0], {}) if len(key) > 1 else record.values
    target[key[-1]], record.places[key] = value or default, place


def _rows(sheet: Any, kind: str, name: str) -> Iterator[Cells]:
    """Yield the rows below the header, which is the first row that names the required columns."""
    required = list(SHEETS[kind])[: 3 if kind == "rules" else 1]
    header: list[str] = []
    remarks: list[str] = []
    skipped = False
    sheet.reset_dimensions()  # some programs store wrong ones
    for number, row in enumerate(sheet.iter_rows(max_col=_MAX_COLUMNS), 1):
        texts = [_text(cell.value) for cell in row]
        if not any(texts):
            continue
        if number > _MAX_ROWS:
            raise ValueError(
                f"{name}: the sheet {sheet.title} has over {_MAX_ROWS:,} rows, which is the limit."
            )
        if not header:
            names = [text.strip().lower() for text in texts]
            header, skipped = (names, False) if set(required) <= set(names) else ([], True)
            remarks = _remark_columns(header, kind, f"{name}, sheet {sheet.title}")
            continue
        cells: Cells = {}
        for index, (column, text, cell) in enumerate(zip(header, texts, row, strict=True), 1):
            if column in remarks or (not text and column not in SHEETS[kind]):
                continue
            place = f"cell {get_column_letter(index)}{number} of the sheet {sheet.title}"
            if cell.data_type in ("f", "e", "d"):
                raise ValueError(f"{name}, {place}: it holds a formula, an error or a date. Type it as text.")
            if column not in SHEETS[kind] or column in cells:
                raise ValueError(
                    f"{name}, {place}: its column, {column!r}, is unknown or repeated. "
                    f"The columns are {', '.join(SHEETS[kind])}."
                )
            cells[column] = (text, place)
        yield cells
    if skipped:
        raise ValueError(f"{name}: the sheet {sheet.title} needs a header row with {', '.join(required)}.")


def _remark_columns(header: list[str], kind: str, place: str) -> list[str]:
    """Find the columns that a reviewer added. One that is spelt nearly like ours is more likely a slip."""
    added = [name for name in header if name and not get_close_matches(name, SHEETS[kind], cutoff=0.75)]
    if added:
        warnings.warn(f"{place}: ignored the columns {', '.join(map(repr, added))}.", stacklevel=2)
    return added


def _text(value: Any) -> str:
    if isinstance(value, str):
        return unescape(value) if value.strip() else ""
    return "" if value is None else str(value).removesuffix(".0")
