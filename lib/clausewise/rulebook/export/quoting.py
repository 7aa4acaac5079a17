"""Writing users' text into SQL, so that it stays text."""

import re
from collections.abc import Callable
from itertools import groupby
from typing import Any

_QUOTED_NAME = '"(?:[^"]|"")+"'


def quoted_names(table: str, column: str, output_column: str) -> dict[str, str]:
    """Check the names that a query uses, and quote them."""
    names = {"table": table, "column": column, "output_column": output_column}
    for option, name in names.items():
        if not isinstance(name, str) or not name or "\0" in name:
            raise ValueError(f"{option} (--{option.replace('_', '-')}) must be a name, not {name!r}.")
    if output_column == column:
        raise ValueError(
            f"{column!r} is the column of texts. Choose another output_column (--output-column)."
        )
    parts = re.findall(rf"({_QUOTED_NAME}|[^.]+)(?:\.|\Z)", table)
    if ".".join(parts) != table or len(parts) > 3:
        raise ValueError(
            f"table (--table) must be name or schema.name, not {table!r}. "
            "Put double quotes round a name that holds a dot."
        )
    return {
        "table": ".".join(part if re.fullmatch(_QUOTED_NAME, part) else _name(part) for part in parts),
        "column": _name(column),
        "output_column": _name(output_column),
    }


def comment(text: str) -> str:
    """Return text that stays on one line, to follow `--`."""
    return "".join(character if character.isprintable() else " " for character in text)


class Dialect:
    """How one engine writes constants."""

    def constant(self, value: Any) -> str:
        """Write text, a number or a Boolean, with the type that it has in Python."""
        if isinstance(value, str):
            return self.string(value, str.isprintable)
        return f"'{value!r}'::FLOAT8" if isinstance(value, float) else str(value).upper()

    def string(self, text: str, plain: Callable[[str], bool] = str.isascii) -> str:
        """Quote text, and escape the characters that are not plain."""
        raise NotImplementedError

    def pattern(self, pattern: str) -> str:
        """Quote a regular expression in ASCII, which no editor or client encoding alters."""
        return self.string(pattern)


class DuckDB(Dialect):
    """Strings have no escapes, but regular expressions do."""

    def string(self, text: str, plain: Callable[[str], bool] = str.isascii) -> str:
        pieces = [
            _string("".join(run)) if is_plain else " || ".join(f"chr({ord(character)})" for character in run)
            for is_plain, run in groupby(text, plain)
        ]
        return f"concat({', '.join(pieces)})" if len(pieces) > 1 else "".join(pieces) or "''"

    def pattern(self, pattern: str) -> str:
        return _string("".join(c if c.isascii() else f"\\x{{{ord(c):x}}}" for c in pattern))


class PostgreSQL(Dialect):
    """A backslash goes in an E string, where it means the same whatever the server's settings."""

    def string(self, text: str, plain: Callable[[str], bool] = str.isascii) -> str:
        if "\0" in text:
            raise ValueError(f"PostgreSQL cannot store the NUL character in {text!r:.60}. Remove it.")
        escaped = "".join(c if plain(c) else self._escape(ord(c)) for c in text.replace("\\", "\\\\"))
        return _string(text) if escaped == text else "E" + _string(escaped)

    @staticmethod
    def _escape(code: int) -> str:
        return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def _name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _string(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
