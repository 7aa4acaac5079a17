"""Learned fuzzy clauses as data, with the interface of `Clauses`."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clausewise.tsetlin.clauses import pack

TEAM = 32  # clauses whose bits for a feature are one uint32
MAX_FUZZINESS = 100
MAX_WEIGHT = 2**15 - 1

_BATCH_CELLS = 2**24
# Below this number of (present feature, clause) cells, numpy answers sooner than numba can be imported.
_WORTH_COMPILED = 10**8


@dataclass(frozen=True, eq=False)
class FuzzyClauses:
    """Clauses that forbid features. The output of one is its `fuzziness` minus its violations, down to 0.

    They come in teams of 32 consecutive clauses, which share their owner and their fuzziness.
    """

    forbidden: NDArray[np.uint32]  # (feature, team), with a bit for each clause
    owners: NDArray[np.int32]
    weights: NDArray[np.float64]  # signed whole numbers, up to MAX_WEIGHT
    intercept: NDArray[np.float64]
    fuzziness: NDArray[np.uint8]  # L, for each clause

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def n_features(self) -> int:
        return len(self.forbidden)

    @property
    def n_needs(self) -> NDArray[np.int32]:
        """How many features each clause needs: none."""
        return np.zeros(len(self), np.int32)

    @cached_property
    def _by_team(self) -> NDArray[np.uint32]:
        return np.ascontiguousarray(self.forbidden.T)

    @cached_property
    def include(self) -> NDArray[np.uint64]:
        """The literals as `Clauses` holds them."""
        include = np.zeros((len(self) // TEAM, TEAM, 2, -(-self.n_features // 64)), np.uint64)
        for team, bits in enumerate(self._by_team):
            include[team, :, 1] = pack(np.ascontiguousarray(_flags(bits[:, None]).T))
        return include.reshape(len(self), 2, -1)

    def keep(self, teams: NDArray[np.bool_]) -> "FuzzyClauses":
        """Return the marked teams alone."""
        kept = np.repeat(teams, TEAM)
        return FuzzyClauses(
            self.forbidden.compress(teams, axis=1),
            self.owners[kept],
            self.weights[kept],
            self.intercept,
            self.fuzziness[kept],
        )

    def mentions(self, features: NDArray[np.integer]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Tell which clauses need each of these features, and which forbid it: (feature, clause) twice."""
        forbids = _flags(self.forbidden[features])
        return np.zeros(forbids.shape, bool), forbids

    def literals(self, clause: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Return the features that a clause needs, and those that it forbids."""
        bit = np.uint32(1 << int(clause) % TEAM)
        return np.empty(0, np.intp), np.flatnonzero(self._by_team[clause // TEAM] & bit != 0)

    def lengths(self) -> NDArray[np.int64]:
        """Count each clause's literals."""
        counts = [np.count_nonzero(self.forbidden & np.uint32(1 << lane), axis=0) for lane in range(TEAM)]
        return np.stack(counts, axis=1).ravel()

    def outputs(self, X: csr_array) -> Iterator[tuple[slice, NDArray[np.uint8]]]:
        """Yield batches of rows with their (row, clause) outputs. X stores each present feature once."""
        longest = np.diff(X.indptr).max(initial=0)
        cells = (X.indptr[1:] + np.arange(X.shape[0], dtype=np.int64)) * len(self)
        ends = [*(np.flatnonzero(np.diff(cells // _BATCH_CELLS)) + 1).tolist(), X.shape[0]]
        for rows in map(slice, [0, *ends], ends):
            part = X[rows]
            features, columns = np.unique(part.indices, return_inverse=True)
            ones = np.ones(part.nnz, np.uint8 if longest < 256 else np.uint32)
            present = csr_array((ones, columns, part.indptr), shape=(part.shape[0], len(features)))
            violations = present @ _flags(self.forbidden[features]).view(np.uint8)
            yield rows, self.fuzziness - np.minimum(violations, self.fuzziness).astype(np.uint8)

    @cached_property
    def _for_kernel(self) -> tuple[NDArray, ...]:
        """The arrays that `add_votes` reads. It needs 16 teams, so silent ones make up the number."""
        spare = max(16 - len(self) // TEAM, 0)
        by_clause = self.weights.astype(np.int16), self.owners, self.fuzziness
        forbidden = np.pad(self.forbidden, [(0, 0), (0, spare)]) if spare else self.forbidden
        return forbidden, *(np.pad(array, (0, spare * TEAM)) for array in by_clause)

    def class_sums(self, X: csr_array) -> NDArray[np.float64]:
        """Return the unclipped votes, (row, class)."""
        sums = np.tile(self.intercept, (X.shape[0], 1))
        if "clausewise.tsetlin.fuzzy_kernel" in sys.modules or X.nnz * len(self) > _WORTH_COMPILED:
            from clausewise.tsetlin.fuzzy_kernel import add_votes

            indptr, indices = X.indptr.astype(np.int64), X.indices.astype(np.int32, copy=False)
            forbidden, *by_clause = self._for_kernel
            shape = int(self.fuzziness.max(initial=2)) + 1, -(-forbidden.shape[1] // 16) * 16
            add_votes(forbidden, *by_clause, indptr, indices, np.empty(shape, np.uint32), sums)
            return sums
        for rows, outputs in self.outputs(X):
            by_team = outputs.reshape(len(outputs), len(self) // TEAM, TEAM)
            votes = np.einsum("rtc,tc->rt", by_team, self.weights.reshape(-1, TEAM))
            np.add.at(sums[rows].T, self.owners[::TEAM], votes.T)
        return sums


def _flags(bits: NDArray[np.uint32]) -> NDArray[np.bool_]:
    """Unpack (feature, team) to (feature, clause)."""
    as_bytes = np.ascontiguousarray(bits, "<u4").view(np.uint8)
    return np.unpackbits(as_bytes, axis=-1, bitorder="little").view(bool)
