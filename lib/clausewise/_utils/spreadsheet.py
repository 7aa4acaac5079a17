"""Files in which users' text stays text when a spreadsheet opens them."""

import codecs
import datetime
import json
import os
import re
import shutil
from collections.abc import Iterable
from tempfile import TemporaryFile
from typing import IO, Any

import pandas as pd

from clausewise._utils.files import replacing

MAX_CELL_CHARACTERS = 32_767  # Excel's limit; openpyxl would cut a longer text silently

_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")  # with their full-width forms
# Numbers, telephone numbers and dashes name no function, cell or program.
_HARMLESS = re.compile(r"\s*[+-](?:[\d\s().,/%-]*+|[\d.]++[eE][+-]?\d++\s*)")
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def as_json(value: Any) -> str:
    """Write a value as JSON. What JSON has no type for, such as a date, becomes a string."""

    def simplified(item: Any) -> Any:
        if isinstance(item, datetime.date | datetime.time):
            return item.isoformat()
        return item.tolist() if hasattr(item, "tolist") else str(item)

    return json.dumps(value, ensure_ascii=False, default=simplified)


def as_text(value: Any) -> Any:
    """Make a CSV cell: a list becomes JSON, and a text that would run as a formula gets an apostrophe."""
    if isinstance(value, list | dict):
        return as_json(value)
    if isinstance(value, str) and _FORMULA.match(value) and not _HARMLESS.fullmatch(value):
        return f"'{value}"
    return value


def from_text(cell: str) -> str:
    """Take off the apostrophe that `as_text` puts before a formula."""
    return cell[1:] if cell.startswith("'") and as_text(cell[1:]) == cell else cell


def workbook_text(text: str) -> str:
    """Escape what a workbook's XML cannot hold, as Excel does. Give the cell `data_type = "s"` too."""
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def _csv(frame: pd.DataFrame, header: bool, separator: str) -> str:
    columns = [
        column
        if pd.api.types.is_numeric_dtype(column)
        else pd.Series(list(map(as_text, column)), dtype=object)  # `map` would turn 1 beside None into 1.0
        for _, column in frame.items()
    ]
    safe = pd.concat([column.reset_index(drop=True) for column in columns], axis=1) if columns else frame
    names = [as_text(str(name)) for name in frame.columns]
    # With this line ending the csv module also quotes a text that holds a lone carriage return.
    return safe.to_csv(index=False, header=names if header else False, sep=separator, lineterminator="\r\n")


def write_csv(frame: pd.DataFrame, file: IO[str], *, header: bool = True) -> None:
    """Write the columns of `frame` to a file that was opened with `newline=""`."""
    file.write(_csv(frame, header, ","))


def save_csv(
    table: pd.DataFrame | Iterable[pd.DataFrame], path: str | os.PathLike[str], separator: str = ","
) -> None:
    """Save the columns of a DataFrame, or of its consecutive chunks, as UTF-8.

    Excel needs a byte-order mark to recognise UTF-8. Some programs trip over it, so plain ASCII gets none.
    """
    with replacing(path) as scratch, scratch.open("w+b") as file:
        plain = True
        for number, chunk in enumerate([table] if isinstance(table, pd.DataFrame) else table):
            text = _csv(chunk, number == 0, separator)
            if plain and not text.isascii():
                plain = False
                _prepend(codecs.BOM_UTF8, file)
            file.write(text.encode(errors="replace"))


def _prepend(start: bytes, file: IO[bytes]) -> None:
    if not file.tell():
        file.write(start)
        return
    with TemporaryFile() as copy:
        file.seek(0)
        shutil.copyfileobj(file, copy)
        file.seek(0)
        file.write(start)
        copy.seek(0)
        shutil.copyfileobj(copy, file)
