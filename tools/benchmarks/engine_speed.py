"""The textbook engine against other Tsetlin Machines. Run it through engine.py."""

import copy
import json
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from clausewise import RuleClassifier, TsetlinClassifier, load_corpus
from clausewise.lab import fit_features
from clausewise.tsetlin.reference import to_planes

PAPER = {"MR": (3000, 5000), "R8": (2500, 5000)}  # clauses, words
READINGS = {
    "our reading": {"weighted": True, "vote_limit": 8000, "specificity": 2.0},
    "as stated": {"vote_limit": 80, "specificity": 9.0},
}
EPOCHS = 3  # the last is timed
REPEATS = 2  # of each timing, of which the shorter counts
PEER_ROWS = 100  # a peer's epoch is scaled up from this many rows
TABLE = Path(__file__).parents[2] / "outputs/report/benchmarks/engine_speed.csv"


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


def problem(name):
    """Give shuffled training rows with their classes."""
    train = load_corpus(name).train.sample(frac=1, random_state=0)
    y = np.unique(train.label, return_inverse=True)[1]
    return fit_features(train.text, y, max_features=PAPER[name][1]).transform(train.text), y


def in_library(ours, X, y):
    """Give a pyTsetlinMachine that holds our machine's present state."""
    twin = TsetlinClassifier(**ours.get_params() | {"engine": "pytsetlinmachine"})
    library = twin.partial_fit(X[:1], y[:1], classes=ours.classes_)._engine.machine
    states = zip(ours.weights_.astype(np.uint32), map(to_planes, ours._engine.counters), strict=True)
    library.set_state(list(states))
    library.fit(X[:1].toarray(), y[:1], epochs=0, incremental=True)
    return library


def library_epoch(ours, X, y):
    """Scale up the library's time on some rows, less what a call costs however few its rows."""
    library, rows = in_library(ours, X, y), X[-PEER_ROWS - 1 :].toarray()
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


def against_peers(python):
    """Time one epoch on one thread. pyTsetlinMachine starts from the same state as our engine."""
    rows = []
    for name, (n_clauses, _) in PAPER.items():
        X, y = problem(name)
        for reading, settings in READINGS.items():
            machine = TsetlinClassifier(n_clauses, n_epochs=EPOCHS - 1, random_state=0, **settings).fit(X, y)
            pairs = [
                (seconds(copy.deepcopy(machine).partial_fit, X, y), library_epoch(machine, X, y))
                for _ in range(REPEATS)
            ]
            ours, theirs = np.min(pairs, axis=0)
            rows.append((f"{name}, {reading}", f"{ours:.2f}", f"{theirs:.0f}", f"{theirs / ours:.0f}"))
            print(*rows[-1], sep="\t", flush=True)
            if python and reading == "as stated":
                first = seconds(TsetlinClassifier(**machine.get_params()).partial_fit, X, y)
                for peer, taken in other_peers(python, machine, X, y).items():
                    print(f"  The first epoch is {taken / first:.0f} times as fast as that of {peer}")
    columns = ["CPU seconds for epoch 3", "Ours", "pyTsetlinMachine", "Ratio"]
    pd.DataFrame(rows, columns=columns).to_csv(TABLE, index=False)
