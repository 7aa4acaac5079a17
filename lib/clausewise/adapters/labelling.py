"""Label a table of any length with a saved model, a chunk at a time."""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import pandas as pd

from clausewise._utils.outputs import check_not_input
from clausewise._utils.spreadsheet import write_csv
from clausewise.adapters.loading import load_model
from clausewise.data.headers import Layout
from clausewise.data.labels import fold
from clausewise.data.table_formats import HEADER_WITHIN
from clausewise.data.table_writers import unused_name, write_table
from clausewise.data.tables import Table

_RULES_KEY = re.compile(rb"(?i)(?:^|[\r\n{,])[ \t]*+['\"]?rules['\"]?[ \t]*:")
_PREDICTIONS = re.compile(rb"PAR1|(?:\[\r?\n)?(?>[^\r\n]*?probability)[^\r\n]*?known_words")  # by row 1


def label_table(
    model_file: str | os.PathLike[str],
    table: str | os.PathLike[str],
    output: str | os.PathLike[str] | None = None,
    *,
    text_column: str | int | None = None,
    header: bool | int = True,
    encoding: str | None = None,
    label_separator: str | None = None,
) -> None:
    """Write each row of a table with a model's decision, and a summary to standard error.

    The format is the one that `output` names; without it, CSV goes to standard output. A text's several
    labels are written as a list, or joined by `label_separator`. The other options are `load_corpus`'s.
    """
    target = None if output is None else Path(output).expanduser()
    if target:
        check_not_input(target, [table, model_file])
        if _holds_rules(target):
            raise ValueError(
                f"{output} is a rule file, which predictions never replace. Choose another --output"
            )
    opened = Table(table, Layout(text_column, header=header), encoding)
    model = load_model(model_file)
    totals: Counter[str] = Counter()

    def labelled() -> Iterator[pd.DataFrame]:
        for rows, texts in opened.chunks():
            results = _decisions(model, texts, label_separator)
            totals.update(
                rows=len(texts), unknown=(~results.known_words).sum(), empty=results.prediction.isna().sum()
            )
            # The user's own column of such a name, an earlier model's predictions for one, is kept.
            results.columns = [unused_name(name, opened.columns) for name in results.columns]
            yield pd.concat([rows, results], axis=1)

    if target:
        write_table(labelled(), target, opened.source.types)
    else:
        with open(
            sys.stdout.fileno(), "w", encoding="utf-8", errors="replace", newline="", closefd=False
        ) as file:
            for number, chunk in enumerate(labelled()):
                write_csv(chunk, file, header=number == 0)
    print(*opened.source.notes, _summary(totals, opened.columns[opened.text_at]), sep="\n", file=sys.stderr)


def _holds_rules(path: Path) -> bool:
    """Tell a rule file by its layout, since one that is being edited may not load."""
    from clausewise.rulebook.record import MAX_BYTES  # a full model does not need pydantic

    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(MAX_BYTES)
    if not start.startswith(b"PK"):  # JSON is YAML too
        start = start.lstrip(b"\xef\xbb\xbf\xfe\xff").replace(b"\0", b"")  # a byte-order mark, and UTF-16
        return not _PREDICTIONS.match(start) and bool(_RULES_KEY.search(start))
    from openpyxl import load_workbook

    with suppress(Exception), closing(load_workbook(path, read_only=True)) as book:  # damage takes any form
        for sheet in book:
            rows = (
                {fold(str(cell)) for cell in row}
                for row in sheet.iter_rows(max_row=HEADER_WITHIN, values_only=True)
            )
            if fold(sheet.title) == "rules" or any({"label", "points", "when"} <= row for row in rows):
                return True
    return False


def _decisions(model: Any, texts: list[str], label_separator: str | None) -> pd.DataFrame:
    decided = model.decide(texts)
    labels = decided.label.tolist()
    if model.multilabel_ and label_separator:
        labels = [label_separator.join(map(str, cell)) for cell in labels]
    guesses = pd.Series(labels, dtype=object)
    results = pd.DataFrame(
        {
            "prediction": guesses,
            "probability": decided.probability.round(4),
            "known_words": model.knows(texts),
            "unsure": decided.unsure,
            "reason": decided.reason,
        }
    )
    if model.min_lead_ is None:
        return results
    return results.assign(prediction=guesses.where(~decided.unsure, None), best_guess=guesses)


def _summary(totals: Counter[str], column: str) -> str:
    parts = [f"Rows labelled from the column {column!r}: {totals['rows']:,}"]
    if totals["unknown"]:
        parts.append(f"{totals['unknown']:,} had no word that the model knows (known_words is False)")
    if totals["empty"]:
        parts.append(
            f"{totals['empty']:,} have an empty prediction, as the model is unsure at its saved precision"
        )
    return "; ".join(parts) + "."
