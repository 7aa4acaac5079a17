"""PERCY (Gupta et al.): does B weigh significantly more than A in a correct prediction?"""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

_TOP = 5
_LEVEL = 0.05


@dataclass(frozen=True)
class Comparison:
    """How A and B of one sentence compare, whether or not the prediction was right."""

    weight_a: float  # the mean of A's five largest contributions
    weight_b: float
    p_value: float
    b_wins: bool  # by the authors' code: the means of the five largest
    b_wins_by_sum: bool  # by their paper: the sums over all tokens


def compare(weights: np.ndarray, probability: float, a: slice, b: slice) -> Comparison:
    """Compare the two sides, given token weights toward a class and the probability of that class."""
    contributions = np.abs(weights) * np.where(weights > 0, probability, 1 - probability)
    all_a, all_b = contributions[a], contributions[b]
    top_a, top_b = np.sort(all_a)[-_TOP:], np.sort(all_b)[-_TOP:]
    p_value = student_test(top_a, top_b)
    return Comparison(
        float(top_a.mean()),
        float(top_b.mean()),
        p_value,
        bool(top_b.mean() > top_a.mean() and p_value < _LEVEL),
        bool(all_b.sum() > all_a.sum() and student_test(all_a, all_b) <= _LEVEL),
    )


def student_test(a: np.ndarray, b: np.ndarray) -> float:
    """Return the two-sided p-value of Student's equal-variance t-test, or NaN where it is undefined.

    scipy's `ttest_ind` gives the same, but warns on constant samples and is several times as slow.
    """
    freedom, difference = a.size + b.size - 2, abs(a.mean() - b.mean())
    if freedom == 0:
        return np.nan
    if np.ptp(a) == np.ptp(b) == 0:
        return 0.0 if a[0] != b[0] else np.nan
    variance = (a.var() * a.size + b.var() * b.size) / freedom
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(2 * stdtr(freedom, -difference / np.sqrt(variance * (1 / a.size + 1 / b.size))))
