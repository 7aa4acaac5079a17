"""How often `clausewise monitor` raises an alarm on Banking77, and what memory it takes.

Usage: python tools/benchmarks/drift.py [alarms] [memory] [--seed N]. The report's figures have seed 1; the
method was developed with seed 0.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from clausewise import RuleBook, load_corpus
from clausewise.evaluation.drift import Period, find_drift

TABLE = Path(__file__).parents[2] / "outputs/report/benchmarks/drift.csv"
N_TEXTS, N_NEW, N_BOOKS, N_QUIET = 1500, 75, 4, 50
MEASURE = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(f"{usage.ru_maxrss / 1024:.0f} MB, {usage.ru_utime:.0f} s")"""


def period(rows):
    return Period("table", len(rows), rows.text, [])


def alarms(seed):
    """Each book lacks a quarter of the intents, and learns from half of the other texts."""
    rng, rows = np.random.default_rng(seed), load_corpus("banking77").pooled.reset_index(drop=True)
    false, found, shown = [], [], []
    for unseen in np.array_split(rng.permutation(rows.label.unique()), N_BOOKS):
        known = rows[~rows.label.isin(unseen)]
        train = known.sample(frac=0.5, random_state=rng)
        book, rest = RuleBook(1000, min_precision=0.5).fit(train.text, train.label), known.drop(train.index)
        for _ in range(N_QUIET):
            drawn = rest.sample(2 * N_TEXTS, random_state=rng)
            false.append(find_drift(book, period(drawn[:N_TEXTS]), period(drawn[N_TEXTS:])).drift)
        for intent in unseen:
            drawn = rest.sample(2 * N_TEXTS - N_NEW, random_state=rng)
            new = rows[rows.label == intent].sample(N_NEW, random_state=rng)
            report = find_drift(book, period(drawn[:N_TEXTS]), period(pd.concat([drawn[N_TEXTS:], new])))
            found.append(report.drift)
            if report.drift:
                shown.append(any(one["row"] in new.index for one in report.changes.examples.sum()))
    for name, trials in {
        "Alarms between two random samples": false,
        "Alarms when 5% of the later texts have an unseen intent": found,
        "Of those, pages that show texts of that intent": shown,
    }.items():
        yield name, f"{sum(trials)} of {len(trials)} ({np.mean(trials):.1%})"


def memory(seed):
    """Run the command on two tables whose every row has a word of its own."""
    train, peaks = load_corpus("banking77").train, []
    with tempfile.TemporaryDirectory() as folder:
        RuleBook(500).fit(train.text, train.label).save(Path(folder, "rules.yaml"))
        for size in (100_000, 1_000_000):
            for number, name in enumerate(("a.csv", "b.csv")):
                texts = train.text.sample(size, replace=True, random_state=seed + number, ignore_index=True)
                (texts + f" ref{number}x" + texts.index.astype(str)).rename("text").to_csv(Path(folder, name))
            # A child's peak starts from its parent's, so a small process stands between.
            command = [sys.executable, "-c", MEASURE, Path(sys.executable).with_name("clausewise"), "monitor"]
            printed = subprocess.check_output([*command, "rules.yaml", "a.csv", "b.csv"], cwd=folder)
            peaks.append(printed.decode().splitlines()[-1])
    yield "Peak memory and CPU time, 100,000 rows in each table", peaks[0]
    yield "The same, a million rows", peaks[1]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["alarms", "memory"])
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    results = dict(pd.read_csv(TABLE).to_numpy()) if TABLE.exists() else {}
    for part in arguments.parts:
        results |= dict({"alarms": alarms, "memory": memory}[part](arguments.seed))
    pd.Series(results, name="Result").rename_axis("Banking77").to_csv(TABLE)
    print(TABLE.read_text())
