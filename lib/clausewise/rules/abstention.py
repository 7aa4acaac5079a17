"""When not to answer: the lead that a label needs for its answers to reach a precision."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv

# The precision must hold with this one-sided confidence, not only on the texts at hand.
CONFIDENCE = 0.8


class OutOfReach(ValueError):
    """No threshold shows the precision on the texts at hand."""


def leads(sums: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return each row's largest class sum minus its second largest."""
    if sums.shape[1] < 2:
        return np.abs(sums[:, 0])
    runner_up, winner = np.partition(sums, -2, axis=1)[:, -2:].T
    return winner - runner_up


def precision_bound(n_right: NDArray, n_answered: NDArray) -> NDArray[np.float64]:
    """Return the Clopper-Pearson lower bound of a precision, at `CONFIDENCE`."""
    bound = betaincinv(np.maximum(n_right, 1), n_answered - n_right + 1, 1 - CONFIDENCE)
    return np.where(n_right > 0, bound, 0.0)


def smallest_lead(lead: NDArray[np.float64], right: NDArray[np.bool_], precision: float) -> float | None:
    """Return the smallest lead at which the answers' precision bound reaches `precision`, or None."""
    values, which = np.unique(-lead, return_inverse=True)
    n_right, n_answered = np.cumsum(np.bincount(which, right)), np.cumsum(np.bincount(which))
    reached = np.flatnonzero(precision_bound(n_right, n_answered) >= precision)
    return float(-values[reached[-1]]) + 0.0 if len(reached) else None


def n_answers_needed(precision: float) -> int:
    """Return how many answers, all of them right, it takes to show a precision."""
    return int(np.ceil(np.log(1 - CONFIDENCE) / np.log(precision)))
