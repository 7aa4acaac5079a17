"""The rule file as a workbook, with a sheet for each list of the YAML file and one for the other keys."""

import datetime
import io
import re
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
from clausewise.data.table_formats import open_workbook
from clausewise.rulebook.record import MAX_BYTES, MAX_RULES, Record

# Columns and their widths.
SHEETS = {
    "rules": {"label": 34, "points": 8, "when": 70, "locked": 8, "note": 40, "priority": 8},
    "start": {"label": 34, "points": 8, "min_lead": 10},
    "banned": {"term": 34},
    "lists": {"list": 18, "term": 34},
    "rejected": {"label": 34, "when": 70},
    "examples": {"text": 70, "label": 34},
    "settings": {"setting": 22, "value": 22},
}
_N_REQUIRED = {"rules": 3, "lists": 2, "rejected": 2, "examples": 2}  # first columns; elsewhere, one
_SINCE_FORMAT_2 = {"lists", "rejected", "examples", "priority"}
_UPGRADE = "To use it, give the setting format the value 2, in a sheet named settings"
_TEXT_COLUMNS = {"label", "when", "note", "term", "list", "text"}
_BOOLEANS = {"=TRUE()": "true", "=FALSE()": "false"}  # as LibreOffice saves them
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
        "lists": [(name, term) for name, terms in values.get("lists", {}).items() for term in terms],
        "rejected": [(rule["label"], rule["when"]) for rule in values.get("rejected", [])],
        "examples": [
            (example["text"], label)
            for example in values.get("examples", [])
            for label in (example["label"] or [None] if values.get("several_labels") else [example["label"]])
        ],
        "settings": [(key, value) for key, value in values.items() if not isinstance(value, dict | list)]
        + [(f"approved_{key}", value) for key, value in values.get("approved", {}).items()],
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
                is_text = name == "settings" and cells[0].startswith(("otherwise", "approved"))
                _store(sheet.cell(row, number), cells[number - 1], "@" if is_text else number_format)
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
        if text.isspace():  # which would be read as an empty cell
            text = f"_x{ord(text[0]):04X}_{text[1:]}"
        if not 0 < len(text.encode("utf-16-le")) // 2 <= MAX_CELL_CHARACTERS:  # Excel counts an emoji as two
            raise ValueError(
                f"A workbook's cell holds from 1 to {MAX_CELL_CHARACTERS:,} characters, which {value!r:.40} "
                "does not have. Save this book as YAML."
            )
        cell.value, cell.data_type = text, "s"


def read_workbook(content: bytes, name: str) -> Record:
    """Read every cell as text. Only the sheet of rules is required, and a lone sheet may have any name."""
    with ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > 5 * MAX_BYTES:
            raise ValueError(
                f"{name} unpacks to over {5 * MAX_BYTES // 10**6} MB, the limit for a rule file."
            )
    record = Record(name, {"format": "1", "rules": [], "start": {}, "banned": []})
    try:
        sheets = _find_sheets(open_workbook(io.BytesIO(content), data_only=False), name)
        if "settings" in sheets:
            _read_settings(sheets["settings"], record)
        if record.is_format_1 and _shares_escapes(content):
            record.warn(
                "", "format 1 reads a text such as _x0020_ as one character, and format 2 as it is typed"
            )
            sheets = _find_sheets(load_workbook(io.BytesIO(content), read_only=True), name)
        _read_sheets(sheets, record)
    except (BadZipFile, zlib.error, EOFError, OSError, KeyError, TypeError, SyntaxError) as error:
        raise ValueError(f"{name} is damaged, or is not an Excel workbook ({error}).") from error
    return record


def _shares_escapes(content: bytes) -> bool:
    """Tell whether the table of shared strings holds an escape that format 1 undid twice."""
    with ZipFile(io.BytesIO(content)) as archive:
        return any(
            b"x005F_" in archive.read(name) for name in archive.namelist() if "strings" in name.lower()
        )


def _find_sheets(workbook: Any, name: str) -> dict[str, Any]:
    sheets = {sheet.title.strip().lower(): sheet for sheet in workbook.worksheets}
    sheets |= {f"{own.title} ": own for own in workbook.worksheets if own not in sheets.values()}  # namesakes
    if "rules" not in sheets and len(sheets) != 1:
        raise ValueError(f"{name} has no sheet named rules. Give that name to the sheet of rules.")
    return sheets if "rules" in sheets else {"rules": workbook.worksheets[0]}


def _read_settings(sheet: Any, record: Record) -> None:
    for cells in _rows(sheet, "settings", record):
        setting, place = cells["setting"]
        setting = setting.strip().lower()
        key = tuple(setting.split("_", 1)) if setting.startswith("approved_") else (setting,)
        if setting in (*SHEETS, "min_lead"):
            record.fault(place, f"{setting} has a sheet or column of its own. Move it there")
        elif setting == "approved":
            record.fault(
                place, "an approval is the settings approved_by, approved_date and approved_fingerprint"
            )
        elif cells.get("value", ("", place))[0]:
            _add(record, key, cells["value"])


def _read_sheets(sheets: dict[str, Any], record: Record) -> None:
    values, places = record.values, record.places
    for kind, sheet in sheets.items():
        if kind not in SHEETS or (kind in _SINCE_FORMAT_2 and record.is_format_1):
            _pass_over(sheet, kind, record)
            continue
        for number, cells in enumerate(() if kind == "settings" else _rows(sheet, kind, record)):
            if kind == "start":
                label, place = cells["label"]
                if not label:
                    record.misread(place, "the label is missing. Add it, or delete the row")
                _add(record, ("start", label), cells.get("points", ("", place)), default="0")
                if cells.get("min_lead", ("", place))[0]:
                    _add(record, ("min_lead", label), cells["min_lead"])
            elif kind in ("banned", "lists"):
                key = ("lists", cells["list"][0].strip().lower()) if kind == "lists" else ("banned",)
                terms = (
                    values.setdefault(kind, {}).setdefault(key[-1], []) if kind == "lists" else values[kind]
                )
                places[*key, len(terms)] = cells["term"][1]
                places.setdefault(key, next(iter(cells.values()))[1])
                terms.append(cells["term"][0])
            else:
                values.setdefault(kind, []).append(
                    {column: text for column, (text, _) in cells.items() if text}
                )
                places |= {(kind, number, column): place for column, (_, place) in cells.items()}


def _pass_over(sheet: Any, kind: str, record: Record) -> None:
    """A reviewer may add a sheet. One that is named nearly like ours more likely holds part of the book."""
    sheet.reset_dimensions()
    if not any(
        _text(value)
        for row in sheet.iter_rows(max_row=100, max_col=_MAX_COLUMNS, values_only=True)
        for value in row
    ):
        return
    place = f"sheet {sheet.title}"
    if kind in SHEETS:
        record.warn(place, f"format 1 ignores this sheet. {_UPGRADE}")
    elif close := get_close_matches(kind, SHEETS, 1, 0.65):
        record.misread(
            place, f"no sheet of this name is read. Make it part of {close[0]}, or name it otherwise"
        )
    else:
        record.warn(place, f"ignored this sheet. Those that are read are {', '.join(SHEETS)}")


def _add(record: Record, key: tuple[str, ...], cell: tuple[str, str], default: str = "") -> None:
    value, place = cell
    if key in record.places:
        record.fault(place, f"{key[-1]!r} is given twice, also in {record.places[key]}. Keep one")
    target = record.values.setdefault(key[0], {}) if len(key) > 1 else record.values
    target[key[-1]], record.places[key] = value or default, place


def _rows(sheet: Any, kind: str, record: Record) -> Iterator[Cells]:
    """Yield the rows below the header, which is the first row that names the required columns."""
    required = list(SHEETS[kind])[: _N_REQUIRED.get(kind, 1)]
    header: list[str] = []
    above: dict[int, list[str]] = {}
    sheet.reset_dimensions()  # some programs store wrong ones
    for number, row in enumerate(sheet.iter_rows(max_col=_MAX_COLUMNS), 1):
        texts = [_text(cell.value) for cell in row]
        if not any(texts):
            continue
        if number > _MAX_ROWS:
            raise ValueError(
                f"{record.name}: the sheet {sheet.title} has over {_MAX_ROWS:,} rows, the limit."
            )
        if not header:
            names = [text.strip().lower() for text in texts]
            if set(required) <= set(names):
                header, remarks = names, _remark_columns(names, kind, f"sheet {sheet.title}", record)
                _check_titles(above, header, kind, sheet.title, record)
            else:
                above[number] = names
            continue
        cells: Cells = {}
        for index, (column, text, cell) in enumerate(zip(header, texts, row, strict=True), 1):
            if column in remarks or (not text and column not in SHEETS[kind]):
                continue
            place = f"cell {get_column_letter(index)}{number} of the sheet {sheet.title}"
            if column not in SHEETS[kind] or column in cells:
                known = ", ".join(SHEETS[kind])
                record.fault(
                    place, f"its column, {column!r}, is unknown or repeated. The columns are {known}"
                )
                remarks += [] if column in cells else [column]
            elif _is_readable(cell, column, place, record):
                cells[column] = (_BOOLEANS[text] if cell.data_type == "f" else text, place)
            else:
                cells[column] = ("1", place)  # valid in any column, so that the cell gets one error
        yield cells
    if above and not header:
        listing = any({"label", "rule"} <= set(names) for names in above.values())
        advice = " A table from rules() is not the whole book: write that with save." if listing else ""
        needs = f"the sheet {sheet.title} needs a header row with {', '.join(required)}"
        raise ValueError(f"{record.name}: {needs}.{advice}")


def _is_readable(cell: Any, column: str, place: str, record: Record) -> bool:
    """Check that a cell holds what it shows."""
    if cell.data_type in ("f", "e", "d") and not _is_constant(cell.value, column):
        record.fault(place, "it holds a formula, an error or a date. Type it as text")
        return False
    if cell.data_type == "n" and cell.value is not None and column in _TEXT_COLUMNS:
        as_shown = ["General", "@", *(["0"] if cell.value == int(cell.value) else [])]
        if cell.number_format not in as_shown:
            shown = f"it holds the number {_text(cell.value)}, shown in the format {cell.number_format}"
            record.misread(place, f"{shown}. Format the cell as text, and type it again")
    return True


def _is_constant(value: Any, column: str) -> bool:
    return column == "value" if isinstance(value, datetime.date) else value in _BOOLEANS


def _check_titles(
    above: dict[int, list[str]], header: list[str], kind: str, title: str, record: Record
) -> None:
    """Sorting a sheet together with its header puts rows above it, where they would pass for a title."""
    columns = list(SHEETS[kind])[: max(_N_REQUIRED.get(kind, 1), 2)]
    for number, texts in above.items():
        cells = {column: text for column, text in zip(header, texts, strict=True) if column in columns}
        if all(cells.values()) and re.fullmatch(r"[-+\d.]+", cells.get("points", "0")):
            report = record.misread if len(cells) > 1 else record.warn  # a lone cell may well be a title
            report(
                f"row {number} of the sheet {title}", "a row above the header is not read. Move the header up"
            )


def _remark_columns(header: list[str], kind: str, place: str, record: Record) -> list[str]:
    """Find the columns that a reviewer added. One that is spelt nearly like ours is more likely a slip."""
    ours = [name for name in SHEETS[kind] if name not in _SINCE_FORMAT_2 or not record.is_format_1]
    added = [name for name in header if name and not get_close_matches(name, ours, cutoff=0.75)]
    if added:
        newer = f". Format 1 has no priority. {_UPGRADE}" if kind == "rules" and "priority" in added else ""
        record.warn(place, f"ignored the columns {', '.join(map(repr, added))}{newer}")
    return added


def _text(value: Any) -> str:
    if isinstance(value, str):
        return unescape(value) if value.strip() else ""
    return "" if value is None else str(value).removesuffix(".0")
