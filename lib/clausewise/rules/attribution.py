"""Exact Shapley values of a vote of clauses."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import beta

from clausewise.tsetlin.clauses import Clauses, unpack


def shapley_values(
    clauses: Clauses, features: NDArray[np.integer], label: int, rival: int
) -> tuple[NDArray[np.float64], float]:
    """Share the lead of class `label` over class `rival` among a document's distinct features.

    Returns a value for each feature, and the lead on an empty document; together they sum to the lead.

    Let the features arrive in random order. A clause that needs p of them and forbids n is switched on by the
    last needed one if no forbidden one came before, which for a given feature has chance (p-1)! n! / (p+n)!,
    the beta function B(p, n+1). It is switched off by a given forbidden one with chance B(p+1, n).
    """
    index = clauses.index
    needed = unpack(index.needed_by[features], len(clauses))
    forbidden = unpack(index.forbidden_by[features], len(clauses))
    votes = clauses.weights * ((clauses.owners == label).astype(float) - (clauses.owners == rival))
    p, n = needed.sum(axis=0), forbidden.sum(axis=0)
    can_fire = (p == index.n_needs) & ~(needed & forbidden).any(axis=0)
    live = np.flatnonzero(can_fire & (votes != 0) & (p + n > 0))
    p, n = p[live], n[live]
    gains = needed[:, live] @ (votes[live] * beta(np.maximum(p, 1), n + 1))
    losses = forbidden[:, live] @ (votes[live] * beta(p + 1, np.maximum(n, 1)))
    baseline = votes[index.n_needs == 0].sum() + clauses.intercept[label] - clauses.intercept[rival]
    return gains - losses, float(baseline)
