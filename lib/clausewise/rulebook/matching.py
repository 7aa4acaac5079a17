"""Which rules apply to which texts, which of them count, and the points that they give."""

from collections.abc import Iterator, Sequence
from itertools import compress, pairwise
from typing import Any, assert_never

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from clausewise.features.terms import read
from clausewise.rulebook.book import Book, Example
from clausewise.rulebook.language import And, Condition, Except, ListRef, Near, Not, Or, Term, parts_of
from clausewise.rulebook.matcher import Matcher
from clausewise.rulebook.matcher import TokenIndex as TokenIndex
from clausewise.rulebook.plan import Plan

_BATCH_CHARACTERS = 1_000_000
_BATCH_TEXTS = 20_000


def index_batches(texts: Sequence[str]) -> Iterator[TokenIndex]:
    """Index texts a batch at a time, so that memory stays bounded. No texts give one empty batch."""
    sizes = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + _BATCH_CHARACTERS // _BATCH_TEXTS)
    cuts = [0, *(np.flatnonzero(np.diff(sizes // _BATCH_CHARACTERS)) + 1), len(texts)]
    for start, stop in pairwise(cuts):
        yield TokenIndex(read(texts[start:stop]))


def applies(rules: Book | Sequence[Condition], texts: Sequence[str]) -> csr_array:
    """Return the Boolean (text, rule) matrix. A book compiles its rules only once."""
    matcher = rules.matcher if isinstance(rules, Book) else Matcher(Plan(rules))
    batches = [matcher.applies(index) for index in index_batches(texts)]
    return batches[0] if len(batches) == 1 else vstack(batches, format="csr")


def _cells(applied: csr_array) -> tuple[NDArray, NDArray]:
    """Give `nonzero()`, which is slower."""
    applied = applied.tocsr()
    rows, rules = np.arange(applied.shape[0]).repeat(np.diff(applied.indptr)), applied.indices
    return (rows, rules) if applied.data.all() else (rows[applied.data != 0], rules[applied.data != 0])


def counted(book: Book, applied: csr_array) -> csr_array:
    """Keep in a (text, rule) matrix the highest priority of each text or, with several labels, label."""
    if not book.votes.priorities.any():
        return applied
    rows, rules = _cells(applied)
    contests = rows * len(book.labels) + (book.votes.codes[rules] if book.multilabel else 0)
    distinct, contest = np.unique(contests, return_inverse=True)
    highest, priorities = np.zeros(len(distinct), np.int64), book.votes.priorities[rules]
    np.maximum.at(highest, contest, priorities)
    kept = priorities == highest[contest]
    return csr_array((np.ones(kept.sum(), bool), (rows[kept], rules[kept])), applied.shape)


def points(book: Book, applied: csr_array) -> NDArray[np.float64]:
    """Return each label's points, (text, label), given the (text, rule) matrix of the rules that apply.

    Labels, leads and probabilities all follow from these. Where `otherwise` answers, it has 1 point.
    """
    return tally(book, applied)[0]


def tally(book: Book, applied: csr_array) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Return `points`, and which texts got their label from `otherwise`."""
    votes, (rows, rules) = book.votes, _cells(counted(book, applied))
    sums, codes = np.tile(votes.start, (applied.shape[0], 1)), votes.codes[rules]
    if votes.priorities.any():
        urgent = votes.priorities[rules] > 0
        sums[rows[urgent], codes[urgent] if book.multilabel else slice(None)] = 0
    np.add.at(sums.reshape(-1), rows * len(book.labels) + codes, votes.points[rules])
    unanswered = np.zeros(len(sums), bool)
    if book.otherwise is not None:
        if book.multilabel:
            unanswered = np.all(sums <= 0, axis=1)
        else:
            unanswered = np.bincount(rows, minlength=len(sums)) == 0
            sums[unanswered] = 0
        sums[unanswered, book.labels.index(book.otherwise)] = 1
    return sums, unanswered


def failing_examples(book: Book) -> list[tuple[Example, Any]]:
    """List the book's examples that do not get their labels, each with what it gets."""
    if not book.examples:
        return []
    given = [
        tuple(compress(book.labels, sums > 0)) if book.multilabel else book.labels[sums.argmax()]
        for sums in points(book, applies(book, [example.text for example in book.examples]))
    ]
    return [
        (example, label)
        for example, label in zip(book.examples, given, strict=True)
        if label != example.label
    ]


def evidence(condition: Condition, index: TokenIndex) -> list[range]:
    """For an index of one text on which a condition holds, list the runs of tokens that make it hold."""
    return evidence_of([condition], index)[0]


def evidence_of(conditions: Sequence[Condition], index: TokenIndex) -> list[list[range]]:
    """Return the `evidence` of each condition."""
    parts = list({part for condition in conditions for part in parts_of(condition)})
    held = {parts[number] for number in index.applies(parts).indices}
    placed = [part for part in held if not isinstance(part, And | Or | Not)]
    spans = dict(zip(placed, index.spans_of(placed), strict=True))

    def runs(condition: Condition) -> list[range]:
        match condition:
            case Term() | ListRef() | Near() | Except():
                return spans.get(condition, [])
            case Not():
                return []
            case And(operands) | Or(operands):
                return [run for operand in operands if operand in held for run in runs(operand)]
            case _:
                assert_never(condition)

    return list(map(runs, conditions))
