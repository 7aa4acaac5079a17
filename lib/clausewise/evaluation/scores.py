"""Scores of predictions, with one label or a list of labels for each text."""

from collections import Counter
from collections.abc import Iterable, Mapping
from copy import copy
from itertools import chain, product
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clausewise._utils.statistics import paired_test, share
from clausewise.evaluation.split import as_classes
from clausewise.rules.abstention import OutOfReach
from clausewise.rules.base import TextClassifier

NO_LABEL = "(none)"


def label_sets(labels: Iterable[Any]) -> list[frozenset]:
    """Return each text's label, or list of labels, as a set."""
    return [frozenset(cell if isinstance(cell, list) else [cell]) for cell in labels]


def is_right(labels: Iterable[Any], predicted: Iterable[Any]) -> NDArray[np.bool_]:
    """Tell which predictions are right. Of several labels, all must be."""
    return np.array([a == b for a, b in zip(label_sets(labels), label_sets(predicted), strict=True)], bool)


def score_classes(labels: Iterable[Any], predicted: Iterable[Any]) -> pd.DataFrame:
    """Return each label's `precision`, `recall`, `f1` and number of `texts`, worst first."""
    given, found = label_sets(labels), label_sets(predicted)
    counts = [
        Counter(chain.from_iterable(sets))
        for sets in (given, found, map(frozenset.intersection, given, found))
    ]
    names = sorted({*counts[0], *counts[1]}, key=str)
    n_given, n_found, n_both = (pd.Series([count[name] for name in names], dtype=int) for count in counts)
    table = pd.DataFrame(
        {
            "label": pd.Series(names, dtype=object),
            "precision": n_both / n_found,
            "recall": n_both / n_given,
            "f1": 2 * n_both / (n_given + n_found),
            "texts": n_given,
        }
    )
    return table.sort_values("f1", kind="stable", ignore_index=True)


def micro_f1(labels: Iterable[Any], predicted: Iterable[Any]) -> float:
    """Return the F1 of all the decisions about a text and a label together."""
    pairs = list(zip(label_sets(labels), label_sets(predicted), strict=True))
    return 2 * sum(len(a & b) for a, b in pairs) / max(sum(len(a) + len(b) for a, b in pairs), 1)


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
            row["micro_f1"] = micro_f1(labels, predicted)
        row["macro_f1"] = score_classes(labels, predicted).f1.mean()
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


def confused_pairs(book: Any, rows: pd.DataFrame, n_pairs: int = 10, n_texts: int = 3) -> pd.DataFrame:
    """List a book's commonest mistakes on rows with a `text`, a `label` and a `row` number.

    Each pair of a missed `label` and a wrongly `predicted` one has its `count`, and a few of its texts with
    the `rules` that spoke for the wrong label.
    """
    predicted = label_sets(book.predict(rows.text))
    mistakes = [
        (missed, wrong, place)
        for place, (given, found) in enumerate(zip(label_sets(rows.label), predicted, strict=True))
        if given != found
        for missed, wrong in product(*(sorted(part) or [NO_LABEL] for part in (given - found, found - given)))
    ]
    counts = Counter((missed, wrong) for missed, wrong, _ in mistakes)
    codes, table = {label: code for code, label in enumerate(book.classes_.tolist())}, []
    for pair, count in counts.most_common(n_pairs):
        shown = rows.iloc[[place for *labels, place in mistakes if tuple(labels) == pair][:n_texts]]
        rules = ["too few points for the label"] * len(shown)
        if pair[1] in codes:
            rules = book.reasons(shown.text.tolist(), np.full(len(shown), codes[pair[1]]))
        table += [(*pair, count, *cells) for cells in zip(shown.row, shown.text, rules, strict=True)]
    return pd.DataFrame(table, columns=["label", "predicted", "count", "row", "text", "rules"])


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
        right = is_right(rows.label, model.predict(rows.text))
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
