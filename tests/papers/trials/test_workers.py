"""Sweeps on a real Dask scheduler and two workers, which these tests start on the loopback interface.

The tests share one cluster, so those that kill a part of it come last.
"""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path

import numpy as np
import psutil
import pytest

from clausewise.papers.trials.running import Outcome, Trial, run_trials

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
SWEEP = """
import os, sys, time
from clausewise.papers.trials.running import Outcome, Trial, run_trials

def square(n, folder):
    open(f"{folder}/ran-{n}-{time.time_ns()}", "w").close()
    while n == 3 and os.path.exists(f"{folder}/hold"):
        time.sleep(0.05)
    return Outcome({"square": n * n})

trials = [Trial(square, {"n": n, "folder": os.getcwd()}) for n in range(4)]
print([outcome.scores["square"] for outcome in run_trials(trials, scheduler=sys.argv[1])])
"""


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def process(*arguments, **options):
    with subprocess.Popen([sys.executable, *arguments], text=True, **options) as running:
        try:
            yield running
        finally:
            running.kill()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Yield the scheduler's address. No two processes share a folder or a cache."""
    with ExitStack() as stack:

        def start(*arguments):
            folder = tmp_path_factory.mktemp("dask")
            env = os.environ | {"CLAUSEWISE_CACHE": str(folder), "DASK_TEMPORARY_DIRECTORY": str(folder)}
            return stack.enter_context(process("-m", "dask", *arguments, *LOOPBACK, cwd=folder, env=env))

        file = tmp_path_factory.mktemp("address") / "scheduler.json"
        start("scheduler", "--port", "0", "--scheduler-file", str(file))
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        for _ in range(2):
            start("worker", address, "--nthreads", "1", "--no-nanny")
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address


def test_results_equal_the_local_ones(cluster, tmp_path, monkeypatch):
    from clausewise import TsetlinClassifier

    def fit(model, x, y):
        return Outcome({"pid": os.getpid()}, {"votes": model.fit(x, y).decision_function(x)})

    x = np.random.default_rng(0).random((80, 10)) < 0.5
    models = [TsetlinClassifier(n_clauses=10, n_epochs=2, random_state=seed) for seed in range(8)]
    outcomes = {}
    for place, scheduler in {"remote": cluster, "local": None}.items():
        monkeypatch.setenv("CLAUSEWISE_CACHE", str(tmp_path / place))
        trials = [Trial(fit, {"model": model, "x": x, "y": x[:, 0] ^ x[:, 1]}) for model in models]
        outcomes[place] = run_trials(trials, n_jobs=1, scheduler=scheduler)
    for remote, local in zip(outcomes["remote"], outcomes["local"], strict=True):
        assert remote.scores["pid"] != local.scores["pid"]
        np.testing.assert_array_equal(remote.arrays["votes"], local.arrays["votes"])
    assert len({outcome.arrays["votes"].tobytes() for outcome in outcomes["remote"]}) > 1


def test_a_module_that_the_workers_lack_fails_only_its_trial(cluster, tmp_path, monkeypatch, empty_cache):
    (tmp_path / "only_here.py").write_text("def fit():\n    pass")
    monkeypatch.syspath_prepend(tmp_path)
    trials = [Trial(import_module("only_here").fit, {}), Trial(Outcome, {"scores": {"n": 1}})]
    failed, done = run_trials(trials, scheduler=cluster)
    assert "No module named 'only_here'. Install" in failed.error
    assert done.scores == {"n": 1}


def test_a_killed_notebook_loses_only_the_trial_under_way(cluster, tmp_path, empty_cache):
    (tmp_path / "hold").touch()
    with process("-c", SWEEP, cluster, cwd=tmp_path):
        wait_until(
            lambda: list(tmp_path.glob("ran-3-*")) and len(list(empty_cache.glob("trials/[!.]*"))) == 3
        )
    (tmp_path / "hold").unlink()

    # Two runs at once now finish the sweep in the store that they share.
    options = {"cwd": tmp_path, "stdout": subprocess.PIPE}
    with process("-c", SWEEP, cluster, **options) as one, process("-c", SWEEP, cluster, **options) as other:
        assert one.stdout.read() == other.stdout.read() == "[0, 1, 4, 9]\n"
    assert [len(list(tmp_path.glob(f"ran-{n}-*"))) for n in range(3)] == [1, 1, 1]
    assert len(list(empty_cache.glob("trials/*"))) == 4


def test_a_killed_worker_loses_no_trial(cluster, tmp_path, empty_cache):
    def square(n, mark):
        if n == 2 and not Path(mark).exists():
            Path(mark).write_text(str(os.getpid()))
            psutil.Process().kill()
        return Outcome({"square": n * n})

    mark = tmp_path / "killed"
    outcomes = run_trials([Trial(square, {"n": n, "mark": str(mark)}) for n in range(10)], scheduler=cluster)
    assert [outcome.scores["square"] for outcome in outcomes] == [n * n for n in range(10)]
    assert psutil.Process(int(mark.read_text())).status() == psutil.STATUS_ZOMBIE


def test_a_lost_scheduler_ends_the_sweep_with_a_message(cluster, empty_cache):
    def kill(pid):
        psutil.Process(pid).kill()
        time.sleep(60)

    with distributed.Client(cluster, set_as_default=False) as client:
        pid = client.run_on_scheduler(os.getpid)
    with (
        dask.config.set({"distributed.comm.timeouts.connect": "5s"}),
        pytest.raises(ConnectionError, match="scheduler was lost"),
    ):
        run_trials([Trial(kill, {"pid": pid})], scheduler=cluster)


def test_a_wrong_address_is_named(empty_cache):
    with pytest.raises(ConnectionError, match="No Dask scheduler answers at 'typo://127"):
        run_trials([Trial(Outcome, {})], scheduler="typo://127.0.0.1:0")
