import errno
import os
import threading
import time

import numpy as np
import pytest
from joblib import cpu_count

from clausewise._utils.extras import Unavailable
from clausewise.papers.trials import store
from clausewise.papers.trials.running import Outcome, Trial, run_trials

pytestmark = pytest.mark.usefixtures("empty_cache")


@pytest.fixture
def square():
    """A function that, like one from a notebook cell, other processes cannot import."""

    def square(n, extra=None):
        print("noise")
        if n == "missing":
            raise Unavailable("Install the extra")
        if n == "exit":
            raise SystemExit(2)
        if n == "fatal":
            os._exit(1)
        return Outcome({"square": np.int64(n * n), "ran": time.time_ns(), "pid": os.getpid()})

    return square


def run(function, *values, n_jobs=1, extra=None, **options):
    return run_trials([Trial(function, {"n": n, "extra": extra}, **options) for n in values], n_jobs=n_jobs)


def test_a_sweep_grows_and_repeats_nothing(square, capsys):
    first = run(square, 2, 3, 2)
    grown = run(square, 4, 3, 2, tags={"name": "other"})
    assert [outcome.scores["square"] for outcome in first + grown] == [4, 9, 4, 16, 9, 4]
    assert first[0] == first[2]
    assert repr(grown[1:]) == repr(first[1:])
    assert run(square, 2, version=2) != first[:1]
    assert capsys.readouterr().out == ""


def test_a_damaged_trial_runs_again(square, empty_cache):
    before = run(square, 2)
    (file,) = (empty_cache / "trials").iterdir()
    file.write_bytes(file.read_bytes()[:-30])
    after = run(square, 2)
    assert after[0].scores["square"] == 4
    assert before != after == run(square, 2)


def test_failures_are_reported_and_not_stored(square, empty_cache):
    wrong, missing, good = run(square, None, "missing", 2)
    assert wrong.error.startswith("TypeError: unsupported operand")
    assert (wrong.unavailable, missing.unavailable, missing.error) == (False, True, "Install the extra")
    assert good.error is None
    assert len(list((empty_cache / "trials").iterdir())) == 1


def test_what_cannot_be_hashed_runs_every_time(square):
    once, twice = (run(square, 2, 3, extra=threading.Lock()) for _ in range(2))
    assert [outcome.scores["square"] for outcome in once] == [4, 9]
    assert once != twice


def test_a_full_disk_loses_no_result(square, monkeypatch):
    def keep(key, packed):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(store, "keep", keep)
    with pytest.warns(UserWarning, match="No space left"):
        assert run(square, 2)[0].scores["square"] == 4


@pytest.mark.skipif(cpu_count() < 2, reason="one core runs trials in this process")
def test_a_process_that_dies_loses_only_its_own_trial(square):
    outcomes = run(square, 2, "fatal", 3, n_jobs=2)
    assert [outcome.scores.get("square") for outcome in outcomes] == [4, None, 9]
    assert "died" in outcomes[1].error


@pytest.mark.skipif(cpu_count() < 2, reason="one core runs trials in this process")
def test_the_cores_are_not_oversubscribed(monkeypatch):
    def threads(n, extra):
        return Outcome({"pid": os.getpid(), "threads": int(os.environ["OMP_NUM_THREADS"])})

    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "2")
    used = {
        outcome.scores["pid"]: outcome.scores["threads"] for outcome in run(threads, *range(8), n_jobs=64)
    }
    assert os.getpid() not in used
    assert sum(used.values()) <= 2


def test_a_trial_that_exits_fails_alone(square):
    outcomes = run(square, 2, "exit", 3)
    assert [outcome.error for outcome in outcomes] == [None, "SystemExit: 2", None]
