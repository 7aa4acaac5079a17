"""Training the fuzzy machine. Each team of 32 clauses learns alone, so any thread can take it."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clausewise.tsetlin import fuzzy_kernel as kernel
from clausewise.tsetlin.fuzzy_clauses import TEAM, FuzzyClauses
from clausewise.tsetlin.resources import check_memory, reported


class Lessons(NamedTuple):
    """What a machine learns from."""

    X: csr_array  # (row, feature), each present feature stored once
    targets: csr_array  # (row, class), from 0 to 1
    repeats: NDArray[np.float64]  # how often each row is seen in an epoch, on average


def new_team(n_features: int, n_rows: int) -> kernel.Team:
    """Allocate a team whose counters are all 0."""
    memory = np.zeros((n_features + 1) * TEAM, np.int16)
    start = -memory.ctypes.data % 64 // 2  # so that a feature's counters are one cache line
    stored = memory[start : start + n_features * TEAM].reshape(n_features, TEAM)
    signs = np.resize(np.array([1, -1], np.int16), TEAM)
    return kernel.Team(
        stored, np.zeros(TEAM, np.int16), np.ones(TEAM, np.int16), signs, np.zeros(n_rows, bool)
    )


def make_noise(rng: np.random.Generator) -> NDArray[np.int16]:
    """Return evenly spaced draws in random order. The table is cyclic, so each lane can read any of them."""
    draws = rng.permutation(np.arange(0, kernel.UNIT, kernel.UNIT // kernel.NOISE, dtype=np.int16))
    return np.r_[draws, draws[:TEAM]]


def train_fuzzy(
    lessons: Lessons,
    teams: Sequence[kernel.Rules],
    epochs: Sequence[int],
    *,
    seed: int,
    n_threads: int = 1,
    verbose: bool | None = False,
) -> FuzzyClauses:
    """Train each of `teams` for each class, and pool their clauses as they stand after each of `epochs`.

    The result lists its teams by class, then by team, then by epoch.
    """
    (n_rows, n_features), n_classes = lessons.X.shape, lessons.targets.shape[1]
    n_teams = len(teams)
    shape = n_classes * n_teams, len(epochs)
    check_memory(4 * n_features * shape[0] * shape[1], n_classes, n_teams * TEAM, n_features)
    forbidden, weights = np.empty((n_features, *shape), np.uint32), np.empty((*shape, TEAM), np.int16)
    rng = np.random.default_rng(seed)
    noise, seeds = make_noise(rng), rng.integers(2**64, size=shape[0], dtype=np.uint64)
    indptr, indices = lessons.X.indptr.astype(np.int64), lessons.X.indices.astype(np.int32, copy=False)
    targets, repeats = lessons.targets.tocsc(), lessons.repeats.astype(np.float32)
    room = int(np.ceil(repeats).sum(dtype=np.int64))
    kept, stop = np.array(epochs, np.int64), np.zeros(1, np.int64)

    def train(number: int) -> None:
        column = slice(*targets.indptr[number // n_teams :][:2])
        goals = np.full(n_rows, -1, np.float32)
        goals[targets.indices[column]] = 2 * targets.data[column] - 1
        team, order = new_team(n_features, n_rows), np.zeros(room, np.int32)
        data, how = (
            (indptr, indices, goals, repeats, order),
            (teams[number % n_teams], noise, seeds[number], stop),
        )
        bits = np.empty((len(kept), n_features), np.uint32)
        kernel.train(team, *data, *how, kept, bits, weights[number])
        forbidden[:, number] = bits.T
        weights[number] *= team.signs

    # Even one thread works apart from the caller, which stays free to hear Ctrl-C.
    pool = ThreadPoolExecutor(n_threads)
    try:
        for _ in reported(pool.map(train, range(shape[0])), shape[0], "team", verbose):
            pass
    finally:
        stop[0] = 1
        pool.shutdown(cancel_futures=True)
    owners = np.repeat(np.arange(n_classes, dtype=np.int32), weights.size // n_classes)
    fuzziness = np.array([rules.fuzziness for rules in teams] * n_classes, np.uint8).repeat(
        len(epochs) * TEAM
    )
    bits = forbidden.reshape(n_features, -1)
    return FuzzyClauses(bits, owners, weights.ravel().astype(float), np.zeros(n_classes), fuzziness)
