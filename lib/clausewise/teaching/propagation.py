"""Label propagation: each text's probabilities move toward those of its nearest neighbours."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.neighbors import kneighbors_graph
from sklearn.preprocessing import normalize

MAX_TEXTS = 12_000  # the search for neighbours takes time in proportion to the square of this
_N_NEIGHBOURS = 10
_NEIGHBOURS_SHARE = 0.75
_N_STEPS = 8


def neighbour_graph(vectors: NDArray) -> csr_array:
    """Return the (texts, texts) matrix that averages over each text's neighbours."""
    vectors = vectors - vectors.mean(axis=0)
    variances, axes = np.linalg.eigh(vectors.T @ vectors)
    # Partial whitening keeps a few strong directions from deciding every distance.
    damped = vectors @ axes / (variances.clip(min=0) + (variances.mean() or 1.0)) ** 0.25
    return csr_array(kneighbors_graph(normalize(damped), _N_NEIGHBOURS)) / _N_NEIGHBOURS


def propagate(graph: csr_array, chances: NDArray, known: NDArray, codes: NDArray) -> NDArray:
    """Smooth (texts, classes) probabilities. The texts at `known` stay with the classes in `codes`."""
    smoothed, labels = chances.copy(), np.eye(chances.shape[1])[codes]
    for _ in range(_N_STEPS):
        smoothed[known] = labels
        smoothed = (1 - _NEIGHBOURS_SHARE) * chances + _NEIGHBOURS_SHARE * (graph @ smoothed)
    smoothed[known] = labels
    return smoothed
