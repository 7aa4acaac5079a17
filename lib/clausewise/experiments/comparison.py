"""Any classifiers on one split: their accuracy over seeds, and what they cost."""

import io
import pickle
import time
from collections.abc import Collection, Mapping, Sequence
from contextvars import ContextVar
from typing import Any

import cloudpickle
import numpy as np
import pandas as pd
from gensim.models import KeyedVectors
from sklearn.base import clone
from threadpoolctl import threadpool_limits

from clausewise.baselines.base import Baseline
from clausewise.experiments.statistics import bootstrap_interval, mean_interval, paired_test
from clausewise.neural.pretrained import Pretrained
from clausewise.trials.running import Outcome, Trial, run_trials

_COSTS = ["fit seconds", "predict seconds", "megabytes"]
_RESAMPLES = 1000
_VERSION = 2  # raise it when a baseline learns differently


def system_trial(system: Any, train: pd.DataFrame, test_texts: list[str], seed: int | None) -> Outcome:
    """Fit a copy of a system and label the test texts, timing both in processor time on one thread."""
    model = clone(system, safe=False)
    if hasattr(model, "get_params"):
        model.set_params(**dict.fromkeys(_named(model, "random_state"), seed))
        model.set_params(**dict.fromkeys(_named(model, "n_jobs", set_only=True), 1))
    elif hasattr(model, "random_state"):
        model.random_state = seed
    if isinstance(model, Baseline):
        model.load()
    extra = {"unlabelled": test_texts} if getattr(model, "sees_test_texts", False) else {}
    with threadpool_limits(1):
        start = time.process_time()
        model.fit(train.text.tolist(), train.label.to_numpy(), **extra)
        fitted = time.process_time()
        predicted = np.asarray(model.predict(test_texts))
        done = time.process_time()
    if predicted.shape != (len(test_texts),):
        raise ValueError(
            f"predict must give one label for each of {len(test_texts)} texts, not {predicted.shape}"
        )
    if unknown := set(predicted.tolist()) - set(train.label):
        raise ValueError(f"predict must give labels of the training data, not {unknown.pop()!r}")
    costs = fitted - start, done - fitted, _megabytes(model)
    return Outcome(dict(zip(_COSTS, costs, strict=True)), {"predicted": predicted})


def _named(model: Any, name: str, set_only: bool = False) -> list[str]:
    """Return the parameters of that name, at any depth of an estimator."""
    found = {key: value for key, value in model.get_params().items() if key.split("__")[-1] == name}
    return [key for key, value in found.items() if value is not None or not set_only]


def _megabytes(model: Any) -> float:
    """Measure a fitted model by serialising it, less the pretrained weights that it started from."""
    given = model.get_params().values() if hasattr(model, "get_params") else ()
    skipped = {id(value) for value in given if isinstance(value, KeyedVectors | Pretrained)}

    class Measure(cloudpickle.Pickler):
        def persistent_id(self, value: Any) -> str | None:
            # The hooks that transformers adds to record hidden states hold a ContextVar.
            return "left out" if id(value) in skipped or isinstance(value, ContextVar) else None

    buffer = io.BytesIO()
    try:
        Measure(buffer).dump(model)
    except (TypeError, pickle.PicklingError):
        return np.nan
    return buffer.tell() / 1e6


def run_systems(
    systems: Mapping[str, Any],
    train: pd.DataFrame,
    test: pd.DataFrame,
    *,
    seeds: Sequence[int] = (0,),
    one_seed: Collection[str] = (),
    n_jobs: int | None = None,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """Fit each system once for each seed, as stored trials, and return one row per fit.

    A system has `fit(texts, labels)` and `predict(texts)`. Each `random_state` in it is set to the seed, and
    one that has none is fitted once, as are those named in `one_seed`. With `sees_test_texts = True` it is
    fitted as `fit(texts, labels, unlabelled=test_texts)`.

    The columns are system, seed, predicted (an array of labels), fit seconds, predict seconds, megabytes,
    sees test texts, and not run (the reason, for a fit that failed).
    """
    if not len(seeds):
        raise ValueError("seeds is empty: give at least one, such as [0]")
    trials, shared = [], {"train": train[["text", "label"]], "test_texts": test.text.tolist()}
    for name, system in systems.items():
        if isinstance(system, type) or not (hasattr(system, "fit") and hasattr(system, "predict")):
            raise ValueError(f"The system {name!r} must be an object with the methods fit and predict")
        is_random = (
            _named(system, "random_state")
            if hasattr(system, "get_params")
            else hasattr(system, "random_state")
        )
        for seed in dict.fromkeys(seeds[:1] if name in one_seed else seeds) if is_random else [None]:
            tags = {
                "system": name,
                "seed": seed,
                "sees test texts": getattr(system, "sees_test_texts", False),
            }
            trials.append(Trial(system_trial, {"system": system, "seed": seed, **shared}, _VERSION, tags))
    outcomes = run_trials(trials, n_jobs=n_jobs, scheduler=scheduler)
    rows = [
        {**trial.tags, **outcome.scores, **outcome.arrays, "not run": outcome.error}
        for trial, outcome in zip(trials, outcomes, strict=True)
    ]
    return pd.DataFrame(rows, columns=["system", "seed", "predicted", *_COSTS, "sees test texts", "not run"])


def score_systems(runs: pd.DataFrame, labels: Any, *, against: str) -> pd.DataFrame:
    """Return one row for each system of `run_systems` that ran: scores in percent, 95% intervals and costs.

    An interval is over seeds. Where there is one fit, or all seeds agree, it comes from resampling the test
    rows. `p` is McNemar's test between the first fits of the system and of `against`.
    """
    labels, runs = np.asarray(labels), runs[runs["not run"].isna()]
    reference = runs.predicted[runs.system == against].tolist()
    rows = {}
    for name, fits in runs.groupby("system", sort=False):
        first = fits.predicted.iloc[0]
        accuracies = [np.mean(predicted == labels) for predicted in fits.predicted]
        over_seeds = len(set(accuracies)) > 1
        if over_seeds:
            accuracy = mean_interval(accuracies)
            f1 = mean_interval([_macro_f1(labels, predicted)[0] for predicted in fits.predicted])
        else:
            accuracy, f1 = bootstrap_interval(first == labels), _macro_f1(labels, first)
        columns = ["accuracy", "low", "high", "macro-F1", "F1 low", "F1 high"]
        rows[name] = {
            **dict(zip(columns, 100 * np.clip([*accuracy, *f1], 0, 1), strict=True)),
            "interval over": f"{len(fits)} seeds" if over_seeds else "test rows",
            "p": paired_test(first == labels, reference[0] == labels)
            if reference and name != against
            else np.nan,
            **fits[_COSTS].median(),
            "sees test texts": fits["sees test texts"].iloc[0],
        }
    if not rows:
        raise ValueError("No system ran: the column 'not run' of the fits says why")
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("system")
    return table.sort_values("accuracy", ascending=False, kind="stable")


def _macro_f1(labels: np.ndarray, predicted: np.ndarray) -> tuple[float, float, float]:
    """Return the mean F1 of the classes that are present or predicted, and its bootstrap interval."""
    codes, classes = pd.factorize(np.concatenate([labels, predicted]))
    (true, guess), counts = np.unique(codes.reshape(2, -1), axis=1, return_counts=True)
    # Resampling the rows is the same as redrawing the counts of the confusion matrix.
    draws = np.random.default_rng(0).multinomial(len(labels), counts / len(labels), _RESAMPLES)
    scores = []
    for cells in (counts, *draws):
        right, present, given = (
            np.bincount(places, weights, len(classes))
            for places, weights in ((true, cells * (true == guess)), (true, cells), (guess, cells))
        )
        seen = present + given > 0
        scores.append(float(np.mean(2 * right[seen] / (present + given)[seen])))
    low, high = np.quantile(scores[1:], [0.025, 0.975])
    return scores[0], low, high
