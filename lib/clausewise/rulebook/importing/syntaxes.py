"""Keywords and Scopus queries as conditions, with a note of what they lose."""

import re
import unicodedata
from collections import defaultdict
from typing import Any

from lark import Lark

from clausewise.rulebook.language import TERMINALS, And, Builder, Condition, Not, Parsed, parse, read
from clausewise.rulebook.words import (
    NEGATED,
    OPERATOR,
    QUOTES,
    RuleError,
    Term,
    as_term,
    check_no_pattern,
    split_words,
)

# Scopus binds OR first, then W/n and PRE/n, AND, and AND NOT. Terms side by side are joined by AND.
_GRAMMAR = rf"""
    ?unless: all ("NOT" all)*
    ?all: close ("AND"? close)*
    ?close: any | close NEAR any -> near
    ?any: atom ("OR" atom)*
    ?atom: term | "(" unless ")" -> group
    NEAR.2: /(W|PRE)\/[0-9]+(?![^\s()"])/
    {TERMINALS}
"""
_TEXT_FIELDS = r"TITLE(?:-ABS(?:-KEY(?:-AUTH)?)?)?|ABS|KEY|AUTHKEY|INDEXTERMS|ALL"
_FILTERS = r"SUBJAREA|DOCTYPE|SRCTYPE|SRCTITLE|LANGUAGE|AUTH|AFFIL\w*|LIMIT-TO|EXCLUDE"
_PIECE = re.compile(
    rf"""(?P<phrase>"[^"]*") | \{{(?P<exact>[^{{}}]*)\}}
    | (?<![^\s()"}}]) (?:
        (?P<operator>(?i:AND\s+NOT|AND|OR|NOT|(?:W|PRE)/\d+))(?![^\s()"{{])
        | (?P<field>(?i:{_TEXT_FIELDS})(?=\s*\())
        | (?P<filter>(?:[A-Z][A-Z-]+|(?i:{_FILTERS}))(?=\s*\()|[A-Za-z-]+(?=\()|(?i:PUBYEAR|LOAD-DATE)\b)
    )""",
    re.VERBOSE,
)
# What would pass for a word, though it is a slip, or an operator, a field or a quote of another database.
_NO_WORD = re.compile(
    r"[{}=]|^['‘]|^(?i:(near|w|pre|before)/|title\W?abs|[a-z]+:[a-z])"
    r"|^(AND-?NOT|BEFORE|EXCEPT|SAME|NEXT|XOR|W\d+|(NEAR|ADJ)\d*|(?i:near|adj|pre)\d\d?)$"
)
# Mere punctuation, for a ? that ends a keyword and for signs in braces.
_LITERAL = str.maketrans('*?"', "＊？″")
PUNCTUATION, ORDER, FIELDS = "punctuation", "order", "fields"


class _Bare(tuple):
    """A run of one operator, with no brackets round it."""


class Translator(Builder):
    """Reads conditions of other syntaxes. `losses` gathers, by kind, what the caller should report."""

    def __init__(self) -> None:
        super().__init__()
        self.losses: dict[str, list[str]] = defaultdict(list)
        self._parser = Lark(_GRAMMAR, start="unless", parser="lalr", lexer="basic", transformer=self)

    def keyword(self, text: str) -> Condition:
        """Read a word or phrase, whatever its punctuation. One with operators in it is read as a rule."""
        if not re.fullmatch(r'"[^"]*"', text) and any(map(OPERATOR.fullmatch, text.split())):
            if text.isupper() or text.startswith("NOT "):  # alone, it would apply to nearly every text
                raise RuleError(
                    "it may be a phrase or a rule. Write its words in lower case, or quote the phrase"
                )
            return parse(text)
        phrase = text.strip('"')
        literal = re.sub(r"\?+(?![\w?*])", "?".translate(_LITERAL), phrase)
        return self._loose(phrase, None, literal, quoted=phrase != text)

    def scopus(self, text: str) -> Condition:
        """Read a Scopus query."""
        return read(_PIECE.sub(self._normalised, text.translate(QUOTES)), self._parser)

    def _normalised(self, piece: re.Match[str]) -> str:
        """Rewrite a piece at the same length, so that an error's place is still right."""
        if piece["filter"]:
            problem = (
                f"{piece[0]} is no field of text. Remove it and filter the texts or, for a word, add AND"
            )
            raise RuleError(problem, piece.start())
        if piece["field"]:
            self.losses[FIELDS].append(piece[0].upper())
            return " " * len(piece[0])
        if piece["operator"]:
            return piece[0].upper().split()[-1].rjust(len(piece[0]))
        return piece["phrase"] or '"' + piece["exact"].translate(_LITERAL) + '"'

    def leaf(self, text: str, place: int, quoted: bool) -> Term:
        if not quoted and _NO_WORD.search(text):
            raise RuleError(
                f"{text} is neither a word nor AND, OR, AND NOT, W/n or PRE/n. A field needs brackets, and a "
                "phrase double quotes or both its braces",
                place,
            )
        if quoted and (edge := re.search(r"^\s*(AND|OR)(?!\S)|\s(AND|OR)\s*$", text)):
            problem = (
                f"{edge[0].strip()} stands inside quotes. Add a missing quote, or write it in lower case"
            )
            raise RuleError(problem, place)
        return self._loose(text, place, text, quoted)

    def _loose(self, written: str, place: int | None, text: str, quoted: bool) -> Term:
        words, loses = [], False
        for piece in unicodedata.normalize("NFC", text).split():
            check_no_pattern(piece, place)
            if not quoted and NEGATED.match(piece):
                raise RuleError(f"the {piece[0]} would not exclude a word. Remove it, or use AND NOT", place)
            found, dropped = split_words(piece)
            words += found
            loses |= any(not re.fullmatch(r"\w[-‐‑'’.]\w", piece[max(at - 1, 0) : at + 2]) for at in dropped)
        term = as_term(words, written, place)
        if loses:
            self.losses[PUNCTUATION].append(f"{written!r:.80} is read as {term}")
        return term

    def group(self, children: list[Parsed]) -> Parsed:
        return children[0][0], children[0][1]

    def any(self, children: list[Parsed]) -> Any:
        return _Bare(super().any(children))

    def near(self, children: list[Any]) -> Parsed:
        self._check_order(children)
        return super().near(children)

    def all(self, children: list[Parsed]) -> Any:
        self._check_order(children)
        return _Bare(super().all(children))

    def unless(self, children: list[Parsed]) -> Parsed:
        (first, _), *others = children
        self._check_order(others if isinstance(first, And) else children)  # a AND b AND NOT c has one reading
        return super().all([children[0], *((Not(other), depth + 1) for other, depth in others)])

    def _check_order(self, children: list[Any]) -> None:
        if any(isinstance(child, _Bare) for child in children):
            self.losses[ORDER].append("")
