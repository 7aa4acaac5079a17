"""Seeded, stratified splits."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd


def hold_out(labels: Any, fraction: float, random_state: int | None = 0) -> tuple[np.ndarray, np.ndarray]:
    """Return the positions of the rows to keep and of those to hold out, each in ascending order.

    Every class gives up its share, to within one row, and keeps at least one row: a class with a single
    example is never held out, where scikit-learn would refuse to split. Renaming a class changes nothing.
    A text with a list of labels counts under the rarest of them.
    """
    if not 0 < fraction < 1:
        raise ValueError(f"The fraction to hold out must lie between 0 and 1, not {fraction!r}.")
    labels = list(labels)
    if all(isinstance(cell, list) for cell in labels):
        counts = Counter(label for cell in labels for label in cell)
        labels = [min(cell, key=counts.__getitem__, default=None) for cell in labels]
    classes, _ = pd.factorize(pd.Series(labels, dtype=object), use_na_sentinel=False)
    sizes = np.bincount(classes)
    shares = sizes * fraction
    quotas = np.minimum(shares.astype(int), sizes - 1)
    owed = max(1, round(len(classes) * fraction)) - quotas.sum()
    by_remainder = np.argsort(quotas - shares, kind="stable")
    can_spare = by_remainder[(quotas < sizes - 1)[by_remainder]]
    quotas[can_spare[:owed]] += 1

    order = np.random.default_rng(random_state).permutation(len(classes))
    place_in_class = pd.Series(order).groupby(classes[order]).cumcount().to_numpy()
    held = place_in_class < quotas[classes[order]]
    return np.sort(order[~held]), np.sort(order[held])
