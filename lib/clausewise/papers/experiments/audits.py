"""Audits as stored trials. A trial keeps the model's raw answers, so scoring them again costs nothing."""

import io
import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from clausewise._utils.checks import plain_labels
from clausewise._utils.extras import Unavailable, require
from clausewise.adapters.labels import distinct
from clausewise.adapters.loading import load_model
from clausewise.adapters.models import adapt
from clausewise.adapters.opening import is_saved_model, open_model
from clausewise.auditing.controls import Control, WithoutA
from clausewise.auditing.evidence import Evidence, Probe, Weights, gather
from clausewise.auditing.markers import as_markers
from clausewise.auditing.model import AuditedModel
from clausewise.auditing.report import AuditReport
from clausewise.auditing.sentences import Sentence, describe_skipped, none_found, select
from clausewise.auditing.summary import score_sentences
from clausewise.data.benchmarks import load_crowd_labels
from clausewise.data.corpora import Corpus
from clausewise.features.contrast import kim_clean
from clausewise.papers.neural.pretrained import Pretrained, find_pretrained
from clausewise.papers.trials.running import Outcome, Trial, run_trials

_SENTENCES_PER_TRIAL = 64
_SAMPLES_PER_TRIAL = 16_000  # so that a frozen encoder remembers them all for the next network
_NEAR = 0.25


@dataclass(frozen=True)
class SavedModel:
    """The content of a model file, which a worker can open without sharing a disk."""

    content: bytes = field(repr=False)
    after: str | None = None  # a marker, up to which every text is deleted

    def open(self) -> Any:
        model = load_model(io.BytesIO(self.content))
        return model if self.after is None else WithoutA(model, self.after)


def _portable(model: Any) -> Any:
    if not isinstance(model, str | os.PathLike):
        return model
    if is_saved_model(model):
        open_model(model)  # so that an error names the user's file, not a copy
        return SavedModel(Path(model).expanduser().read_bytes())
    require("neural", "Auditing a Hugging Face model")
    return find_pretrained("transformer", os.fspath(model))


def audit_trial(
    *, model: Any, texts: list[str], labels: list[Any], classes: Any, marker: str, probe: Probe
) -> Outcome:
    """Question one model about some sentences."""
    if isinstance(model, Pretrained):
        with model.location() as source:
            model = open_model(source)
    if isinstance(model, SavedModel):
        model = model.open()
    if not isinstance(model, Control):
        model = AuditedModel(adapt(model, texts, labels=labels, classes=classes), labels)
    (found,) = gather([model], [Sentence.parse(text, as_markers(marker)) for text in texts], labels, probe)
    weights = np.concatenate(found.weights or [np.empty(0)])
    arrays = {"codes": found.codes, "probabilities": found.probabilities, "weights": weights}
    return Outcome({"classes": found.classes, "notes": getattr(model, "notes", [])}, arrays)


def _trials(model: Any, sentences: pd.DataFrame, settings: dict[str, Any]) -> list[Trial]:
    if not isinstance(model, list | tuple):
        shares = [(_portable(model), np.arange(len(sentences)))]
    elif "fold" in sentences and sentences.fold.between(0, len(model) - 1).all():
        shares = [(one, np.flatnonzero(sentences.fold == fold)) for fold, one in enumerate(model)]
    else:
        raise ValueError(
            "A list of models needs a `fold` column that says which of them scores each sentence."
        )
    size = min(_SENTENCES_PER_TRIAL, math.ceil(_SAMPLES_PER_TRIAL / max(settings["probe"].n_samples, 1)))
    return [
        Trial(
            audit_trial,
            {"model": one, "texts": list(sentences.text.iloc[rows]), **settings},
            tags={"rows": rows},
        )
        for one, share in shares
        if share.size
        for rows in np.array_split(share, math.ceil(share.size / size))
    ]


def rows_for_model(corpus: Corpus, *, test_only: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return a corpus's texts as written, in two folds for the controls, and the rows to audit a model on.

    With `test_only` those are the test rows, whose controls learn from all the others.
    """
    rows = corpus.pooled
    if not test_only:
        rows["fold"] = np.arange(len(rows)) % 2
        return rows, rows
    rows["fold"] = (rows.split == "test").astype(int)
    return rows, rows[rows.fold == 1]


def contrast_sentences(
    rows: pd.DataFrame, *, marker: str = "but", n_sentences: int | None = None, random_state: int = 0
) -> tuple[pd.DataFrame, str]:
    """Return the rows that can be audited, and a line that counts them and the others.

    `n_sentences` keeps a random choice of them, taken first from the rows whose `split` is "test".
    """
    if n_sentences is not None and n_sentences < 1:
        raise ValueError(f"n_sentences must be 1 or more, or None for all, not {n_sentences}.")
    found, skipped = select(rows.text, as_markers(marker))
    if not found:
        raise none_found(as_markers(marker), skipped)
    line = f'Of {len(rows):,} texts, {len(found):,} have words on both sides of their first "{marker}".'
    chosen = np.random.default_rng(random_state).permutation(list(found))
    if "split" in rows:
        chosen = chosen[np.argsort(rows.split.to_numpy()[chosen] != "test", kind="stable")]
    return rows.iloc[np.sort(chosen[:n_sentences])], f"{line} {describe_skipped(skipped)}"


def run_audits(
    models: Mapping[str, Any],
    sentences: pd.DataFrame,
    *,
    classes: list[Any] | None = None,
    marker: str = "but",
    n_samples: int = 1000,
    weights: Weights = "word",
    random_state: int = 0,
    n_jobs: int | None = None,
    scheduler: str | None = None,
) -> dict[str, AuditReport]:
    """Audit each model on the same rows of `contrast_sentences` and the same LIME samples.

    A model is anything that `audit` takes, a control, or a list with one model for each value of the rows'
    `fold` column. If one fails, the error comes after the audits of the others have been stored.
    """
    labels, markers = plain_labels(sentences.label), as_markers(marker)
    parsed, skipped = select(sentences.text, markers)
    if skipped:
        raise ValueError(
            f"Take the sentences from contrast_sentences, with this marker. {describe_skipped(skipped)}"
        )
    probe = Probe(n_samples, weights, random_state=random_state)
    settings = {"labels": distinct(labels), "classes": classes, "marker": marker, "probe": probe}
    trials = {name: _trials(model, sentences, settings) for name, model in models.items()}
    everything = sorted(chain(*trials.values()), key=lambda trial: trial.tags["rows"][0])
    outcomes = dict(zip(everything, run_trials(everything, n_jobs=n_jobs, scheduler=scheduler), strict=True))

    reports, warning = {}, probe.too_few_samples(list(parsed.values()))
    for name, own in trials.items():
        tables, notes = [], [warning] if warning else []
        for trial in own:
            outcome = outcomes[trial]
            raise_error(outcome, f"The audit of {name}")
            rows = trial.tags["rows"]
            part = [parsed[row] for row in rows]
            table = score_sentences(part, [labels[row] for row in rows], _evidence(outcome, part))
            tables.append(table.set_axis(rows))
            notes += outcome.scores["notes"]
        table = pd.concat(tables).sort_index().set_axis(sentences.index)
        reports[name] = AuditReport(table, markers, notes=list(dict.fromkeys(notes)))
    return reports


def raise_error(outcome: Outcome, what: str) -> None:
    """Raise the error of a trial that failed."""
    if outcome.error:
        raise (
            Unavailable(outcome.error)
            if outcome.unavailable
            else ValueError(f"{what} failed. {outcome.error}")
        )


def _evidence(outcome: Outcome, sentences: list[Sentence]) -> Evidence:
    ends = np.cumsum([len(sentence.words) for sentence in sentences])
    arrays = outcome.arrays
    weights = np.split(arrays["weights"], ends[:-1]) if arrays["weights"].size else []
    return Evidence(outcome.scores["classes"], arrays["codes"], arrays["probabilities"], weights)


def crowd_agrees(sentences: pd.DataFrame) -> pd.Series:
    """Say for each SST-2 row whether the crowd's mean vote is within 0.25 of its label.

    The value is missing for a sentence without votes, and for all of them if the votes cannot be fetched.
    """
    try:
        crowd = load_crowd_labels()
    except FileNotFoundError:
        return pd.Series(pd.NA, index=sentences.index, dtype="boolean")
    votes = crowd.mean_vote.groupby(crowd.text.map(kim_clean)).mean()
    distance = (sentences.text.map(kim_clean).map(votes) - (sentences.label == "positive")).abs()
    return (distance <= _NEAR).astype("boolean").mask(distance.isna())
