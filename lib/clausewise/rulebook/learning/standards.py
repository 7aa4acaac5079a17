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
from clausewise.rulebook.learning.wording import MANY_LABELS, TELLING

LONE = 0.55  # the precision at which one word will do for a label whose name has several
_MARGIN = 0.1  # over a label's share: what "clearly more often" means
_TEXTS_FOR_HITS = (5, 15)  # a label with this many distinct texts asks 2 hits of each term, and then 3
_SMALL = 200  # texts. Only with fewer can one hit do
_SIMILAR = 0.8  # texts that share this much of their words count as one
_MANY_CLUES = 15  # terms of its own label, from which a text is long
_VETO_PRICE = 3.0
_RULE_PRICE = 0.55  # for each nat by which there are more labels than two
_COMPLETE = 0.97  # of a rule's hits: a subject that has so many joins the rule
_PLAIN = 1.9  # a term of this price or less is easy to defend
_ALIKE = 0.55  # the least cosine between terms that belong together
_STRAY = 1.3  # the factor on the price of a term that does not belong in its group
_FILLER_AMONG_WORDS = 3.0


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
        self.floors = np.maximum(floor, np.minimum(self.shares + _MARGIN, (1 + self.shares) / 2)).tolist()
        self.least_hits = [1 + sum(self.are_distinct(own, n) for n in _TEXTS_FOR_HITS) for own in self.own]
        self.least_hits = [max(least, 1 + (self.n_texts >= _SMALL)) for least in self.least_hits]
        self.stocks = [
            relevance.stock(label, self.least_hits[label], self.floors[label], vectors)
            for label in range(len(labels))
        ]
        self._prices = [dict(zip(s.numbers.tolist(), s.prices.tolist(), strict=True)) for s in self.stocks]
        self.has_few_labels = len(labels) < MANY_LABELS
        # The more clues a text has, the likelier it is that some two of them mend it by luck.
        clues = [np.diff(stock.by_text[0])[own] for stock, own in zip(self.stocks, truth, strict=True)]
        n_clues = np.mean([counts.mean() if len(counts) else 0 for counts in clues])
        self.has_long_texts, self.luck = bool(n_clues > _MANY_CLUES), float(np.sqrt(max(n_clues / 10, 1)))
        self.veto_price = _VETO_PRICE * self.luck
        self.rule_cost = 0 if self.has_long_texts else _RULE_PRICE * np.log(len(labels) / 2)
        telling, support = relevance.wording.telling, np.diff(parts.terms.texts.indptr)
        self._fillers = set(np.flatnonzero((support > 0.08 * len(counted)) & (telling < 0.15)).tolist())
        # A reader accepts NOT before what another label is about, and seldom before anything else.
        subjects = sorted({part for stock in self.stocks for group in stock.subjects for part in group})
        self.vetoes = np.array(
            [x for x in subjects if telling[x] > TELLING and not relevance.wording.listed[x]], int
        )
        self.vetoes_by_text = kernels.unsigned(parts.terms.texts[self.vetoes].tocsc())
        self.joining, self.price = cache(self._joining), cache(self._price)
        self.repeats, self.has_subject = cache(self._repeats), cache(self._has_subject)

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

    def _repeats(self, shape: Shape) -> bool:
        """Tell whether a word stands in two of a rule's groups."""
        if len(shape.groups) == 1 and not shape.vetoes:
            return False
        families = [frozenset().union(*map(self.parts.families, x)) for x in (*shape.groups, shape.vetoes)]
        return any(one & other for one, other in combinations(families, 2))

    def is_broad(self, label: int, shape: Shape) -> bool:
        """Tell whether a rule names only the subject or only the problem of a label that has both."""
        hits, support = self.record(label, self.parts.matches(shape))
        if all(group[0] in self._fillers for group in shape.groups) and hits < 0.8 * support:
            return True
        return (
            len(shape.groups) == 1
            and not self.has_long_texts
            and self.stocks[label].n_named > 1
            and hits < LONE * (support + 1)
        )

    def completed(self, label: int, shape: Shape) -> Shape:
        """Add the subjects that nearly all of a rule's hits have. They gain little, but make it a reason."""
        stock = self.stocks[label]
        for rank, subject in enumerate(() if self.has_long_texts else stock.subjects):
            if len(shape.groups) >= (3 if rank < stock.n_named else 2):
                break
            hits = self.parts.matches(shape) & self.own[label]
            needed, longer = _COMPLETE * hits.bit_count(), shape._replace(groups=(*shape.groups, subject))
            if (hits & self.parts.having_any(subject)).bit_count() >= needed and not self.repeats(longer):
                longer = self.mended(label, longer)
                if longer.groups and (hits & self.parts.matches(longer)).bit_count() >= needed:
                    shape = longer
        return shape

    def _has_subject(self, label: int, shape: Shape, but: int | None = None) -> bool:
        """Tell whether a rule says what a text is about, outside the slot `but`."""
        heads = [group[0] for slot, group in enumerate(shape.groups) if slot != but]
        return len(self.own) > 2 and not self.stocks[label].vague[self._places(label, heads)].all()

    def _places(self, label: int, parts: Sequence[int]) -> NDArray[np.intp]:
        return np.searchsorted(self.stocks[label].numbers, [x for x in parts if x in self._prices[label]])

    def _price(self, label: int, shape: Shape) -> float:
        """Give what the gain of a new rule is divided by. Its further alternatives cost little."""
        prices = [sorted(self._prices[label].get(x, 2.0) for x in group) for group in shape.groups]
        words = sum(own[0] + 0.2 * sum(own[1:]) for own in prices) * (self.luck if len(prices) > 1 else 1)
        return self.rule_cost + words + self.veto_price * len(shape.vetoes)

    def _joining(self, label: int, group: tuple[int, ...]) -> Floats:
        """Give each term's price as one more alternative in a group: the more alike, the lower."""
        stock, known = self.stocks[label], self._places(label, group)
        if not len(known):
            return stock.prices * 1.5
        cosines = stock.senses @ stock.senses[known].T
        alike = (cosines.max(axis=1) + cosines.mean(axis=1)) / 2
        # A doubtful term should not hide among plain ones, nor a filler among words that say something.
        strays = (alike < _ALIKE) | ((stock.prices > _PLAIN) & (stock.prices[known].max() <= _PLAIN))
        factors = np.where(
            stock.vague != stock.vague[known].any(), _FILLER_AMONG_WORDS, np.where(strays, _STRAY, 1)
        )
        is_form = (stock.forms[:, None] == stock.forms[known]).any(axis=1)
        return stock.prices * np.where(is_form, 0.4, self.luck * (0.7 + 3 * (1 - alike)) * factors)

    def joining_price(self, label: int, group: tuple[int, ...], part: int) -> float:
        """Give the price of one more alternative in a group."""
        places = self._places(label, [part])
        return float(self.joining(label, group)[places[0]]) if len(places) else 1.0

    def form(self, label: int, group: tuple[int, ...]) -> tuple[int, ...]:
        """Give what groups share if their first terms are forms of one word."""
        return tuple(self.stocks[label].forms[self._places(label, group[:1])].tolist())

    def belong_together(self, label: int, one: tuple[int, ...], other: tuple[int, ...], alone: bool) -> bool:
        """Tell whether two groups read well as one."""
        stock, these, those = self.stocks[label], self._places(label, one), self._places(label, other)
        if len(these) + len(those) < len(one) + len(other):
            return False
        if np.isin(stock.forms[those], stock.forms[these]).all():
            return True
        if alone and self.has_long_texts:
            return False
        return bool(
            (stock.senses[these] @ stock.senses[those].T).mean() >= _ALIKE
            and stock.vague[these].any() == stock.vague[those].any()
            and (stock.prices[these].max() > _PLAIN) == (stock.prices[those].max() > _PLAIN)
        )
