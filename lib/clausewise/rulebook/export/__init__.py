"""A rule book as SQL or JavaScript that gives the labels that `predict` gives.

The command reads `TARGETS` as it starts, so a target's module is imported only when it is used.
"""

from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Any, NamedTuple

from clausewise.rulebook.export import targets

if TYPE_CHECKING:
    from clausewise.rulebook.book import Book

TARGETS = tuple(module.name for module in iter_modules(targets.__path__))


class Options(NamedTuple):
    """What a query reads and adds. `RuleBook.export` describes each."""

    table: str = "texts"
    column: str = "text"
    output_column: str = "prediction"
    reasons: bool = False


def export(book: "Book", target: str, **options: Any) -> str:
    """Return a book as one SELECT or one ES module, with the tokeniser inside."""
    if target not in TARGETS:
        raise ValueError(f"Cannot export to {target!r}. Choose one of {', '.join(TARGETS)}.")
    return import_module(f"{targets.__name__}.{target}").write(book, Options(**options))
