"""The deferred, vectorised feedback against the rules written plainly."""

import hashlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba import njit

from clausewise import TsetlinClassifier
from clausewise.tsetlin import kernel, native

N_CLAUSES, LIMIT = 8, 10


@njit
def load(shard, seed):
    for i in range(shard.clauses.size):
        for half in range(2):
            kernel.flush(shard, i, half, kernel.mix(seed, i))


@njit
def vote(shard, features):
    return kernel.vote(shard, features)


@njit
def feedback(shard, features, target, total, rules, seed):
    kernel.give_feedback(shard, features, target, total, rules, seed)


def make_shard(counters, specificity, rng):
    n_clauses, _, n_features = counters.shape
    padded = np.pad(counters, ((0, 0), (0, 0), (0, -n_features % 64))).astype(np.uint8)
    noise = native.make_noise(padded.shape[2], specificity, rng)
    shard = native.make_shard(padded, n_features, noise, np.arange(n_clauses), np.ones(n_clauses, np.int32))
    load(shard, rng.integers(2**64, dtype=np.uint64))
    return shard


def losses(shard, n_features, ahead=0):
    columns = (shard.offsets[..., None] + np.arange(n_features)) % (shard.noise.shape[1] - 64)
    return shard.noise[shard.pending[..., None] + ahead, columns].astype(int)


def true_counters(shard, n_features):
    return np.maximum(shard.counters[..., :n_features] - losses(shard, n_features), 0)


def plain_step(counters, weights, x, target, forgotten, rules):
    """One update of a class in which every clause is picked. Returns the outputs and the rules applied."""
    literals = np.stack([x, ~x])
    outputs = (literals | (counters < 128)).all(axis=(1, 2))
    applied = []
    for j, clause in enumerate(counters):
        if (j % 2 == 0) != target:
            applied.append("II" if outputs[j] else "none")
            if outputs[j]:
                clause += ~literals & (clause < 128)
                weights[j] = max(weights[j] - 1, 1)
        elif outputs[j] and (clause >= 128).sum() <= rules.max_literals:
            applied.append("Ia")
            clause += np.where(literals, 1, -forgotten[j])
            weights[j] += rules.weighted
        else:
            applied.append("Ib")
            clause -= forgotten[j]
    np.clip(counters, 0, 255, out=counters)
    return outputs, applied


def compare(seed, n_features, specificity, rules, bias, n_steps):
    rng = np.random.default_rng(seed)
    counters = rng.choice([0, 1, 100, 126, 127], (N_CLAUSES, 2, n_features))
    for clause in counters:
        clause[rng.integers(2, size=2), rng.integers(n_features, size=2)] = rng.choice(
            [128, 129, 254, 255], 2
        )
    shard, weights = make_shard(counters, specificity, rng), np.ones(N_CLAUSES, int)
    documents, seen = rng.random((4, n_features)) < rng.choice([0.005, 0.01, 0.5, 0.95], (4, 1)), set()
    for _ in range(n_steps):
        x, target = documents[rng.integers(4)], int(rng.random() < bias)
        features = rng.permutation(np.flatnonzero(x)).astype(np.int32)
        forgotten = losses(shard, n_features, 1) - losses(shard, n_features)
        signed = weights * np.tile([1, -1], N_CLAUSES // 2)
        outputs, applied = plain_step(counters, weights, x, target, forgotten, rules)
        assert vote(shard, features) == signed @ outputs
        assert shard.outputs.tolist() == outputs.tolist()
        feedback(
            shard, features, target, -LIMIT if target else LIMIT, rules, rng.integers(2**64, dtype=np.uint64)
        )
        assert np.array_equal(true_counters(shard, n_features), counters)
        assert shard.weights.tolist() == weights.tolist()
        seen.update(applied)
    assert not shard.counters[..., n_features:].any()
    return seen


@given(
    seed=st.integers(0, 2**32),
    n_features=st.sampled_from([1, 3, 63, 64, 65, 130, 700]),
    specificity=st.sampled_from([1.0, 1.3, 3.0, 50.0]),
    weighted=st.booleans(),
    bias=st.sampled_from([0.0, 0.5, 0.9, 1.0]),
)
def test_every_step_equals_the_plain_rules(seed, n_features, specificity, weighted, bias):
    compare(seed, n_features, specificity, kernel.Rules(LIMIT, weighted, 10**6), bias, 150)


@pytest.mark.parametrize("seed", range(4))
def test_the_literal_budget_turns_ia_into_ib(seed):
    # With s = 1 all is forgotten, so it does not matter that measuring a clause redraws its offsets.
    assert compare(seed, 70, 1.0, kernel.Rules(LIMIT, True, 3), 0.6, 300) == {"Ia", "Ib", "II", "none"}


def test_offsets_wrap_round_the_noise_of_a_wide_clause():
    assert {"Ia", "Ib", "II"} <= compare(
        0, native.MIN_PERIOD + 70, 4.0, kernel.Rules(LIMIT, False, 10**6), 0.7, 40
    )


@pytest.mark.parametrize(("target", "total", "chance"), [(1, 5, 0.25), (0, 5, 0.75), (1, 99, 0), (0, 99, 1)])
def test_clauses_are_picked_by_the_distance_from_the_vote_limit(target, total, chance):
    shard = make_shard(np.full((8000, 2, 1), 200), 2.0, np.random.default_rng(0))  # none can fire
    features = np.zeros(0, np.int32)
    vote(shard, features)
    feedback(shard, features, target, total, kernel.Rules(LIMIT, False, 9), np.uint64(1))
    assert shard.pending[1 - target :: 2, 0].mean() == pytest.approx(chance, abs=0.025)
    assert not shard.pending[target::2].any()


def test_forgetting_has_rate_one_in_s_and_no_correlation():
    steps = np.diff(native.make_noise(64, 9.0, np.random.default_rng(0))[:, :-64].astype(int), axis=0)
    assert set(steps.ravel()) == {0, 1}
    assert steps.mean(axis=1) == pytest.approx(1 / 9, abs=1e-3)
    for shift in [(0, 1), (0, 64), (1, 0), (1, 1)]:
        assert abs(np.corrcoef(steps.ravel(), np.roll(steps, shift, (0, 1)).ravel())[0, 1]) < 0.01


@pytest.mark.parametrize(
    ("settings", "density", "digest"),
    [
        ({"weighted": True, "vote_limit": 400, "specificity": 3.0}, 0.005, "92d8a703"),
        ({"weighted": True, "vote_limit": 400, "specificity": 2.0, "drop": 0.5}, 0.2, "f969c026"),
        ({"vote_limit": 15, "specificity": 9.0}, 0.005, "fe0024e8"),
        ({"vote_limit": 15, "specificity": 20.0, "max_literals": 8, "present_start": 100}, 0.01, "8c7d8cfd"),
    ],
)
def test_a_seed_learns_the_counters_that_it_did_at_5be382e(settings, density, digest):
    rng = np.random.RandomState(0)
    X = rng.rand(400, 600) < density
    X[:, :4] = rng.rand(400, 4) < 0.5
    machine = TsetlinClassifier(70, n_epochs=12, random_state=0, **settings).fit(X, X[:, :3].sum(axis=1) % 3)
    assert hashlib.sha256(machine._engine.counters.tobytes()).hexdigest()[:8] == digest
