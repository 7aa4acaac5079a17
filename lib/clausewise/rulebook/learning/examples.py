"""The training texts in the form that the search reads, and their split into folds."""

from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from clausewise.rules.targets import Targets

MAX_CELLS = 200_000_000  # texts times labels; the search holds about 30 bytes for each
N_FOLDS = 5
NEVER_HELD_OUT = -1


@dataclass(frozen=True)
class Examples:
    """Texts in an order that does not depend on the order in which they were given.

    Attributes
    ----------
    texts : list of str
    targets : ndarray of shape (n_labels, n_texts)
    weights : ndarray of shape (n_texts,)
        Above 0, with a mean of 1.
    folds : ndarray of shape (n_texts,)
        Stratified. Copies of a text share a fold, and a class's only text is `NEVER_HELD_OUT`.
    multilabel : bool
    rows : ndarray of shape (n_texts,)
        Where each text stood when it was given.
    """

    texts: list[str]
    targets: NDArray[np.float32]
    weights: NDArray[np.float64]
    folds: NDArray[np.int64]
    multilabel: bool
    rows: NDArray[np.intp]


def as_examples(texts: Sequence[str], targets: Targets) -> Examples:
    """Sort and split the texts whose weight is above 0."""
    if len(texts) * len(targets.classes) > MAX_CELLS:
        raise ValueError(
            f"{len(texts):,} texts times {len(targets.classes):,} labels is over the limit of {MAX_CELLS:,}. "
            "Fit on a sample of the texts, or merge rare labels."
        )
    digests = np.array([crc32(text.encode(errors="replace")) for text in texts])
    dense = targets.matrix.astype(np.float32).toarray()
    codes = dense.argmax(axis=1)
    order = np.lexsort((targets.weights, digests, codes))
    order = order[targets.weights[order] > 0]
    codes, weights = codes[order], targets.weights[order]
    # Unlike the teacher's folds, these go by digest: copies share one, and the rows' order does not count.
    is_new = np.append(True, (np.diff(digests[order]) != 0) | (np.diff(codes) != 0))
    folds = np.where(np.bincount(codes, is_new)[codes] > 1, np.cumsum(is_new) % N_FOLDS, NEVER_HELD_OUT)
    matrix = np.ascontiguousarray(dense[order].T)
    return Examples(
        [texts[row] for row in order], matrix, weights / weights.mean(), folds, targets.multilabel, order
    )
