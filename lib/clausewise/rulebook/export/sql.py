"""A rule book as one SELECT: what the dialects share.

The rules are rows of data, and the query indexes their terms, so a text meets only the rules that share a
word with it. As SQL expressions, every rule would be tested on every text.
"""

import re
from abc import ABC, abstractmethod
from typing import Any

from clausewise.rulebook.book import Book
from clausewise.rulebook.export import Options
from clausewise.rulebook.export.rendering import render
from clausewise.rulebook.export.tables import EVERY_TEXT, NO_TEXT, Row, Tables
from clausewise.rulebook.language import Word

REASONS = ("rules", "lead", "book")
# Drivers and template engines read these as placeholders, escapes or the end of a statement, even in quotes.
_SIGNS = r"[%?$;{\\]|:(?! )"
# A constant is written in ASCII, which no client's encoding alters.
UNSAFE = re.compile(rf"[^ -~]|'|{_SIGNS}")


class Dialect(ABC):
    """How one engine writes names and constants, and the rows of its table of terms."""

    name: str
    quote = '"'
    double = "DOUBLE PRECISION"
    ascii_comments = False

    @abstractmethod
    def escaped(self, text: str) -> str:
        """Write a string that holds UNSAFE characters, without any."""

    @abstractmethod
    def identity(self, name: str) -> str:
        """Return what is equal for two quoted names of the same column."""

    @abstractmethod
    def values(self, tables: Tables) -> dict[str, Any]:
        """Return what this dialect's template needs besides the tables."""

    def constant(self, value: Any) -> str:
        """Write text, a number, a Boolean or a list, with the type that it has in Python."""
        if isinstance(value, str):
            return self.escaped(value) if UNSAFE.search(value) else f"'{value}'"
        if isinstance(value, list | tuple):
            return f"ARRAY[{', '.join(map(self.constant, value))}]"
        if isinstance(value, float):
            return f"CAST('{value}' AS {self.double})"
        return "NULL" if value is None else str(value).upper()

    def comment(self, value: Any) -> str:
        """Write text that stays on one line, to follow `--`."""
        text = "".join(character if character.isprintable() else " " for character in str(value))
        return re.sub(f"[^ -~]|{_SIGNS}" if self.ascii_comments else _SIGNS, unicode_escape, text)

    def identifier(self, name: str) -> str:
        """Quote the name of a table or a column."""
        return self.quote + name.replace(self.quote, 2 * self.quote) + self.quote

    def write(self, book: Book, options: Options) -> str:
        """Return the query."""
        names, tables = self._names(options), Tables(book)
        query = render(
            f"{self.name.lower()}.sql.j2",
            book,
            {"constant": self.constant, "comment": self.comment},
            engine=self.name,
            reasons=options.reasons,
            tables=tables,
            EVERY_TEXT=EVERY_TEXT,
            NO_TEXT=NO_TEXT,
            has_priorities=any(rule.priority for rule in book.rules),
            otherwise=None if book.otherwise is None else book.labels.index(book.otherwise) + 1,
            standing=_standing(book, tables.labels, options.reasons),
            **names,
            **self.values(tables),
        )
        if names["table"].strip('"').lower() in re.findall(r"(?m)^clausewise_\w+", query):
            raise ValueError(f"A part of the query is named {options.table}. Write the table as schema.name.")
        return query

    def _names(self, options: Options) -> dict[str, Any]:
        """Check the names that a query uses, and quote them."""
        table, column, output, reasons = options
        for option, name in {"table": table, "column": column, "output_column": output}.items():
            if not isinstance(name, str) or not name or "\0" in name:
                raise ValueError(f"{option} (--{option.replace('_', '-')}) must be a name, not {name!r}.")
        outputs = [output, *(f"{output}_{suffix}" for suffix in REASONS if reasons)]
        taken = {self.identity(column): column}
        for name in outputs:
            if self.identity(name) in taken:
                raise ValueError(
                    f"To {self.name}, the new column {name!r} is the column {taken[self.identity(name)]!r}. "
                    "Choose another output_column (--output-column)."
                )
            taken[self.identity(name)] = name
        return {
            "table": ".".join(map(self.identifier, self._parts(table))),
            "column": self.identifier(column),
            "outputs": list(map(self.identifier, outputs)),
        }

    def _parts(self, table: str) -> list[str]:
        quoted = "|".join(f"{quote}(?:[^{quote}]|{quote}{quote})+{quote}" for quote in {'"', self.quote})
        parts = re.findall(rf"({quoted}|[^.]+)(?:\.|\Z)", table)
        if ".".join(parts) != table or len(parts) > 3:
            raise ValueError(
                f"table (--table) must be name or schema.name, not {table!r}. "
                "Put double quotes round a name that holds a dot."
            )
        return [
            part[1:-1].replace(2 * part[0], part[0]) if re.fullmatch(quoted, part) else part for part in parts
        ]


def unicode_escape(character: re.Match[str]) -> str:
    """Write a character as Python and PostgreSQL escape it."""
    code = ord(character[0])
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def like(word: Word) -> str:
    """Write a word as a pattern for LIKE. No token holds a % or a backslash."""
    text = word.text.replace("_", r"\_")
    return (text.replace("?", "_").replace("*", "%") if word.wild else text) + "%" * word.prefix


def _standing(book: Book, labels: list[Row], reasons: bool) -> list[int]:
    """Rank the labels that can affect the result of a text on which none of their rules applies."""
    standing = {row["rank"] for row in labels if row["label"] == book.otherwise}
    if book.multilabel:
        close = (row for row in labels if reasons or row["start"] > 0 or 0.5 - row["start"] < row["min_lead"])
        return sorted(standing | {row["rank"] for row in close})
    # Two labels that cannot lose points keep every label that starts behind them out of the first two places.
    can_lose, n_safe = {rule.label for rule in book.rules if rule.points < 0}, 0
    for row in sorted(labels, key=lambda row: -row["start"]):
        if n_safe < 2:
            standing.add(row["rank"])
            n_safe += row["label"] not in can_lose
    return sorted(standing)
