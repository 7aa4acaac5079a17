"""The texts of notebook 06: the split of `load_corpus`, with row numbers and the unlabelled rows."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from clausewise.adapters.labels import find
from clausewise.data.corpora import corpus_name, load_corpus, split_examples
from clausewise.data.labels import all_labels, is_multilabel
from clausewise.data.splits import places
from clausewise.data.tables import read_examples


@dataclass(frozen=True, eq=False)
class Split:
    """Texts to fit on and texts to score on. Each DataFrame has `text`, `row` and, if labelled, `label`.

    `test_name` is empty where the test texts were held out of the one table. `path` and `options` say how
    that table was read, and a named corpus has neither.
    """

    name: str
    train: pd.DataFrame
    test: pd.DataFrame
    unlabelled: pd.DataFrame
    notes: list[str]
    test_name: str = ""
    path: Path | None = None
    options: dict[str, Any] = field(default_factory=dict)

    @property
    def test_file(self) -> str:
        """The table whose rows the test texts' `row` counts."""
        return (self.test_name or self.name) if self.path else f"the test set of {self.name}"

    @property
    def multilabel(self) -> bool:
        return is_multilabel(self.train.label)

    @property
    def rows(self) -> pd.DataFrame:
        """The labelled rows of the table `name`, in its order."""
        parts = [self.train] if self.test_name else [self.train, self.test]
        return pd.concat(parts).sort_values("row", ignore_index=True)

    @property
    def commonest(self) -> Any:
        """The commonest training label, or the commonest list of labels."""
        cells = (tuple(sorted(cell)) if self.multilabel else cell for cell in self.train.label)
        [(winner, _)] = Counter(cells).most_common(1)
        return list(winner) if self.multilabel else winner

    def spelt_like(self, model: Any) -> "Split":
        """Return the split with each label as the model has it, such as 1 for "1"."""
        train, test = (rows.assign(label=as_classes(rows.label, model)) for rows in (self.train, self.test))
        return replace(self, train=train, test=test)

    def __str__(self) -> str:
        held = f"the {len(self.test):,} texts of {self.test_name}"
        if not self.test_name:
            held = f"the other {len(self.test):,}, which were held out"
        return (
            f"The models were fitted on {len(self.train):,} texts of {self.name}, with "
            f"{all_labels(self.train.label).nunique():,} labels, and scored on {held}."
        )


def split_table(
    source: str | os.PathLike[str],
    *,
    test_file: str | os.PathLike[str] | None = None,
    random_state: int = 0,
    **options: Any,
) -> Split:
    """Read a table, or a corpus by name, and hold out about a fifth of it unless it has a test set.

    It holds out the rows that `load_corpus` does, and `options` are that function's.
    """
    if corpus_name(source):
        corpus = load_corpus(source, test_file=test_file, random_state=random_state, **options)
        train, test = (rows.assign(row=np.arange(len(rows)) + 1) for rows in (corpus.train, corpus.test))
        notes = [corpus.credit, *corpus.notes]
        return Split(corpus.name, train, test, train[["text", "row"]][:0], notes, "its test set")

    examples = read_examples(source, **options)
    tested = None if test_file is None else read_examples(test_file, **options)
    corpus = split_examples(examples, tested, random_state=random_state)
    unlabelled = examples.unlabelled
    if len(unlabelled):  # a teacher would pass on what it makes of a copy of a test text
        unlabelled = unlabelled[~np.isin(places(unlabelled.text), places(corpus.test.text))]
    test_name, path = tested.name if tested else "", Path(source).expanduser()
    return Split(corpus.name, corpus.train, corpus.test, unlabelled, corpus.notes, test_name, path, options)


def as_classes(labels: pd.Series, model: Any) -> pd.Series:
    """Spell a table's labels as a model does. One that the model lacks is kept, as a number if those are."""
    classes = model.classes_.tolist()
    spelling = {label: _as_class(label, classes) for label in all_labels(labels).unique()}
    if is_multilabel(labels):
        return labels.map(lambda cell: [spelling[label] for label in cell])
    return pd.Series([spelling[label] for label in labels], labels.index, object)


def _as_class(label: Any, classes: Sequence[Any]) -> Any:
    for spelling in (label, str(label).removeprefix("'")):  # a workbook made from our CSV has '=a for =a
        if (place := find(spelling, classes)) is not None:
            return classes[place]
    is_number = type(classes[0]) in (int, float) and str(label).removeprefix("-").isdecimal()
    return type(classes[0])(label) if is_number else label
