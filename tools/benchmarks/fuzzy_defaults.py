"""The search behind RuleClassifier's defaults. It reads training texts only.

    python tools/benchmarks/fuzzy_defaults.py [--folds N] [--output FILE]

Each row changes one setting, and gives the mean accuracy over folds of each corpus's training split. A
default is kept if no change gains more than the variance between seeds, or if the gain costs too much time.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from clausewise import RuleClassifier, load_corpus
from clausewise.evaluation.rival import linear_svm, stem_svm
from clausewise.papers.baselines.linear import nbsvm
from clausewise.rules import machines

CORPORA = ["r8", "r52", "mr", "trec", "sst2", "banking77"]
# Settings of `RuleClassifier` or of its `Recipe`. A function gives the new value from the default.
CHANGES: dict[str, dict[str, Any]] = {
    "defaults": {},
    "another seed": {"random_state": 1},
    "no stems": {"stems": False},
    "every team has L=1": {"fuzziness": (1,)},
    "every team has L=3": {"fuzziness": (3,)},
    "twice the clauses": {"n_clauses": lambda n: 2 * n},
    "half the vote limit": {"vote_limit": lambda limit: limit // 2},
    "one epoch votes": {"voting_epochs": 1},
    "no dropping": {"drop": 0.0},
    "textbook steps": {"step": 1, "release": 1, "forget": 1, "block": 1},
}


@cache
def training_texts(corpus: str) -> pd.DataFrame:
    return load_corpus(corpus).train


def folds(corpus: str, n_folds: int) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    table = training_texts(corpus)
    part = np.random.default_rng(0).permutation(len(table)) % 5
    for fold in range(n_folds):
        yield table[part != fold], table[part == fold]


def changed(recipe: machines.Recipe, changes: dict[str, Any]) -> machines.Recipe:
    own = {name: new for name, new in changes.items() if name in recipe._fields}
    return recipe._replace(**{k: new(getattr(recipe, k)) if callable(new) else new for k, new in own.items()})


def ours(changes: dict[str, Any]) -> Callable[[pd.DataFrame], Any]:
    def fit(train: pd.DataFrame) -> RuleClassifier:
        settings = {name: new for name, new in changes.items() if name not in machines.Recipe._fields}
        recipes = {name: changed(getattr(machines, name), changes) for name in ("WIDE", "NARROW")}
        with patch.multiple(machines, **recipes):
            model = RuleClassifier(
                **{"calibration": 0, "n_jobs": 1, "random_state": 0, "verbose": False} | settings
            )
            return model.fit(train.text, train.label)

    return fit


def rival(make: Callable[[], Any]) -> Callable[[pd.DataFrame], Any]:
    return lambda train: make().fit(train.text, train.label)


def validate(fit: Callable[[pd.DataFrame], Any], corpora: list[str], n_folds: int) -> dict[str, float]:
    began, scores = time.process_time(), {}
    for corpus in corpora:
        accuracies = [fit(train).score(held.text, held.label) for train, held in folds(corpus, n_folds)]
        scores[corpus] = 100 * np.mean(accuracies)
    seconds = (time.process_time() - began) / n_folds
    return scores | {"mean": np.mean(list(scores.values())), "seconds": seconds}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--folds", type=int, default=2, choices=range(1, 6), help="how many of the 5 to use")
    parser.add_argument("--output", type=Path, default=Path("outputs/report/benchmarks/defaults_search.csv"))
    arguments = parser.parse_args()
    systems = {name: ours(changes) for name, changes in CHANGES.items()}
    systems |= {"SVM": rival(linear_svm), "SVM on stems": rival(stem_svm), "NBSVM": rival(nbsvm)}
    rows = {}
    with threadpool_limits(1):
        for name, fit in systems.items():
            rows[name] = validate(fit, CORPORA, arguments.folds)
            print(name, {corpus: round(float(score), 1) for corpus, score in rows[name].items()}, flush=True)
    arguments.output.parent.mkdir(parents=True, exist_ok=True)
    pd.DataFrame(rows).T.rename_axis("setting").round(1).to_csv(arguments.output)
