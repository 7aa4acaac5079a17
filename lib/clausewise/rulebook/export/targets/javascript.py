"""A rule book as one ES module without dependencies. It keeps the rules as trees, to say what matched."""

import json
from typing import Any, assert_never

from clausewise.rulebook.book import Book
from clausewise.rulebook.export import Options
from clausewise.rulebook.export.rendering import render
from clausewise.rulebook.language import And, Condition, Except, ListRef, Near, Not, Or, Term, parts_of

_MAX_SAFE_INTEGER = 2**53 - 1


def write(book: Book, options: Options) -> str:
    """Return the module. It needs no option: it reads no table, and its `explain` always gives reasons."""
    parts = (part for rule in book.rules for part in parts_of(rule.when))
    lists = {part.name: part.terms for part in parts if isinstance(part, ListRef)}
    filters = {"literal": _literal, "comment": lambda text: _literal(text)[1:-1], "pattern": _pattern}
    return render("javascript.js.j2", book, {**filters, "tree": _tree}, lists=lists)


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
    match condition:
        case Term(words):
            return _literal(" ".join(map(str, words)))
        case ListRef(name):
            return f"LISTS.get({_literal(name)})"
        case Near(left, right, distance, ordered):
            return f"{'BEFORE' if ordered else 'NEAR'}({distance}, {_tree(left)}, {_tree(right)})"
        case Except(operand, exception):
            return f"EXCEPT({_tree(operand)}, {_tree(exception)})"
        case Not(operand):
            return f"NOT({_tree(operand)})"
        case And(operands):
            return f"AND({', '.join(map(_tree, operands))})"
        case Or(operands):
            return f"OR({', '.join(map(_tree, operands))})"
        case _:
            assert_never(condition)
