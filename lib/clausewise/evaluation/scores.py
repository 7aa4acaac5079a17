"""Scores of predictions, with one label or a list of labels for each text."""

from collections.abc import Iterable, Mapping
from copy import copy
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack
from sklearn.preprocessing import MultiLabelBinarizer

from clausewise._utils.statistics import Interval, paired_test, share, statistic_interval
from clausewise.evaluation.split import as_classes
from clausewise.rules.abstention import OutOfReach
from clausewise.rules.base import TextClassifier


def label_sets(labels: Iterable[Any]) -> list[frozenset]:
    """Return each text's label, or list of labels, as a set."""
    return [frozenset(cell if isinstance(cell, list) else [cell]) for cell in labels]


def predictions_of(model: Any, texts: Iterable[str]) -> list[Any]:
    """Return a label or a list of labels for each text, even if the model predicts an indicator matrix."""
    predicted = model.predict(texts)
    if getattr(predicted, "ndim", 1) == 2:
        return [model.classes_[row > 0].tolist() for row in predicted]
    return predicted.tolist() if hasattr(predicted, "tolist") else list(predicted)


def is_right(labels: Iterable[Any], predicted: Iterable[Any]) -> NDArray[np.bool_]:
    """Tell which predictions are right. Of several labels, all must be."""
    return np.array([a == b for a, b in zip(label_sets(labels), label_sets(predicted), strict=True)], bool)


def _tallies(labels: Iterable[Any], predicted: Iterable[Any]) -> tuple[list[Any], csr_array]:
    """Return the labels, and three (text, label) matrices side by side: given, found, and both.

    Every score of labels is a sum over these. sklearn.metrics agrees, but is too slow to bootstrap.
    """
    sets = label_sets(labels), label_sets(predicted)
    names = sorted(frozenset().union(*sets[0], *sets[1]), key=str)
    given, found = map(MultiLabelBinarizer(classes=names, sparse_output=True).fit_transform, sets)
    return names, csr_array(hstack([given, found, given.multiply(found)]))


def _f1(totals: NDArray, average: str) -> float:
    given, found, both = totals.reshape(3, -1)
    if average == "micro" or not totals.any():
        return float(2 * both.sum() / max(given.sum() + found.sum(), 1))
    used = given + found > 0
    return float(np.mean(2 * both[used] / (given + found)[used]))


def f1(labels: Iterable[Any], predicted: Iterable[Any], average: str) -> float:
    """Return the "macro" F1, the mean over labels, or the "micro" F1, of all decisions together."""
    return _f1(_tallies(labels, predicted)[1].sum(axis=0), average)


def f1_interval(labels: Iterable[Any], predicted: Iterable[Any], average: str) -> Interval:
    """Return `f1` with its bootstrap interval."""
    by_text = _tallies(labels, predicted)[1].T
    n_texts = by_text.shape[1]
    return statistic_interval(
        lambda rows: _f1(by_text @ np.bincount(rows, minlength=n_texts), average), n_texts
    )


def score_classes(
    labels: Iterable[Any], predicted: Iterable[Any], *, intervals: bool = False
) -> pd.DataFrame:
    """Return each label's `precision`, `recall`, `f1` and number of `texts`, worst first.

    `intervals` adds the 95% bounds `precision_low`, `precision_high`, `recall_low` and `recall_high`.
    """
    names, tallies = _tallies(labels, predicted)
    n_given, n_found, n_both = map(pd.Series, tallies.sum(axis=0).reshape(3, -1))
    table = pd.DataFrame(
        {
            "label": pd.Series(names, dtype=object),
            "precision": n_both / n_found,
            "recall": n_both / n_given,
            "f1": 2 * n_both / (n_given + n_found),
            "texts": n_given,
        }
    )
    for name, totals in [("precision", n_found), ("recall", n_given)] if intervals else ():
        bounds = [share(np.arange(total) < hits)[1:] for hits, total in zip(n_both, totals, strict=True)]
        table[[f"{name}_low", f"{name}_high"]] = bounds
    return table.sort_values("f1", kind="stable", ignore_index=True)


def score_models(labels: Iterable[Any], predictions: Mapping[str, Iterable[Any]]) -> pd.DataFrame:
    """Score each model's predictions for the same texts.

    Returns
    -------
    DataFrame
        By `model`: the `accuracy` with its 95% interval from `low` to `high`, `macro_f1`, and `p`, from
        McNemar's test against the first model. With several labels for a text, also `micro_f1`.
    """
    labels, rows = list(labels), []
    right = {name: is_right(labels, predicted) for name, predicted in predictions.items()}
    first = next(iter(right))
    for name, predicted in predictions.items():
        row = dict(zip(("accuracy", "low", "high"), share(right[name]), strict=True))
        if isinstance(labels[0], list):
            row["micro_f1"] = f1(labels, predicted, "micro")
        row["macro_f1"] = f1(labels, predicted, "macro")
        rows.append(row | {"p": np.nan if name == first else paired_test(right[first], right[name])})
    return pd.DataFrame(rows, pd.Index(right, name="model"))


def compare_in_words(scores: pd.DataFrame) -> str:
    """Say which models the first one of `score_models` is significantly ahead of, or behind."""
    own, others = scores.iloc[0], scores.iloc[1:]
    differs, lower = others.p < 0.05, others.accuracy < own.accuracy
    behind, ahead, level = (
        " and ".join(f"the {name}" for name in others.index[members])
        for members in (differs & lower, differs & ~lower, ~differs)
    )
    parts = [f"{word} accurate than {names}" for word, names in [("more", behind), ("less", ahead)] if names]
    sentences = [f"is significantly {', and '.join(parts)}."] if parts else []
    sentences += [f"does not differ significantly from {level.replace(' and ', ' or ')}."] if level else []
    return f"The {own.name} {' It '.join(sentences)}"


def answer_rates(
    models: Mapping[str, TextClassifier], rows: pd.DataFrame, targets: Iterable[float]
) -> pd.DataFrame:
    """Measure each model at each `target` precision, on held-out rows with a `text` and a `label`.

    The threshold is chosen on one half of the rows and tried on the other, both ways round. So `answered`,
    the share of texts, and their `precision` come from texts that had no part in choosing it. Both are
    missing where either half cannot show the target.
    """
    halves = [rows.iloc[0::2], rows.iloc[1::2]]
    table = []
    for name, model in models.items():
        right = is_right(rows.label, predictions_of(model, rows.text))
        for target in targets:
            answered = np.zeros(len(rows), bool)
            try:
                for side in range(2 if len(rows) > 1 else 0):
                    chosen_on = halves[1 - side]
                    careful = copy(model).set_precision(chosen_on.text, chosen_on.label, target)
                    answered[side::2] = ~careful.is_unsure(halves[side].text)
            except OutOfReach:
                answered[:] = False
            measured = (answered.mean(), right[answered].mean()) if answered.any() else (np.nan, np.nan)
            table.append((name, target, *measured))
    return pd.DataFrame(table, columns=["model", "target", "answered", "precision"])


def hold_to_precision(
    name: str, model: TextClassifier, rows: pd.DataFrame, precision: float, label: str | None = None
) -> str:
    """Call a model's `set_precision` on held-out rows, and say in a sentence what came of it."""
    held = None if label is None else as_classes(pd.Series([label]), model).iloc[0]
    try:
        model.set_precision(rows.text, rows.label, precision, held)
    except OutOfReach as error:
        return f"The {name} is saved without a threshold. {error}"
    scope = "" if label is None else f" for {held}"
    return (
        f"The {name} is saved with a threshold for {100 * precision:g}% precision{scope}, chosen on the "
        f"held-out texts. It answers {1 - model.is_unsure(rows.text).mean():.0%} of them."
    )
