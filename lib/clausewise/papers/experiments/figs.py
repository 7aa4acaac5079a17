"""FIGS, a sum of small trees (Tan et al., arXiv 2201.11931), for a sparse Boolean matrix of many terms.

The authors' implementation in imodels needs a dense matrix, and refits a stump in every leaf at every step.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clausewise._utils.compiling import cached_njit

ROOT = -1


@dataclass(frozen=True)
class Fork:
    """Divides a leaf, or all the texts if `leaf` is `ROOT`. Fork i makes leaves 2i and 2i + 1.

    `values` has what is added to each class's score without the term (row 0) and with it (row 1).
    """

    leaf: int
    term: int
    values: NDArray[np.float32]


@cached_njit(fastmath=True)
def _best_term(starts: NDArray, rows: NDArray, inside: NDArray, residuals: NDArray) -> tuple[float, int]:
    """Find the term that most lowers the squared error of one leaf, whose residuals have a mean of 0."""
    best, n_inside, sums = (0.0, 0), inside.sum(), np.empty(residuals.shape[1], np.float32)
    for term in range(len(starts) - 1):
        count = 0
        for row in rows[starts[term] : starts[term + 1]]:
            if inside[row]:
                for label in range(len(sums)):
                    sums[label] = residuals[row, label] + (sums[label] if count else np.float32(0))
                count += 1
        if 0 < count < n_inside:
            squares = np.float32(0)
            for label in range(len(sums)):
                squares += sums[label] * sums[label]
            gain = squares * (1 / count + 1 / (n_inside - count))
            if gain > best[0]:
                best = gain, term
    return best


def fit_figs(texts: csr_array, targets: NDArray, n_splits: int, lazy: bool = True) -> list[Fork]:
    """Grow the trees on a (term, text) matrix and (text, class) targets. Any start of the list is a model.

    If `lazy`, a leaf's best split is looked for again only when its last gain is the highest of all.
    """
    residuals = targets.astype(np.float32)
    leaves, gains = {ROOT: np.ones(len(targets), bool)}, {ROOT: np.inf}
    splits: list[Fork] = []
    terms: dict[int, int] = {}  # of the leaves whose gains are up to date
    while len(splits) < n_splits:
        leaf = max(gains, key=gains.__getitem__)
        inside = leaves[leaf]
        if leaf not in terms:
            centred = residuals - residuals[inside].mean(axis=0)
            gains[leaf], terms[leaf] = _best_term(texts.indptr, texts.indices, inside, centred)
            continue
        if gains[leaf] < 1e-6:
            break
        has = texts[[terms[leaf]]].toarray()[0]
        sides = inside & ~has, inside & has
        values = np.array([residuals[side].mean(axis=0) for side in sides])
        for number, (side, value) in enumerate(zip(sides, values, strict=True), 2 * len(splits)):
            residuals[side] -= value
            leaves[number], gains[number] = side, np.inf
        splits.append(Fork(leaf, terms[leaf], values))
        if leaf != ROOT:
            del leaves[leaf], gains[leaf]
        gains, terms = gains if lazy else dict.fromkeys(gains, np.inf), {}
    return splits


def figs_scores(splits: list[Fork], has: NDArray[np.bool_], n_classes: int) -> NDArray[np.float64]:
    """Give the (text, class) scores, from a (split, text) matrix of which texts have each split's term."""
    scores, leaves = np.zeros((has.shape[1], n_classes)), {ROOT: np.ones(has.shape[1], bool)}
    for number, split in enumerate(splits):
        for side in (0, 1):
            leaves[2 * number + side] = leaves[split.leaf] & (has[number] == side)
            scores[leaves[2 * number + side]] += split.values[side]
    return scores
