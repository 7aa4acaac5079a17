"""What held-out texts decide: a book's size, and the temperature of its probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import expit

from clausewise.rulebook.learning.examples import Examples
from clausewise.rulebook.learning.kernels import Floats

TOLERANCE = 0.01  # the accuracy that a smaller book may give up
MIN_TEXTS = 50  # fewer held-out texts cannot choose a size
_MIN_PER_CLASS = 20  # classes with fewer held-out texts count together as one
_SOFTNESS = 0.25  # in log-odds: a text this near the decision boundary counts as partly right
_CAUTION = 0.5  # standard errors by which a smaller book may have been lucky


@dataclass(frozen=True)
class HeldOut:
    """The (label, text) log-odds that a book of `n_terms` gives to texts that it was not fitted on."""

    n_terms: int
    rows: NDArray[np.intp]
    scores: Floats


def _margins(held: HeldOut, examples: Examples) -> Floats:
    """Give how far each text is from a wrong answer, in log-odds."""
    targets = examples.targets[:, held.rows]
    if examples.multilabel:
        return np.where(targets > 0.5, held.scores, -held.scores).min(axis=0)
    right = targets.argmax(axis=0), np.arange(len(held.rows))
    others = held.scores.copy()
    others[right] = -np.inf
    return held.scores[right] - others.max(axis=0)


def size_curve(steps: Sequence[HeldOut], examples: Examples) -> pd.DataFrame:
    """Give the held-out accuracy at each size."""
    rows = [
        (step.n_terms, np.average(_margins(step, examples) > 0, weights=examples.weights[step.rows]))
        for step in steps
        if len(step.rows)
    ]
    curve = pd.DataFrame(rows, columns=["terms", "accuracy"])
    return curve.drop_duplicates("terms").sort_values("terms", ignore_index=True)


def choose_size(steps: Sequence[HeldOut], examples: Examples) -> float:
    """Give the smallest size within `TOLERANCE` of the best, both in accuracy and in mean recall.

    Mean recall keeps a rare class from hiding behind a common one.
    """
    rows, sizes = steps[0].rows, np.array([step.n_terms for step in steps])
    credit = np.array([expit(_margins(step, examples) / _SOFTNESS) for step in steps])
    leads, codes = credit - credit[-1], examples.targets[:, rows].argmax(axis=0)
    groups = np.where((np.bincount(codes)[codes] < _MIN_PER_CLASS) | examples.multilabel, 0, codes + 1)
    size = 1.0
    for weights in (examples.weights[rows], 1 / np.bincount(groups)[groups]):
        shares = weights / weights.sum()
        best = np.maximum.accumulate(leads @ shares - _CAUTION * np.linalg.norm(leads * shares, axis=1))
        enough = int(np.argmax(best >= best[-1] - TOLERANCE))
        around = slice(max(enough - 1, 0), enough + 1)
        size = max(size, float(np.interp(best[-1] - TOLERANCE, best[around], sizes[around])))
    return size


def calibrate(held: HeldOut, examples: Examples) -> float:
    """Give the divisor of the log-odds that minimises the cross-entropy of the held-out texts.

    `fit_temperature` stops a little elsewhere, and the same texts must keep giving the same book.
    """
    weights, targets = examples.weights[held.rows], examples.targets[:, held.rows]
    scores = held.scores if examples.multilabel else held.scores - held.scores.max(axis=0)
    agreement = (targets * scores).sum(axis=0)

    def loss(log_divisor: float) -> float:
        factor = np.exp(-log_divisor)
        if examples.multilabel:
            partition = np.logaddexp(0, scores * factor).sum(axis=0)
        else:
            partition = np.log(np.exp(scores * factor).sum(axis=0))
        # The prior keeps a few texts that are all right from giving certainty.
        return weights @ (partition - agreement * factor) + 5 * log_divisor**2

    return float(np.exp(minimize_scalar(loss, bounds=(-2, 2), method="bounded", options={"xatol": 0.01}).x))
