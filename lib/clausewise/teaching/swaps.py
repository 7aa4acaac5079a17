"""New texts in which words are swapped for their neighbours, labelled without running the teacher again.

A linear model of the teacher's logits, on the sum of a text's word embeddings, says what each swap changes.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from clausewise.data.tokens import token_ids, tokenize

_N_NEIGHBOURS = 20
_SWAPPED_SHARE = 0.4
_SHORTEST, _LONGEST = 4, 12  # words
_KEPT_ERROR = 0.5  # the share of the linear model's error on a text that is made good in its copies
_COMMON = 0.05  # a word in a larger share of the texts is never swapped out
_MULTILINGUAL = 60_000  # words, in a vocabulary whose neighbours would be in other languages


class WordVectors(NamedTuple):
    """Different tokens, and a unit vector for each."""

    words: list[str]
    vectors: NDArray[np.float32]


def as_word_vectors(words: list[str], embeddings: NDArray) -> WordVectors:
    """Keep the words that a student reads as one token. Of several spellings, the first counts."""
    rows: dict[str, int] = {}
    for row, tokens in enumerate(map(tokenize, words)):
        if len(tokens) == 1:
            rows.setdefault(tokens[0], row)
    vectors = embeddings[list(rows.values())]
    return WordVectors(list(rows), normalize(vectors - vectors.mean(axis=0)) if rows else vectors)


def swap_words(
    texts: list[str], logits: NDArray, n_sources: int, n_texts: int, table: WordVectors, seed: int
) -> tuple[list[str], NDArray]:
    """Return `n_texts` passages with some words swapped, and their estimated logits.

    The passages come from the first `n_sources` texts. The others only help to estimate the logits.
    """
    vocabulary, ids, offsets = token_ids(texts)
    if len(table.words) > _MULTILINGUAL:
        used = set(vocabulary)
        kept = [row for row, word in enumerate(table.words) if word in used]
        table = WordVectors([table.words[row] for row in kept], table.vectors[kept])
    if len(table.words) <= _N_NEIGHBOURS or not offsets[n_sources]:
        return [], logits[:0]
    # The table's words keep their numbers, and the texts' other words follow them.
    numbers = {word: number for number, word in enumerate(dict.fromkeys([*table.words, *vocabulary]))}
    ids = np.array([numbers[word] for word in vocabulary])[ids]
    bags = _bags(ids, offsets, len(table.words))
    ridge = Ridge().fit(bags @ table.vectors, logits)
    effects = table.vectors @ ridge.coef_.T
    errors = logits - bags @ effects - ridge.intercept_

    rng, sizes = np.random.default_rng(seed), np.diff(offsets)[:n_sources]
    sources = np.resize(rng.permutation(np.flatnonzero(sizes)), n_texts)
    lengths = np.minimum(sizes[sources], rng.integers(_SHORTEST, _LONGEST + 1, n_texts))
    starts, ends = offsets[sources] + rng.integers(sizes[sources] - lengths + 1), np.r_[0, np.cumsum(lengths)]
    new = ids[np.repeat(starts - ends[:-1], lengths) + np.arange(ends[-1])]
    n_texts_with = np.bincount(bags[:n_sources].indices, minlength=len(numbers))[new]
    swappable = (n_texts_with > 0) & (n_texts_with <= max(_COMMON * n_sources, 2))
    places = np.flatnonzero(swappable & (rng.random(len(new)) < _SWAPPED_SHARE))
    new[places] = _any_neighbours(new[places], table.vectors, rng)

    words = np.array(list(numbers), object)[new]
    corrections = _KEPT_ERROR * np.sqrt(lengths / sizes[sources])[:, None] * errors[sources]
    estimates = _bags(new, ends, len(table.words)) @ effects + ridge.intercept_ + corrections
    return [" ".join(words[start:end]) for start, end in pairwise(ends)], estimates


def _bags(ids: NDArray, offsets: NDArray, n_words: int) -> csr_array:
    """Mark which of the first `n_words` each text has, in rows of unit length."""
    shape = len(offsets) - 1, max(n_words, ids.max() + 1)
    counts = csr_array((np.ones(len(ids), np.float32), ids, offsets), shape)[:, :n_words]
    counts.sum_duplicates()
    return normalize(counts.sign())


def _any_neighbours(ids: NDArray, vectors: NDArray, rng: np.random.Generator) -> NDArray:
    """Draw one of the nearest other words for each word."""
    if not len(ids):
        return ids
    different, rows = np.unique(ids, return_inverse=True)
    search = NearestNeighbors(n_neighbors=_N_NEIGHBOURS + 1).fit(vectors)
    nearest = search.kneighbors(vectors[different], return_distance=False)
    return nearest[rows, rng.integers(1, _N_NEIGHBOURS + 1, len(ids))]
