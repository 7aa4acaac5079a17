"""Rule models fitted once for each outer fold, as stored trials, to be audited out of fold."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from clausewise.auditing.markers import as_markers
from clausewise.auditing.sentences import after_marker, select
from clausewise.data.splits import hold_out
from clausewise.papers.experiments.audits import SavedModel, raise_error, run_audits
from clausewise.papers.trials.running import Outcome, Trial, run_trials

_INNER_SHARE = 0.25


def fold_trial(*, estimator: Any, texts: list[str], labels: list[Any]) -> Outcome:
    """Fit a rule model and keep its file."""
    file = io.BytesIO()
    clone(estimator).set_params(n_jobs=1).fit(texts, labels).save(file)
    return Outcome({}, files={"model": file.getvalue()})


def fit_folds(
    estimators: Mapping[str, Any],
    rows: pd.DataFrame,
    *,
    delete_before: Mapping[str, str] | None = None,
    n_jobs: int | None = None,
    scheduler: str | None = None,
) -> dict[str, list[SavedModel]]:
    """Fit each `RuleClassifier` once without each `fold` of the rows, and return lists for `run_audits`.

    In place of an estimator, a list gives one for each fold. `delete_before` gives a marker for some of the
    names. Those models see only what follows it, in training and afterwards.
    """
    training_sets = [rows[rows.fold != fold] for fold in np.unique(rows.fold)]
    return _fit(estimators, training_sets, delete_before or {}, n_jobs, scheduler)


def inner_percy(
    estimators: Mapping[str, Any],
    rows: pd.DataFrame,
    *,
    marker: str = "but",
    n_samples: int = 200,
    random_state: int = 0,
    n_jobs: int | None = None,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """Score each `RuleClassifier` within each fold's training rows, so that a fold can choose among them.

    It is fitted on three quarters of those rows and audited on the rest. The result is PERCY in percent, with
    a row for each fold and a column for each name. It is 0 where the rest has no A-but-B sentence.
    """
    folds, training_sets, held_out = np.unique(rows.fold), [], []
    for place, fold in enumerate(folds):
        seen = rows[rows.fold != fold]
        kept, held = hold_out(seen.label.to_numpy(), _INNER_SHARE, random_state)
        found, _ = select(seen.text.iloc[held], as_markers(marker))
        training_sets.append(seen.iloc[kept])
        held_out.append(seen.iloc[held[list(found)]].assign(fold=place))
    sentences = pd.concat(held_out, ignore_index=True)
    scores = pd.DataFrame(0.0, pd.Index(folds, name="fold"), list(estimators))
    if sentences.empty:
        return scores
    reports = run_audits(
        _fit(estimators, training_sets, {}, n_jobs, scheduler),
        sentences,
        marker=marker,
        n_samples=n_samples,
        random_state=random_state,
        n_jobs=n_jobs,
        scheduler=scheduler,
    )
    for name, report in reports.items():
        passed = report.sentences.passes.groupby(folds[sentences.fold]).mean()
        scores.loc[passed.index, name] = 100 * passed
    return scores


def _fit(
    estimators: Mapping[str, Any],
    training_sets: list[pd.DataFrame],
    markers: Mapping[str, str],
    n_jobs: int | None,
    scheduler: str | None,
) -> dict[str, list[SavedModel]]:
    trials = []
    for name, given in estimators.items():
        by_fold = given if isinstance(given, list) else [given] * len(training_sets)
        if len(by_fold) != len(training_sets):
            raise ValueError(f"{name} lists {len(by_fold)} estimators for {len(training_sets)} folds.")
        for estimator, seen in zip(by_fold, training_sets, strict=True):
            texts = seen.text.apply(after_marker, marker=markers[name]) if name in markers else seen.text
            settings = {"estimator": estimator, "texts": list(texts), "labels": list(seen.label)}
            trials.append(Trial(fold_trial, settings, tags={"name": name}))
    fitted: dict[str, list[SavedModel]] = {name: [] for name in estimators}
    for trial, outcome in zip(trials, run_trials(trials, n_jobs=n_jobs, scheduler=scheduler), strict=True):
        name = trial.tags["name"]
        raise_error(outcome, f"The fit of {name}")
        fitted[name].append(SavedModel(outcome.files["model"], markers.get(name)))
    return fitted
