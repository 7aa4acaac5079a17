"""Prediction, compiled: an index from features to clauses, so that a document costs what its features do."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clausewise._utils.compiling import cached_njit
from clausewise.tsetlin.intrinsics import lowest_bit

ONE = np.uint64(1)
Bits = NDArray[np.uint64]


class Index(NamedTuple):
    """Clauses by feature. Sets of clauses are bits, 64 to a block."""

    needed_by: Bits  # (features, blocks)
    forbidden_by: Bits  # (features, blocks)
    free: Bits  # (blocks,) clauses that need no feature
    n_needs: NDArray[np.int32]  # (clauses,)
    first: NDArray[np.int32]  # (features,) heads of linked lists of the clauses, by their last need
    following: NDArray[np.int32]  # (clauses,) the next in its list, or -1


def empty_index(n_clauses: int, n_features: int) -> Index:
    """Allocate an index for `fill_index`."""
    n_blocks = -(-n_clauses // 64)
    return Index(
        np.zeros((n_features, n_blocks), np.uint64),
        np.zeros((n_features, n_blocks), np.uint64),
        np.zeros(n_blocks, np.uint64),
        np.zeros(n_clauses, np.int32),
        np.full(n_features, -1, np.int32),
        np.full(n_clauses, -1, np.int32),
    )


@cached_njit(nogil=True)
def fill_index(index: Index, include: Bits) -> None:
    """Index clauses given as (clause, needs or forbids, blocks of features)."""
    n_clauses, last = include.shape[0], np.full(include.shape[0], -1)
    for start in range(0, n_clauses, 512):  # this many clauses share a cache line of the index
        for block in range(include.shape[2]):
            for clause in range(start, min(start + 512, n_clauses)):
                at, bit = clause >> 6, ONE << np.uint64(clause & 63)
                needs, forbids = include[clause, 0, block], include[clause, 1, block]
                while needs:
                    last[clause] = 64 * block + lowest_bit(needs)
                    index.needed_by[last[clause], at] |= bit
                    index.n_needs[clause] += 1
                    needs &= needs - ONE
                while forbids:
                    index.forbidden_by[64 * block + lowest_bit(forbids), at] |= bit
                    forbids &= forbids - ONE
    for clause in range(n_clauses):
        if last[clause] < 0:
            index.free[clause >> 6] |= ONE << np.uint64(clause & 63)
        else:
            index.following[clause], index.first[last[clause]] = index.first[last[clause]], clause


@cached_njit(nogil=True, _nrt=False)
def fill_fired(
    index: Index,
    include: Bits,
    indptr: NDArray[np.int64],
    indices: NDArray[np.int32],
    text: Bits,
    fired: Bits,
) -> None:
    """Set each row of `fired` to the clauses that fire on that row of a CSR matrix. `text` is all zeros."""
    for row in range(fired.shape[0]):
        features, out = indices[indptr[row] : indptr[row + 1]], fired[row]
        for block in range(out.size):
            out[block] = index.free[block]
        for feature in features:
            text[feature >> 6] |= ONE << np.uint64(feature & 63)
        for feature in features:
            clause = index.first[feature]
            while clause >= 0:
                at, place = clause >> 6, np.uint64(clause & 63)
                unmet = index.n_needs[clause] - 1
                if 0 < unmet < features.size and features.size > text.size:  # a long text: go by blocks
                    block = feature >> 6
                    while block >= 0 and not include[clause, 0, block] & ~text[block]:
                        block -= 1
                    unmet = block + 1
                elif 0 < unmet < features.size:
                    unmet += 1
                    for other in features:
                        unmet -= np.int64((index.needed_by[other, at] >> place) & ONE)
                out[at] |= np.uint64(unmet == 0) << place
                clause = index.following[clause]
        for feature in features:
            text[feature >> 6] = 0
            silenced = index.forbidden_by[feature]
            for block in range(out.size):
                out[block] &= ~silenced[block]


@cached_njit(nogil=True, _nrt=False)
def add_votes(fired: Bits, owners: NDArray[np.int32], weights: NDArray[np.float64], sums: NDArray) -> None:
    """Add each firing clause's weight to its class."""
    for row in range(fired.shape[0]):
        owner, total = owners[0], 0.0  # a class's clauses lie together, so its sum stays in a register
        for block in range(fired.shape[1]):
            word = fired[row, block]
            while word:
                clause = np.uint64(64 * block + lowest_bit(word))
                if owners[clause] != owner:
                    sums[row, owner] += total
                    owner, total = owners[clause], 0.0
                total += weights[clause]
                word &= word - ONE
        sums[row, owner] += total
