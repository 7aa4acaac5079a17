"""Labelled text, split for training and testing: a benchmark, the bundled sample, or a user's table."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from clausewise.data import RESOURCES
from clausewise.data.benchmarks import BENCHMARKS, load_crowd_labels, read_benchmark
from clausewise.data.labels import (
    all_labels,
    is_multilabel,
    joined_labels_note,
    merge_spellings,
    quoted,
    split_notes,
)
from clausewise.data.splits import TEST_FRACTION, hold_out, hold_out_table
from clausewise.data.tables import TableTexts, read_examples

__all__ = ["Corpus", "load_corpus", "load_crowd_labels"]

NAMES = ("sample", *BENCHMARKS)
MAX_CLASSES = 1_000
_COLUMNS = ["text", "label"]
_SAMPLE_CREDIT = "Review sentences, model-written and model-labelled. They show the method and prove nothing."


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Labelled texts. Each split is a DataFrame with the columns `text` and `label`.

    A label is a string or, where a text can have several, a list of strings.

    Attributes
    ----------
    name : str
        The corpus's name, or the file's name with its suffix.
    train, test : DataFrame
    validation : DataFrame or None
        The corpus's own validation split. Only SST-2 has one.
    notes : list of str
        What was merged or dropped in reading, and what about the labels or the split affects a score.
    credit : str
        Whose work the corpus is. Empty for a user's file.
    """

    name: str
    train: pd.DataFrame
    test: pd.DataFrame
    validation: pd.DataFrame | None = None
    notes: list[str] = field(default_factory=list)
    credit: str = ""

    @property
    def pooled(self) -> pd.DataFrame:
        """All rows, with a `split` column that says train, validation or test."""
        splits = {"train": self.train, "validation": self.validation, "test": self.test}
        frames = [rows.assign(split=split) for split, rows in splits.items() if rows is not None]
        return pd.concat(frames, ignore_index=True)

    def __repr__(self) -> str:
        sizes = f"{len(self.train):,} training and {len(self.test):,} test texts"
        n_classes = all_labels(self.train.label).nunique()
        return f"<Corpus {self.name}: {sizes}, {n_classes} classes, {len(self.notes)} notes>"


def load_corpus(
    source: str | os.PathLike[str],
    *,
    test_file: str | os.PathLike[str] | None = None,
    text_column: str | int | None = None,
    label_column: str | int | None = None,
    header: bool | int = True,
    encoding: str | None = None,
    label_separator: str | None = None,
    random_state: int | None = 0,
) -> Corpus:
    """Load a corpus by name, or from a CSV, TSV, JSON, JSON Lines, Excel or Parquet file.

    Parameters
    ----------
    source : str or path
        One of sample, mr, r8, r52, trec, sst2 and banking77, or a file.
    test_file : str or path, optional
        A second file, for testing. Without it about a fifth of `source` is held out: the same rows as
        `clausewise train` holds out. A digest of a text decides its side, so its copies stay together.
    text_column, label_column : str or int, optional
        The columns to read, by name or by number from 1, if they do not have the usual names.
    header : bool or int, default=True
        False if the file has no header, or the header's row number if it is not found.
    encoding : str, optional
        The encoding of text files that are not UTF-8, such as "cp1252".
    label_separator : str, optional
        The mark between a text's labels, such as ";". A column of lists needs none.
    random_state : int or None, default=0
        Seeds the split of a single file and of the sample. The benchmarks have fixed splits.

    Examples
    --------
    >>> list(load_corpus("sample").train.columns)
    ['text', 'label']
    """
    options: dict[str, Any] = {
        "text_column": text_column,
        "label_column": label_column,
        "encoding": encoding,
        "label_separator": label_separator,
    }
    if (name := corpus_name(source)) is None:
        paths = [source] if test_file is None else [source, test_file]
        files = [read_examples(path, header=header, **options) for path in paths]
        corpus = split_examples(*files, random_state=random_state)
        return replace(corpus, train=corpus.train[_COLUMNS], test=corpus.test[_COLUMNS])

    options |= {"test_file": test_file, "header": None if header is True else header}
    if given := [key for key, value in options.items() if value is not None]:
        raise ValueError(f"{' and '.join(given)} can only be set for a file, and {name!r} is a named corpus.")
    if name == "sample":
        rows = read_examples(RESOURCES / "sample.tsv").rows[_COLUMNS]
        parts = hold_out(rows.label, TEST_FRACTION, random_state)
        train, test = (rows.iloc[part].reset_index(drop=True) for part in parts)
        return Corpus(name, train, test, credit=_SAMPLE_CREDIT)
    splits, notes = read_benchmark(name)
    notes += split_notes(splits["train"], splits["test"])
    return Corpus(name, **splits, notes=notes, credit=BENCHMARKS[name].credit)


def corpus_name(source: str | os.PathLike[str]) -> str | None:
    """Return the corpus that `source` names, or None if it is a file."""
    if isinstance(source, str) and (name := source.strip().lower().replace("sst-2", "sst2")) in NAMES:
        return name
    if not Path(source).expanduser().is_file():
        raise FileNotFoundError(f"{str(source)!r} is neither a file nor a corpus ({', '.join(NAMES)}).")
    return None


def split_examples(
    examples: TableTexts, test: TableTexts | None = None, *, random_state: int | None = 0
) -> Corpus:
    """Check that a file's labels can be learned, and hold out a fifth unless there is a test file.

    The splits keep the column `row`.
    """
    files = [examples] if test is None else [examples, test]
    tables, merged = merge_spellings([file.rows for file in files])
    _check_classes(examples.name, tables[0].label)
    if test is None:
        parts = hold_out_table(tables[0], random_state)
        tables = [tables[0].iloc[part].reset_index(drop=True) for part in parts]
        if tables[1].empty:
            raise ValueError(f"{examples.name} has too few different texts to hold any out for testing.")
    else:
        known, tested = (all_labels(table.label).unique() for table in tables)
        if set(known).isdisjoint(tested):
            raise ValueError(
                f"No label of the test file {test.name} ({quoted(tested, 4)}) occurs in {examples.name} "
                f"({quoted(known, 4)}). Give it the same labels, or leave out test_file to hold out a fifth."
            )
        if any(is_multilabel(table.label) for table in tables):
            tables = [table.assign(label=table.label.map(_as_list)) for table in tables]
    notes = [*(note for file in files for note in file.notes), *merged, *split_notes(*tables)]
    return Corpus(examples.name, tables[0], tables[1], notes=notes)


def _as_list(label: str | list[str]) -> list[str]:
    return label if isinstance(label, list) else [label]


def _check_classes(name: str, labels: pd.Series) -> None:
    classes = all_labels(labels).unique()
    if len(classes) < 2:
        raise ValueError(f"{name} has only the label {quoted(classes)}; two classes are needed.")
    if len(classes) > MAX_CLASSES or len(classes) == len(all_labels(labels)) > 2:
        advice = (
            joined_labels_note(labels) or "If that is the wrong column, set label_column (--label-column)."
        )
        raise ValueError(
            f"{name} has {len(classes):,} different labels for {len(labels):,} texts. Labels must repeat, "
            f"and the limit is {MAX_CLASSES:,} classes. {advice}"
        )
