"""Opening whatever `save` wrote. Each kind of file imports only its own reader, so that both open quickly."""

import io
import os
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile


def load_model(path: str | os.PathLike[str] | IO[bytes] | IO[str]) -> Any:
    """Open a model file or a rule file, from this version or any earlier one. Nothing in it is executed.

    Parameters
    ----------
    path : path or open file
        What a model's `save` wrote, or a rule book that someone wrote or edited, in YAML or as a workbook.

    Returns
    -------
    RuleClassifier, compact model or RuleBook

    Examples
    --------
    >>> text = "format: 2\\notherwise: ham\\nrules: [{label: spam, points: 2, when: 'win* AND prize'}]"
    >>> load_model(io.StringIO(text)).predict(["You are the winner of a prize", "See you at six"]).tolist()
    ['spam', 'ham']
    """
    if isinstance(path, str | os.PathLike) and "\n" not in str(path):
        with Path(path).expanduser().open("rb") as opened:
            return load_model(opened)
    if not hasattr(path, "read"):
        raise ValueError(
            f"load_model takes a path or an open file, not {path!r:.40}. Wrap a rule file's content in "
            "io.StringIO or io.BytesIO, or give rules as data to RuleBook.from_rules."
        )
    file: Any = path
    if isinstance(file.read(0), str):
        file = io.BytesIO(file.read().encode())
    elif not file.seekable():
        file = io.BytesIO(file.read())
    name = Path(str(getattr(path, "name", "The file"))).name
    if _is_model_file(file, name):
        from clausewise.rules import model_file

        return model_file.load_model(file)
    from clausewise.rulebook.estimator import RuleBook
    from clausewise.rulebook.rule_file import read_book

    return RuleBook.of(read_book(file, name))


def load_book(path: str | os.PathLike[str]) -> Any:
    """Open a rule file as a RuleBook, and refuse a model of another kind."""
    from clausewise.rulebook.estimator import RuleBook

    if not isinstance(book := load_model(path), RuleBook):
        raise ValueError(f"{path} is a full model, and this needs a rule book. Give a .yaml or .xlsx file.")
    return book


def _is_model_file(file: IO[bytes], name: str) -> bool:
    """Tell the two kinds apart by content. A model file is any zip but a workbook."""
    start = file.tell()
    try:
        with ZipFile(file) as archive:
            return "[Content_Types].xml" not in archive.namelist()
    except (BadZipFile, ValueError, NotImplementedError, OSError):
        file.seek(start)
        return name.lower().endswith(".clausewise") or file.read(2) == b"PK"  # its reader reports the damage
    finally:
        file.seek(start)
