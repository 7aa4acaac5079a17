"""A model's mistakes, and the rules behind them."""

from collections import defaultdict
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from clausewise._utils.templates import NO_LABEL
from clausewise.evaluation.scores import label_sets, predictions_of
from clausewise.rulebook.book import Book
from clausewise.rulebook.estimator import RuleBook
from clausewise.rulebook.explanation import NO_RULE
from clausewise.rulebook.matching import applies, counted

_N_RULES = 3
_TOO_FEW = "too few points for the label"


def with_row_numbers(rows: pd.DataFrame) -> pd.DataFrame:
    """Return the rows with a column `row`, which is their index unless they have one."""
    return (rows if "row" in rows else rows.assign(row=list(rows.index))).reset_index(drop=True)


def confused_pairs(
    book: Any, rows: pd.DataFrame, n_pairs: int | None = 10, n_texts: int | None = 3
) -> pd.DataFrame:
    """List a book's commonest mistakes on rows with a `text` and a `label`. None for a number means all.

    Each pair of a missed `label` and a wrongly `predicted` one has its `count`, and a few of its texts with
    their `row` and the `rules` that did most to put the wrong label ahead.
    """
    rows, places = with_row_numbers(rows), defaultdict(list)
    answers = zip(label_sets(rows.label), label_sets(predictions_of(book, rows.text)), strict=True)
    for place, (given, found) in enumerate(answers):
        if given != found:
            for pair in product(*(sorted(part) or [NO_LABEL] for part in (given - found, found - given))):
                places[pair].append(place)
    pairs = sorted(places, key=lambda pair: -len(places[pair]))[:n_pairs]
    cells = [(*pair, len(places[pair]), place) for pair in pairs for place in places[pair][:n_texts]]
    table = pd.DataFrame(cells, columns=["label", "predicted", "count", "place"])
    table = table.join(rows[["row", "text"]], on="place").drop(columns="place")
    if isinstance(book, RuleBook):
        return table.assign(rules=_misleading(book.book_, table))
    codes = table.predicted.map({label: code for code, label in enumerate(book.classes_.tolist())}).dropna()
    reasons = book.reasons(table.text[codes.index].tolist(), codes.to_numpy(np.intp))
    return table.assign(
        rules=pd.Series(reasons, codes.index, object).reindex(table.index, fill_value=_TOO_FEW)
    )


def _misleading(book: Book, mistakes: pd.DataFrame) -> list[str]:
    """Rank the counted rules, and the starting points, by what they add to the wrong label's lead."""
    applied = counted(book, applies(book, mistakes.text.tolist()))
    found = []
    for row, (missed, wrong) in enumerate(zip(mistakes.label, mistakes.predicted, strict=True)):
        rules = [
            book.rules[n] for n in sorted(applied.indices[applied.indptr[row] : applied.indptr[row + 1]])
        ]
        if not rules:
            found.append(NO_RULE)
            continue
        effects = []
        for rule in rules:
            remark = (
                f" for {missed}"
                if rule.label == missed
                else f", priority {rule.priority}" * (rule.priority > 0)
            )
            gain = rule.points * ((rule.label == wrong) - (rule.label == missed))
            effects.append((gain, f"{rule.when} ({rule.points:+}{remark})"))
        if not book.multilabel and not rules[0].priority:
            gap = book.start.get(wrong, 0) - book.start.get(missed, 0)
            effects.append((gap, f"starting points ({gap:+})"))
        ranked = [words for gain, words in sorted(effects, key=lambda effect: -effect[0]) if gain > 0]
        found.append("; ".join(ranked[:_N_RULES]) or (_TOO_FEW if book.multilabel else "a tie"))
    return found
