"""Trials of `RuleClassifier`."""

import io
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from clausewise._utils.statistics import bootstrap_interval
from clausewise.data.vectors import load_vectors
from clausewise.features.lexicon import Lexicon
from clausewise.papers.trials.running import Outcome, Trial, run_trials
from clausewise.rules.classifier import RuleClassifier
from clausewise.rules.model import RuleModel
from clausewise.rules.model_file import load_model
from clausewise.teaching.overlap import without_copies
from clausewise.teaching.teach import teach
from clausewise.tsetlin.clauses import Clauses
from clausewise.tsetlin.fuzzy_clauses import FuzzyClauses

_COVERAGE_GROUPS = 40  # coverage is counted on groups of texts, which its interval then resamples


def rule_trial(
    model: RuleClassifier, train: pd.DataFrame, parts: Mapping[str, pd.DataFrame], **tags: Any
) -> Trial:
    """Describe a fit on `train`, scored after every epoch on each of `parts`. Tables have text and label."""
    settings = {
        "model": for_worker(model, calibration=0),  # calibration changes no label
        "train": labelled(train),
        "parts": {name: labelled(part) for name, part in parts.items()},
    }
    return Trial(_score, settings, tags=tags)


def run_rule_trials(
    trials: Sequence[Trial], *, last_epochs: int = 0, n_jobs: int | None = None, scheduler: str | None = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Run the trials that are not yet stored.

    With `last_epochs`, a fit is scored by the mean of that many final epochs, as Yadav et al. score theirs,
    and not by the finished model.

    Returns
    -------
    results : DataFrame
        One row per trial. It has the trial's tags; its accuracy on each part, in percent;
        `neighbours`, `similarity`, `fuzzy`, `n_clauses`, `vote_limit`, `n_epochs` and `drop`; the median
        `clause_length`; the processor `seconds` of the fit; and, measured on the first part, the
        `features_per_text` and the `texts_per_clause` (the percentage to which the mean rule applies).
        `correct` is a dict of the arrays that intervals resample: under a part's name, whether each text was
        labelled correctly; under "NAME by epoch", the same after each epoch; under "majority", the same for
        the commonest training label; and under "coverage", `texts_per_clause` on groups of texts.
    curves : DataFrame
        One row per trial and `epoch`, with the tags and the machine's accuracy on each part at that epoch.
    """
    outcomes = succeeded(run_trials(trials, n_jobs=n_jobs, scheduler=scheduler))
    results, curves = [], []
    for trial, outcome in zip(trials, outcomes, strict=True):
        model, parts, arrays = trial.settings["model"], trial.settings["parts"], outcome.arrays
        if last_epochs:
            arrays = arrays | {name: arrays[f"{name} by epoch"][-last_epochs:].mean(axis=0) for name in parts}
        commonest = trial.settings["train"].label.mode().iloc[0]
        arrays = arrays | {"majority": next(iter(parts.values())).label.to_numpy() == commonest}
        accuracies = {name: 100 * arrays[name].mean() for name in parts}
        expansion = {"neighbours": model.neighbours, "similarity": model.similarity}
        results.append(trial.tags | accuracies | expansion | outcome.scores | {"correct": arrays})
        epochs = pd.DataFrame({name: 100 * arrays[f"{name} by epoch"].mean(axis=1) for name in parts})
        curves += [trial.tags | {"epoch": n} | row for n, row in enumerate(epochs.to_dict("records"), 1)]
    return pd.DataFrame(results), pd.DataFrame(curves)


def score_fits(results: pd.DataFrame, by: str, *, against: Any = None) -> pd.DataFrame:
    """Summarise the fits of `run_rule_trials` that share a value of the tag `by`, such as a setting's seeds.

    The intervals of `score_models` are for one fit, and these are for a mean over seeds.

    Returns
    -------
    DataFrame
        Test `accuracy` in percent, averaged over the fits, with `low` and `high`; the number of `seeds` and
        `seed sd`, the standard deviation of their accuracies; and `gain`, the paired difference from the
        group `against`, with `gain low` and `gain high`. The 95% intervals resample the test texts.
    """
    correct = {  # (seed, text)
        name: 100 * np.array([fit["test"] for fit in fits])
        for name, fits in results.groupby(by, sort=False).correct
    }
    rows = {}
    for name, fits in correct.items():
        gain = np.nan, np.nan, np.nan
        if against in correct and name != against:
            gain = bootstrap_interval(fits.mean(axis=0) - correct[against].mean(axis=0))
        spread = pd.Series(fits.mean(axis=1)).std()
        rows[name] = [*bootstrap_interval(fits.mean(axis=0)), len(fits), spread, *gain]
    columns = ["accuracy", "low", "high", "seeds", "seed sd", "gain", "gain low", "gain high"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis(by)


def fit_rules(model: RuleClassifier, train: pd.DataFrame, *, scheduler: str | None = None) -> RuleModel:
    """Fit a model as a stored trial, so that a second run of a notebook finds it ready."""
    trial = Trial(_fit, {"model": for_worker(model), "train": labelled(train)})
    (outcome,) = succeeded(run_trials([trial], scheduler=scheduler))
    return load_model(io.BytesIO(outcome.files["model"]))


def labelled(table: pd.DataFrame) -> pd.DataFrame:
    """Keep the columns that a trial reads, so that others do not enter its key."""
    return table[["text", "label"]]


def succeeded(outcomes: list[Outcome]) -> list[Outcome]:
    """Return the outcomes, or raise the first error among them."""
    if errors := [outcome.error for outcome in outcomes if outcome.error]:
        raise ValueError(f"{len(errors)} of {len(outcomes)} fits failed; the others are stored. {errors[0]}")
    return outcomes


def _copy(model: RuleClassifier, **changes: Any) -> RuleClassifier:
    """Make an unfitted copy. scikit-learn's `clone` would also copy the word vectors."""
    return RuleClassifier(**model.get_params(deep=False) | changes)


def for_worker(model: RuleClassifier, **changes: Any) -> RuleClassifier:
    """Copy a model to run silently on one thread, with its vectors loaded if it uses them."""
    expands = model.vectors is not None and (model.neighbours or model.similarity is not None)
    vectors = load_vectors(model.vectors) if expands else None
    return _copy(model, vectors=vectors, n_jobs=1, verbose=False, **changes)


def _fit(model: RuleClassifier, train: pd.DataFrame) -> Outcome:
    file = io.BytesIO()
    _copy(model).fit(train.text, train.label).save(file)
    return Outcome(files={"model": file.getvalue()})


def _score(model: RuleClassifier, train: pd.DataFrame, parts: dict[str, pd.DataFrame]) -> Outcome:
    classes, matrices = np.unique(train.label.to_numpy()), {}
    by_epoch: dict[str, list[np.ndarray]] = {name: [] for name in parts}
    lengths, scoring_seconds = [], []

    def on_epoch(lexicon: Lexicon, clauses: Clauses | FuzzyClauses) -> None:
        began = time.process_time()
        lengths.append(np.median(clauses.lengths()) if len(clauses) else 0)
        for name, part in parts.items():
            if name not in matrices:
                matrices[name] = lexicon.transform(part.text)
            predicted = classes[clauses.class_sums(matrices[name]).argmax(axis=1)]
            by_epoch[name].append(predicted == part.label.to_numpy())
        scoring_seconds.append(time.process_time() - began)

    began = time.process_time()
    model = _copy(model).fit(train.text, train.label, on_epoch=on_epoch)
    seconds = time.process_time() - began - sum(scoring_seconds)

    first = next(iter(parts))
    arrays = {name: model.predict(part.text) == part.label.to_numpy() for name, part in parts.items()}
    arrays |= {f"{name} by epoch": np.array(rows) for name, rows in by_epoch.items()}
    arrays["coverage"] = _coverage(model, parts[first].text.tolist())
    scores = {
        "clause_length": lengths[-1],
        "features_per_text": matrices[first].nnz / len(parts[first]),
        "texts_per_clause": arrays["coverage"].mean(),
        **{name: model.machine_[name] for name in ("fuzzy", "n_clauses", "vote_limit", "n_epochs", "drop")},
        "seconds": seconds,
    }
    return Outcome({name: float(score) for name, score in scores.items()}, arrays)


def _coverage(model: RuleModel, texts: list[str]) -> np.ndarray:
    """For each group of texts, give the percentage to which the mean rule applies, as `rules` words it."""
    groups = [texts[start::_COVERAGE_GROUPS] for start in range(min(_COVERAGE_GROUPS, len(texts)))]
    n_rules = max(len(model.clauses_), 1)
    return np.array([100 * model.support(group).sum() / (n_rules * len(group)) for group in groups])


def taught_trial(
    student: RuleClassifier,
    train: pd.DataFrame,
    unlabelled: Iterable[str],
    test: pd.DataFrame,
    teacher: Any,
    **tags: Any,
) -> Trial:
    """Describe teaching `student`, as `teach` does, for `run_rule_trials`. It has no learning curve.

    Unlabelled texts that copy a test text are left out.
    """
    settings = {
        "model": for_worker(student),
        "train": labelled(train),
        "unlabelled": list(unlabelled),
        "parts": {"test": labelled(test)},
        "teacher": teacher,
    }
    return Trial(_score_taught, settings, tags=tags)


def _score_taught(
    model: RuleClassifier,
    train: pd.DataFrame,
    unlabelled: list[str],
    parts: dict[str, pd.DataFrame],
    teacher: Any,
) -> Outcome:
    test = parts["test"]
    student = teach(
        for_worker(model),
        train.text,
        train.label,
        unlabelled=without_copies(unlabelled, test.text),
        teacher=teacher,
        random_state=model.random_state,
    )
    correct = student.predict(test.text) == test.label.to_numpy()
    return Outcome({}, {"test": correct, "test by epoch": np.empty((0, len(test)), bool)})
