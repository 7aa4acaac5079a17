"""Trials of `RuleClassifier`."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from clausewise.features.lexicon import Lexicon
from clausewise.rules.classifier import RuleClassifier
from clausewise.rules.model import RuleModel
from clausewise.rules.model_file import load_model
from clausewise.trials.running import Outcome, Trial, run_trials
from clausewise.tsetlin.clauses import Clauses

VERSION = 1  # raise it when the features or the engine learn differently


def rule_trial(
    model: RuleClassifier, train: pd.DataFrame, parts: Mapping[str, pd.DataFrame], **tags: Any
) -> Trial:
    """Describe a fit on `train`, scored after every epoch on each of `parts`. Tables have text and label."""
    settings = {"model": _alone(model, calibration=0), "train": _rows(train)}  # calibration changes no label
    return Trial(
        _score, settings | {"parts": {name: _rows(part) for name, part in parts.items()}}, VERSION, tags
    )


def run_rule_trials(
    trials: Sequence[Trial], *, n_jobs: int | None = None, scheduler: str | None = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Run the trials that are not yet stored, and give two tables with their tags and accuracies in percent.

    The first has a row for each trial: the finished model on each part, the median `clause_length`, the
    `features_per_text`, the `texts_per_clause` (of 100 training texts, how many the mean clause fires on) and
    the `seconds` of processor time, beside the machine's `n_clauses`, `vote_limit`, `n_epochs` and `drop`.
    Its `correct` holds, by part, which texts were labelled rightly.
    The second has a row for each `epoch`: the machine as it then stood.
    """
    outcomes = _succeed(run_trials(trials, n_jobs=n_jobs, scheduler=scheduler))
    results, curves = [], []
    for trial, outcome in zip(trials, outcomes, strict=True):
        parts = trial.settings["parts"]
        correct = {name: outcome.arrays[name] == part.label.to_numpy() for name, part in parts.items()}
        results.append(trial.tags | outcome.scores | {"correct": correct})
        epochs = pd.DataFrame({name: outcome.arrays[f"curve {name}"] for name in parts})
        curves += [trial.tags | {"epoch": n + 1} | row for n, row in enumerate(epochs.to_dict("records"))]
    return pd.DataFrame(results), pd.DataFrame(curves)


def fit_rules(model: RuleClassifier, train: pd.DataFrame, *, scheduler: str | None = None) -> RuleModel:
    """Fit a model as a stored trial, so that a second run of a notebook finds it ready."""
    trial = Trial(_fit, {"model": _alone(model), "train": _rows(train)}, VERSION)
    (outcome,) = _succeed(run_trials([trial], scheduler=scheduler))
    with TemporaryDirectory() as folder:
        path = Path(folder, "model")
        path.write_bytes(outcome.files["model"])
        return load_model(path)


def _rows(table: pd.DataFrame) -> pd.DataFrame:
    return table[["text", "label"]]


def _alone(model: RuleClassifier, **changes: Any) -> RuleClassifier:
    """Copy a model for one thread of a worker, with its vectors in hand, if it uses any."""
    from clausewise.data.vectors import load_vectors

    settings = model.get_params(deep=False)
    used = model.vectors is not None and (model.neighbours or model.similarity is not None)
    vectors = load_vectors(settings["vectors"]) if used else None
    return RuleClassifier(**settings | {"vectors": vectors, "n_jobs": 1, "verbose": False} | changes)


def _succeed(outcomes: list[Outcome]) -> list[Outcome]:
    if errors := [outcome.error for outcome in outcomes if outcome.error]:
        raise ValueError(f"{len(errors)} of {len(outcomes)} fits failed; the others are stored. {errors[0]}")
    return outcomes


def _fit(model: RuleClassifier, train: pd.DataFrame) -> Outcome:
    with TemporaryDirectory() as folder:
        path = Path(folder, "model")
        RuleClassifier(**model.get_params(deep=False)).fit(train.text, train.label).save(path)
        return Outcome({}, files={"model": path.read_bytes()})


def _score(model: RuleClassifier, train: pd.DataFrame, parts: dict[str, pd.DataFrame]) -> Outcome:
    model, classes = RuleClassifier(**model.get_params(deep=False)), np.unique(train.label.to_numpy())
    matrices, lengths = {}, []
    curves: dict[str, list[float]] = {name: [] for name in parts}

    def observe(lexicon: Lexicon, clauses: Clauses) -> None:
        lengths.append(np.median(clauses.lengths()) if len(clauses) else 0)
        for name, part in parts.items():
            if name not in matrices:
                matrices[name] = lexicon.transform(part.text)
            predicted = classes[clauses.class_sums(matrices[name]).argmax(axis=1)]
            curves[name].append(100 * np.mean(predicted == part.label.to_numpy()))

    started = time.process_time()
    model._fit(train.text, train.label, observe)
    seconds = time.process_time() - started
    predicted = {name: model.predict(part.text) for name, part in parts.items()}
    X = model._lexicon.transform(train.text.sample(min(len(train), 2000), random_state=0))
    fired = sum(outputs.sum() for _, outputs in model._clauses.fired(X))
    scores = {name: 100 * np.mean(predicted[name] == part.label.to_numpy()) for name, part in parts.items()}
    scores["clause_length"], scores["features_per_text"] = lengths[-1], X.nnz / X.shape[0]
    scores["texts_per_clause"] = 100 * fired / (X.shape[0] * max(len(model._clauses), 1))
    machine = model._machine(len(classes))
    scores |= {name: getattr(machine, name) for name in ("n_clauses", "vote_limit", "n_epochs", "drop")}
    arrays = {f"curve {name}": np.array(curve) for name, curve in curves.items()} | predicted
    return Outcome({name: float(score) for name, score in scores.items()} | {"seconds": seconds}, arrays)
