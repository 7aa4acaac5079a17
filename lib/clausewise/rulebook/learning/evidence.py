"""What a term says about a label by itself, whatever the other rules are.

A regression can give a large weight to a word that merely mends a few training texts. So a term is offered to
a label only if it is significantly more common there, and its weight is penalised less the stronger that
association is, as in NBSVM (Wang and Manning 2012).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import rel_entr

from clausewise.rulebook.learning.kernels import Floats

_SIGNIFICANCE = 0.5  # the least log-likelihood ratio, as a share of what one text of the label would give
_AMPLE_TEXTS = 4_000  # with fewer, less significance is asked for
_LEAST_TARGET = 0.02  # a teacher's smaller probabilities are not counted
_LEAST_RATIO = 0.05


class Candidates(NamedTuple):
    """The terms that speak for one label, and the factor on each one's L2 penalty."""

    numbers: NDArray[np.integer]
    doubts: Floats


def find_candidates(
    by_text: csr_array, parts: NDArray, targets: NDArray[np.float32], weights: Floats
) -> list[Candidates]:
    """Give each label's candidates, from a (text, term) matrix and the (label, text) targets.

    A phrase must be more precise than each of its `parts`, or it would only repeat that word.
    """
    counted = csr_array(targets > _LEAST_TARGET).multiply(targets).multiply(weights).astype(np.float32)
    all_hits, all_support, n_texts = counted.tocsr() @ by_text, weights @ by_text, weights.sum()
    found = []
    for label, n_own in enumerate(targets @ weights):
        own = slice(*all_hits.indptr[label : label + 2])
        numbers, hits = all_hits.indices[own], all_hits.data[own].astype(float)
        support, share = np.maximum(all_support[numbers], hits), _share(n_own, n_texts)
        likelihood = rel_entr(hits, support * share) + rel_entr(support - hits, support * (1 - share))
        needed = _SIGNIFICANCE * -np.log(min(share, 0.5)) * min(n_texts / _AMPLE_TEXTS, 1)
        kept = (hits > support * share) & (likelihood >= needed)
        precisions = np.zeros(len(parts) + 1, np.float32)  # the last is that of no part
        precisions[numbers] = hits / support
        kept[kept] = precisions[numbers[kept]] > 1.001 * precisions[parts[numbers[kept]]].max(axis=1)
        found.append(Candidates(numbers[kept], doubts(hits[kept], support[kept], n_own, n_texts)))
    return found


def doubts(hits: Floats, support: Floats, n_own: Floats | float, n_texts: float) -> Floats:
    """Give 1 over the smoothed log odds ratio between having a term and having a label.

    Of `n_texts`, `n_own` have the label, `support` have the term, and `hits` have both.
    """
    share = _share(n_own, n_texts)
    odds, misses = share / (1 - share), support - hits
    with_term = (hits + 1) / (misses * odds + 1)
    without = (np.maximum(n_own - hits, 0) + 1) / (np.maximum(n_texts - n_own - misses, 0) * odds + 1)
    return 1 / np.maximum(np.log(with_term / without), _LEAST_RATIO)


def _share(n_own: Floats | float, n_texts: float) -> Floats | float:
    return (n_own + 0.5) / (n_texts + 1)
