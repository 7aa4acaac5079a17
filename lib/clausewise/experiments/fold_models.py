"""Rule models fitted once for each outer fold, as stored trials, to be audited out of fold."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from clausewise.auditing.sentences import after_marker
from clausewise.experiments.audits import SavedModel, raise_error
from clausewise.trials.running import Outcome, Trial, run_trials


def fold_trial(*, estimator: Any, texts: list[str], labels: list[Any]) -> Outcome:
    """Fit a rule model and keep its file."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.clausewise")
        clone(estimator).set_params(n_jobs=1).fit(texts, labels).save(path)
        return Outcome({}, files={"model": path.read_bytes()})


def fit_folds(
    estimators: Mapping[str, Any],
    rows: pd.DataFrame,
    *,
    delete_before: Mapping[str, str] | None = None,
    n_jobs: int | None = None,
    scheduler: str | None = None,
) -> dict[str, list[SavedModel]]:
    """Fit each `RuleClassifier` once without each `fold` of the rows, and return lists for `run_audits`.

    `delete_before` gives a marker for some of the names. Those models see only what follows it, in training
    and afterwards.
    """
    markers, folds, trials = delete_before or {}, np.unique(rows.fold), []
    for name, estimator in estimators.items():
        texts = rows.text.apply(after_marker, marker=markers[name]) if name in markers else rows.text
        for seen in (rows.fold != fold for fold in folds):
            settings = {"estimator": estimator, "texts": list(texts[seen]), "labels": list(rows.label[seen])}
            trials.append(Trial(fold_trial, settings, version=2, tags={"name": name}))
    fitted: dict[str, list[SavedModel]] = {name: [] for name in estimators}
    for trial, outcome in zip(trials, run_trials(trials, n_jobs=n_jobs, scheduler=scheduler), strict=True):
        name = trial.tags["name"]
        raise_error(outcome, f"The fit of {name}")
        fitted[name].append(SavedModel(outcome.files["model"], markers.get(name)))
    return fitted
