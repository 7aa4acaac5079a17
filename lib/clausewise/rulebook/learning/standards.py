"""What a rule must be like to stand alone, and what its wording costs."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clausewise.rulebook.language import ListRef
from clausewise.rulebook.learning import kernels
from clausewise.rulebook.learning.kernels import Floats
from clausewise.rulebook.learning.relevance import Relevance
from clausewise.rulebook.learning.shapes import Parts, Shape, as_bits, as_rows
from clausewise.rulebook.learning.wording import TELLING

VETO_PRICE = 3.0
LONE = 0.7  # the precision at which one word will do for a label whose name has several
_MARGIN = 0.2  # of the way from a label's share to 1: what "clearly more often" means
_TEXTS_FOR_HITS = (5, 25)  # a label with this many distinct texts asks 2 hits of each term, and then 3
_SIMILAR = 0.7  # texts that share this much of their words count as one
_RULE_PRICE = 0.55  # for each nat by which there are more labels than two
_COMPLETE = 0.85  # of a rule's hits: a subject that has so many joins the rule
_PLAIN = 1.9  # a group of terms below this price takes no dearer one
_ALIKE = 0.55
_APART = 20.0


class Standards:
    """The floor of precision and the prices, for the texts that are `counted`.

    Precision is counted in texts, whatever their weights, as a reader would count it.

    Attributes
    ----------
    own : list of int
        Each label's texts.
    refused : set of (int, int)
        Labels, each with the texts of a rule that it must not get.
    inherited : set of (int, int)
        Labels, each with a part that an earlier book gave it. Such a part needs no least support.
    """

    def __init__(
        self,
        parts: Parts,
        truth: NDArray[np.bool_],
        counted: NDArray[np.bool_],
        labels: Sequence[Any],
        floor: float,
        vectors: NDArray | None,
    ) -> None:
        self.parts, self.truth, self.counted = parts, truth, as_bits(counted)
        self.own = [as_bits(row & counted) for row in truth]
        self.refused: set[tuple[int, int]] = set()
        self.inherited: set[tuple[int, int]] = set()
        relevance = Relevance(parts.terms, truth, counted, labels)
        self.n_own, self.n_texts, self.shares = relevance.n_own, relevance.n_texts, relevance.shares
        self.floors = np.maximum(floor, self.shares + _MARGIN * (1 - self.shares)).tolist()
        self.least_hits = [1 + sum(self.are_distinct(own, n) for n in _TEXTS_FOR_HITS) for own in self.own]
        self.stocks = [
            relevance.stock(label, self.least_hits[label], self.floors[label], vectors)
            for label in range(len(labels))
        ]
        self._prices = [dict(zip(s.numbers.tolist(), s.prices.tolist(), strict=True)) for s in self.stocks]
        self.rule_cost = _RULE_PRICE * np.log(len(labels) / 2)
        self.has_few_labels = len(labels) < 20  # among which all the words of one label look alike
        self.joining = cache(self._joining)
        # A reader accepts NOT before what another label is about, and seldom before anything else.
        subjects = np.unique([x for stock in self.stocks for group in stock.subjects for x in group]).astype(
            int
        )
        self.vetoes = subjects[
            (relevance.wording.telling[subjects] > TELLING) & ~relevance.wording.listed[subjects]
        ]
        self.vetoes_by_text = kernels.unsigned(parts.terms.texts[self.vetoes].tocsc())

    def are_distinct(self, texts: int, n_wanted: int) -> bool:
        """Tell whether so many of the texts are no copies of one template."""
        found: list[frozenset[int]] = []
        for row in as_rows(texts).tolist():
            words = self.parts.words_of(row)
            if all(len(words & other) < _SIMILAR * len(words | other) for other in found):
                found.append(words)
                if len(found) == n_wanted:
                    return True
        return False

    def record(self, label: int, texts: int) -> tuple[int, int]:
        """Count the texts that have the label, and all of them."""
        return (texts & self.own[label]).bit_count(), (texts & self.counted).bit_count()

    def is_precise(self, label: int, texts: int) -> bool:
        """Tell whether some texts meet the floor. No texts do."""
        hits, support = self.record(label, texts)
        return not support or hits / support >= self.floors[label]

    def _will_do(self, label: int, part: int, texts: int) -> bool:
        hits, support = self.record(label, texts)
        if (hits < self.least_hits[label] and (label, part) not in self.inherited) or self._is_refused(
            label, texts
        ):
            return False
        return not support or hits / support >= self.floors[label]

    def _is_refused(self, label: int, texts: int) -> bool:
        return bool(self.refused) and (label, texts) in self.refused

    def _weak(self, label: int, shape: Shape) -> tuple[int, int] | None:
        """Find an alternative that would not do by itself, and its slot."""
        # The largest group comes first, since it may be what makes the others look weak.
        for slot, group in sorted(enumerate(shape.groups), key=lambda pair: -len(pair[1])):
            rest = self.parts.matches(shape, but=slot)
            for part in reversed(group):
                if not all(self._will_do(label, part, rest & own) for own in self.parts.members(part)):
                    return slot, part
        return None

    def stands(self, label: int, shape: Shape) -> bool:
        """Tell whether a rule, and each alternative in it, has the precision and the support."""
        texts = self.parts.matches(shape)
        return (
            self.is_precise(label, texts)
            and not self._is_refused(label, texts)
            and self._weak(label, shape) is None
        )

    def mended(self, label: int, shape: Shape) -> Shape:
        """Take weak alternatives out until a rule stands. One that cannot stand has no groups left."""
        while weak := self._weak(label, shape):
            slot, part = weak
            if isinstance(listed := self.parts[part], ListRef):
                for term in listed.terms:
                    shape = shape.plus(slot, self.parts.number(term))
                    self.inherited.add((label, self.parts.number(term)))
            elif len(shape.groups[slot]) == 1:
                return Shape()
            shape = shape.minus(slot, part)
        return shape if shape.groups and self.stands(label, shape) else Shape()

    def repeats(self, shape: Shape) -> bool:
        """Tell whether a word stands in two of a rule's groups."""
        families = [frozenset().union(*map(self.parts.families, x)) for x in (*shape.groups, shape.vetoes)]
        return any(one & other for one, other in combinations(families, 2))

    def is_broad(self, label: int, shape: Shape) -> bool:
        """Tell whether a rule names only the subject or only the problem of a label that has both."""
        hits, support = self.record(label, self.parts.matches(shape))
        return len(shape.groups) == 1 and self.stocks[label].n_named > 1 and hits < LONE * (support + 1)

    def completed(self, label: int, shape: Shape) -> Shape:
        """Add the subjects that nearly all of a rule's hits have. They gain little, but make it a reason."""
        stock = self.stocks[label]
        for rank, subject in enumerate(stock.subjects):
            if len(shape.groups) >= (3 if rank < stock.n_named else 2):
                break
            hits = self.parts.matches(shape) & self.own[label]
            needed, longer = _COMPLETE * hits.bit_count(), shape._replace(groups=(*shape.groups, subject))
            if (hits & self.parts.having_any(subject)).bit_count() >= needed and not self.repeats(longer):
                longer = self.mended(label, longer)
                if longer.groups and (hits & self.parts.matches(longer)).bit_count() >= needed:
                    shape = longer
        return shape

    def has_subject(self, label: int, shape: Shape, but: int | None = None) -> bool:
        """Tell whether a rule says what a text is about, outside the slot `but`."""
        heads = [group[0] for slot, group in enumerate(shape.groups) if slot != but]
        return len(self.own) > 2 and not self.stocks[label].vague[self._places(label, heads)].all()

    def _places(self, label: int, parts: Sequence[int]) -> NDArray[np.intp]:
        return np.searchsorted(self.stocks[label].numbers, [x for x in parts if x in self._prices[label]])

    def price(self, label: int, shape: Shape) -> float:
        """Give what the gain of a new rule is divided by. Its further alternatives cost little."""
        prices = [sorted(self._prices[label].get(x, 2.0) for x in group) for group in shape.groups]
        return (
            self.rule_cost
            + sum(own[0] + 0.2 * sum(own[1:]) for own in prices)
            + VETO_PRICE * len(shape.vetoes)
        )

    def _joining(self, label: int, group: tuple[int, ...]) -> Floats:
        """Give each term's price as one more alternative in a group: the more alike, the lower."""
        stock, known = self.stocks[label], self._places(label, group)
        if not len(known):
            return stock.prices * 1.5
        cosines = stock.senses @ stock.senses[known].T
        alike = (cosines.max(axis=1) + cosines.mean(axis=1)) / 2
        apart = (alike < _ALIKE) | (stock.vague != stock.vague[known].any())
        apart |= (stock.prices > _PLAIN) & (stock.prices[known].max() <= _PLAIN)
        is_form = (stock.forms[:, None] == stock.forms[known]).any(axis=1)
        return stock.prices * np.where(is_form, 0.4, (0.7 + 3 * (1 - alike)) * np.where(apart, _APART, 1))

    def joining_price(self, label: int, group: tuple[int, ...], part: int) -> float:
        """Give the price of one more alternative in a group."""
        places = self._places(label, [part])
        return float(self.joining(label, group)[places[0]]) if len(places) else 1.0

    def form(self, label: int, group: tuple[int, ...]) -> tuple[int, ...]:
        """Give what groups share if their first terms are forms of one word."""
        return tuple(self.stocks[label].forms[self._places(label, group[:1])].tolist())

    def belong_together(self, label: int, one: tuple[int, ...], other: tuple[int, ...]) -> bool:
        """Tell whether two groups read well as one."""
        stock, these, those = self.stocks[label], self._places(label, one), self._places(label, other)
        if len(these) + len(those) < len(one) + len(other):
            return False
        if np.isin(stock.forms[those], stock.forms[these]).all():
            return True
        return bool(
            (stock.senses[these] @ stock.senses[those].T).mean() >= _ALIKE
            and stock.vague[these].any() == stock.vague[those].any()
            and (stock.prices[these].max() > _PLAIN) == (stock.prices[those].max() > _PLAIN)
        )
