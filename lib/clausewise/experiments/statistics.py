"""Intervals, all at 95%, and a paired test."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

_RESAMPLES = 2000


def mean_interval(values: ArrayLike) -> tuple[float, float, float]:
    """Return the mean of a few independent scores, such as one for each seed, and its Student's t interval.

    One score has no interval: its bounds are NaN.
    """
    scores = np.asarray(values, dtype=float).ravel()
    if scores.size < 2:
        return float(scores[0]) if scores.size else np.nan, np.nan, np.nan
    mean, margin = float(scores.mean()), float(stats.t.ppf(0.975, scores.size - 1) * stats.sem(scores))
    return mean, mean - margin, mean + margin


def bootstrap_interval(values: ArrayLike, random_state: int = 0) -> tuple[float, float, float]:
    """Return the mean of per-row values, such as right or wrong, and its percentile bootstrap interval.

    Fewer than two rows have no interval: the bounds are NaN.
    """
    rows = np.asarray(values, dtype=float).ravel()
    if rows.size < 2:
        return mean_interval(rows)
    # Multinomial counts of the distinct values are equivalent to resampling rows, and take less memory.
    distinct, counts = np.unique(rows, return_counts=True)
    rng, shares = np.random.default_rng(random_state), counts / rows.size
    means = [rng.multinomial(rows.size, shares) @ distinct / rows.size for _ in range(_RESAMPLES)]
    low, high = np.quantile(means, [0.025, 0.975])
    return float(rows.mean()), float(low), float(high)


def paired_test(correct_a: ArrayLike, correct_b: ArrayLike) -> float:
    """Return the p-value of McNemar's exact test that two systems are equally accurate on the same rows."""
    a, b = np.asarray(correct_a), np.asarray(correct_b)
    if a.shape != b.shape:
        raise ValueError(f"A paired test needs the same rows for both systems, not {a.shape} and {b.shape}")
    if not (np.isin(a, (0, 1)).all() and np.isin(b, (0, 1)).all()):
        raise ValueError("A paired test needs True or False for each row: whether the system was right")
    only_a, only_b = int((a > b).sum()), int((b > a).sum())
    return float(stats.binomtest(only_a, only_a + only_b).pvalue) if only_a + only_b else 1.0
