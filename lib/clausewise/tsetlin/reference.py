"""The pyTsetlinMachine library behind the interface of our engine."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clausewise._utils.extras import require
from clausewise.tsetlin.clauses import pack
from clausewise.tsetlin.native import Settings

_MAX_CELLS = 2**31 - 1  # the library indexes its dense input with C ints


class ReferenceEngine:
    """Trains with the library, which has no seed and one thread, and reads its bit-sliced states.

    Its `indexed` mode is left off: that learns the same way, but takes over a dozen bytes per counter.
    """

    def __init__(self, n_classes: int, n_features: int, settings: Settings, seed: int) -> None:
        require("reference", "engine='pytsetlinmachine'")
        from pyTsetlinMachine.tm import MultiClassTsetlinMachine

        self.n_classes, self.n_features = n_classes, n_features
        self.machine = MultiClassTsetlinMachine(
            settings.n_clauses,
            settings.vote_limit,
            settings.specificity,
            indexed=False,
            weighted_clauses=settings.weighted,
            clause_drop_p=settings.drop,
            max_included_literals=settings.max_literals,
        )
        # It takes its shape from the first fit, and our first rows may lack a class.
        self.machine.fit(np.zeros((1, n_features)), [n_classes - 1], epochs=0)
        start = np.array([settings.present_start, 127], np.uint8)[:, None]
        counters = np.broadcast_to(start, (settings.n_clauses, 2, n_features))
        self.machine.set_state([(np.ones(settings.n_clauses, np.uint32), to_planes(counters))] * n_classes)

    def banks(self) -> Iterator[tuple[NDArray[np.uint64], NDArray[np.int32]]]:
        """Yield each class's included literals, packed as (clause, present or absent, block), and weights."""
        for weights, planes in self.machine.get_state():
            top = planes.reshape(len(weights), -1, 8)[:, :, 7].copy().view(np.uint8)
            included = np.unpackbits(top, axis=1, count=2 * self.n_features, bitorder="little")
            yield pack(included.view(bool).reshape(len(weights), 2, -1)), weights.astype(np.int32)

    def run_epoch(self, X: csr_array, y: NDArray[np.intp], n_threads: int) -> None:
        """Train for one epoch."""
        if X.shape[0] * X.shape[1] > _MAX_CELLS:
            raise ValueError(
                "pyTsetlinMachine needs a dense matrix, and this one is too large. Use engine='native'."
            )
        self.machine.fit(X.toarray(), y, epochs=1, incremental=True)


def to_planes(counters: NDArray[np.uint8]) -> NDArray[np.uint32]:
    """Lay counters out as the library does: (clause, 32 literals, bit of the counter), flattened."""
    flat = counters.reshape(len(counters), -1)
    flat = np.pad(flat, ((0, 0), (0, -flat.shape[1] % 32)))
    planes = [np.packbits(flat >> bit & 1, axis=1, bitorder="little").view(np.uint32) for bit in range(8)]
    return np.stack(planes, axis=-1).ravel()
