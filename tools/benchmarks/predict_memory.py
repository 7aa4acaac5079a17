"""Peak memory and time of `clausewise predict` as its table grows, each run in a new process.

    python tools/benchmarks/predict_memory.py

The table repeats the texts of the sample corpus, and the model is the default one, fitted on that corpus.
"""

import csv
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import psutil

from clausewise import RuleClassifier, load_corpus

SIZES = (100_000, 1_000_000)


def measure(folder, texts, n_rows):
    """Return the seconds and the peak megabytes of one run."""
    with (folder / "table.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([text] for text in ["text", *islice(cycle(texts), n_rows)])
    command = [Path(sys.executable).with_name("clausewise"), "predict", "model.clausewise", "table.csv"]
    began, peak = time.perf_counter(), 0
    run = psutil.Popen([*command, "--output", "labelled.csv"], cwd=folder, stderr=subprocess.DEVNULL)
    while run.poll() is None:
        peak = max(peak, run.memory_info().rss)
        time.sleep(0.02)
    if run.returncode:
        sys.exit("clausewise predict failed")
    return time.perf_counter() - began, peak / 1e6


def main():
    train = load_corpus("sample").train
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        RuleClassifier(random_state=0).fit(train.text, train.label).save(folder / "model.clausewise")
        measure(folder, train.text, 1)  # compiles the kernel, if it is not yet cached
        results = {n_rows: measure(folder, train.text, n_rows) for n_rows in (1, *SIZES)}
    for n_rows, (seconds, megabytes) in results.items():
        print(f"{n_rows:>9,} rows: {seconds:5.1f} s, {megabytes:4.0f} MB")
    (short_time, short_peak), (long_time, long_peak) = (results[n_rows] for n_rows in SIZES)
    print(f"10x the rows: {long_time / short_time:.1f}x the time, {long_peak / short_peak:.2f}x the memory")


if __name__ == "__main__":
    main()
