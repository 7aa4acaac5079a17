"""A rule as an AND of groups of alternatives, and the training texts that it applies to.

A set of texts is one Python integer with a bit for each text, so that AND, OR and counting are one step each.
"""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache, reduce
from operator import or_
from typing import NamedTuple, Self, assert_never

import numpy as np
from numpy.typing import NDArray

from clausewise.data.tokens import TokenIds
from clausewise.rulebook.language import (
    And,
    Condition,
    Except,
    ListRef,
    Near,
    Not,
    Or,
    Term,
    operands_of,
    size,
    terms_in,
    with_operands,
)
from clausewise.rulebook.learning.kernels import Rows
from clausewise.rulebook.learning.terms import Terms
from clausewise.rulebook.matching import TokenIndex

VETO = -1  # the slot of the parts that follow NOT
N_REMEMBERED = 5_000


class Shape(NamedTuple):
    """Holds on a text that has a part of every group, and no veto. Parts are numbered by `Parts`."""

    groups: tuple[tuple[int, ...], ...] = ()
    vetoes: tuple[int, ...] = ()

    @property
    def n_parts(self) -> int:
        return sum(map(len, self.groups)) + len(self.vetoes)

    def slots(self) -> Iterator[tuple[int, int]]:
        """Yield each part with its slot: the position of its group, or `VETO`."""
        for slot, group in (*enumerate(self.groups), (VETO, self.vetoes)):
            yield from ((slot, part) for part in group)

    def plus(self, slot: int, part: int) -> Self:
        """Add a part. The slot after the last group starts a new one."""
        if slot == VETO:
            return self._replace(vetoes=(*self.vetoes, part))
        group = self.groups[slot] if slot < len(self.groups) else ()
        return self._replace(groups=(*self.groups[:slot], (*group, part), *self.groups[slot + 1 :]))

    def minus(self, slot: int, part: int) -> Self:
        """Take a part out, and with it a group that has no other."""
        if slot == VETO:
            return self._replace(vetoes=tuple(other for other in self.vetoes if other != part))
        group = tuple(other for other in self.groups[slot] if other != part)
        return self._replace(
            groups=(*self.groups[:slot], *([group] if group else []), *self.groups[slot + 1 :])
        )


def as_bits(mask: NDArray[np.bool_]) -> int:
    """Give the set of the texts that are marked."""
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


def as_rows(bits: int) -> Rows:
    """List a set's texts."""
    packed = np.frombuffer(bits.to_bytes(bits.bit_length() // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, bitorder="little").view(bool).nonzero()[0].astype(np.uint32)


class Parts:
    """Numbers for what groups are made of: the candidate terms, and after them any other condition."""

    def __init__(self, terms: Terms, tokens: TokenIds) -> None:
        self.terms, self._tokens, self.everything = terms, tokens, (1 << terms.texts.shape[1]) - 1
        self._words = terms.word_texts.T.tocsr()
        self._others: list[Condition] = []
        self._numbers: dict[Condition, int] = {}
        self._having: dict[int, int] = {}
        self.having_any = lru_cache(N_REMEMBERED)(self._having_any)
        self.words_of = lru_cache(N_REMEMBERED)(self._words_of)
        self.families, self.members = cache(self._families), cache(self._members)

    @cached_property
    def _index(self) -> TokenIndex:
        return TokenIndex(self._tokens)

    def __getitem__(self, part: int) -> Condition:
        return self.terms[part] if part < len(self.terms) else self._others[part - len(self.terms)]

    def number(self, condition: Condition) -> int:
        """Give the number of any condition."""
        if condition not in self._numbers:
            number = self.terms.number(condition) if isinstance(condition, Term) else None
            if number is None:
                number = len(self.terms) + len(self._others)
                self._others.append(condition)
            self._numbers[condition] = number
        return self._numbers[condition]

    def numbers(self, conditions: Sequence[Condition]) -> list[int]:
        """Number some conditions, and find their texts in one pass."""
        numbers = [self.number(condition) for condition in conditions]
        if unknown := [number for number in numbers if number not in self._having]:
            found = self._index.applies([self[number] for number in unknown]).T.toarray()
            self._having.update(zip(unknown, map(as_bits, found), strict=True))
        return numbers

    def shape(self, when: Condition) -> Shape:
        """Read a condition of any form. What is no AND, OR or NOT at its top is one part."""
        operands = when.operands if isinstance(when, And) else (when,)
        groups = [x.operands if isinstance(x, Or) else (x,) for x in operands if not isinstance(x, Not)]
        vetoes = [self.number(x.operand) for x in operands if isinstance(x, Not)]
        if not groups:
            return Shape(((self.number(when),),))
        return Shape(tuple(tuple(dict.fromkeys(map(self.number, group))) for group in groups), tuple(vetoes))

    def condition(self, shape: Shape) -> Condition:
        """Write a shape in the rule language."""
        groups = [tuple(self[part] for part in group) for group in shape.groups]
        operands = [Or(group) if len(group) > 1 else group[0] for group in groups]
        operands += [Not(self[part]) for part in shape.vetoes]
        return And(tuple(operands)) if len(operands) > 1 else operands[0]

    def size(self, shape: Shape) -> int:
        """Count a shape's terms."""
        return sum(1 if part < len(self.terms) else size(self[part]) for _, part in shape.slots())

    def having(self, part: int) -> int:
        """Give the texts that have a part."""
        if part not in self._having:
            if part < len(self.terms):
                mask, texts = np.zeros(self.terms.texts.shape[1], bool), self.terms.texts
                mask[texts.indices[texts.indptr[part] : texts.indptr[part + 1]]] = True
                self._having[part] = as_bits(mask)
            else:
                self.numbers([self[part]])
        return self._having[part]

    def _having_any(self, group: tuple[int, ...]) -> int:
        return reduce(or_, map(self.having, group))

    def matches(self, shape: Shape, but: int | None = None) -> int:
        """Give the texts on which a shape holds, or would hold without the group in the slot `but`."""
        texts = self.everything ^ self.having_any(shape.vetoes) if shape.vetoes else self.everything
        for slot, group in enumerate(shape.groups):
            if slot != but:
                texts &= self.having_any(group)
        return texts

    def _members(self, part: int) -> list[int]:
        """Give the texts of a part, and of each alternative that it holds inside it."""
        inner = self.numbers(_alternatives(self[part])) if part >= len(self.terms) else []
        return [self.having(number) for number in (part, *inner)]

    def _families(self, part: int) -> frozenset[int]:
        meanings = (self.terms.meaning(Term((word,))) for term in terms_in(self[part]) for word in term.words)
        return frozenset(int(self.terms.roots[key - 1]) for key in meanings if key is not None)

    def _words_of(self, row: int) -> frozenset[int]:
        return frozenset(self._words.indices[self._words.indptr[row] : self._words.indptr[row + 1]].tolist())


def _alternatives(when: Condition) -> list[Condition]:
    """List the conditions that are left when one group or list is cut down to one of its members."""
    match when:
        case ListRef(_, terms):
            return list(terms)
        case Or(operands):
            return [x for operand in operands for x in (operand, *_alternatives(operand))]
        case Near() | And():
            own = operands_of(when)
            cuts = [(at, x) for at, operand in enumerate(own) for x in _alternatives(operand)]
            return [with_operands(when, (*own[:at], x, *own[at + 1 :])) for at, x in cuts]
        case Except(operand, exception):
            return [Except(x, exception) for x in _alternatives(operand)]
        case Term() | Not():
            return []
        case _:
            assert_never(when)
