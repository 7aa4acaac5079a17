import os
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_array, csr_array
from sklearn.utils.estimator_checks import parametrize_with_checks

from clausewise import TsetlinClassifier
from clausewise.tsetlin import kernel

RNG = np.random.default_rng(0)
X = RNG.random((300, 70)) < 0.3
XOR = X[:, 0] ^ X[:, 69]


def small(**changes):
    return TsetlinClassifier(**{"n_clauses": 20, "vote_limit": 5, "n_epochs": 3, "random_state": 0} | changes)


@parametrize_with_checks([small()])
def test_scikit_learn_contract(estimator, check):
    check(estimator)


def test_learns_what_no_linear_model_can():
    bits = np.random.default_rng(0).random((1500, 12)) < 0.5
    y = bits[:, 0] ^ bits[:, 1]
    assert small(n_epochs=30, specificity=3.9).fit(bits[:1000], y[:1000]).score(bits[1000:], y[1000:]) > 0.98


@given(seed=st.integers(0, 1000), n_classes=st.integers(2, 4), weighted=st.booleans())
def test_votes_are_those_of_the_included_literals(seed, n_classes, weighted):
    rng = np.random.default_rng(seed)
    bits = rng.random((40, rng.integers(1, 140))) < rng.random()
    model = small(n_clauses=70, weighted=weighted, random_state=seed).fit(bits, np.arange(40) % n_classes)
    bits = np.r_[bits, bits ^ (rng.random(bits.shape) < 0.02)]
    fired = (np.c_[bits, ~bits][:, None, None] | ~model.include_).all(axis=3) & model.include_.any(axis=2)
    assert np.array_equal(model.class_sums(bits), (fired * model.weights_ * np.tile([1, -1], 35)).sum(axis=2))


@pytest.mark.parametrize("options", [{}, {"weighted": True, "drop": 0.5, "max_literals": 4}])
def test_a_seed_gives_one_model_on_any_number_of_threads(options):
    one, *others = (small(n_clauses=130, n_jobs=n, **options).fit(X, XOR) for n in (1, 1, 2, 4, 7))
    for other in others:
        assert np.array_equal(one._engine.counters, other._engine.counters)
        assert np.array_equal(one.weights_, other.weights_)
    assert not np.array_equal(
        one.include_, small(n_clauses=130, random_state=1, **options).fit(X, XOR).include_
    )


def test_two_classes_can_use_more_than_two_threads(monkeypatch):
    threads, train = set(), kernel.train
    monkeypatch.setattr(kernel, "train", lambda *args: (threads.add(threading.get_ident()), train(*args)))
    small(n_clauses=130, n_epochs=1, n_jobs=6).fit(X, XOR)
    assert len(threads) >= 3  # the three parts of a class wait for each other, so they ran at once


def test_a_seed_gives_one_model_in_a_new_process_on_a_plainer_processor():
    code = (
        "import numpy as np, hashlib; from clausewise import TsetlinClassifier as T;"
        "X = np.random.default_rng(0).random((300, 70)) < 0.3;"
        "m = T(20, 5, n_epochs=3, random_state=0).fit(X, X[:, 0] ^ X[:, 69]);"
        "digest = hashlib.sha256(m._engine.counters.tobytes() + m.class_sums(X).tobytes()).hexdigest()"
    )
    here = {}
    exec(code, here)
    environment = os.environ | {"NUMBA_CPU_NAME": "generic"}
    there = subprocess.run(
        [sys.executable, "-c", f"{code}; print(digest)"], env=environment, capture_output=True
    )
    assert there.stdout.decode().strip() == here["digest"], there.stderr.decode()


def test_fit_is_partial_fit_repeated():
    stepwise = small()
    for _ in range(3):
        stepwise.partial_fit(X, XOR).predict(X)
    assert np.array_equal(stepwise.class_sums(X), small().fit(X, XOR).class_sums(X))


def test_partial_fit_holds_to_its_first_classes():
    model = small().partial_fit(X[:1], ["b"], classes=["a", "b"])
    assert model.classes_.tolist() == ["a", "b"]
    with pytest.raises(ValueError, match="'c'"):
        model.partial_fit(X[:1], ["c"])


def test_refitting_on_more_classes_and_features_is_a_fresh_fit():
    y = np.arange(300) % 6
    assert np.array_equal(small().fit(X[:, :5], XOR).fit(X, y).include_, small().fit(X, y).include_)


def test_dropped_clauses_sit_out_the_epoch():
    untouched = (small(n_clauses=400, drop=0.75, n_epochs=1).fit(X, XOR)._engine.counters == 127).all(
        axis=(2, 3)
    )
    assert untouched.mean() == pytest.approx(0.75, abs=0.05)


def test_above_zero_is_present():
    values = np.where(X, RNG.random(X.shape) + 1e-3, -RNG.integers(2, size=X.shape))
    rows, columns = np.nonzero(X)
    twice = coo_array((np.ones(2 * len(rows)), (np.tile(rows, 2), np.tile(columns, 2))), shape=X.shape)
    for matrix in (values, csr_array(values), twice):
        assert np.array_equal(small().fit(matrix, XOR).include_, small().fit(X, XOR).include_)


@pytest.mark.parametrize("labels", [["no", "yes"], [-1, 1], [1, 2, 3, 4, 5, 6]])
def test_predictions_are_the_labels_given(labels):
    y, bits = labels * 30, np.tile(np.eye(len(labels)), (30, 1))
    assert small(n_epochs=10).fit(bits, y).predict(bits).tolist() == y


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"vote_limit": 0}, "vote_limit"),
        ({"specificity": 0.5}, "specificity"),
        ({"specificity": float("nan")}, "specificity"),
        ({"n_clauses": 2.5}, "n_clauses"),
        ({"drop": 1}, "drop"),
        ({"n_jobs": 0}, "n_jobs"),
        ({"engine": "tmu"}, "engine"),
    ],
)
def test_bad_settings_are_named(changes, cause):
    with pytest.raises(ValueError, match=cause):
        small(**changes).fit(X, XOR)


def test_bad_data_is_named():
    with pytest.raises(ValueError, match="one class"):
        small().fit(X, ["a"] * 300)
    with pytest.raises(ValueError, match="71 features"):
        small().fit(X, XOR).predict(np.ones((1, 71)))


def test_a_huge_machine_is_refused_with_its_size():
    with pytest.raises(ValueError, match=r"200\.0 GB"):
        small(n_clauses=10**6).fit(csr_array((2, 50_000)), [0, 1])


def test_progress_goes_to_standard_error_when_asked_for(capsys):
    small().fit(X, XOR)
    capsys.readouterr()  # the first fit may say that it is compiling
    small().fit(X, XOR)
    assert capsys.readouterr() == ("", "")
    small(verbose=True).fit(X, XOR)
    assert "epoch 3 of 3" in capsys.readouterr().err


@pytest.mark.parametrize("n_jobs", [1, 4])
def test_ctrl_c_stops_an_epoch_midway(n_jobs, monkeypatch):
    small().fit(X, XOR)
    rows_done, train = [], kernel.train
    alarm = threading.Timer(0.2, signal.pthread_kill, [threading.main_thread().ident, signal.SIGINT])
    once = threading.Lock()

    def interrupted(*args):
        if once.acquire(blocking=False):
            alarm.start()
        train(*args)
        rows_done.append(args[-3].max())

    monkeypatch.setattr(kernel, "train", interrupted)
    with pytest.raises(KeyboardInterrupt):
        small(n_clauses=20_000, n_jobs=n_jobs).fit(np.tile(X, (300, 1)), np.tile(XOR, 300))
    assert max(rows_done) < 90_000
