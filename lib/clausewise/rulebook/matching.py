"""Which conditions hold on which texts."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array, vstack

from clausewise.data.tokens import tokenize_all
from clausewise.rulebook.book import Book
from clausewise.rulebook.language import And, Condition, Not, Or, Term, Word

_BATCH_CHARACTERS = 4_000_000
_BATCH_TEXTS = 20_000


class TokenIndex:
    """An inverted index of some tokenised texts. The vocabulary is sorted, so a prefix is a range of it."""

    def __init__(self, texts: Sequence[list[str]]) -> None:
        self.n_texts = len(texts)
        self.tokens = list(chain.from_iterable(texts))
        self._vocabulary = sorted(set(self.tokens))
        numbers = {token: number for number, token in enumerate(self._vocabulary)}
        self._ids = np.fromiter(map(numbers.__getitem__, self.tokens), np.int32, len(self.tokens))
        self._rows = np.repeat(np.arange(len(texts)), list(map(len, texts)))
        self._by_id = np.argsort(self._ids, kind="stable")
        self._offsets = np.r_[0, np.cumsum(np.bincount(self._ids))]

    def _range(self, word: Word) -> tuple[int, int]:
        after = word.text + (chr(0x10FFFF) if word.prefix else chr(0))
        return bisect_left(self._vocabulary, word.text), bisect_left(self._vocabulary, after)

    def positions(self, term: Term) -> NDArray[np.intp]:
        """Return where in `tokens` each occurrence of a term starts."""
        low, high = self._range(term.words[0])
        starts = self._by_id[self._offsets[low] : self._offsets[high]]
        for step, word in enumerate(term.words[1:], 1):
            if not len(starts):
                break
            low, high = self._range(word)
            starts = starts[starts + step < len(self.tokens)]
            ids = self._ids[starts + step]
            starts = starts[(low <= ids) & (ids < high) & (self._rows[starts + step] == self._rows[starts])]
        return starts

    def holds(self, condition: Condition) -> NDArray[np.bool_]:
        """Tell on which texts a condition holds."""
        if isinstance(condition, Not):
            return ~self.holds(condition.operand)
        if isinstance(condition, And | Or):
            combine = np.logical_and if isinstance(condition, And) else np.logical_or
            return combine.reduce([self.holds(operand) for operand in condition.operands])
        found = np.zeros(self.n_texts, bool)
        found[self._rows[self.positions(condition)]] = True
        return found

    def applies(self, conditions: Sequence[Condition]) -> csr_array:
        """Return the Boolean (text, condition) matrix."""
        columns = [np.flatnonzero(self.holds(condition)) for condition in conditions]
        rows, indptr = np.concatenate([np.empty(0, np.intp), *columns]), np.cumsum([0, *map(len, columns)])
        return csc_array((np.ones(len(rows), bool), rows, indptr), (self.n_texts, len(columns))).tocsr()


def index_batches(texts: Sequence[str]) -> Iterator[TokenIndex]:
    """Index texts a batch at a time, so that memory stays bounded. No texts give one empty batch."""
    sizes = np.cumsum([len(text) + _BATCH_CHARACTERS // _BATCH_TEXTS for text in texts], dtype=np.int64)
    cuts = [0, *(np.flatnonzero(np.diff(sizes // _BATCH_CHARACTERS)) + 1), len(texts)]
    for start, stop in pairwise(cuts):
        yield TokenIndex(tokenize_all(texts[start:stop]))


def applies(conditions: Sequence[Condition], texts: Sequence[str]) -> csr_array:
    """Return the Boolean (text, condition) matrix."""
    return vstack([index.applies(conditions) for index in index_batches(texts)], format="csr")


def points(book: Book, applied: csr_array) -> NDArray[np.float64]:
    """Add up each label's points, (text, label), given the (text, rule) matrix."""
    codes = {label: code for code, label in enumerate(book.labels)}
    cells = (np.arange(len(book.rules)), np.array([codes[rule.label] for rule in book.rules], np.intp))
    votes = csr_array(([float(rule.points) for rule in book.rules], cells), (len(book.rules), len(codes)))
    return (applied @ votes).toarray() + np.array([book.start.get(label, 0) for label in book.labels], float)


def evidence(condition: Condition, index: TokenIndex) -> list[range]:
    """For an index of one text on which a condition holds, list the runs of tokens that make it hold."""
    if isinstance(condition, Term):
        return [range(start, start + len(condition.words)) for start in sorted(index.positions(condition))]
    if isinstance(condition, Not):
        return []
    return [run for part in condition.operands if index.holds(part)[0] for run in evidence(part, index)]
