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

from clausewise.features.tokens import token_ids, tokenize

N_NEIGHBOURS = 20
SWAPPED_SHARE = 0.5
RESIDUAL = 1.0
ALPHA = 1.0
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
    texts: list[str], logits: NDArray, sources: NDArray, table: WordVectors, rng: np.random.Generator
) -> tuple[list[str], NDArray]:
    """Return a new text for each of the rows in `sources`, and an estimate of its logits."""
    vocabulary, ids, offsets = token_ids(texts)
    if len(table.words) > _MULTILINGUAL:
        used = set(vocabulary)
        kept = [row for row, word in enumerate(table.words) if word in used]
        table = WordVectors([table.words[row] for row in kept], table.vectors[kept])
    # The table's words keep their numbers, and the texts' other words follow them.
    numbers = {word: number for number, word in enumerate(dict.fromkeys([*table.words, *vocabulary]))}
    ids, n_known = np.array([numbers[word] for word in vocabulary], int)[ids], len(table.words)
    if n_known <= N_NEIGHBOURS:
        return [], logits[:0]

    def bags(ids: NDArray, offsets: NDArray) -> csr_array:
        counts = csr_array((np.ones(len(ids), np.float32), ids, offsets), (len(offsets) - 1, len(numbers)))
        counts = counts[:, :n_known]
        counts.sum_duplicates()
        return normalize(counts.sign())

    before = bags(ids, offsets)
    ridge = Ridge(ALPHA).fit(before @ table.vectors, logits)
    n_texts_with = np.bincount(before.indices, minlength=n_known)
    swappable = np.flatnonzero((n_texts_with > 0) & (n_texts_with <= max(_COMMON * len(texts), 2)))
    if not len(swappable):
        return [], logits[:0]
    search = NearestNeighbors(n_neighbors=N_NEIGHBOURS + 1).fit(table.vectors)
    neighbours = np.repeat(np.arange(len(numbers))[:, None], N_NEIGHBOURS, axis=1)
    neighbours[swappable] = search.kneighbors(table.vectors[swappable], return_distance=False)[:, 1:]

    new = np.concatenate([ids[offsets[row] : offsets[row + 1]] for row in sources])
    new_offsets = np.r_[0, np.cumsum(np.diff(offsets)[sources])]
    places = np.flatnonzero(rng.random(len(new)) < SWAPPED_SHARE)
    new[places] = neighbours[new[places], rng.integers(N_NEIGHBOURS, size=len(places))]
    effects = table.vectors @ ridge.coef_.T
    residuals = logits - before @ effects - ridge.intercept_
    words = np.array(list(numbers), object)[new]
    made = [" ".join(words[start:end]) for start, end in pairwise(new_offsets)]
    return made, bags(new, new_offsets) @ effects + ridge.intercept_ + RESIDUAL * residuals[sources]
