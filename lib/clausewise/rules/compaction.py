"""A short rule set drawn from a machine's clauses.

Every rule is a part of one clause: a few of its literals. Rules are added one at a time, each the part that
most lowers a penalised logistic loss (by its second-order estimate). Their weights are fitted together.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csc_array, csr_array
from scipy.special import log_softmax, softmax

from clausewise.tsetlin.clauses import Clauses, pack, unpack

MAX_CONDITIONS = 3
PENALTY = 1.0  # on the squared weights
L2 = 1.0  # in the split gain
_REFIT_EVERY = 10

Floats = NDArray[np.float64]
Literal = tuple[int, int]  # (0 for needs or 1 for forbids, feature)


def draw_rules(source: Clauses, X: csr_array, codes: NDArray, costs: NDArray, max_rules: int) -> Clauses:
    """Choose up to `max_rules` parts of `source`'s clauses. A feature counts as `costs` conditions."""
    n_classes = len(source.intercept)
    search = _Search(source, X, costs)
    targets = np.eye(n_classes)[codes]
    rules: dict[tuple[int, frozenset[Literal]], NDArray[np.intp]] = {}  # each with the rows that it marks
    weights, sums = np.zeros(n_classes), np.zeros(targets.shape)
    for step in range(max_rules):
        if step % _REFIT_EVERY == 0:
            weights, sums = _fit_weights(rules, targets, weights)
        p = softmax(sums, axis=1)
        residual, curvature = targets - p, p * (1 - p)
        found = next((rule for rule in search.parts(residual, curvature) if rule[:2] not in rules), None)
        if found is None:
            break
        owner, literals, rows = found
        rules[owner, literals] = rows
        weights = np.r_[weights, residual[rows, owner].sum() / (curvature[rows, owner].sum() + PENALTY)]
        sums[rows, owner] += weights[-1]
    weights, _ = _fit_weights(rules, targets, weights)

    intercept, weights = weights[:n_classes], weights[n_classes:]
    include = np.zeros((len(rules), *source.include.shape[1:]), np.uint64)
    for rule, (owner, literals) in enumerate(rules):
        flags = np.zeros((2, source.n_features), bool)
        flags[tuple(zip(*literals, strict=True))] = True
        include[rule] = pack(flags)
        if not flags[0].any():  # fitted as "any of these", stored as the clause "none of these"
            intercept[owner] += weights[rule]
            weights[rule] *= -1
    owners = np.array([owner for owner, _ in rules], np.int32)
    return Clauses(include, owners, weights, intercept, source.n_features)


def _fit_weights(rules: dict, targets: Floats, start: Floats) -> tuple[Floats, Floats]:
    """Fit a softmax: an intercept for each class, then a weight for each rule. Return those and the votes."""
    n_rows, n_classes = targets.shape
    cells = [np.arange(n_rows) * n_classes + owner for owner in range(n_classes)]
    cells += [rows * n_classes + owner for (owner, _), rows in rules.items()]
    indptr = np.cumsum([0, *map(len, cells)])
    design = csc_array((np.ones(indptr[-1]), np.concatenate(cells), indptr), shape=(targets.size, len(cells)))
    penalty = np.r_[np.full(n_classes, 0.01), np.full(len(rules), PENALTY)]
    scale = 1 / np.sqrt(np.diff(indptr) / n_classes + 10)  # evens out the curvature of common and rare rules

    def loss(scaled: Floats) -> tuple[float, Floats]:
        weights = scaled * scale
        log_p = log_softmax((design @ weights).reshape(targets.shape), axis=1)
        gradient = design.T @ (np.exp(log_p) - targets).ravel() + penalty * weights
        return penalty @ weights**2 / 2 - (targets * log_p).sum(), gradient * scale

    weights = minimize(loss, start / scale, jac=True, method="L-BFGS-B", options={"maxiter": 30}).x * scale
    return weights, (design @ weights).reshape(targets.shape)


class _Search:
    """Grows parts of clauses, one literal at a time."""

    def __init__(self, source: Clauses, X: csr_array, costs: NDArray) -> None:
        self.source, self.costs = source, costs
        self.by_feature = X.T.tocsr().astype(np.float64)
        two = len(source.intercept) == 2  # with two classes, every clause speaks of both
        self.clauses = [
            np.flatnonzero((source.owners == k) | two) for k in range(len(source.intercept) - two)
        ]
        self.offered = np.stack([self._literals(clauses) for clauses in self.clauses], axis=-1)

    def _literals(self, clauses: NDArray[np.intp]) -> NDArray[np.bool_]:
        """Tell which literals any of these clauses has: (needs or forbids, feature)."""
        return unpack(np.bitwise_or.reduce(self.source.include[clauses], axis=0), self.source.n_features)

    def _rows(self, feature: int) -> NDArray[np.intp]:
        return self.by_feature.indices[self.by_feature.indptr[feature] : self.by_feature.indptr[feature + 1]]

    def parts(self, residual: Floats, curvature: Floats) -> Iterator[tuple[int, frozenset[Literal], NDArray]]:
        """Yield (class, literals, rows marked) for the parts grown from the best few single literals."""
        g, h = residual[:, : len(self.clauses)], curvature[:, : len(self.clauses)]
        gains = _gain(self.by_feature @ g, self.by_feature @ h, g.sum(axis=0), h.sum(axis=0))
        gains *= self.offered.any(axis=0)
        for _ in range(20):
            feature, owner = np.unravel_index(gains.argmax(), gains.shape)
            if gains[feature, owner] < 1e-3:
                return
            gains[feature, owner] = 0
            firsts = [(half, int(feature)) for half in (0, 1) if self.offered[half, feature, owner]]
            grown = [self._grow(first, self.clauses[owner], g[:, owner], h[:, owner]) for first in firsts]
            _, literals, holds = max(grown, key=lambda part: part[0])
            turned = all(half for half, _ in literals)
            yield int(owner), frozenset(literals), np.flatnonzero(holds ^ turned)

    def _grow(self, literal: Literal, clauses: NDArray, g: Floats, h: Floats) -> tuple[float, list, NDArray]:
        literals, holds, room = [], np.ones(len(g), bool), MAX_CONDITIONS
        while True:
            half, feature = literal
            literals.append(literal)
            room -= self.costs[feature]
            has = np.zeros(len(g), bool)
            has[self._rows(feature)] = True
            holds &= ~has if half else has
            gain = float(_gain(g[holds].sum(), h[holds].sum(), g.sum(), h.sum()))
            if room <= 0:
                return gain, literals, holds
            clauses = clauses[
                self.source.include[clauses, half, feature // 64] >> np.uint64(feature % 64) & 1 > 0
            ]
            g_has, h_has = self.by_feature @ (g * holds), self.by_feature @ (h * holds)
            g_left, h_left = np.stack([g_has, g @ holds - g_has]), np.stack([h_has, h @ holds - h_has])
            gains = _gain(g_left, h_left, g.sum(), h.sum()) * (self._literals(clauses) & (self.costs <= room))
            if gains.max() <= gain + 1e-3:
                return gain, literals, holds
            literal = divmod(int(gains.argmax()), len(self.costs))


def _gain(g: Floats, h: Floats, g_all: Floats, h_all: Floats) -> Floats:
    """Return the second-order split gain, as in XGBoost, of rows with summed gradient g and curvature h."""
    return g**2 / (h + L2) + (g_all - g) ** 2 / (h_all - h + L2) - g_all**2 / (h_all + L2)
