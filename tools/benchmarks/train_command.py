"""Measure `clausewise train`: its time, its suspect labels and its thresholds.

Usage: python tools/benchmarks/train_command.py [time] [suspects] [precision]. CLAUSEWISE_DATA must hold
banking77 and sms. The tables go to outputs/report/benchmarks.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from clausewise import RuleBook, RuleClassifier, lab, load_corpus
from clausewise.evaluation.rival import linear_svm

TABLES = Path(__file__).parents[2] / "outputs/report/benchmarks"
DATA = Path(os.environ["CLAUSEWISE_DATA"])


def seconds(action):
    """Return the CPU time of this process and those that it starts."""
    began = sum(os.times()[:4])
    action()
    return sum(os.times()[:4]) - began


def time_():
    train = load_corpus("banking77").train
    with tempfile.TemporaryDirectory() as folder:
        train.to_csv(f"{folder}/banking77.csv", index=False)
        command = [Path(sys.executable).with_name("clausewise"), "train", "banking77.csv"]
        rounds = [
            (
                seconds(lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True)),
                seconds(lambda: linear_svm().fit(train.text, train.label)),
            )
            for _ in range(2)
        ]
    ours, svm = np.min(rounds, axis=0)  # the first round may compile
    yield {"Table": "Banking77, 10,003 rows", "CPU seconds": f"{ours:.0f}", "SVM fits": f"{ours / svm:.0f}"}


def suspects():
    train, found = load_corpus("banking77").train, []
    for seed in range(5):
        random = np.random.default_rng(seed)
        intents = np.sort(random.choice(train.label.unique().tolist(), 10, replace=False))
        rows = train[train.label.isin(intents)].reset_index(drop=True)
        swapped = random.choice(len(rows), round(0.05 * len(rows)), replace=False)
        codes = np.searchsorted(intents, rows.label.tolist())
        codes[swapped] = (codes[swapped] + random.integers(1, 10, len(swapped))) % 10
        rows = rows.assign(label=intents[codes].tolist(), row=rows.index)

        models = [model.fit(rows.text, rows.label) for model in (RuleBook(100), RuleClassifier())]
        listed = lab.suspect_labels(rows, *models, seed).row
        found.append(np.isin(swapped, listed[: len(swapped)]).mean())
    yield {
        "Mean": f"{np.mean(found):.0%}",
        "Worst draw": f"{min(found):.0%}",
        "Best draw": f"{max(found):.0%}",
    }


def precision():
    sms = load_corpus(next((DATA / "sms").glob("*.tsv")), header=False)
    for name, corpus, target, label in [
        ("Banking77", load_corpus("banking77"), 0.95, None),
        ("SMS, spam only", sms, 0.97, "spam"),
    ]:
        fit, held = (corpus.train.iloc[part] for part in lab.hold_out(corpus.train.label, 0.2))
        models = {
            "Full model": RuleClassifier(random_state=0),
            "Rule book": RuleBook(1500, min_precision=0.5),
            "Linear SVM": lab.LinearRival(),
        }
        for system, model in models.items():
            model.fit(fit.text, fit.label).set_precision(held.text, held.label, target, label)
            predicted, test = model.predict(corpus.test.text), corpus.test
            answered = ~model.is_unsure(test.text) & (predicted == label if label else True)
            wanted = test.label == label if label else np.ones(len(test), bool)
            yield {
                "Corpus": name,
                "Target": f"{target:.0%}",
                "Model": system,
                "Answered, or spam found": f"{answered[wanted].mean():.1%}",
                "Precision": f"{(predicted == test.label)[answered].mean():.1%}",
            }


if __name__ == "__main__":
    measures = {"time": time_, "suspects": suspects, "precision": precision}
    for name in sys.argv[1:] or measures:
        table = pd.DataFrame(measures[name]())
        print(table.to_string(index=False))
        TABLES.mkdir(exist_ok=True)
        table.to_csv(TABLES / f"train_{name}.csv", index=False)
