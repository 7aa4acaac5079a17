"""From votes to probabilities, by one temperature, which never changes the winner."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax


def fit_temperature(sums: NDArray[np.float64], codes: NDArray[np.intp]) -> float:
    """Give the divisor of the votes whose softmax best predicts the classes of held-out rows.

    One row's worth of belief is spread over all classes, so a few rows that are all right give no certainty.
    """
    n_rows, n_classes = sums.shape
    doubt = 1 / (n_rows + 1)
    targets = np.full(sums.shape, doubt / n_classes)
    targets[np.arange(n_rows), codes] += 1 - doubt
    scale = np.ptp(sums, axis=1).mean() or 1.0

    def loss(exponent: float) -> float:
        return -(targets * log_softmax(sums / (scale * np.exp(exponent)), axis=1)).sum()

    return float(scale * np.exp(minimize_scalar(loss, bounds=(-6, 4), method="bounded").x))
