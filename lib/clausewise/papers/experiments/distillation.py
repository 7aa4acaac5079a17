"""Nested cross-validation of the sentiment systems, one stored trial per system and outer fold."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from gensim.models import KeyedVectors
from scipy.special import expit
from sklearn.model_selection import StratifiedKFold

from clausewise._utils.extras import require
from clausewise.data.corpora import Corpus
from clausewise.data.published import published
from clausewise.data.splits import hold_out
from clausewise.features.contrast import folded_tokens, kim_clean, split_contrast
from clausewise.papers.neural.pretrained import Pretrained, vectors_for
from clausewise.papers.sentiment.model import FittedCNN
from clausewise.papers.sentiment.systems import SentimentSystem
from clausewise.papers.trials.running import Outcome, Trial, run_trials

_ROWS_PER_CLASS_AND_FOLD = 5


@dataclass(frozen=True, eq=False)
class SentimentFit:
    """One system's out-of-fold results. If `not_run` gives a reason, the fields after it are empty.

    Attributes
    ----------
    name, embedding, setting, source : str
        Such as "BERT, static, distilled", "BERT", "static distilled" and the encoder's own name. With a
        stand-in, `name` starts with the stand-in's name, and `embedding` says what it stands in for.
    fine_tuned, distilled : bool
    not_run : str or None
    student, teacher : ndarray
        For each row, the probability of the second class, from the network that never saw that row.
    correct, teacher_correct : ndarray of bool
    models : list
        One per fold, with `classes_`, `predict` and `predict_proba`. `models[f]` never saw fold f.
    choices : DataFrame
        What each fold chose on its inner data: the learning rate and the epoch, and pi at that epoch's end.
    """

    name: str
    embedding: str
    setting: str
    source: str
    fine_tuned: bool
    distilled: bool
    not_run: str | None
    student: np.ndarray = field(default_factory=lambda: np.empty(0), repr=False)
    teacher: np.ndarray = field(default_factory=lambda: np.empty(0), repr=False)
    correct: np.ndarray = field(default_factory=lambda: np.empty(0, bool), repr=False)
    teacher_correct: np.ndarray = field(default_factory=lambda: np.empty(0, bool), repr=False)
    models: list[FittedCNN] = field(default_factory=list, repr=False)
    choices: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)


def sentiment_folds(
    corpus: Corpus, *, marker: str = "but", n_folds: int = 2, random_state: int = 0
) -> pd.DataFrame:
    """Pool a corpus's splits, drop repeated texts, and divide the rest into stratified outer folds.

    The columns are text, label, split, contrast (whether the text is A-but-B) and fold. SST-2 is cleaned as
    Kim (2014) cleaned it. A ValueError says why the study does not apply to a corpus.
    """
    rows = corpus.pooled
    if corpus.name == "sst2":
        rows["text"] = rows.text.map(kim_clean)
    rows = rows[~rows.text.map(lambda text: tuple(folded_tokens(text))).duplicated()].reset_index(drop=True)
    sizes = rows.label.value_counts()
    if len(sizes) != 2:
        raise ValueError(f"The A-{marker}-B rule needs two classes, and {corpus.name} has {len(sizes)}.")
    rows["contrast"] = [split_contrast(text, marker) is not None for text in rows.text]
    if not rows.contrast.any():
        raise ValueError(f"No text of {corpus.name} has {marker!r} between two other words.")
    folds = StratifiedKFold(n_folds, shuffle=True, random_state=random_state)
    if sizes.min() < (needed := _ROWS_PER_CLASS_AND_FOLD * n_folds):
        raise ValueError(
            f"{n_folds} folds need {needed} different texts of each class, "
            f"and {corpus.name} has {sizes.min()} of {sizes.idxmin()!r}."
        )
    rows["fold"] = 0
    for fold, (_, test) in enumerate(folds.split(rows, rows.label)):
        rows.loc[test, "fold"] = fold
    return rows


def published_networks() -> pd.DataFrame:
    """Return what Gupta et al. report on SST-2's A-but-B sentences, under the paper's names.

    The columns are accuracy and percy, in percent, and leak: whether the encoder was fine-tuned. The authors
    shared one encoder among their folds, so a fine-tuned one had trained on the sentences that it scored.
    """
    measures = {"repository chart: accuracy": "accuracy", "repository chart: PERCY": "percy"}
    charts = published().query("table in @measures")
    names = (charts.system + " " + charts.setting).str.replace(r"^CNN | \(.*", "", regex=True)
    charts = charts.assign(system=names.str.replace(" ", ", "), table=charts.table.map(measures))
    table = charts.pivot_table("accuracy", "system", "table", sort=False).rename_axis(columns=None)
    return table.assign(leak=table.index.str.match("(ELMo|BERT), fine-tuned"))


def sentiment_trial(**settings: Any) -> Outcome:
    """Fit one system on one outer fold. The settings are those of `fit_fold`."""
    require("neural", "A sentiment CNN")
    from clausewise.papers.sentiment.fitting import fit_fold

    fit = fit_fold(**settings)
    return Outcome(
        {"rate": fit.rate, "epoch": fit.epoch, "history": fit.history},
        {"student": fit.student, "teacher": fit.teacher},
        {"weights": fit.weights, "words": fit.words.encode()},
    )


def inner_splits(
    rows: np.ndarray, targets: np.ndarray, n_inner: int, random_state: int
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Divide an outer fold's training `rows` into (training, stopping) pairs."""
    if n_inner < 1:
        raise ValueError(f"n_inner must be 1 or more, not {n_inner}")
    if n_inner == 1:
        splits = [hold_out(targets[rows], 0.1, random_state)]
    else:
        folds = StratifiedKFold(n_inner, shuffle=True, random_state=random_state)
        splits = list(folds.split(rows, targets[rows]))
    return [(rows[train], rows[stop]) for train, stop in splits]


def fit_sentiment(
    systems: Iterable[SentimentSystem],
    rows: pd.DataFrame,
    *,
    marker: str = "but",
    n_inner: int = 1,
    random_state: int = 0,
    n_jobs: int | None = None,
    scheduler: str | None = None,
) -> list[SentimentFit]:
    """Cross-validate each system on the folds of `sentiment_folds`, reusing every stored fit.

    An outer fold is scored once, by a network whose learning rate and epoch were chosen on `n_inner` folds
    of the other rows. With `n_inner=1` a tenth of those rows is held out instead.
    """
    systems, texts, fold_of = list(systems), rows.text.tolist(), rows.fold.to_numpy()
    classes, targets = np.unique(rows.label.to_numpy(), return_inverse=True)
    parts = [split_contrast(text, marker) for text in texts]
    shared = {"texts": texts, "b_parts": [part and " ".join(part[1]) for part in parts], "targets": targets}
    folds = [
        {
            "test": np.flatnonzero(fold_of == fold),
            "inner": inner_splits(np.flatnonzero(fold_of != fold), targets, n_inner, random_state),
        }
        for fold in np.unique(fold_of)
    ]
    tables = {id(s.weights): s.weights for s in systems if isinstance(s.weights, KeyedVectors)}
    tables = {key: vectors_for(vectors, texts) for key, vectors in tables.items()}
    trials = [
        Trial(
            sentiment_trial,
            {
                **shared,
                **fold,
                "weights": tables.get(id(system.weights), system.weights),
                "fine_tuned": system.fine_tuned,
                "distilled": system.distilled,
                "training": system.training,
                "gain": system.gain,
                "seed": random_state,
            },
        )
        for system in systems
        if not system.missing
        for fold in folds
    ]
    outcomes = iter(run_trials(trials, n_jobs=n_jobs, scheduler=scheduler))
    order = np.argsort(np.concatenate([fold["test"] for fold in folds]))
    return [
        _gather(system, [] if system.missing else [next(outcomes) for _ in folds], order, classes, targets)
        for system in systems
    ]


def _gather(
    system: SentimentSystem, folds: list[Outcome], order: np.ndarray, classes: np.ndarray, targets: np.ndarray
) -> SentimentFit:
    labels = (system.name, system.embedding, system.setting, system.source)
    reason = system.missing or next((fold.error for fold in folds if fold.error), None)
    if reason:
        return SentimentFit(*labels, system.fine_tuned, system.distilled, reason)
    student, teacher = (
        np.concatenate([fold.arrays[name] for fold in folds])[order] for name in ("student", "teacher")
    )
    pretrained = system.weights if isinstance(system.weights, Pretrained) else None
    epochs = np.array([fold.scores["epoch"] for fold in folds])
    choices = {
        "rate": [fold.scores["rate"] for fold in folds],
        "epoch": epochs,
        "epochs allowed": system.training.epochs,
        "pi": 1 - system.training.pi_decay**epochs if system.distilled else 0.0,
        "inner accuracy": [100 * fold.scores["history"][fold.scores["epoch"] - 1] for fold in folds],
    }
    return SentimentFit(
        *labels,
        system.fine_tuned,
        system.distilled,
        None,
        student=expit(student),
        teacher=expit(teacher),
        correct=(student > 0) == targets,
        teacher_correct=(teacher > 0) == targets,
        models=[
            FittedCNN(tuple(classes), fold.files["weights"], fold.files["words"].decode(), pretrained)
            for fold in folds
        ],
        choices=pd.DataFrame(choices).rename_axis("fold"),
    )
