"""Exact Shapley values of a vote of clauses."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import beta

from clausewise.tsetlin.clauses import Clauses
from clausewise.tsetlin.fuzzy_clauses import FuzzyClauses


def shapley_values(
    clauses: Clauses | FuzzyClauses, features: NDArray[np.integer], label: int, rival: int | None
) -> tuple[NDArray[np.float64], float]:
    """Share the lead of class `label` over class `rival`, or over 0, among a text's distinct features.

    Returns a value for each feature, and the lead on an empty text; together they sum to the lead.

    Let the features arrive in random order. A clause that needs p of them and forbids n is switched on by the
    last needed one if no forbidden one came before, which for a given feature has probability
    (p-1)! n! / (p+n)!, the beta function B(p, n+1). It is switched off by a given forbidden one with
    probability B(p+1, n). A fuzzy clause needs none, and loses 1 to each of the first L forbidden features. A
    given one is among those with probability min(n, L) / n, which is min(n, L) B(1, n).
    """
    sides = np.zeros(len(clauses.intercept))
    sides[label] = 1
    if rival is not None:
        sides[rival] = -1
    needed, forbidden = clauses.mentions(features)
    votes = clauses.weights * sides[clauses.owners]
    p, n = needed.sum(axis=0), forbidden.sum(axis=0)
    can_fire = (p == clauses.n_needs) & ~(needed & forbidden).any(axis=0)
    live = np.flatnonzero(can_fire & (votes != 0) & (p + n > 0))
    p, n = p[live], n[live]
    gains = needed[:, live] @ (votes[live] * beta(np.maximum(p, 1), n + 1))
    lost = np.minimum(n, clauses.fuzziness[live]) * beta(p + 1, np.maximum(n, 1))
    baseline = (clauses.fuzziness * votes)[clauses.n_needs == 0].sum() + clauses.intercept @ sides
    return gains - forbidden[:, live] @ (votes[live] * lost), float(baseline)
