"""Feature selection, on the training texts alone."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack
from scipy.special import chdtrc

from clausewise.features.options import Options
from clausewise.features.terms import BEFORE

_BLOCK = 20_000_000  # features of expanded texts held at once
_FALSE_DISCOVERY_RATE = 0.05


def class_counts(texts: csr_array, codes: NDArray[np.intp], switches: csr_array | None = None) -> csr_array:
    """Count each class's texts that have each term or, given `switches`, each feature: (class, column)."""
    if switches is None:
        cells = codes.astype(np.int32), np.arange(len(codes), dtype=np.int32)
        members = csr_array((np.ones(len(codes), np.int32), cells))
        return (members @ texts).astype(np.int64)
    cost, counts = texts @ np.diff(switches.indptr).astype(np.int64), []
    for code in range(codes.max() + 1):
        rows, total = np.flatnonzero(codes == code), np.zeros(switches.shape[1], np.int64)
        for block in np.split(rows, np.flatnonzero(np.diff(np.cumsum(cost[rows]) // _BLOCK)) + 1):
            total += np.bincount((texts[block] @ switches).indices, minlength=len(total))
        counts.append(csr_array(total[None]))
    return vstack(counts, format="csr")


def chi_squared(counts: csr_array, sizes: NDArray[np.intp]) -> NDArray[np.float64]:
    """Return Pearson's statistic of each column's table of (present or absent, class)."""
    n, frequency = sizes.sum(), counts.sum(axis=0)
    ratio = (n / np.maximum(sizes, 1)) @ counts.power(2) / np.maximum(frequency, 1)
    return (ratio - frequency) * n / np.maximum(n - frequency, 1)


def select(counts: csr_array, sizes: NDArray[np.intp], names: Sequence[str], options: Options) -> NDArray:
    """Choose up to `max_features` columns, with ties in alphabetical order. List the commonest first.

    A pair of words met in one text only is never chosen: most pairs are such, and none generalises. Nor is a
    term before the contrast marker, unless it is associated with the labels at a false discovery rate of 5%:
    few texts have a marker, so most such terms only fit noise.
    """
    frequency, limit = counts.sum(axis=0), options.max_features
    tied = chi_squared(counts, sizes).round(9)
    eligible = frequency > 0
    once = np.flatnonzero(frequency == 1)
    eligible[once] = [" " not in names[column] for column in once.tolist()]
    if options.contrast:
        before = np.array([name.startswith(BEFORE) for name in names], bool)
        tested = np.flatnonzero(before & eligible)
        eligible[tested] = _discoveries(chdtrc(len(sizes) - 1, tied[tested]))
    # One text is no evidence, however rare its class.
    score = frequency if options.selection == "frequency" else np.where(frequency > 1, tied, -1)
    if eligible.sum() > limit:
        eligible &= score >= np.partition(score[eligible], -limit)[-limit]
    columns = np.array(sorted(np.flatnonzero(eligible).tolist(), key=names.__getitem__), np.intp)
    chosen = columns[np.argsort(-score[columns], kind="stable")[:limit]]
    return chosen[np.argsort(-frequency[chosen], kind="stable")]


def _discoveries(p_values: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Apply the Benjamini-Hochberg procedure. scipy has it in `stats`, which is slow to import."""
    ranked = np.sort(p_values)
    passed = ranked <= _FALSE_DISCOVERY_RATE * np.arange(1, len(ranked) + 1) / max(len(ranked), 1)
    return p_values <= ranked[passed].max(initial=-1)


def leanings(counts: csr_array, sizes: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return the class in which each column most exceeds chance, or -1 if by under one standard error."""
    frequency, best, leaning = counts.sum(axis=0), np.ones(counts.shape[1]), np.full(counts.shape[1], -1)
    for code, share in enumerate(sizes / sizes.sum()):
        excess = counts[[code]].toarray()[0] - frequency * share
        score = excess / np.sqrt(np.maximum(frequency * share * (1 - share), 1e-12))
        leaning[score > best], best = code, np.maximum(score, best)
    return leaning
