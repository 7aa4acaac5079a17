"""The texts that notebook 07 audits a model on."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from clausewise._utils.checks import check_number
from clausewise.data.corpora import load_corpus
from clausewise.data.labels import is_multilabel
from clausewise.data.tables import read_examples


@dataclass(frozen=True)
class AuditTexts:
    """Texts to audit on, their labels if they have any, and any training split."""

    name: str
    texts: pd.Series
    labels: pd.Series | None
    train: pd.DataFrame | None
    notes: list[str]

    def __str__(self) -> str:
        kind = "texts without labels" if self.labels is None else "labelled texts"
        return f"{len(self.texts):,} {kind} from {self.name}"


def read_audit_texts(
    dataset: str, *, split: bool = False, most: int | None = None, random_state: int = 0, **options: Any
) -> AuditTexts:
    """Read every row of a table, or the test split of a named corpus. `options` are those of `load_corpus`.

    With `split`, a table too is split into training and test texts. Of more than `most` texts, that many are
    drawn at random.
    """
    if most is not None:
        check_number("n_texts", most, 1, whole=True)
    if Path(dataset).expanduser().is_file() and not split:
        examples = read_examples(dataset, require_labels=False, **options)
        name, rows, train, notes = examples.name, examples.rows, None, list(examples.notes)
        if len(examples.unlabelled) > len(rows):
            if len(rows):
                notes.append("The labels were not used, because most texts have none.")
            rows = pd.concat([rows, examples.unlabelled])[["text", "row"]]
        rows = rows.set_index("row").sort_index()
    else:
        corpus = load_corpus(dataset, random_state=random_state, **options)
        name, rows, train = f"the test split of {corpus.name}", corpus.test, corpus.train
        notes = [corpus.credit] if corpus.credit else list(corpus.notes)
    if rows.empty:
        raise ValueError(f"{name} has no texts.")
    if "label" in rows and is_multilabel(rows.label):
        notes.append("The labels were not used, because a text can have several.")
        rows, train = rows[["text"]], None
    if most is not None and len(rows) > most:
        notes.append(f"These are {most:,} of {len(rows):,} texts, drawn at random; n_texts sets how many.")
        rows = rows.sample(most, random_state=random_state).sort_index()
    return AuditTexts(name, rows.text, rows.get("label"), train, notes)
