"""Intervals, all at 95%, and a paired test."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

Interval = tuple[float, float, float]  # an estimate and its bounds

_LEVEL = 0.05
_RESAMPLES = 2000
_SLOW_RESAMPLES = 1000  # for a statistic that is computed one resample at a time
_BATCH_VALUES = 1_000_000  # resampled values in memory at once


def mean_interval(values: ArrayLike) -> Interval:
    """Return the mean of a few independent scores, such as one for each seed, and its Student's t interval.

    One score has no interval: its bounds are NaN.
    """
    scores = np.asarray(values, dtype=float).ravel()
    if scores.size < 2:
        return float(scores[0]) if scores.size else np.nan, np.nan, np.nan
    mean, margin = float(scores.mean()), float(stats.t.ppf(0.975, scores.size - 1) * stats.sem(scores))
    return mean, mean - margin, mean + margin


def bootstrap_interval(values: ArrayLike, random_state: int = 0) -> Interval:
    """Return the mean of per-row values, such as right or wrong, and its percentile bootstrap interval.

    Fewer than two rows have no interval: the bounds are NaN.
    """
    rows = np.asarray(values, dtype=float).ravel()
    if rows.size < 2:
        return mean_interval(rows)
    return float(rows.mean()), *_percentiles(rows, np.mean, _RESAMPLES, random_state)


def statistic_interval(statistic: Callable[[np.ndarray], float], n_rows: int) -> Interval:
    """Return a statistic of all rows, and its percentile bootstrap interval. It is given row numbers."""
    rows = np.arange(n_rows)
    if n_rows < 2:
        return statistic(rows), np.nan, np.nan
    return statistic(rows), *_percentiles(rows, statistic, _SLOW_RESAMPLES, 0)


def _percentiles(
    rows: np.ndarray, statistic: Callable, n_resamples: int, random_state: int
) -> tuple[float, float]:
    low, high = stats.bootstrap(
        (rows,),
        statistic,
        n_resamples=n_resamples,
        batch=max(1, _BATCH_VALUES // len(rows)),
        method="percentile",
        random_state=np.random.default_rng(random_state),
    ).confidence_interval
    return float(low), float(high)


def paired_test(correct_a: ArrayLike, correct_b: ArrayLike) -> float:
    """Return the p-value of McNemar's exact test that two systems are equally accurate on the same rows."""
    a, b = np.asarray(correct_a), np.asarray(correct_b)
    if a.shape != b.shape:
        raise ValueError(f"A paired test needs the same rows for both systems, not {a.shape} and {b.shape}")
    if not (np.isin(a, (0, 1)).all() and np.isin(b, (0, 1)).all()):
        raise ValueError("A paired test needs True or False for each row: whether the system was right")
    only_a, only_b = int((a > b).sum()), int((b > a).sum())
    return float(stats.binomtest(only_a, only_a + only_b).pvalue) if only_a + only_b else 1.0


def share(outcomes: ArrayLike) -> tuple[float, float, float]:
    """Return the share of true values with its 95% Wilson interval. Missing values do not count."""
    known = pd.Series(outcomes).dropna()
    if known.empty:
        return np.nan, np.nan, np.nan
    test = stats.binomtest(int(known.sum()), len(known))
    low, high = test.proportion_ci(method="wilson")
    return float(test.statistic), float(low), float(high)


def more_often(these: ArrayLike, those: ArrayLike) -> bool:
    """Tell whether one outcome is significantly more frequent than another on the same cases (sign test)."""
    wins, losses = np.greater(these, those), np.less(these, those)
    return bool(wins.sum() > losses.sum()) and paired_test(wins, losses) < _LEVEL
