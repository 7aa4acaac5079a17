"""A rule book as SQL or JavaScript that gives the labels that `predict` gives.

The command reads `TARGETS` as it starts, so a target's module is imported only when it is used.
"""

from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from clausewise.rulebook.export import targets
from clausewise.rulebook.export.options import Options

if TYPE_CHECKING:
    from clausewise.rulebook.book import Book

TARGETS = tuple(module.name for module in iter_modules(targets.__path__))


def export(
    book: "Book",
    target: str,
    *,
    table: str = "texts",
    column: str = "text",
    output_column: str = "prediction",
    reasons: bool = False,
) -> str:
    """Return a book as one SELECT or one ES module, with the tokeniser inside. See `RuleBook.export`."""
    if target not in TARGETS:
        raise ValueError(f"Cannot export to {target!r}. Choose one of {', '.join(TARGETS)}.")
    options = Options(table, column, output_column, reasons)
    return import_module(f"{targets.__name__}.{target}").write(book, options)
