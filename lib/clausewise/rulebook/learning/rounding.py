"""From real weights to whole points."""

import numpy as np
from numpy.typing import NDArray

from clausewise.rulebook.learning import kernels
from clausewise.rulebook.learning.search import START, Search

_N_BATCHES = 4


def choose_unit(search: Search) -> float:
    """Give the log-odds that one point stands for."""
    weights = search.rules["weight"][search.rules["condition"] != START]
    return max(float(np.median(weights)) / search.typical_points, 0.02) if len(weights) else 1.0


def offsets(search: Search) -> NDArray[np.float64]:
    """Give each rule's points at a weight of 0. One of several labels applies from 1 point, not from 0."""
    return np.where(search.rules["condition"] == START, 0.5 * search.multilabel, 0.0)


def fix(search: Search, places: NDArray[np.intp], weights: NDArray[np.float64]) -> None:
    """Hold some rules at these weights from now on."""
    for rule, weight in zip(search.rules[places], weights, strict=True):
        kernels.shift(search.state, rule["label"], search.rows(rule), weight - rule["weight"])
    for field in ("weight", "low", "high"):
        search.rules[field][places] = weights


def round_points(search: Search, unit: float) -> NDArray[np.int64]:
    """Round the rules that apply most often first, and refit the others to make up for it."""
    rules, offset = search.rules, offsets(search)
    is_start, is_free = rules["condition"] == START, rules["low"] < rules["high"]
    by_support = np.argsort(rules["first"] - rules["last"], kind="stable")
    free = by_support[(is_free & ~is_start)[by_support]]
    for batch in (np.flatnonzero(is_free & is_start), *np.array_split(free, _N_BATCHES)):
        points = np.round(rules["weight"][batch] / unit + offset[batch])
        idle = (points == 0) & ~is_start[batch]
        points[idle] = np.where(rules["low"][batch][idle] < 0, -1, 1)
        fix(search, batch, (points - offset[batch]) * unit)
        search.refit(2)
    return np.round(rules["weight"] / unit + offset).astype(np.int64)
