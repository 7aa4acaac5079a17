"""Learned clauses as data: all that prediction, rules and explanations need."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

if TYPE_CHECKING:
    from clausewise.tsetlin import voting

_BATCH_BITS = 2**24  # rows times clauses evaluated at once


def pack(flags: NDArray[np.bool_]) -> NDArray[np.uint64]:
    """Pack the last axis, 64 to a block."""
    packed = np.zeros((*flags.shape[:-1], -(-flags.shape[-1] // 64) * 8), np.uint8)
    packed[..., : -(-flags.shape[-1] // 8)] = np.packbits(flags, axis=-1, bitorder="little")
    return packed.view(np.uint64)


def unpack(bits: NDArray[np.uint64], count: int) -> NDArray[np.bool_]:
    """Undo `pack`."""
    as_bytes = np.ascontiguousarray(bits).view(np.uint8)
    return np.unpackbits(as_bytes, axis=-1, count=count, bitorder="little").view(bool)


@dataclass(frozen=True, eq=False)
class Clauses:
    """AND-clauses, each with a signed vote for one class. None is empty: those are silent in prediction."""

    include: NDArray[np.uint64]  # (clause, needs or forbids, blocks of features)
    owners: NDArray[np.int32]
    weights: NDArray[np.float64]
    intercept: NDArray[np.float64]  # (classes,) votes that every document gets; 0 in a Tsetlin Machine
    n_features: int

    @classmethod
    def of_engine(cls, engine: Any) -> "Clauses":
        """Read the clauses that an engine holds now."""
        parts = []
        for label, (include, weights) in enumerate(engine.banks()):
            signed = np.where(np.arange(len(weights)) % 2, -1.0, 1.0) * weights
            kept = include.any(axis=(1, 2))
            parts.append((include[kept], np.full(kept.sum(), label, np.int32), signed[kept]))
        include, owners, weights = map(np.concatenate, zip(*parts, strict=True))
        return cls(include, owners, weights, np.zeros(engine.n_classes), engine.n_features)

    @classmethod
    def merge(cls, parts: Sequence["Clauses"]) -> "Clauses":
        """Pool the votes of several sets. Equal clauses of a class become one, with their weights summed."""
        totals: dict[tuple[int, bytes], float] = {}
        for part in parts:
            for owner, include, weight in zip(part.owners.tolist(), part.include, part.weights, strict=True):
                key = (owner, include.tobytes())
                totals[key] = totals.get(key, 0.0) + weight
        keys = sorted(key for key, weight in totals.items() if weight)
        include = np.frombuffer(bytearray().join(bits for _, bits in keys), np.uint64)
        return cls(
            include.reshape(len(keys), *parts[0].include.shape[1:]),
            np.array([owner for owner, _ in keys], np.int32),
            np.array([totals[key] for key in keys], np.float64),
            np.sum([part.intercept for part in parts], axis=0),
            parts[0].n_features,
        )

    def __len__(self) -> int:
        return len(self.weights)

    @cached_property
    def index(self) -> "voting.Index":
        """The same clauses, by feature."""
        from clausewise.tsetlin import voting  # a fuzzy model predicts without importing numba

        index = voting.empty_index(len(self), self.n_features)
        voting.fill_index(index, self.include)
        return index

    @property
    def fuzziness(self) -> NDArray[np.uint8]:
        """The output of each clause when none of its literals fails: 1."""
        return np.ones(len(self), np.uint8)

    @property
    def n_needs(self) -> NDArray[np.int32]:
        """How many features each clause needs."""
        return self.index.n_needs

    def mentions(self, features: NDArray[np.integer]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Tell which clauses need each of these features, and which forbid it: (feature, clause) twice."""
        index = self.index
        return unpack(index.needed_by[features], len(self)), unpack(index.forbidden_by[features], len(self))

    def literals(self, clause: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Return the features that a clause needs, and those that it forbids."""
        needs, forbids = unpack(self.include[clause], self.n_features)
        return np.flatnonzero(needs), np.flatnonzero(forbids)

    def lengths(self) -> NDArray[np.int64]:
        """Count each clause's literals."""
        return np.bitwise_count(self.include).sum(axis=(1, 2), dtype=np.int64)

    def _batches(self, X: csr_array) -> Iterator[tuple[slice, NDArray[np.uint64]]]:
        from clausewise.tsetlin import voting

        indptr, indices = X.indptr.astype(np.int64), X.indices.astype(np.int32, copy=False)
        text = np.zeros(self.include.shape[2], np.uint64)
        size = max(_BATCH_BITS // max(len(self), 1), 1)
        for start in range(0, X.shape[0], size):
            rows = slice(start, min(start + size, X.shape[0]))
            fired = np.empty((rows.stop - start, len(self.index.free)), np.uint64)
            voting.fill_fired(self.index, self.include, indptr[start:], indices, text, fired)
            yield rows, fired

    def outputs(self, X: csr_array) -> Iterator[tuple[slice, NDArray[np.uint8]]]:
        """Yield batches of rows with their (row, clause) outputs. X stores each present feature once."""
        for rows, fired in self._batches(X):
            yield rows, unpack(fired, len(self)).view(np.uint8)

    def class_sums(self, X: csr_array) -> NDArray[np.float64]:
        """Return the unclipped votes, (row, class)."""
        from clausewise.tsetlin import voting

        sums = np.tile(self.intercept, (X.shape[0], 1))
        if len(self):
            for rows, fired in self._batches(X):
                voting.add_votes(fired, self.owners, self.weights, sums[rows])
        return sums
