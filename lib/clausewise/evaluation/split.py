"""A user's table, split so that a text stays on its side when rows are added, removed or reordered."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clausewise.adapters.labels import find
from clausewise.data.corpora import TEST_FRACTION, load_corpus, split_examples
from clausewise.data.labels import all_labels, is_multilabel
from clausewise.data.tables import Examples, read_examples
from clausewise.data.tokens import tokenize_all


@dataclass(frozen=True, eq=False)
class Split:
    """Texts to fit on and texts to score on. Each DataFrame has `text`, `row` and, if labelled, `label`.

    `test_name` is empty where the test texts were held out of the one table.
    """

    name: str
    train: pd.DataFrame
    test: pd.DataFrame
    unlabelled: pd.DataFrame
    notes: list[str]
    test_name: str = ""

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

    A digest of a text's tokens decides its side. So copies of a text stay together, and a rule book that is
    updated on a longer table is never scored on a text that it once learned from. `options` are those of
    `load_corpus`.
    """
    if not Path(source).expanduser().is_file():
        corpus = load_corpus(source, test_file=test_file, random_state=random_state, **options)
        train, test = (rows.assign(row=np.arange(len(rows)) + 1) for rows in (corpus.train, corpus.test))
        notes = [corpus.credit, *corpus.notes]
        return Split(corpus.name, train, test, train[["text", "row"]][:0], notes, "its test set")

    examples = read_examples(source, **options)
    tested = None if test_file is None else read_examples(test_file, **options)
    corpus = split_examples(examples, tested)  # also refuses labels that cannot be learned
    if tested:
        return Split(
            examples.name,
            corpus.train,
            corpus.test,
            _unseen(examples, corpus.test),
            corpus.notes,
            tested.name,
        )
    rows = examples.rows
    held = _held_out(places(rows.text, random_state), all_labels(rows.label))
    if not held.any():
        raise ValueError(f"{examples.name} has too few different texts to hold any out for testing.")
    train, test = (rows[side].reset_index(drop=True) for side in (~held, held))
    return Split(examples.name, train, test, _unseen(examples, test), examples.notes)


def _unseen(examples: Examples, test: pd.DataFrame) -> pd.DataFrame:
    """Return the unlabelled rows, less the copies of test texts, which a teacher would pass on."""
    rows = examples.unlabelled
    return rows if rows.empty else rows[~np.isin(places(rows.text, 0), places(test.text, 0))]


def places(texts: Iterable[str], random_state: int) -> NDArray[np.float64]:
    """Give each text a place from 0 to 1, which depends only on its tokens and the seed."""
    keys = (f"{random_state} {' '.join(tokens)}".encode() for tokens in tokenize_all(list(texts)))
    return np.array([int.from_bytes(hashlib.sha256(key).digest()[:6]) for key in keys]) / 2**48


def _held_out(place: NDArray[np.float64], labels: pd.Series) -> NDArray[np.bool_]:
    """Take the first fifth of the places, or at least one, but leave each label a text to learn from."""
    spare = ~np.isin(place, pd.Series(place[labels.index]).groupby(labels.to_numpy()).max())
    return spare & (place <= max(TEST_FRACTION, place[spare].min(initial=1)))


def as_classes(labels: pd.Series, model: Any) -> pd.Series:
    """Spell a table's labels as a model does. One that the model lacks is kept, as a number if those are."""
    classes = model.classes_.tolist()
    spelling = {label: _as_class(label, classes) for label in all_labels(labels).unique()}
    if is_multilabel(labels):
        return labels.map(lambda cell: [spelling[label] for label in cell])
    return pd.Series([spelling[label] for label in labels], labels.index, object)


def _as_class(label: str, classes: Sequence[Any]) -> Any:
    for spelling in (label, label.removeprefix("'")):  # a spreadsheet-safe file has '=a for =a
        if (place := find(spelling, classes)) is not None:
            return classes[place]
    is_number = type(classes[0]) in (int, float) and label.removeprefix("-").isdecimal()
    return type(classes[0])(label) if is_number else label
