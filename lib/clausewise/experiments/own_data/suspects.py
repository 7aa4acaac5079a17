"""Rows whose labels are probably wrong."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone

from clausewise._utils.progress import progress
from clausewise.data.labels import all_labels
from clausewise.experiments.own_data.split import places
from clausewise.rulebook.explanation import NO_RULE, ONLY_START
from clausewise.rules.base import TextClassifier

_COLUMNS = ["row", "text", "label", "suggested", "doubt", "rule"]
_LARGE = 5_000  # rows, from which three folds are enough


def suspect_labels(
    model: TextClassifier, book: Any, rows: pd.DataFrame, random_state: int = 0
) -> pd.DataFrame:
    """List the rows that a model labels otherwise when it is fitted without them, the most doubtful first.

    Parameters
    ----------
    model
        A copy of it is cross-validated on the rows.
    book
        Gives the `rule` that speaks for the `suggested` label. Where it has none, the model gives its reason.
    rows : DataFrame
        With a `text`, a `label` and a `row` number.

    Returns
    -------
    DataFrame
        `doubt`, from 0 to 1, is the probability of the suggested label minus that of the row's own. With
        several labels, it is the same for the one label that the model disputes most.
    """
    n_folds = 3 if len(rows) >= _LARGE else 5
    folds = (places(rows.text, random_state) * n_folds).astype(int)
    found = []
    for fold in progress(range(n_folds), "Checking the labels", delay=1):
        train, held = rows[folds != fold], rows[folds == fold]
        if len(held) and all_labels(train.label).nunique() > 1:
            with warnings.catch_warnings(action="ignore"):  # the model's own fit has given them
                fitted = clone(model).fit(train.text, train.label.tolist())
            found.append(_disputed(fitted, book, held))
    table = pd.concat(found) if found else pd.DataFrame(columns=_COLUMNS)
    return table.sort_values(["doubt", "row"], ascending=[False, True], ignore_index=True)[_COLUMNS]


def _disputed(model: TextClassifier, book: Any, rows: pd.DataFrame) -> pd.DataFrame:
    chances, given = model.predict_proba(rows.text), model.label_matrix(rows.label.tolist(), len(rows))
    if model.multilabel_:
        errors = np.abs(chances - given)
        codes, doubt = errors.argmax(axis=1), 2 * errors.max(axis=1) - 1
    else:
        codes, doubt = chances.argmax(axis=1), chances.max(axis=1) - (chances * given).sum(axis=1)
        doubt[~given.any(axis=1)] = 0  # the model never saw this label, so it cannot judge
    kept = (doubt > 0) & model.knows(rows.text)
    table = rows[kept].assign(doubt=doubt[kept].round(4))
    texts, codes = table.text.tolist(), codes[kept]
    rules = _rules(model, book, texts, codes)
    for place in np.flatnonzero(given[np.flatnonzero(kept), codes]):  # one of several labels is unsupported
        rules[place] = f"too little speaks for {model.classes_[codes[place]]}"
    return table.assign(suggested=pd.Series(list(model.predict(texts)), table.index, object), rule=rules)


def _rules(model: TextClassifier, book: Any, texts: list[str], codes: NDArray[np.intp]) -> list[str]:
    in_book = {label: code for code, label in enumerate(book.classes_.tolist())}
    book_codes = np.array([in_book.get(label, -1) for label in model.classes_[codes].tolist()], np.intp)
    rules = book.reasons(texts, book_codes)
    lacking = [i for i, rule in enumerate(rules) if rule in (NO_RULE, ONLY_START) or book_codes[i] < 0]
    for place, reason in zip(
        lacking, model.reasons([texts[i] for i in lacking], codes[lacking]), strict=True
    ):
        rules[place] = f"full model: {reason}"
    return rules
