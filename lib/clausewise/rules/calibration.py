"""From votes to probabilities, by one temperature, which never changes a label."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import logsumexp

from clausewise.rules.targets import Targets


def fit_temperature(sums: NDArray[np.float64], targets: Targets) -> float:
    """Return the divisor of the votes that minimises the log loss on held-out texts.

    Label smoothing of 1 / (n + 1) keeps a few texts that are all right from giving certainty.
    """
    n_rows, n_classes = sums.shape
    smoothing = 1 / ((sums.size if targets.multilabel else n_rows) + 1)
    uniform = sums.sum(axis=1) / (2 if targets.multilabel else n_classes)
    expected = (1 - smoothing) * targets.matrix.multiply(sums).sum(axis=1) + smoothing * uniform
    scale = rough_temperature(sums)

    def loss(exponent: float) -> float:
        temperature = scale * np.exp(exponent)
        if targets.multilabel:
            normalisers = np.logaddexp(0, sums / temperature).sum(axis=1)
        else:
            normalisers = logsumexp(sums / temperature, axis=1)
        return targets.weights @ (normalisers - expected / temperature)

    best = minimize_scalar(loss, bounds=(-5, 5), method="bounded", options={"xatol": 1e-3})
    return float(scale * np.exp(best.x))


def rough_temperature(sums: NDArray[np.float64]) -> float:
    """Return a temperature that merely keeps the probabilities from rounding to 0 and 1."""
    return float(np.ptp(sums, axis=1).mean() / 2) or 1.0
