"""Conditions as format 1 read them. It dropped some signs that format 2 reads or refuses."""

import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TypeVar

from lark import Lark

from clausewise.data.tokens import token_spans
from clausewise.rulebook.language import TERMINALS, Builder, Condition, read
from clausewise.rulebook.words import QUOTES, RuleError, Term, Word

Read = TypeVar("Read", bound=Condition)

_GRAMMAR = rf"""
    ?any: all ("OR" all)*
    ?all: unit ("AND" unit | negated)*
    ?unit: negated | term | "(" any ")"
    negated: "NOT" unit
    {TERMINALS}
"""


def either_way(
    text: str, new: Callable[[str], Read], old: Callable[[str], Read], warn: Callable[[str], None]
) -> Read:
    """Read a text as format 1 did if it could, and otherwise as format 2 does. Warn where they differ."""
    try:
        reading = new(text)
    except RuleError as error:
        with suppress(RuleError):
            kept = old(text)
            warn(f"{text!r:.80} is read as {kept}, as in format 1. In format 2, {error.problem}")
            return kept
        raise
    with suppress(RuleError):
        if "?" in text and (kept := old(text)) != reading:
            warn(f"{text!r:.80} is read as {kept}, as in format 1. In format 2, ? stands for one letter")
            return kept
    return reading


def parse_old(text: str) -> Condition:
    """Read a condition of format 1."""
    return read(text, _parser())


def parse_old_term(text: str) -> Term:
    """Read a banned term of format 1."""
    return _term(text.translate(QUOTES).strip().strip('"'), quoted=True)


class _Builder(Builder):
    def leaf(self, text: str, place: int, quoted: bool) -> Term:
        return _term(text, quoted)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="any", parser="lalr", lexer="basic", transformer=_Builder())


def _term(text: str, quoted: bool) -> Term:
    words: list[Word] = []
    for piece in text.split():
        stem = piece.removesuffix("*")
        spans = token_spans(stem)
        covered = {index for _, start, end in spans for index in range(start, end)}
        for index, sign in enumerate(stem or piece):
            inner = 0 < index < len(stem) - 1 and sign in "-‐‑./:'’ʼ´"
            dropped = inner or (quoted and sign in ",.;:!?&-'’，。、")
            if index not in covered and unicodedata.category(sign)[0] in "PS" and not dropped:
                raise RuleError("format 1 refused this sign")
        words += [Word(token) for token, _, _ in spans]
        if spans and stem != piece:
            words[-1] = Word(words[-1].text, prefix=True)
    if not 1 <= len(words) <= 3 or {"AND", "OR", "NOT"} & set(text.split()):
        raise RuleError("format 1 refused this phrase")
    return Term(tuple(words))
