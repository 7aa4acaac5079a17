"""What held-out texts decide: a book's size, and the temperature of its probabilities."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar
from scipy.special import expit

from clausewise.rulebook.learning.examples import Examples
from clausewise.rulebook.learning.kernels import Floats, Rows

TOLERANCE = 0.01  # the accuracy that a smaller book may give up
MIN_TEXTS = 50  # fewer held-out texts cannot choose a size
_SOFTNESS = 0.25  # in log-odds: a text this near the decision boundary counts as partly right


@dataclass(frozen=True)
class HeldOut:
    """The (label, text) log-odds that a book of `n_terms` gives to texts that it was not fitted on."""

    n_terms: int
    rows: Rows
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


def measure(held: HeldOut, examples: Examples) -> dict[str, float]:
    """Give the accuracy, and a smoothed one that varies less from one size to the next."""
    margins, weights = _margins(held, examples), examples.weights[held.rows]
    return {
        "terms": held.n_terms,
        "accuracy": np.average(margins > 0, weights=weights),
        "smoothed": np.average(expit(margins / _SOFTNESS), weights=weights),
    }


def choose_size(curve: pd.DataFrame) -> int:
    """Give the smallest size whose smoothed accuracy is within `TOLERANCE` of the best."""
    best = np.maximum.accumulate(curve.smoothed.to_numpy())
    enough = int(np.argmax(best >= best[-1] - TOLERANCE))
    around = slice(max(enough - 1, 0), enough + 1)
    size = np.interp(best[-1] - TOLERANCE, best[around], curve.terms.to_numpy()[around])
    step = 10 ** max(len(str(int(size))) - 2, 0)  # two significant digits
    return int(np.ceil(size / step) * step)


def calibrate(held: HeldOut, examples: Examples) -> float:
    """Give the divisor of the log-odds that minimises the cross-entropy of the held-out texts."""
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
