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
from clausewise.rulebook.language import And, Condition, Except, ListRef, Near, Not, Or, Term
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
        """Give `index.holds`, which reads every token, but look words and phrases up in an inverted index."""
        match condition:
            case Term(words) if not any(word.wild for word in words):
                vocabulary, ranks, by_rank, edges = self._inverted
                ends = [(word.text, word.text + chr(0x10FFFF * word.prefix)) for word in words]
                (low, high), *others = [[bisect_left(vocabulary, end) for end in pair] for pair in ends]
                places, rows = by_rank[edges[low] : edges[high]], self.index.rows
                for low, high in others:
                    places = places[places + 1 < self.index.offsets[rows[places] + 1]] + 1
                    places = places[(low <= ranks[places]) & (ranks[places] < high)]
                return np.bincount(rows[places], minlength=len(self.texts)) > 0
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


def answers(book: Book, sums: NDArray) -> list[Any]:
    """Give the label, or the list of labels, for each row of points."""
    labels = np.array(book.labels, object)
    return (
        [labels[row].tolist() for row in sums > 0]
        if book.multilabel
        else labels[sums.argmax(axis=1)].tolist()
    )


def as_list(label: Any) -> list[Any]:
    """Return a text's labels, however many it has."""
    return [*dict.fromkeys(label)] if isinstance(label, Iterable) and not isinstance(label, str) else [label]
