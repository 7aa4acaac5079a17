"""Rows whose labels are probably wrong."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from clausewise._utils.progress import progress
from clausewise.data.labels import all_labels
from clausewise.data.splits import places
from clausewise.evaluation.mistakes import with_row_numbers
from clausewise.evaluation.rival import LinearRival
from clausewise.rulebook.explanation import NO_RULE, ONLY_START
from clausewise.rules.base import TextClassifier

_COLUMNS = ["row", "text", "label", "suggested", "doubt", "rule"]
_LARGE = 5_000  # rows, from which three folds are enough
_LEAST_DOUBT = 0.25  # below it, nearly all disagreements are the SVM's mistakes


def suspect_labels(
    rows: pd.DataFrame, book: TextClassifier, model: TextClassifier, random_state: int = 0
) -> pd.DataFrame:
    """List the rows that a cross-validated linear SVM labels otherwise, the most doubtful first.

    The SVM judges because its margins rank wrong labels better than our models' votes do.

    Parameters
    ----------
    rows : DataFrame
        With a `text`, a `label` and a `row` number, for which the index can stand.
    book, model
        The book gives the `rule` that speaks for the `suggested` label. Where it has none, the model does.

    Returns
    -------
    DataFrame
        `doubt` is the SVM's score of the suggested label minus that of the row's own: about 2 in a clear
        case. With several labels, it is twice the score of the likeliest label that the row lacks.
    """
    rows = with_row_numbers(rows)
    n_folds = 3 if len(rows) >= _LARGE else 5
    folds = (places(rows.text, random_state) * n_folds).astype(int)
    found = []
    for fold in progress(range(n_folds), "Checking the labels", delay=1):
        train, held = rows[folds != fold], rows[folds == fold]
        if len(held) and all_labels(train.label).nunique() > 1:
            found.append(_disputed(LinearRival().fit(train.text, train.label), held))
    if not found:
        return pd.DataFrame(columns=_COLUMNS)
    table = pd.concat(found).sort_values(["doubt", "row"], ascending=[False, True], ignore_index=True)
    rules = _reasons(table, {"": book, "full model: ": model})
    return table.assign(rule=[rules.get(place, "none of either model") for place in table.index])[_COLUMNS]


def _disputed(svm: LinearRival, rows: pd.DataFrame) -> pd.DataFrame:
    sums, given = svm.class_sums(rows.text), svm.label_matrix(rows.label.tolist(), len(rows))
    if svm.multilabel_:  # only a missing label counts: the SVM often overlooks one that is rightly there
        doubts = 2 * sums * ~given
    else:  # a label that the SVM never saw cannot be judged
        doubts = (sums - (sums * given).sum(axis=1, keepdims=True)) * given.any(axis=1, keepdims=True)
    table = rows.assign(
        suggested=pd.Series(list(svm.predict(rows.text)), rows.index, object),
        doubt=doubts.max(axis=1).round(2),
        disputed=svm.classes_[doubts.argmax(axis=1)],
    )
    return table[(table.doubt >= _LEAST_DOUBT) & svm.knows(rows.text)]


def _reasons(table: pd.DataFrame, models: Mapping[str, TextClassifier]) -> dict[int, str]:
    """Find, for each row, the first model in which something speaks for the disputed label."""
    found: dict[int, str] = {}
    for prefix, model in models.items():
        codes = table.disputed.map({label: code for code, label in enumerate(model.classes_.tolist())})
        asked = table[codes.notna() & ~table.index.isin(list(found))]
        reasons = model.reasons(asked.text.tolist(), codes[asked.index].to_numpy(np.intp))
        pairs = zip(asked.index, reasons, strict=True)
        found |= {place: prefix + text for place, text in pairs if text not in ("", NO_RULE, ONLY_START)}
    return found
