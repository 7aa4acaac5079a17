"""The fuzzy machine's kernel against its rules written plainly, with one counter for each literal."""

from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba import njit
from scipy.sparse import csr_array

from clausewise.tsetlin import fuzzy_clauses
from clausewise.tsetlin import fuzzy_kernel as kernel
from clausewise.tsetlin.fuzzy import Lessons, make_noise, new_team, train_fuzzy
from clausewise.tsetlin.fuzzy_clauses import TEAM, FuzzyClauses
from clausewise.tsetlin.randomness import below, mix

SEEDS = st.integers(0, 2**32)
STEPS = st.integers(1, 12)
RULES = st.builds(
    kernel.Rules,
    st.integers(1, 4),
    st.integers(1, 60),
    *[STEPS] * 4,
    st.sampled_from([0.0, 0.3]),
    st.just(1.0),
)


@njit
def window(seed, step):
    return below(mix(seed, step), kernel.NOISE)


def learn_plainly(has, goals, order, rules, noise, seed):
    """Return the counters, (clause, feature), and the weights. Only the random draws are the kernel's."""
    counters, weights = np.zeros((TEAM, has.shape[1]), int), np.ones(TEAM, int)
    signs, limit = [1, -1] * (TEAM // 2), rules.vote_limit
    awake = np.flatnonzero(noise[window(seed, len(order)) :][:TEAM] >= int(rules.drop * kernel.UNIT))
    for step, row in enumerate(order):
        text = has[row]
        outputs = {c: max(rules.fuzziness - np.sum(counters[c, text] > 0), 0) for c in awake}
        vote = np.clip(sum(signs[c] * weights[c] * outputs[c] for c in awake), -limit, limit)
        error = float(goals[row]) * limit - vote
        for c in awake:
            if noise[window(seed, step) + c] >= int(abs(error) * (kernel.UNIT - 1) / (2 * limit)):
                continue
            if signs[c] * error > 0 and outputs[c]:  # Type Ia
                counters[c] += np.where(text, -rules.release, rules.step)
                weights[c] += 1
            elif signs[c] * error > 0:  # Type Ib
                counters[c] -= rules.forget
            elif outputs[c]:  # Type II
                counters[c, text] += rules.block
                weights[c] = max(weights[c] - 1, 1)
    return counters, weights


@given(RULES, SEEDS)
def test_the_kernel_equals_the_plain_rules(rules, seed):
    rng = np.random.default_rng(seed)
    has, goals = rng.random((20, 15)) < 0.25, rng.choice([-1, 1, 0.5], 20).astype(np.float32)
    order, noise, X = rng.integers(20, size=80, dtype=np.int32), make_noise(rng), csr_array(has)
    team, seed = new_team(15, 20), np.uint64(seed)
    data = X.indptr.astype(np.int64), X.indices.astype(np.int32), goals, order
    kernel.learn(team, *data, rules, noise, seed, np.zeros(1, np.int64))

    counters, weights = learn_plainly(has, goals, order, rules, noise, seed)
    assert counters.any()
    assert np.array_equal((team.stored - team.thresholds).T, counters)
    assert np.array_equal(team.weights, weights)


def test_an_epoch_has_the_class_and_the_unsettled_texts_and_samples_the_rest():
    goals, repeats = np.full(3000, -1, np.float32), np.ones(3000, np.float32)
    team, order = new_team(1, 3000), np.zeros(6000, np.int32)
    goals[:500], repeats[:500], team.unsettled[500:1000] = 1, 2.5, True
    size = kernel.choose_texts(team, goals, repeats, 0.1, np.uint64(0), order)
    seen = np.bincount(order[:size], minlength=3000)
    assert set(seen[:500]) == {2, 3}
    assert set(seen[500:1000]) == {1}
    assert [seen[:500].mean(), seen[1000:].mean()] == pytest.approx([2.5, 0.1], abs=0.05)
    assert abs(np.corrcoef(order[:size], np.arange(size))[0, 1]) < 0.1


@given(st.integers(1, 40), SEEDS)
def test_compiled_and_numpy_votes_equal_the_definition(n_teams, seed):
    rng = np.random.default_rng(seed)
    forbids, has = rng.random((12, n_teams * TEAM)) < 0.4, rng.random((9, 12)) < 0.4
    owners, fuzziness = (rng.integers(*ends, n_teams).repeat(TEAM) for ends in [(0, 3), (1, 6)])
    weights = rng.integers(-(2**15) + 1, 2**15, n_teams * TEAM).astype(float)
    bits = np.packbits(forbids, axis=1, bitorder="little").copy().view("<u4")
    clauses = FuzzyClauses(bits, owners.astype(np.int32), weights, np.zeros(3), fuzziness.astype(np.uint8))

    expected = (np.maximum(fuzziness - has.astype(int) @ forbids, 0) * weights) @ np.eye(3)[owners]
    assert np.array_equal(clauses.class_sums(csr_array(has)), expected)
    with patch.object(fuzzy_clauses, "sys", modules={}):  # as in a process that has not loaded the kernel
        assert np.array_equal(clauses.class_sums(csr_array(has)), expected)


def test_it_learns_what_no_linear_model_can():
    """The class is that of an exclusive or: features 0 and 1 are one bit, and 2 and 3 the other."""
    first, second = np.random.default_rng(0).integers(2, size=(2, 400))
    X, codes = csr_array(np.c_[first, 1 - first, second, 1 - second] > 0), first ^ second
    rules = kernel.Rules(1, 64, 1, 1, 1, 1, 0.0, 1.0)
    clauses = train_fuzzy(Lessons(X, csr_array(np.eye(2)[codes]), np.ones(400)), [rules], [10], seed=0)
    assert np.array_equal(clauses.class_sums(X).argmax(axis=1), codes)
