"""From votes to probabilities, by one temperature, which never changes a label."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.sparse import csr_array


class Calibration(NamedTuple):
    """The best divisor of the votes, and the summed log loss that it gives, prior included."""

    temperature: float
    loss: float


def fit_temperature(
    sums: NDArray[np.floating],
    truth: NDArray | csr_array,
    weights: NDArray[np.floating] | None = None,
    *,
    multilabel: bool = False,
    prior: float = 0.0,
) -> Calibration:
    """Minimise the log loss of held-out texts. `sums` and `truth`, from 0 to 1, are (text, class).

    A few texts that are all right must not give certainty. For sums that are log-odds already, `prior` times
    the squared logarithm of the temperature is added to the loss. Without a prior the sums may have any
    scale, and the labels are smoothed by 1 / (n + 1).
    """
    smoothing = 0.0 if prior else 1 / ((sums.size if multilabel else len(sums)) + 1)
    scale = 1.0 if prior else rough_temperature(sums)
    sums = sums if multilabel else sums - sums.max(axis=1, keepdims=True)
    uniform = sums.sum(axis=1) / (2 if multilabel else sums.shape[1])
    expected = (1 - smoothing) * (truth * sums).sum(axis=1) + smoothing * uniform
    counted = np.ones(len(sums)) if weights is None else weights

    def loss(exponent: float) -> float:
        factor = float(np.exp(-exponent) / scale)
        if multilabel:
            normalisers = np.logaddexp(0, sums * factor).sum(axis=1)
        else:
            normalisers = np.log(np.exp(sums * factor).sum(axis=1))
        return counted @ (normalisers - expected * factor) + prior * exponent**2

    best = minimize_scalar(loss, bounds=(-5, 5), method="bounded", options={"xatol": 0.005})
    return Calibration(float(scale * np.exp(best.x)), float(best.fun))


def rough_temperature(sums: NDArray[np.floating]) -> float:
    """Return a temperature that merely keeps the probabilities from rounding to 0 and 1."""
    return float(np.ptp(sums, axis=1).mean() / 2) or 1.0
