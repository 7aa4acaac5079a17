"""A rule book as SQL or JavaScript that gives the labels that `predict` gives."""

from clausewise.rulebook.book import Book
from clausewise.rulebook.export.javascript import javascript

TARGETS = ("duckdb", "postgresql", "javascript")


def export(
    book: Book, target: str, *, table: str = "texts", column: str = "text", output_column: str = "prediction"
) -> str:
    """Return a book as one SELECT or one ES module, with the tokeniser inside.

    Parameters
    ----------
    target : {"duckdb", "postgresql", "javascript"}
    table : str
        The table or view that the SQL reads: `name` or `schema.name`.
    column, output_column : str
        The column of texts, and the column that the SQL adds.
    """
    if target not in TARGETS:
        raise ValueError(f"Cannot export to {target!r}. Choose one of {', '.join(TARGETS)}.")
    if target != "javascript":
        raise ValueError(f"The export to {target} is not available yet.")
    return javascript(book)
