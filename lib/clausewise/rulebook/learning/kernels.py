"""The inner loops of the search, compiled by numba.

The loss is the weighted cross-entropy of `targets`, plus an L2 penalty on the rules' weights. A label's
probability for a text is `odds / totals`. With exclusive labels `totals` is one row, the sum of all odds.
With several labels for a text it has a row for each label, 1 + odds.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from clausewise._utils.compiling import cached_njit

RULE = np.dtype(
    [
        ("condition", np.int64),  # its number in the search
        ("first", np.int64),  # it holds on the texts pool[first:last]
        ("last", np.int64),
        ("label", np.int64),
        ("weight", np.float64),  # in log-odds
        ("low", np.float64),  # the weight's bounds
        ("high", np.float64),
        ("l2", np.float64),
        ("size", np.int64),  # in terms
        ("price", np.float64),  # its gain divided by this is its merit
        ("meaning", np.int64),
        ("topic", np.int64),
        ("stays", np.bool_),  # it is never pruned
        ("adopted", np.bool_),  # it comes from an earlier book, and is never reworded
    ],
    align=True,
)
Rules = NDArray[np.void]
Rows = NDArray[np.uint32]
Floats = NDArray[np.float64]
_NEGLIGIBLE = 0.02  # a residual that the screening of candidates ignores
# A narrowing is the best of thousands of words, so some word always mends a text or two. In nats:
_NARROWING_COST = 2.5  # what it must gain before anything counts
_MOST_PER_TEXT = 1.2  # the most that one text counts for

compiled = cached_njit(nogil=True, fastmath={"reassoc", "contract", "arcp", "nsz"}, error_model="numpy")


class State(NamedTuple):
    """What the rules make of the texts. All but `weights` are (label, text)."""

    odds: Floats
    totals: Floats
    targets: NDArray[np.float32]
    weights: Floats


def unsigned(matrix: csr_array | csc_array) -> tuple[NDArray[np.int64], Rows]:
    """Give a matrix's index arrays in the types that the kernels take. Unsigned indices are faster."""
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False).view(np.uint32)


@compiled
def _slope(state: State, label: int, rows: Rows, step: float) -> tuple[float, float]:
    """Give the log-likelihood's gradient and curvature in a rule's weight, once that has moved by `step`."""
    odds, totals, targets = state.odds[label], state.totals[label % len(state.totals)], state.targets[label]
    factor, gradient, curvature = np.exp(step), 0.0, 0.0
    for at in range(len(rows)):
        row = rows[at]
        p = odds[row] * factor / (totals[row] + odds[row] * (factor - 1))
        gradient += state.weights[row] * (targets[row] - p)
        curvature += state.weights[row] * p * (1 - p)
    return gradient, curvature


@compiled
def gain(state: State, label: int, rows: Rows, step: float) -> float:
    """Give the change in log-likelihood if a rule's weight moved by `step`."""
    odds, totals, targets = state.odds[label], state.totals[label % len(state.totals)], state.targets[label]
    growth, total = np.expm1(step), 0.0
    for row in rows:
        ratio = max(1 + odds[row] / totals[row] * growth, 1e-12)
        total += state.weights[row] * (targets[row] * step - np.log(ratio))
    return total


@compiled
def shift(state: State, label: int, rows: Rows, step: float) -> None:
    """Add `step` to a label's log-odds on some texts."""
    odds, totals = state.odds[label], state.totals[label % len(state.totals)]
    factor = np.exp(step)
    for row in rows:
        totals[row] = max(totals[row] - odds[row], 0.0) + odds[row] * factor
        odds[row] *= factor


@compiled
def add_weights(scores: Floats, pool: Rows, rules: Rules) -> None:
    """Add the rules' weights to the (label, text) scores."""
    for rule in rules:
        for row in pool[rule.first : rule.last]:
            scores[rule.label, row] += rule.weight


@compiled
def descend(state: State, pool: Rows, rules: Rules, n_sweeps: int) -> None:
    """Refit the weights by coordinate descent, with Newton steps."""
    for _ in range(n_sweeps):
        for rule in rules:
            if rule.low == rule.high:
                continue
            rows = pool[rule.first : rule.last]
            gradient, curvature = _slope(state, rule.label, rows, 0.0)
            step = min(max((gradient - rule.l2 * rule.weight) / (curvature + rule.l2), -1.0), 1.0)
            step = min(max(step, rule.low - rule.weight), rule.high - rule.weight)
            if abs(step) > 0.005:
                shift(state, rule.label, rows, step)
                rule.weight += step


@compiled
def count(targets: NDArray[np.float32], weights: Floats, pool: Rows, rules: Rules) -> tuple[Floats, Floats]:
    """Weigh the texts that each rule applies to: those with its label, and all of them."""
    hits, support = np.zeros(len(rules)), np.zeros(len(rules))
    for number, rule in enumerate(rules):
        for row in pool[rule.first : rule.last]:
            hits[number] += weights[row] * targets[rule.label, row]
            support[number] += weights[row]
    return hits, support


@compiled
def residuals(state: State, starts: NDArray, terms: Rows, n_terms: int, label: int) -> tuple[NDArray, float]:
    """Sum each term's gradient and curvature for a label. Text i has `terms[starts[i]:starts[i + 1]]`.

    Only texts with a residual worth counting are read. The others' mean residual is returned beside the sums.
    """
    odds, totals, targets = state.odds[label], state.totals[label % len(state.totals)], state.targets[label]
    sums, ignored = np.zeros((n_terms, 2), np.float32), 0.0
    for row in range(len(odds)):
        p, weight = odds[row] / totals[row], state.weights[row]
        if abs(targets[row] - p) < _NEGLIGIBLE and min(p, 1 - p) < _NEGLIGIBLE:
            ignored += weight * p * (p < 0.5)
        elif weight > 0:
            gradient, curvature = np.float32(weight * (targets[row] - p)), np.float32(weight * p * (1 - p))
            for term in terms[starts[row] : starts[row + 1]]:
                sums[term, 0] += gradient
                sums[term, 1] += curvature
    return sums, ignored / len(odds)


@compiled
def screen(
    sums: NDArray, ignored: float, numbers: NDArray, l2: Floats, support: Floats, prices: Floats, floor: float
) -> Floats:
    """Estimate the merit of the terms with these numbers from `residuals`. One below `floor` is 0."""
    merits = np.zeros(len(numbers))
    for at, term in enumerate(numbers):
        g, h = sums[term, 0] - ignored * support[term], sums[term, 1] + ignored * support[term] + l2[at]
        if g > 0 and g * g > 2 * h * floor * prices[term]:
            # The gain of a Poisson model. Newton's g²/2h is far too high for a rare label.
            merits[at] = ((h + g) * np.log1p(g / h) - g) / prices[term]
    return merits


@compiled
def tally(
    values: NDArray[np.float32], sets: NDArray[np.uint8], starts: NDArray, terms: Rows, size: int
) -> NDArray:
    """Sum (text, 4) `values` over the texts of each set that have each term, to give (set, term, 4).

    A set has a bit for each text, and text i has `terms[starts[i]:starts[i + 1]]`.
    """
    sums = np.zeros((len(sets), size, 4), np.float32)
    for number in range(len(sets)):
        own = sums[number]
        for at in range(sets.shape[1]):
            byte, row = np.int64(sets[number, at]), 8 * at
            while byte:
                if byte & 1:
                    for place in range(starts[row], starts[row + 1]):
                        for kind in range(4):
                            own[terms[place], kind] += values[row, kind]
                byte, row = byte >> 1, row + 1
    return sums


@compiled
def best_weight(state: State, label: int, rows: Rows, l2: float) -> tuple[float, float]:
    """Give the weight of a new rule, and what it gains."""
    weight = 0.0
    for _ in range(8):
        gradient, curvature = _slope(state, label, rows, weight)
        step = min(max((gradient - l2 * weight) / (curvature + l2), -1.0), 2.0)
        weight = max(weight + step, 0.0)
        if abs(step) < 0.1 or weight == 0:
            break
    return weight, gain(state, label, rows, weight) - l2 * weight**2 / 2


@compiled
def add_best(state: State, pool: Rows, offers: Rules, merits: Floats, n_terms: int, floor: float) -> None:
    """Give weights to the best offers, up to `n_terms`, by lazy greedy selection from estimated `merits`."""
    while n_terms > 0 and len(merits) and merits.max() > floor:
        best = merits.argmax()
        rule = offers[best]
        rows = pool[rule.first : rule.last]
        weight, gained = best_weight(state, rule.label, rows, rule.l2)
        merit = gained / rule.price
        if merit > floor and merit >= 0.9 * merits[best]:
            shift(state, rule.label, rows, weight)
            rule.weight, merit = weight, floor
            n_terms -= rule.size
        merits[best] = merit


@compiled
def losses(state: State, pool: Rows, rules: Rules) -> Floats:
    """Give the rise in the loss if each rule were removed and nothing refitted."""
    found = np.zeros(len(rules))
    for number, rule in enumerate(rules):
        if not rule.stays:
            lost = -gain(state, rule.label, pool[rule.first : rule.last], -rule.weight)
            found[number] = lost - rule.l2 * rule.weight**2 / 2
    return found


@compiled
def hessian(state: State, pool: Rows, rules: Rules) -> Floats:
    """Give the loss's Hessian in the weights of at most 255 rules of one label."""
    label, n_rules = rules[0].label, len(rules)
    odds, totals = state.odds[label], state.totals[label % len(state.totals)]
    matrix, applied = np.zeros((n_rules, n_rules)), np.zeros(len(odds), np.int32)
    earlier = np.empty((len(odds), n_rules), np.uint8)  # the rules that apply to each text, so far
    for number, rule in enumerate(rules):
        for row in pool[rule.first : rule.last]:
            p = odds[row] / totals[row]
            curvature = state.weights[row] * p * (1 - p)
            if curvature > 1e-4:
                earlier[row, applied[row]] = number
                applied[row] += 1
                for at in range(applied[row]):
                    matrix[number, earlier[row, at]] += curvature
        matrix[number, number] += rule.l2
        for other in range(number):
            matrix[other, number] = matrix[number, other]
    return matrix


@compiled
def eliminate(inverse: Floats, rules: Rules, scales: Floats) -> Floats:
    """Remove rules one by one, as Optimal Brain Surgeon does, and give the merit at which each goes.

    A rule's merit is `scales` times the squared weight, over its diagonal entry of the inverse Hessian.
    """
    weights = np.array([rule.weight for rule in rules])
    merits, level = np.full(len(rules), np.inf), -np.inf
    while True:
        worst, least = -1, np.inf
        for at in range(len(rules)):
            if merits[at] == np.inf and not rules[at].stays:
                merit = scales[at] * weights[at] ** 2 / inverse[at, at]
                if merit < least:
                    worst, least = at, merit
        if worst < 0:
            return merits
        level = merits[worst] = max(level + 1e-9, least) if level > -np.inf else least
        for at in range(len(rules)):
            if merits[at] == np.inf:
                share = inverse[at, worst] / inverse[worst, worst]
                weights[at] -= share * weights[worst]
                for other in range(len(rules)):
                    inverse[at, other] -= share * inverse[worst, other]


@compiled
def narrowings(
    state: State, pool: Rows, rules: Rules, starts: NDArray, terms: Rows, prices: Floats
) -> tuple[NDArray[np.int64], Floats]:
    """Find each rule's best term to add with AND (column 0) and with AND NOT (column 1), and its merit."""
    best, merits = np.zeros((len(rules), 2), np.int64), np.zeros((len(rules), 2))
    saved, counts, seen = (
        np.zeros(len(prices)),
        np.zeros(len(prices), np.int32),
        np.empty(len(prices) + 1, np.int64),
    )
    for number, rule in enumerate(rules):
        odds, totals = state.odds[rule.label], state.totals[rule.label % len(state.totals)]
        growth, total, n_seen = np.expm1(-rule.weight), 0.0, 0
        for row in pool[rule.first : rule.last]:
            p, target = odds[row] / totals[row], state.targets[rule.label, row]
            if p + target > _NEGLIGIBLE:
                # What the loss would fall by if the rule did not apply to this text.
                saving = -target * rule.weight - np.log(max(1 + p * growth, 1e-12))
                saving = state.weights[row] * min(saving, _MOST_PER_TEXT)
                total += saving
                for term in terms[starts[row] : starts[row + 1]]:
                    seen[n_seen] = term
                    n_seen += counts[term] == 0
                    counts[term] += 1
                    saved[term] += saving
        for term in seen[:n_seen]:
            for kind, saving in enumerate((total - saved[term], saved[term])):
                merit = (saving - _NARROWING_COST) / prices[term]
                if merit > merits[number, kind] and counts[term] > 2:
                    best[number, kind], merits[number, kind] = term, merit
            saved[term], counts[term] = 0.0, 0
    return best, merits
