"""The rule language: a Boolean search with proximity. docs/rulebook.md gives its meaning.

NEAR/n, BEFORE/n and EXCEPT bind first, from left to right; then NOT, AND and OR. `a NOT b` is `a AND NOT b`.

>>> condition = parse('Card* NEAR/3 (arriv* OR "in the post")')
>>> str(condition), size(condition)
('card* NEAR/3 (arriv* OR "in the post")', 3)
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from typing import Any, NoReturn, assert_never

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken

from clausewise.rulebook.words import OPERATOR, QUOTES, RuleError, check_no_pattern, read_term
from clausewise.rulebook.words import Term as Term
from clausewise.rulebook.words import Word as Word
from clausewise.rulebook.words import parse_term as parse_term

MAX_DEPTH = 20  # of operators inside each other
MAX_NESTED = 6  # of NEAR and BEFORE inside each other: each can double the work
MAX_DISTANCE = 100
MAX_CHARACTERS = 100_000  # of one condition
LIST_NAME = re.compile(r"\w[\w-]*")
# The tokeniser splits "didn't" into "did" and "n't", so none of these prefixes matches its contraction.
CONTRACTED = frozenset(
    "ain aren can couldn daren didn doesn don hadn hasn haven isn mightn mustn needn oughtn shan shouldn "  # noqa: SIM905
    "wasn weren won wouldn".split()
)

TERMINALS = r"""
    term: BARE | QUOTED
    BARE: /[^\s()"]+/
    QUOTED: /"[^"]*"/
    %ignore /\s+/
"""
_GRAMMAR = rf"""
    ?any: all ("OR" all)*
    ?all: unit ("AND" unit | negated)*
    ?unit: negated | close
    negated: "NOT" unit
    ?close: atom | close NEAR atom -> near | close EXCEPT atom -> without
    ?atom: term | "(" any ")"
    NEAR.2: /(NEAR|BEFORE)\/[0-9]+(?![^\s()"])/
    EXCEPT: "EXCEPT"
    {TERMINALS}
"""
_FOREIGN_PROXIMITY = re.compile(r"(?i:(near|before|pre|w|n|adj|within|around)[/~]?\d+|near)|BEFORE|ADJ|~\d+")


@dataclass(frozen=True)
class ListRef:
    """Any term of a named list. `bind` keeps `terms` equal to the book's list."""

    name: str
    terms: tuple[Term, ...]

    def __str__(self) -> str:
        return f"@{self.name}"


@dataclass(frozen=True)
class Near:
    """A match of each operand, with 0 to `distance` tokens between; `left` comes first if `ordered`."""

    left: "Condition"
    right: "Condition"
    distance: int
    ordered: bool = False

    def __str__(self) -> str:
        operator = "BEFORE" if self.ordered else "NEAR"
        return f"{_enclosed(self.left)} {operator}/{self.distance} {_enclosed(self.right)}"


@dataclass(frozen=True)
class Except:
    """A match of `operand` that shares no token with any match of `exception`."""

    operand: "Condition"
    exception: "Condition"

    def __str__(self) -> str:
        return f"{_enclosed(self.operand)} EXCEPT {_enclosed(self.exception)}"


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


# Below a Near or an Except there is never an And or a Not.
Condition = Term | ListRef | Near | Except | Not | And | Or
Lists = Mapping[str, Sequence[Term]]


def _bracketed(condition: Condition) -> str:
    return str(condition) if isinstance(condition, Not) else _enclosed(condition)


def _enclosed(condition: Condition) -> str:
    return f"({condition})" if operands_of(condition) else str(condition)


def operands_of(condition: Condition) -> tuple[Condition, ...]:
    """Return the conditions directly below one. A term and a list have none."""
    match condition:
        case Term() | ListRef():
            return ()
        case Near(left, right) | Except(left, right):
            return left, right
        case Not(operand):
            return (operand,)
        case And(operands) | Or(operands):
            return operands
        case _:
            assert_never(condition)


def with_operands(condition: Condition, operands: Sequence[Condition]) -> Condition:
    """Return a condition of the same kind, over other operands."""
    match condition:
        case Term() | ListRef():
            return condition
        case Near():
            return replace(condition, left=operands[0], right=operands[1])
        case Except() | Not():
            return type(condition)(*operands)
        case And() | Or():
            return type(condition)(tuple(operands))
        case _:
            assert_never(condition)


def parts_of(condition: Condition) -> Iterator[Condition]:
    """Yield a condition and all those below it, in the order in which they are written."""
    yield condition
    for operand in operands_of(condition):
        yield from parts_of(operand)


def terms_in(condition: Condition) -> list[Term]:
    """List a condition's terms, those of its lists too, each time that they are used."""
    terms: list[Term] = []
    for part in parts_of(condition):
        terms += part.terms if isinstance(part, ListRef) else [part] if isinstance(part, Term) else []
    return terms


def lists_in(condition: Condition) -> set[str]:
    """Name the lists that a condition uses."""
    return {part.name for part in parts_of(condition) if isinstance(part, ListRef)}


def size(condition: Condition) -> int:
    """Count the terms that a condition spells out. Each use of a list counts as one."""
    return sum(not operands_of(part) for part in parts_of(condition))


def bind(condition: Condition, lists: Lists) -> Condition:
    """Give each list in a condition the terms that it has in `lists`. Any other is written out."""
    if isinstance(condition, ListRef):
        if condition.name in lists:
            return ListRef(condition.name, tuple(lists[condition.name]))
        return Or(condition.terms) if condition.terms[1:] else condition.terms[0]
    return with_operands(condition, [bind(operand, lists) for operand in operands_of(condition)])


def canonical(condition: Condition) -> str:
    """Return a key that is equal for conditions that differ only in order, repeats, brackets or list names.

    Stored fingerprints depend on its exact text.

    >>> canonical(parse("(b NEAR/2 a) OR (c OR d)")) == canonical(parse("d OR c OR a NEAR/2 b"))
    True
    """
    match condition:
        case Term(words):
            return '"' + " ".join(map(str, words)) + '"'
        case ListRef(_, terms):
            return canonical(Or(terms))
        case Near(left, right, distance, ordered):
            keys = [canonical(left), canonical(right)]
            return (
                f"{'BEFORE' if ordered else 'NEAR'}/{distance}({' '.join(keys if ordered else sorted(keys))})"
            )
        case Except(operand, exception):
            return f"EXCEPT({canonical(operand)} {canonical(exception)})"
        case Not(operand):
            return f"NOT({canonical(operand)})"
        case And() | Or():
            keys = sorted(set(map(canonical, flattened(condition, type(condition)))))
            return (
                f"{'OR' if isinstance(condition, Or) else 'AND'}({' '.join(keys)})" if keys[1:] else keys[0]
            )
        case _:
            assert_never(condition)


def flattened(condition: Condition, kind: type[And] | type[Or]) -> list[Condition]:
    """List what a run of one operator joins, however it is bracketed. A list is a run of OR."""
    if isinstance(condition, ListRef) and kind is Or:
        return list(condition.terms)
    if not isinstance(condition, kind):
        return [condition]
    return [part for operand in operands_of(condition) for part in flattened(operand, kind)]


def doubts(condition: Condition, in_lists: bool = True) -> list[str]:
    """Say where a condition, though valid, probably misses what its writer meant."""
    terms = [term for term in (terms_in if in_lists else parts_of)(condition) if isinstance(term, Term)]
    found = []
    for word in dict.fromkeys(word for term in terms for word in term.words):
        if word.text.endswith("?") and not word.prefix:
            found.append(f"the ? of {word} stands for one more letter, not for a question mark")
        if word.prefix and word.text in CONTRACTED:
            spelt = f"{word.text}'t"
            if read_term(spelt, 0, quoted=False) not in terms:
                found.append(
                    f"{word} does not match {spelt}, which is two words. If it should, add OR {spelt}"
                )
    return found


def parse(text: str, lists: Lists | None = None) -> Condition:
    """Read a condition that may use `lists`. A RuleError gives the place of a mistake and its remedy."""
    condition, lists = read(text, _parser()), lists or {}
    names = lists_in(condition) if "@" in text else set()
    for name in sorted(names - lists.keys()):
        close = get_close_matches(name, lists, n=1)
        remedy = f"Did you mean @{close[0]}?" if close else "Add it to `lists`, or remove the @"
        raise RuleError(f"there is no list named {name}. {remedy}", max(text.lower().find(f"@{name}"), 0))
    return bind(condition, lists) if names else condition


def read(text: str, parser: Lark) -> Condition:
    """Read a condition with a parser whose transformer is a Builder."""
    _check_length(text)
    if not text.strip():
        raise RuleError("it is empty. Write a word, or delete the rule")
    text = text.translate(QUOTES)
    try:
        parsed: Any = parser.parse(text)
    except UnexpectedCharacters as error:
        problem = 'this quote is never closed. Add a " after the phrase'
        raise RuleError(problem, error.pos_in_stream or 0) from None
    except UnexpectedToken as error:
        _refuse_token(text, error.token)
    if len(text) > MAX_CHARACTERS // 100:  # saving can lengthen it, and what is saved must open again
        _check_length(str(parsed[0]))
    return parsed[0]


def _check_length(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise RuleError(
            f"it has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. Split the rule"
        )


Parsed = tuple[Condition, int]  # with its depth


class Builder(Transformer):
    """Turns each match of a grammar's rules into a condition."""

    def term(self, children: list[Token]) -> Parsed:
        (token,) = children
        quoted = token.type == "QUOTED"
        return self.leaf(token[1:-1] if quoted else str(token), token.start_pos or 0, quoted), 0

    def leaf(self, text: str, place: int, quoted: bool) -> Condition:
        if not quoted and text[0] == "@" and LIST_NAME.fullmatch(text[1:]):
            return ListRef(text[1:].lower(), ())
        if not quoted and OPERATOR.fullmatch(text):
            raise RuleError(f"{text} needs a distance, as in card {text}/3 lost", place)
        return read_term(text, place, quoted)

    def near(self, children: list[Any]) -> Parsed:
        left, operator, right = children
        name, distance = operator.split("/")
        if len(distance) > 9 or int(distance) > MAX_DISTANCE:
            raise RuleError(f"a distance may be {MAX_DISTANCE} at most. For any, use AND", operator.start_pos)
        condition = Near(left[0], right[0], int(distance), ordered=name in ("BEFORE", "PRE"))
        return _placed(condition, operator), _depth([left, right])

    def without(self, children: list[Any]) -> Parsed:
        left, operator, right = children
        return _placed(Except(left[0], right[0]), operator), _depth([left, right])

    def negated(self, children: list[Parsed]) -> Parsed:
        return Not(children[0][0]), _depth(children)

    def all(self, children: list[Parsed]) -> Parsed:
        return And(tuple(condition for condition, _ in children)), _depth(children)

    def any(self, children: list[Parsed]) -> Parsed:
        return Or(tuple(condition for condition, _ in children)), _depth(children)


def _depth(children: Sequence[Parsed]) -> int:
    depth = 1 + max(depth for _, depth in children)
    if depth > MAX_DEPTH:
        raise RuleError(f"its operators are nested over {MAX_DEPTH} deep. Split the rule")
    return depth


def _placed(condition: Near | Except, operator: Token) -> Condition:
    """Check that both operands have a place in the text."""
    if any(isinstance(part, And | Not) for part in parts_of(condition)):
        raise RuleError(
            f"{operator} joins terms, lists and groups of OR, but no AND or NOT. "
            "Move that outside the brackets",
            operator.start_pos,
        )
    if _nesting(condition) > MAX_NESTED:
        problem = f"NEAR and BEFORE are nested over {MAX_NESTED} deep. Join the parts with AND"
        raise RuleError(problem, operator.start_pos)
    return condition


def _nesting(condition: Condition) -> int:
    return isinstance(condition, Near) + max(map(_nesting, operands_of(condition)), default=0)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="any", parser="lalr", lexer="basic", transformer=Builder())


def _refuse_token(text: str, token: Token) -> NoReturn:
    ended = token.type == "$END"
    place = len(text.rstrip()) if ended else token.start_pos or 0
    previous = (text[:place].split() or ["("])[-1]
    awaits_word = OPERATOR.fullmatch(previous) or previous.endswith("(")
    if ended and awaits_word:
        problem = "a word is missing at the end. Add it, or remove what comes before"
    elif ended:
        problem = "a bracket is never closed. Add a )"
    elif token == ")" and not awaits_word:
        problem = "this bracket closes nothing. Remove it, or add a ( before it"
    elif token.type not in ("BARE", "QUOTED", "LPAR"):
        problem = f"a word is missing before {token}. Add it, or remove {token}"
    else:
        check_no_pattern(text.strip(), place)
        problem = _missing_operator(previous, str(token))
    raise RuleError(problem, place) from None


def _missing_operator(previous: str, token: str) -> str:
    for word in (token, previous):
        if _FOREIGN_PROXIMITY.fullmatch(word) or word.startswith(("NEAR/", "BEFORE/")):
            return f"{word!r} is no operator. For words close together, write a NEAR/3 b or a BEFORE/3 b"
        if word.upper() in ("AND", "OR", "NOT", "EXCEPT"):
            return f"{word!r} is read as a word. Write {word.upper()} in capitals, or quote the phrase"
        if word[0] in "&|!+-":
            return f"the {word[0]} of {word!r:.60} is no operator. Write AND, OR or NOT"
    return (
        f"there is no operator between {previous:.60} and {token:.60}. "
        "Put AND or OR between them, or double quotes round a phrase"
    )
