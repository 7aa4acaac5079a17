"""A rule book as one SELECT.

The rules are rows of data, and the query indexes their terms, so a text meets only the rules that share a
word with it. As SQL expressions, every rule would be tested on every text.
"""

from collections.abc import Callable

from clausewise.rulebook.book import Book
from clausewise.rulebook.export.quoting import DuckDB, PostgreSQL, comment, quoted_names
from clausewise.rulebook.export.rendering import render
from clausewise.rulebook.language import And, Condition, Not, Term, terms_in
from clausewise.rulebook.matching import applies

MAX_POSTGRESQL_TERM_BYTES = 2000  # a word of a tsquery must be under 2 kB


def query(book: Book, engine: str, table: str, column: str, output_column: str) -> str:
    """Return the query for "duckdb" or "postgresql"."""
    if engine == "postgresql":
        _check_term_sizes(book)
    dialect = DuckDB() if engine == "duckdb" else PostgreSQL()
    filters: dict[str, Callable[..., str]] = {
        "constant": dialect.constant,
        "text": dialect.string,
        "pattern": dialect.pattern,
        "comment": comment,
        "condition": _condition,
    }
    return render(
        f"{engine}.sql.j2",
        book,
        filters,
        standing_rules=sorted((applies([rule.when for rule in book.rules], [""]).indices + 1).tolist()),
        standing_labels=[rank for rank, counts in enumerate(_standing_labels(book), 1) if counts],
        depth=max((_depth(rule.when) for rule in book.rules), default=0),
        **quoted_names(table, column, output_column),
    )


def _condition(condition: Condition, nested: bool = False) -> str:
    """Write a condition in the rule language, with every term in quotes and its tokens apart."""
    if isinstance(condition, Term):
        return '"' + " ".join(map(str, condition.words)) + '"'
    if isinstance(condition, Not):
        return f"NOT {_condition(condition.operand, nested=True)}"
    operator = " AND " if isinstance(condition, And) else " OR "
    joined = operator.join(_condition(operand, nested=True) for operand in condition.operands)
    return f"({joined})" if nested else joined


def _depth(condition: Condition) -> int:
    if isinstance(condition, Term):
        return 0
    return 1 + max(map(_depth, [condition.operand] if isinstance(condition, Not) else condition.operands))


def _standing_labels(book: Book) -> list[bool]:
    """Tell which labels can affect the result of a text on which none of their rules applies."""
    start = {label: book.start.get(label, 0) for label in book.labels}
    if book.multilabel:
        min_lead = book.min_lead or {}
        return [points > 0 or 0.5 - points < min_lead.get(label, 0) for label, points in start.items()]
    # Two labels that cannot lose points keep every label that starts behind them out of the first two places.
    can_lose = {rule.label for rule in book.rules if rule.points < 0}
    standing, n_safe = set(), 0
    for label in sorted(start, key=lambda label: -start[label]):
        if n_safe < 2:
            standing.add(label)
            n_safe += label not in can_lose
    return [label in standing for label in book.labels]


def _check_term_sizes(book: Book) -> None:
    for term in (term for rule in book.rules for term in terms_in(rule.when)):
        if len(_condition(term).encode()) > MAX_POSTGRESQL_TERM_BYTES:
            raise ValueError(
                f"The term {str(term)[:30]}... is over PostgreSQL's limit of "
                f"{MAX_POSTGRESQL_TERM_BYTES:,} bytes. Use a prefix of it."
            )
