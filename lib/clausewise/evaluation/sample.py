"""Texts that are indexed once, so that many rules and books can be measured on them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache, reduce
from typing import Any, assert_never

import numpy as np
from numpy.typing import NDArray

from clausewise.features.terms import read
from clausewise.rulebook.book import Book
from clausewise.rulebook.language import (
    And,
    Condition,
    Except,
    ListRef,
    Near,
    Not,
    Or,
    Term,
    flattened,
    terms_in,
)
from clausewise.rulebook.matching import TokenIndex

Rows = NDArray[np.integer]


class Sample:
    """Texts, each with a label, a list of labels, or None if it has not been labelled.

    An answer is held as a *key*: the sum of a random number for each of its labels. So two answers compare
    as two integers, with one label or several, and between books that have different labels.
    """

    def __init__(self, texts: list[str], labels: Sequence[Any]) -> None:
        self.texts, self.labels, self._tokens = texts, labels, read(texts)
        self.index = TokenIndex(self._tokens)
        self._scanned = lru_cache(256)(self.index.holds)
        self.labelled = np.array([label is not None for label in labels], bool)
        self.rows_of: dict[Any, list[int]] = {}
        for row in np.flatnonzero(self.labelled).tolist():
            for label in as_list(labels[row]):
                self.rows_of.setdefault(label, []).append(row)
        random = np.random.default_rng(0)
        self.key_of: dict[Any, int] = defaultdict(lambda: int(random.integers(1, 2**48)))
        self.truth = np.where(self.labelled, 0, -1)
        for label, rows in self.rows_of.items():
            self.truth[rows] += self.key_of[label]

    def has(self, label: Any, rows: Rows) -> NDArray[np.bool_]:
        """Tell which of these texts have a label."""
        found = np.zeros(len(self.texts), bool)
        found[self.rows_of.get(label, [])] = True
        return found[rows]

    def precision(self, label: Any, rows: Rows) -> float:
        """Give the share of these texts that have a label, of those that are labelled."""
        n_labelled = self.labelled[rows].sum()
        return float(self.has(label, rows).sum() / n_labelled) if n_labelled else np.nan

    def keys(self, book: Book, sums: NDArray) -> NDArray[np.int64]:
        """Give the key of the answer for each row of points."""
        own = np.array([self.key_of[label] for label in book.labels])
        return (sums > 0) @ own if book.multilabel else own[sums.argmax(axis=1)]

    def holds(self, condition: Condition) -> NDArray[np.bool_]:
        """Give `index.holds`, but take the common cases from an inverted index.

        This is a second definition of matching, for speed alone. The first reads every token, which suits a
        whole book on new texts; an editor tries one condition at each keystroke, on texts that stay the same.
        tests/evaluation/test_sample.py holds it to the first.
        """
        match condition:
            case Term() if _is_plain(condition):
                return self._texts_at(self._runs(condition)[0])
            case Near(left, right, distance, ordered) if _is_plain(left) and _is_plain(right):
                one, two = self._runs(left), self._runs(right)
                found = self._follows(one, two, distance)
                return found if ordered else found | self._follows(two, one, distance)
            case Except(operand, exception) if _is_plain(operand) and _is_plain(exception):
                (firsts, lasts), walls = self._runs(operand), np.sort(self._runs(exception))
                begun, ended = walls[0].searchsorted(lasts, "right"), walls[1].searchsorted(firsts)
                return self._texts_at(firsts[begun == ended])
            case Term() | Near() | Except():
                return self._scanned(condition)
            case Or(operands) | ListRef(_, operands):
                return reduce(np.logical_or, map(self.holds, operands))
            case And(operands):
                return reduce(np.logical_and, map(self.holds, operands))
            case Not(operand):
                return ~self.holds(operand)
            case _:
                assert_never(condition)

    def _texts_at(self, places: Rows) -> NDArray[np.bool_]:
        return np.bincount(self.index.rows[places], minlength=len(self.texts)) > 0

    def _runs(self, condition: Condition) -> Rows:
        """Give the first and the last token of each match of some plain terms, (2, n_matches)."""
        (vocabulary, ranks, by_rank, edges), runs = self._inverted, []
        for term in terms_in(condition):
            ends = [(word.text, word.text + chr(0x10FFFF * word.prefix)) for word in term.words]
            (low, high), *others = [[bisect_left(vocabulary, end) for end in pair] for pair in ends]
            places = by_rank[edges[low] : edges[high]]
            for low, high in others:
                places = places[places + 1 < self.index.offsets[self.index.rows[places] + 1]] + 1
                places = places[(low <= ranks[places]) & (ranks[places] < high)]
            runs.append([places - len(others), places])
        return np.hstack(runs)

    def _follows(self, earlier: Rows, later: Rows, distance: int) -> NDArray[np.bool_]:
        lasts, firsts = np.sort(earlier[1]), later[0]
        reach = np.maximum(firsts - distance - 1, self.index.offsets[self.index.rows[firsts]])
        return self._texts_at(firsts[lasts.searchsorted(reach) < lasts.searchsorted(firsts)])

    @cached_property
    def _inverted(self) -> tuple[list[str], Rows, Rows, Rows]:
        """The sorted vocabulary, each token's rank in it, the tokens by rank, and where each rank starts."""
        words = self._tokens.vocabulary
        ranks = np.argsort(np.array(sorted(range(len(words)), key=words.__getitem__), int))[self._tokens.ids]
        return (
            sorted(words),
            ranks,
            ranks.argsort(),
            np.r_[0, np.bincount(ranks, minlength=len(words)).cumsum()],
        )


def _is_plain(condition: Condition) -> bool:
    """Tell whether a condition only lists words, prefixes and phrases."""
    return all(
        isinstance(x, Term) and not any(word.wild for word in x.words) for x in flattened(condition, Or)
    )


def as_list(label: Any) -> list[Any]:
    """Return a text's labels, however many it has."""
    return [*dict.fromkeys(label)] if isinstance(label, Iterable) and not isinstance(label, str) else [label]
