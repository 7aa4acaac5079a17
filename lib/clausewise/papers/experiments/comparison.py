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

from clausewise._utils.statistics import Interval, bootstrap_interval, paired_test, statistic_interval
from clausewise.papers.baselines.base import Baseline
from clausewise.papers.neural.pretrained import Pretrained
from clausewise.papers.trials.running import Outcome, Trial, run_trials
from clausewise.rules.base import TextClassifier

_COSTS = ["fit seconds", "predict seconds", "megabytes"]
_INTERVALS = ["accuracy", "low", "high", "macro-F1", "F1 low", "F1 high", "lead", "lead low", "lead high"]
_WARM_UP_TEXTS = 5  # of each class


def system_trial(system: Any, train: pd.DataFrame, test_texts: list[str], seed: int | None) -> Outcome:
    """Fit a copy of a system and label the test texts, timing both in processor time on one thread.

    The times are warm: imports and compilation come before the clock starts.
    """
    model = clone(system, safe=False)
    if hasattr(model, "get_params"):
        model.set_params(**dict.fromkeys(_named(model, "random_state"), seed))
        model.set_params(**dict.fromkeys(_named(model, "n_jobs", set_only=True), 1))
    elif hasattr(model, "random_state"):
        model.random_state = seed
    if isinstance(model, Baseline):
        model.load()
    elif isinstance(model, TextClassifier):
        few = train.groupby("label").head(_WARM_UP_TEXTS)
        model.fit(few.text, few.label).predict(few.text)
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
    """Measure a fitted model by serialising it, without the pretrained weights that it started from."""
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
            trials.append(Trial(system_trial, {"system": system, "seed": seed, **shared}, tags=tags))
    outcomes = run_trials(trials, n_jobs=n_jobs, scheduler=scheduler)
    rows = [
        {**trial.tags, **outcome.scores, **outcome.arrays, "not run": outcome.error}
        for trial, outcome in zip(trials, outcomes, strict=True)
    ]
    return pd.DataFrame(rows, columns=["system", "seed", "predicted", *_COSTS, "sees test texts", "not run"])


def score_systems(runs: pd.DataFrame, labels: Any, *, against: str) -> pd.DataFrame:
    """Return one row for each system of `run_systems` that ran, the most accurate first.

    Scores are in percent and averaged over the seeds. Every 95% interval resamples the test texts, since
    that of `score_models` is for one fit.

    Returns
    -------
    DataFrame
        `accuracy` with `low` and `high`; `macro-F1` with `F1 low` and `F1 high`; `lead`, the paired gain in
        accuracy over `against`, with `lead low` and `lead high`; the number of `seeds` and `seed sd`, the
        standard deviation of their accuracies; `p`, McNemar's test between the first fits of the system and
        of `against`; and the median costs.
    """
    labels, runs = np.asarray(labels), runs[runs["not run"].isna()]
    if runs.empty:
        raise ValueError("No system ran: the column 'not run' of the fits says why")
    systems = dict(list(runs.groupby("system", sort=False)))
    correct = {name: np.stack(fits.predicted) == labels for name, fits in systems.items()}  # (seed, text)
    rows = {}
    for name, fits in systems.items():
        by_text = 100 * correct[name].mean(axis=0)
        lead, p = (np.nan, np.nan, np.nan), np.nan
        if against in correct and name != against:
            lead = bootstrap_interval(by_text - 100 * correct[against].mean(axis=0))
            p = paired_test(correct[name][0], correct[against][0])
        intervals = [*bootstrap_interval(by_text), *_macro_f1(labels, np.stack(fits.predicted)), *lead]
        rows[name] = {
            **dict(zip(_INTERVALS, intervals, strict=True)),
            "interval over": "test texts",
            "seeds": len(fits),
            "seed sd": pd.Series(100 * correct[name].mean(axis=1)).std(),
            "p": p,
            **fits[_COSTS].median(),
            "sees test texts": fits["sees test texts"].iloc[0],
        }
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("system")
    return table.sort_values("accuracy", ascending=False, kind="stable")


def _macro_f1(labels: np.ndarray, predicted: np.ndarray) -> Interval:
    """Return macro-F1 in percent, averaged over the rows of `predicted` (seed, text), and its interval.

    scikit-learn's `f1_score` gives the same value, but would take seconds over all the resamples.
    """
    codes, classes = pd.factorize(np.concatenate([labels, *predicted]))
    true, *guesses = codes.reshape(-1, len(labels))

    def score(texts: np.ndarray) -> float:
        truth, scores = true[texts], []
        for guess in (row[texts] for row in guesses):
            hits = np.bincount(truth[truth == guess], minlength=len(classes))
            totals = np.bincount(np.concatenate([truth, guess]), minlength=len(classes))
            scores.append(np.mean(2 * hits[totals > 0] / totals[totals > 0]))
        return 100 * float(np.mean(scores))

    return statistic_interval(score, len(labels))
