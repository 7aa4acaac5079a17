"""A rule book as one ES module without dependencies."""

import json
from typing import Any

from clausewise.rulebook.book import Book
from clausewise.rulebook.export.options import Options
from clausewise.rulebook.export.rendering import render
from clausewise.rulebook.language import Condition, Not, Term

_MAX_SAFE_INTEGER = 2**53 - 1


def write(book: Book, options: Options) -> str:
    """Return a module that exports `predict`, `explain` and `tokenize`."""
    return render("javascript.js.j2", book, {"literal": _literal, "pattern": _pattern, "tree": _tree})


def _literal(value: Any) -> str:
    if isinstance(value, str):
        written = json.dumps(value, ensure_ascii=False)
        # Without "<", the module can stand inside a page's script element.
        return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in written).replace("<", r"\u003c")
    return f"{value}n" if isinstance(value, int) and abs(value) > _MAX_SAFE_INTEGER else json.dumps(value)


def _pattern(pattern: str) -> str:
    escaped = "".join(c if c.isascii() and c not in "</" else f"\\u{{{ord(c):x}}}" for c in pattern)
    return f"/{escaped}/gu"


def _tree(condition: Condition) -> str:
    if isinstance(condition, Term):
        return _literal(" ".join(map(str, condition.words)))
    operands = [condition.operand] if isinstance(condition, Not) else condition.operands
    return f"{type(condition).__name__.upper()}({', '.join(map(_tree, operands))})"
