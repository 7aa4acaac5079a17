"""Our engine: the counters, and the sharing of an epoch among threads."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clausewise.tsetlin import kernel

MIN_PERIOD = 4096  # columns of noise: enough that two clauses seldom draw the same offset
MIN_SHARD = 32  # clauses per thread, below which waiting costs more than it gains


class Settings(NamedTuple):
    """How a machine learns; `TsetlinClassifier` describes each."""

    n_clauses: int
    vote_limit: int
    specificity: float
    weighted: bool
    drop: float
    max_literals: int | None
    present_start: int


def make_noise(width: int, specificity: float, rng: np.random.Generator) -> NDArray[np.uint8]:
    """Draw one epoch's table of forgetting."""
    noise = np.empty((kernel.MAX_PENDING + 1, max(width, MIN_PERIOD) + 64), np.uint8)
    kernel.fill_noise(noise, float(specificity), rng.integers(2**64, dtype=np.uint64))
    return noise


def make_shard(
    counters: NDArray[np.uint8],
    n_features: int,
    noise: NDArray[np.uint8],
    clauses: NDArray[np.int32],
    weights: NDArray[np.int32],
) -> kernel.Shard:
    """Give some clauses of one class their working memory."""
    n, n_blocks = len(clauses), counters.shape[2] // 64
    return kernel.Shard(
        counters=counters,
        last_block=np.uint64(2 ** (n_features - 64 * (n_blocks - 1)) - 1),
        noise=noise,
        clauses=np.ascontiguousarray(clauses, np.int32),
        weights=weights[clauses],
        bits=np.zeros(n * 2 * n_blocks, np.uint64),
        sizes=np.zeros((n, 2), np.int32, order="F"),
        pending=np.zeros((n, 2), np.int32, order="F"),
        offsets=np.zeros((n, 2), np.int32, order="F"),
        watched=np.zeros(n, np.int32),
        watched_until=np.full(n, -1, np.int32),
        outputs=np.zeros(n, np.uint8),
        marks=np.zeros(n + 64, np.uint8),
        queue=np.zeros(n, np.uint32),
        failed=np.zeros(n, np.uint32),
        suspects=np.zeros(n, np.int64),
        found=np.zeros(n, np.int64),
        document=np.zeros(n_blocks, np.uint64),
        blocks=np.zeros(n_blocks, np.int32),
        n_blocks=np.zeros(1, np.int32),
        values=np.zeros(n_blocks, np.uint8),
    )


class NativeEngine:
    """A bank of clauses for each class, at one byte per literal."""

    def __init__(self, n_classes: int, n_features: int, settings: Settings, seed: int) -> None:
        self.n_classes, self.n_features, self.settings = n_classes, n_features, settings
        self.rng = np.random.default_rng(seed)
        shape = (n_classes, settings.n_clauses, 2, -(-n_features // 64) * 64)
        memory = np.zeros(np.prod(shape) + 64, np.uint8)
        start = -memory.ctypes.data % 64  # so that a block of counters is one cache line
        self.padded = memory[start : start - 64].reshape(shape)
        self.counters[:, :, kernel.NEEDS] = settings.present_start
        self.counters[:, :, kernel.FORBIDS] = kernel.INCLUDED - 1
        self.weights = np.ones(shape[:2], np.int32)

    @property
    def counters(self) -> NDArray[np.uint8]:
        """The automata: (class, clause, present or absent, feature)."""
        return self.padded[..., : self.n_features]

    def banks(self) -> Iterator[tuple[NDArray[np.uint64], NDArray[np.int32]]]:
        """Yield each class's included literals, packed as (clause, present or absent, block), and weights."""
        for counters, weights in zip(self.padded, self.weights, strict=True):
            bits = np.empty((len(weights), 2, counters.shape[2] // 64), np.uint64)
            kernel.fill_included(counters.ravel(), bits.ravel())
            yield bits, weights

    def run_epoch(self, X: csr_array, y: NDArray[np.intp], n_threads: int) -> None:
        """Show each row, in random order, to its own class and to one other.

        Once those draws are made the classes are independent, so each can have a thread. Threads beyond the
        number of classes divide a class's clauses and pool their votes for every row.
        """
        settings, rng = self.settings, self.rng
        n_classes, n_clauses, _, width = self.padded.shape
        order = rng.permutation(len(y))
        own = y[order]
        other = (own + rng.integers(1, n_classes, len(y))) % n_classes
        awake = rng.random((n_classes, n_clauses)) >= settings.drop
        seeds = rng.integers(2**64, size=n_classes, dtype=np.uint64)
        noise = make_noise(width, settings.specificity, rng)
        budget = settings.max_literals or 2 * width
        rules = kernel.Rules(int(settings.vote_limit), bool(settings.weighted), int(budget))
        indptr, indices = X.indptr.astype(np.int64), X.indices.astype(np.int32, copy=False)
        n_seats = max(1, min(n_threads // n_classes, n_clauses // MIN_SHARD))
        boards = np.zeros((n_classes, n_seats * kernel.SLOT), np.int64)
        by_polarity = np.r_[0:n_clauses:2, 1:n_clauses:2].astype(np.int32)
        stop = np.zeros(1, np.int64)

        def train(label: int, seat: int) -> None:
            clauses = by_polarity[awake[label, by_polarity]][seat::n_seats]
            shard = make_shard(self.padded[label], self.n_features, noise, clauses, self.weights[label])
            shown = (own == label) | (other == label)
            rows, targets = order[shown], (own[shown] == label).astype(np.uint8)
            kernel.train(
                shard, indptr, indices, rows, targets, rules, seeds[label], boards[label], seat, stop
            )
            self.weights[label, clauses] = shard.weights

        # Even one thread works apart from the caller, which stays free to hear Ctrl-C.
        with ThreadPoolExecutor(n_threads) as pool:
            try:
                largest_first = np.argsort(-np.bincount(y, minlength=n_classes))
                tasks = [
                    pool.submit(train, label, seat) for label in largest_first for seat in range(n_seats)
                ]
                for task in as_completed(tasks):
                    task.result()
            finally:
                stop[0] = 1
