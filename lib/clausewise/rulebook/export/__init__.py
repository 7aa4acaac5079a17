"""A rule book as SQL or JavaScript that gives the labels that `predict` gives."""

from clausewise.rulebook.book import Book
from clausewise.rulebook.export.javascript import javascript
from clausewise.rulebook.export.sql import query

TARGETS = ("duckdb", "postgresql", "javascript")


def export(
    book: Book, target: str, *, table: str = "texts", column: str = "text", output_column: str = "prediction"
) -> str:
    """Return a book as one SELECT or one ES module, with the tokeniser inside.

    Parameters
    ----------
    target : {"duckdb", "postgresql", "javascript"}
    table : str
        The table or view that the SQL reads: `name` or `schema.name`. A part with a dot takes double quotes.
    column, output_column : str
        The column of texts, and the column that the SQL adds.
    """
    if target not in TARGETS:
        raise ValueError(f"Cannot export to {target!r}. Choose one of {', '.join(TARGETS)}.")
    if target == "javascript":
        return javascript(book)
    return query(book, target, table, column, output_column)
