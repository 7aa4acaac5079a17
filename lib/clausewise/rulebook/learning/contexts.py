"""Word vectors from the training texts themselves: words are alike if they have the same neighbours."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack
from sklearn.utils.extmath import randomized_svd

from clausewise.data.tokens import TokenIds
from clausewise.rulebook.learning.terms import Terms

_N_DIMENSIONS = 48
_WINDOW = 2
_LEAST_USES = 3


def context_vectors(terms: Terms, tokens: TokenIds) -> NDArray[np.float32]:
    """Give each spelling the unit vector of its family, or zeros if that is rare.

    They are the SVD of positive pointwise mutual information, as in Levy, Goldberg and Dagan (2015).
    """
    places = {word.text: at for at, word in enumerate(terms.spellings[: terms.n_words])}
    families = terms.families[[places[word] for word in tokens.vocabulary]][tokens.ids]
    is_common = np.bincount(families, minlength=len(terms.spellings)) >= _LEAST_USES
    vectors, n_common = np.zeros((len(is_common), _N_DIMENSIONS), np.float32), int(is_common.sum())
    if n_common > _N_DIMENSIONS:
        kept = is_common[families]
        codes = (np.cumsum(is_common) - 1)[families[kept]]
        texts = np.repeat(np.arange(len(tokens.offsets) - 1), np.diff(tokens.offsets))[kept]
        before = csr_array((n_common, n_common), dtype=np.float32)
        for gap in range(1, _WINDOW + 1):
            at = np.flatnonzero(texts[gap:] == texts[:-gap])
            before += csr_array((np.ones(len(at), np.float32), (codes[at], codes[at + gap])), before.shape)
        pairs = hstack([before, before.T], "coo")
        rows, columns = pairs.sum(axis=1), pairs.sum(axis=0) ** 0.75
        pairs.data = np.log(pairs.data * columns.sum() / rows[pairs.row] / columns[pairs.col]).clip(0)
        left, values, _ = randomized_svd(pairs.tocsr(), _N_DIMENSIONS, n_iter=2, random_state=0)
        vectors[is_common] = units(left * np.sqrt(values))
    return vectors[terms.families]


def units(vectors: NDArray) -> NDArray:
    """Scale each row to a length of 1. Zeros stay."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
