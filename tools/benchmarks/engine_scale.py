"""Time and peak memory as the data grow, each fit in a new process. Run it through engine.py."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from engine_speed import compile_kernels, seconds
from text_speed import ours, write

from clausewise import load_corpus

JOBS = {
    "100,000 texts, 2 classes": (100_000, 2),
    "1,000,000 texts, 2 classes": (1_000_000, 2),
    "20,000 texts, 1,000 classes": (20_000, 1000),
}


def spliced(n_texts):
    """Make distinct short texts, each the start of one MR sentence and the end of another of its class."""
    rng, texts, labels = np.random.default_rng(0), [], []
    for label, part in load_corpus("mr").train.groupby("label").text:
        words = [text.split() for text in part]
        for a, b in rng.integers(len(words), size=(n_texts // 2, 2)):
            texts.append(" ".join(words[a][: len(words[a]) // 2] + words[b][len(words[b]) // 2 :]))
        labels += [label] * (n_texts // 2)
    return texts, labels


def tagged(texts, n_classes):
    """Give each text a class, and one of five made-up words that only that class has."""
    labels = np.random.default_rng(1).permutation(len(texts)) % n_classes
    return [
        f"{text} w{label}x{row % 5}" for row, (text, label) in enumerate(zip(texts, labels, strict=True))
    ], labels


def measure(n_texts, n_classes):
    train, test = spliced(n_texts), load_corpus("mr").test
    test = test.text, test.label
    if n_classes > 2:
        train, test = tagged(train[0], n_classes), tagged(test[0], n_classes)
    model = ours()
    taken, accuracy = seconds(model.fit, *train), model.score(*test)
    # Linux only. getrusage would count the memory of the process that started this one.
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024
    return {"Fit, s": taken, "Peak memory, GB": peak / 1e9, "Test accuracy": 100 * accuracy}


def main():
    runs = {
        job: subprocess.run([sys.executable, __file__, job], capture_output=True, check=True) for job in JOBS
    }
    table = pd.DataFrame({job: json.loads(run.stdout) for job, run in runs.items()}).T
    write("text_scale", table.round(1).reset_index(names="Training data"))


if __name__ == "__main__":
    compile_kernels()
    print(json.dumps(measure(*JOBS[sys.argv[1]])))
