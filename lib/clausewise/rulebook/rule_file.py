"""Reading and writing a rule file, in YAML or as a workbook. docs/rulebook.md gives the format."""

import os
from pathlib import Path
from typing import IO

from clausewise._utils.files import replacing
from clausewise.rulebook.book import Book
from clausewise.rulebook.reading import to_book
from clausewise.rulebook.record import MAX_BYTES, to_values
from clausewise.rulebook.workbook import read_workbook, write_workbook
from clausewise.rulebook.yaml_file import read_yaml, write_yaml


def write_book(book: Book, target: str | os.PathLike[str] | IO[bytes]) -> None:
    """Write a book to a .yaml or .xlsx path, or to a binary file: as YAML, unless its name ends in .xlsx."""
    is_path = isinstance(target, str | os.PathLike)
    suffix = Path(str(target if is_path else getattr(target, "name", ""))).suffix.lower()
    if is_path and suffix not in (".yaml", ".yml", ".xlsx"):
        raise ValueError(f"A rule book is saved as .yaml or .xlsx, so {target} needs one of those endings.")
    content = (write_workbook if suffix == ".xlsx" else write_yaml)(to_values(book))
    if isinstance(target, str | os.PathLike):
        with replacing(target) as scratch:
            scratch.write_bytes(content)
    else:
        target.write(content)


def read_book(file: IO[bytes], name: str) -> Book:
    """Read a rule file of either kind. Errors call it `name`."""
    content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise ValueError(
            f"{name} is no model file, and is over {MAX_BYTES // 10**6} MB, the limit for a rule file."
        )
    return to_book((read_workbook if content.startswith(b"PK\x03\x04") else read_yaml)(content, name))
