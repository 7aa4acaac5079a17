"""CSV files in which users' text stays text when a spreadsheet opens them."""

import re
from typing import IO, Any

import pandas as pd

_FORMULA = re.compile(r"\s*[=+\-@]")
_NUMBER = re.compile(r"\s*[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\s*")


def as_text(value: Any) -> Any:
    """Put an apostrophe before a text that a spreadsheet would run as a formula. "-1" is left alone."""
    if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return f"'{value}"
    return value


def write_csv(frame: pd.DataFrame, file: IO[str], *, header: bool = True) -> None:
    """Write the columns of `frame` to a file that was opened with `newline=""`."""
    columns = [
        column if pd.api.types.is_numeric_dtype(column) else column.astype(object).map(as_text)
        for _, column in frame.items()
    ]
    safe = pd.DataFrame(dict(enumerate(column.array for column in columns)))
    names = [as_text(str(name)) for name in frame.columns]
    # With this line ending the csv module also quotes a text that holds a lone carriage return.
    safe.to_csv(file, index=False, header=names if header else False, lineterminator="\r\n")
