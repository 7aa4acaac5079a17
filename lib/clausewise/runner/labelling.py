"""Label a table of any length with a saved model, a chunk at a time."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

import clausewise
from clausewise._utils.files import replacing
from clausewise._utils.spreadsheet import write_csv
from clausewise.data.headers import Layout
from clausewise.data.tables import Table


def label_table(
    model_file: Path, table: Path, output: Path | None, *, text_column: str | None, encoding: str | None
) -> None:
    """Write each row with its `prediction`, its `probability` and whether it had any `known_words`."""
    if (
        output
        and output.exists()
        and any(path.exists() and output.samefile(path) for path in (table, model_file))
    ):
        raise ValueError(f"--output would replace the input {output}. Choose another file")
    if output and (output.suffix.lower() != ".csv" or output.is_dir()):
        raise ValueError(f"Predictions are written as CSV, so --output must be a .csv file, not {output}")
    model = clausewise.load_model(model_file)
    n_rows = n_unknown = 0
    with _open(output) as file:
        for number, (rows, texts) in enumerate(Table(table, Layout(text_column), encoding).chunks()):
            results = _predictions(model, texts)
            n_rows, n_unknown = n_rows + len(texts), n_unknown + int((~results.known_words).sum())
            results = results.rename(columns={name: _unused(name, rows.columns) for name in results.columns})
            write_csv(pd.concat([rows, results], axis=1), file, header=number == 0)
    note = f"; {n_unknown:,} had no word that the model knows (known_words is False)" if n_unknown else ""
    print(f"Rows labelled: {n_rows:,}{note}", file=sys.stderr)


def _predictions(model: Any, texts: list[str]) -> pd.DataFrame:
    if not texts:
        return pd.DataFrame({"prediction": [], "probability": [], "known_words": np.array([], dtype=bool)})
    chances = model.predict_proba(texts)
    return pd.DataFrame(
        {
            "prediction": model.classes_[chances.argmax(axis=1)],
            "probability": chances.max(axis=1).round(4),
            "known_words": model.knows(texts),
        }
    )


def _unused(name: str, taken: pd.Index) -> str:
    """Keep the user's own column of this name, such as an earlier model's predictions."""
    return name if name not in taken else next(new for n in count(2) if (new := f"{name}_{n}") not in taken)


@contextmanager
def _open(output: Path | None) -> Iterator[IO[str]]:
    options: dict[str, Any] = {"mode": "w", "encoding": "utf-8", "errors": "replace", "newline": ""}
    if output is None:
        with open(sys.stdout.fileno(), closefd=False, **options) as file:
            yield file
    else:
        with replacing(output) as scratch, scratch.open(**options) as file:
            yield file
