"""The rule language: a Boolean search over words, prefixes and phrases.

NOT, AND and OR bind in that order, and brackets group. `a NOT b` means `a AND NOT b`.

>>> condition = parse('Card* AND (arriv* OR "in the post")')
>>> str(condition), len(terms_in(condition))
('card* AND (arriv* OR "in the post")', 3)
"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, NoReturn

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken

from clausewise.data.tokens import token_spans, tokenize

MAX_WORDS = 3  # in a phrase
MAX_DEPTH = 20  # of brackets and NOTs inside each other
MAX_CHARACTERS = 20_000  # of one condition
OPERATORS = ("AND", "OR", "NOT")

_QUOTES = str.maketrans(dict.fromkeys("“”„‟«»＂", '"'))
_GRAMMAR = r"""
    ?any: all ("OR" all)*
    ?all: unit ("AND" unit | negated)*
    ?unit: negated | term | "(" any ")"
    negated: "NOT" unit
    term: BARE | QUOTED
    BARE: /[^\s()"]+/
    QUOTED: /"[^"]*"/
    %ignore /\s+/
"""


class Word(NamedTuple):
    """One token or, as a prefix, every token that starts with `text`."""

    text: str
    prefix: bool = False

    def matches(self, token: str) -> bool:
        """Tell whether a token is this word."""
        return token.startswith(self.text) if self.prefix else token == self.text

    def __str__(self) -> str:
        return f"{self.text}*" if self.prefix else self.text


@dataclass(frozen=True)
class Term:
    """A word, a prefix, or a phrase of adjacent ones. A book's size is counted in terms."""

    words: tuple[Word, ...]

    def __str__(self) -> str:
        written = str(self.words[0])
        for before, word in zip(self.words, self.words[1:], strict=False):
            written += str(word) if _joins(before, word) else f" {word}"
        bare = re.fullmatch(r'\w[^\s()"]*', written) and written.upper() not in OPERATORS
        return written if bare else f'"{written}"'


@dataclass(frozen=True)
class Not:
    """Holds where its operand does not."""

    operand: "Condition"

    def __str__(self) -> str:
        return f"NOT {_bracketed(self.operand)}"


@dataclass(frozen=True)
class And:
    """Holds where all its operands do."""

    operands: tuple["Condition", ...]

    def __str__(self) -> str:
        return " AND ".join(map(_bracketed, self.operands))


@dataclass(frozen=True)
class Or:
    """Holds where any of its operands does."""

    operands: tuple["Condition", ...]

    def __str__(self) -> str:
        return " OR ".join(map(_bracketed, self.operands))


Condition = Term | Not | And | Or


def terms_in(condition: Condition) -> list[Term]:
    """List a condition's terms, each time that they are written."""
    if isinstance(condition, Term):
        return [condition]
    operands = [condition.operand] if isinstance(condition, Not) else condition.operands
    return [term for operand in operands for term in terms_in(operand)]


def parse(text: str) -> Condition:
    """Read a condition. A ValueError gives the place of a mistake and its remedy."""
    if len(text) > MAX_CHARACTERS:
        raise ValueError(
            f"it has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. Split the rule"
        )
    if not text.strip():
        raise ValueError("it is empty. Write a word, or delete the rule")
    text = text.translate(_QUOTES)
    try:
        condition, _ = _parser().parse(text)
    except UnexpectedCharacters as error:
        _refuse(error.pos_in_stream or 0, 'this quote is never closed. Add a " after the phrase')
    except UnexpectedToken as error:
        _refuse_token(text, error.token)
    return condition


def parse_term(text: str) -> Term:
    """Read one word, prefix or phrase, with or without its quotes."""
    return _term(text.translate(_QUOTES).strip().strip('"'), 0, quoted=True)


def _bracketed(condition: Condition) -> str:
    return f"({condition})" if isinstance(condition, And | Or) else str(condition)


def _joins(before: Word, word: Word) -> bool:
    """Tell whether two tokens are written with no space between, as in "don't" and in Chinese."""
    if before.prefix or not (before.text[-1].isalpha() and word.text[-1].isalpha()):
        return False
    return tokenize(before.text + word.text) == [before.text, word.text]


Parsed = tuple[Condition, int]  # with its depth


class _Builder(Transformer):
    def term(self, children: list[Token]) -> Parsed:
        (token,) = children
        quoted = token.type == "QUOTED"
        return _term(token[1:-1] if quoted else str(token), token.start_pos or 0, quoted), 0

    def negated(self, children: list[Parsed]) -> Parsed:
        return Not(children[0][0]), _depth(children)

    def all(self, children: list[Parsed]) -> Parsed:
        return And(tuple(condition for condition, _ in children)), _depth(children)

    def any(self, children: list[Parsed]) -> Parsed:
        return Or(tuple(condition for condition, _ in children)), _depth(children)


def _depth(children: Iterable[Parsed]) -> int:
    depth = 1 + max(depth for _, depth in children)
    if depth > MAX_DEPTH:
        raise ValueError(f"its operators are nested over {MAX_DEPTH} deep. Split the rule")
    return depth


@cache
def _parser() -> Any:
    return Lark(_GRAMMAR, start="any", parser="lalr", lexer="basic", transformer=_Builder())


def _term(text: str, place: int, quoted: bool) -> Term:
    words: list[Word] = []
    for piece in text.split():
        if piece in OPERATORS:
            _refuse(
                place, f"{piece} stands inside quotes. Move it out, or write {piece.lower()} for the word"
            )
        stem = piece.removesuffix("*")
        spans = token_spans(stem)
        _check_signs(stem or piece, spans, place, quoted)
        words += [Word(token) for token, _, _ in spans]
        if spans and stem != piece:
            words[-1] = Word(words[-1].text, prefix=True)
    if not words:
        _refuse(place, f"{text!r} holds no word, and punctuation is never matched. Remove it")
    if len(words) > MAX_WORDS:
        _refuse(
            place,
            f"{text!r:.60} is {len(words)} words ({' | '.join(map(str, words)):.60}), and a phrase may have "
            f"{MAX_WORDS}. Join shorter phrases with AND",
        )
    return Term(tuple(words))


def _check_signs(piece: str, spans: list[tuple[str, int, int]], place: int, quoted: bool) -> None:
    """Refuse a sign that the tokeniser would drop, where the writer may have meant something by it."""
    read = {index for _, start, end in spans for index in range(start, end)}
    for index, sign in enumerate(piece):
        if index in read or unicodedata.category(sign)[0] not in "PS":
            continue
        if sign == "*":
            _refuse(place, f"in {piece!r}, * may only end a word, as in arriv*")
        between_words = 0 < index < len(piece) - 1 and sign in "-‐‑./:'’ʼ´"
        if not between_words and not (quoted and sign in ",.;:!?&-'’，。、"):
            _refuse(
                place,
                f"the {sign} of {piece!r} would be ignored, since punctuation is never matched. "
                "Remove it; the operators are AND, OR and NOT, and phrases take double quotes",
            )


def _refuse_token(text: str, token: Token) -> NoReturn:
    if token.type == "$END":
        if text.split()[-1] in OPERATORS or text.rstrip().endswith("("):
            _refuse(len(text.rstrip()), "a word is missing at the end. Add it, or remove what comes before")
        _refuse(len(text.rstrip()), "a bracket is never closed. Add a )")
    place = token.start_pos or 0
    if token.type not in ("BARE", "QUOTED", "LPAR"):
        before = text[:place].split()
        if token == ")" and before and before[-1] not in OPERATORS and not before[-1].endswith("("):
            _refuse(place, "this bracket closes nothing. Remove it, or add a ( before it")
        _refuse(place, f"a word is missing before {token}. Add it, or remove {token}")
    previous = text[:place].split()[-1]
    for word in (str(token), previous):
        if word.upper() in OPERATORS:
            _refuse(
                place, f"{word!r} is read as a word. Write {word.upper()} in capitals, or quote the phrase"
            )
    _refuse(
        place,
        f"there is no operator between {previous} and {token}. "
        "Put AND or OR between them, or double quotes round a phrase",
    )


def _refuse(place: int, problem: str) -> NoReturn:
    raise ValueError(f"at character {place + 1}, {problem}")
