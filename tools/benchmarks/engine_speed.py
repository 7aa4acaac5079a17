"""The engine against its peers, against itself, and against the memory bus. Run it through engine.py."""

import copy
import hashlib
import json
import os
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import numpy as np

from clausewise import RuleClassifier, TsetlinClassifier, load_corpus
from clausewise.lab import fit_features
from clausewise.rules.machines import PlainMachine
from clausewise.rules.targets import as_targets
from clausewise.tsetlin import kernel
from clausewise.tsetlin.reference import to_planes

PAPER = {"mr": (3000, 5000), "r8": (2500, 5000), "trec": (2000, 6000), "r52": (1500, 6000)}  # clauses, words
LATER = 5  # the epoch timed besides the first
REPEATS = 5  # our epochs are short enough for chance to show, so each is a median
PEER_ROWS = 150  # a peer's epoch is scaled up from this many rows
TARGETS = {"this processor": {}, "AVX2": {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2"}}
TARGETS["generic"] = {"NUMBA_CPU_NAME": "generic"}


def seconds(call, *arguments, clock=time.process_time, **options):
    began = clock()
    call(*arguments, **options)
    return clock() - began


def compile_kernels():
    """Fit and use a model that is large enough to learn some clause: an empty one would not vote."""
    train = load_corpus("sample").train
    for fuzzy in (True, False):
        model = RuleClassifier(fuzzy=fuzzy, n_clauses=20, n_epochs=1, random_state=0)
        model.fit(train.text, train.label).predict(["a"])


def epoch_seconds(blank, X, y, threads=(1,), clock=time.process_time):
    """Give the median time of each epoch for each number of threads, and a trained machine."""
    times = []
    for _ in range(REPEATS):
        machines = [copy.deepcopy(blank).set_params(n_jobs=n) for n in threads]
        times.append([[seconds(m.partial_fit, X, y, clock=clock) for m in machines] for _ in range(LATER)])
    return np.median(times, axis=0).T, machines[0]


@cache
def problem(name, paper=True):
    """Give an unfitted machine, shuffled training rows with their classes, and test rows."""
    corpus = load_corpus(name)
    train = corpus.train.sample(frac=1, random_state=0)
    y = np.unique(train.label, return_inverse=True)[1]
    if paper:
        machine, options = TsetlinClassifier(PAPER[name][0], 80, 9.0), {"max_features": PAPER[name][1]}
    else:
        settings = PlainMachine.suited(RuleClassifier().get_params(), as_targets(y, len(y))).settings
        machine = TsetlinClassifier(**settings)
        options = {"max_features": 10_000, "selection": "chi2", "pairs": True}
    words = fit_features(train.text, y, **options)
    return (
        machine.set_params(n_jobs=1, random_state=0),
        words.transform(train.text),
        y,
        words.transform(corpus.test.text),
    )


def in_library(ours, X, y, indexed):
    """Give a pyTsetlinMachine that holds our machine's present state."""
    twin = TsetlinClassifier(**ours.get_params() | {"engine": "pytsetlinmachine"})
    library = twin.partial_fit(X[:1], y[:1], classes=ours.classes_)._engine.machine
    states = zip(ours.weights_.astype(np.uint32), map(to_planes, ours._engine.counters), strict=True)
    library.set_state(list(states))
    library.indexed = indexed
    library.fit(X[:1].toarray(), y[:1], epochs=0, incremental=True)
    return library


def library_epoch(ours, X, y, indexed=False):
    """Scale up the library's time on some rows, less what a call costs however few its rows."""
    library, rows = in_library(ours, X, y, indexed), X[-PEER_ROWS - 1 :].toarray()
    fixed, whole = (seconds(library.fit, rows[:n], y[-len(rows) :][:n], 1, True) for n in (1, len(rows)))
    return (whole - fixed) * len(y) / PEER_ROWS


def other_peers(python, machine, X, y):
    with tempfile.TemporaryDirectory() as folder:
        shape = [machine.n_clauses, machine.vote_limit, machine.specificity, y.max() + 1]
        np.savez(Path(folder, "rows.npz"), X=X[: 2 * PEER_ROWS].toarray(), y=y[: 2 * PEER_ROWS], shape=shape)
        script = Path(__file__).with_name("engine_peers.py")
        run = subprocess.run(
            [python, script, Path(folder, "rows.npz")], capture_output=True, text=True, check=True
        )
    return {name: per_row * len(y) for name, per_row in json.loads(run.stdout.splitlines()[-1]).items()}


def compare(what, ours, theirs, peer):
    print(f"  {what:<12} ours {ours:7.3f} s   {peer:<27} {theirs:8.1f} s   {theirs / ours:6.0f}x", flush=True)


def against_peers(python):
    print(f"One thread. Peers' epochs are scaled up from {PEER_ROWS} rows.")
    print("pyTsetlinMachine starts from our state: for the first epoch, that after half the rows.")
    print(f"The others have first learned from {PEER_ROWS} rows.")
    for name, paper in [("mr", True), ("mr", False), ("r8", True), ("trec", True)]:
        blank, X, y, test = problem(name, paper)
        print(name.upper(), "at the paper's settings" if paper else "at the defaults of fuzzy=False")
        halfway = copy.deepcopy(blank).partial_fit(X[: len(y) // 2], y[: len(y) // 2])
        (epochs,), machine = epoch_seconds(blank, X, y)
        compare("epoch 1", epochs[0], library_epoch(halfway, X, y), "pyTsetlinMachine")
        for indexed in [False, True][: 1 + (name == "mr" and paper)]:
            peer = "pyTsetlinMachine" + ", indexed" * indexed
            compare(f"epoch {LATER}", epochs[-1], library_epoch(machine, X, y, indexed), peer)
            # Ours includes reading the clauses from the counters and indexing them, as after every epoch.
            machine._read.clear()
            theirs = seconds(in_library(machine, X, y, indexed).predict, test.toarray())
            compare("prediction", seconds(machine.predict, test), theirs, peer)
        if paper and python:
            for peer, theirs in other_peers(python, blank, X, y).items():
                compare("epoch 1", epochs[0], theirs, peer)
    if not python:
        print("green-tsetlin and tmu were not run: see --peers.")


def kernel_alone():
    for paper in (True, False):
        blank, X, y, _ = problem("mr", paper)
        times, one = epoch_seconds(blank, X, y, (1, 2), time.perf_counter)
        single, double = times.sum(axis=1)
        settings = "the paper's settings" if paper else "the weighted defaults"
        print(f"MR, {settings}, {LATER} epochs: one thread {single:.1f} s, two {double:.1f} s,", end=" ")
        print(f"{single / double:.2f}x")
        if paper:
            bandwidth(one, X, y)
    digests = set()
    for target, variables in TARGETS.items():
        run = subprocess.run(
            [sys.executable, __file__], env=os.environ | variables, capture_output=True, check=True
        )
        taken, digest = run.stdout.decode().split()
        digests.add(digest)
        print(f"MR, the paper's settings, epoch {LATER}, compiled for {target}: {float(taken):.2f} s")
    print("All targets learned the same counters." if len(digests) == 1 else "THE TARGETS DISAGREE.")


def bandwidth(machine, X, y):
    updates, train = [], kernel.train
    kernel.train = lambda *arguments: updates.append(train(*arguments))
    taken = seconds(machine.partial_fit, X, y)
    kernel.train = train
    ours = sum(updates) * machine._engine.padded.shape[-1] / taken / 1e9
    block = np.ones(10**9 // 8, np.uint64)
    limit = 1 / min(seconds(np.add, block, 1, out=block) for _ in range(3))
    print(f"  It rewrites {ours:.1f} GB of counters a second:", end=" ")
    print(f"{ours / limit:.0%} of the {limit:.1f} GB of adding 1 to a large array")


if __name__ == "__main__":
    (epochs,), machine = epoch_seconds(*problem("mr")[:3])
    print(epochs[-1], hashlib.sha256(machine._engine.padded.tobytes()).hexdigest())
