"""What a rule must be like to stand alone."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clausewise.rulebook.language import ListRef
from clausewise.rulebook.learning import kernels
from clausewise.rulebook.learning.relevance import Relevance
from clausewise.rulebook.learning.shapes import N_REMEMBERED, Parts, Shape, as_bits
from clausewise.rulebook.learning.wording import MANY_LABELS, TELLING

_MARGIN = 0.1  # over a label's share: what "clearly more often" means
_TEXTS_FOR_HITS = (5, 15)  # a label with this many distinct texts asks 2 hits of each term, and then 3
_SMALL = 200  # texts. Only with fewer can one hit do
_SIMILAR = 0.8  # texts that share this much of their words count as one
_MANY_CLUES = 15  # terms of its own label, from which a text is long


class Standards:
    """The floor of precision and the terms on offer, for the texts that are `counted`.

    Precision is counted in texts, whatever their weights, as a reader would count it.

    Attributes
    ----------
    own : list of int
        Each label's texts.
    refused : set of (int, int)
        Labels, each with the texts of a rule that it must not get.
    refuses : callable
        Tells whether a label must not get a rule because of its wording.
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
        vectors: NDArray,
    ) -> None:
        self.parts, self.truth, self.counted = parts, truth, as_bits(counted)
        self.own = [as_bits(row & counted) for row in truth]
        self.are_distinct = lru_cache(N_REMEMBERED)(self._are_distinct)
        self.refused: set[tuple[int, int]] = set()
        self.refuses: Callable[[int, Shape], bool] = lambda label, shape: False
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
        self.has_few_labels = len(labels) < MANY_LABELS
        clues = [np.diff(stock.by_text[0])[own] for stock, own in zip(self.stocks, truth, strict=True)]
        self.n_clues = float(np.mean([counts.mean() if len(counts) else 0 for counts in clues]))
        self.has_long_texts = self.n_clues > _MANY_CLUES
        telling, support = relevance.wording.telling, np.diff(parts.terms.texts.indptr)
        self._fillers = set(np.flatnonzero((support > 0.08 * len(counted)) & (telling < 0.15)).tolist())
        # A reader accepts NOT before what another label is about, and seldom before anything else.
        subjects = sorted({part for stock in self.stocks for group in stock.subjects for part in group})
        self.vetoes = np.array(
            [x for x in subjects if telling[x] > TELLING and not relevance.wording.listed[x]], int
        )
        self.vetoes_by_text = kernels.unsigned(parts.terms.texts[self.vetoes].tocsc())
        self.repeats = cache(self._repeats)

    def _are_distinct(self, texts: int, n_wanted: int) -> bool:
        """Tell whether so many of the texts are no copies of one template."""
        found: list[frozenset[int]] = []
        while texts:
            first = texts & -texts
            words, texts = self.parts.words_of(first.bit_length() - 1), texts ^ first
            if not any(_are_copies(words, other) for other in found):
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
        if not self.is_precise(label, texts) or self._is_refused(label, texts):
            return False
        hits = texts & self.own[label]
        return (label, part) in self.inherited or self.are_distinct(hits, self.least_hits[label])

    def _is_refused(self, label: int, texts: int) -> bool:
        return bool(self.refused) and (label, texts) in self.refused

    def _weak(self, label: int, shape: Shape) -> tuple[int, int] | None:
        """Find an alternative that would not do by itself, and its slot."""
        # The largest group comes first, since it may be what makes the others look weak.
        for slot, group in sorted(enumerate(shape.groups), key=lambda pair: -len(pair[1])):
            rest = self.parts.matches(shape, but=slot)
            for part in reversed(group):
                for own in self.parts.members(part):
                    if not self._will_do(label, part, rest & own):
                        return slot, part
        return None

    def stands(self, label: int, shape: Shape) -> bool:
        """Tell whether a rule, and each alternative in it, has the precision and the support."""
        return self._stands_whole(label, shape) and self._weak(label, shape) is None

    def _stands_whole(self, label: int, shape: Shape) -> bool:
        texts = self.parts.matches(shape)
        return self.is_precise(label, texts) and not (
            self._is_refused(label, texts) or self.refuses(label, shape)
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
        return shape if shape.groups and self._stands_whole(label, shape) else Shape()

    def _repeats(self, shape: Shape) -> bool:
        """Tell whether a word stands in two of a rule's groups."""
        if len(shape.groups) == 1 and not shape.vetoes:
            return False
        families = [frozenset().union(*map(self.parts.families, x)) for x in (*shape.groups, shape.vetoes)]
        return any(one & other for one, other in combinations(families, 2))

    def is_filler(self, label: int, shape: Shape) -> bool:
        """Tell whether a rule has only common words that say little, and is not nearly always right."""
        hits, support = self.record(label, self.parts.matches(shape))
        return all(group[0] in self._fillers for group in shape.groups) and hits < 0.8 * support


def _are_copies(words: frozenset[int], others: frozenset[int]) -> bool:
    n_words, n_others = len(words), len(others)
    if min(n_words, n_others) < _SIMILAR * max(n_words, n_others):
        return False
    n_shared = len(words & others)
    return n_shared >= _SIMILAR * (n_words + n_others - n_shared)
