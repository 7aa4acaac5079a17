"""Labelled text, split for training and testing: a benchmark, the bundled sample, or a user's table."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from clausewise.data import RESOURCES
from clausewise.data.benchmarks import BENCHMARKS, load_crowd_labels, read_benchmark
from clausewise.data.labels import merge_spellings, quoted, split_notes
from clausewise.data.splits import hold_out
from clausewise.data.tables import read_table

__all__ = ["Corpus", "load_corpus", "load_crowd_labels"]

NAMES = ("sample", *BENCHMARKS)
TEST_FRACTION = 0.2
MAX_CLASSES = 1_000
_SAMPLE_CREDIT = "Review sentences, model-written and model-labelled. They show the method and prove nothing."


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Labelled texts. Each split is a DataFrame with the string columns `text` and `label`.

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
        return f"<Corpus {self.name}: {sizes}, {self.train.label.nunique()} classes, {len(self.notes)} notes>"


def load_corpus(
    source: str | os.PathLike[str],
    *,
    test_file: str | os.PathLike[str] | None = None,
    text_column: str | None = None,
    label_column: str | None = None,
    encoding: str | None = None,
    random_state: int | None = 0,
) -> Corpus:
    """Load a corpus by name, or from a CSV, TSV, JSON Lines, Excel or Parquet file.

    Parameters
    ----------
    source : str or path
        One of sample, mr, r8, r52, trec, sst2 and banking77, or a file with a header row.
    test_file : str or path, optional
        A second file, for testing. Without it a fifth of `source` is held out, stratified by label.
    text_column, label_column : str, optional
        The columns to read, when their names do not give them away.
    encoding : str, optional
        The encoding of text files that are not UTF-8, such as "cp1252".
    random_state : int or None, default=0
        Seeds the split of a single file and of the sample. The benchmarks have fixed splits.

    Examples
    --------
    >>> list(load_corpus("sample").train.columns)
    ['text', 'label']
    """
    options = {"text_column": text_column, "label_column": label_column, "encoding": encoding}
    name = source.strip().lower().replace("sst-2", "sst2") if isinstance(source, str) else None
    if name not in NAMES:
        path = Path(source).expanduser()
        if not path.is_file():
            raise FileNotFoundError(f"{str(source)!r} is neither a file nor a corpus ({', '.join(NAMES)}).")
        paths = [path] if test_file is None else [path, Path(test_file)]
        tables = [read_table(path, **options) for path in paths]
        notes = [note for _, table_notes in tables for note in table_notes]
        return _from_tables(path.name, [rows for rows, _ in tables], notes, random_state)

    if given := [key for key, value in {**options, "test_file": test_file}.items() if value is not None]:
        raise ValueError(f"{' and '.join(given)} can only be set for a file, and {name!r} is a named corpus.")
    if name == "sample":
        rows, _ = read_table(RESOURCES / "sample.tsv")
        return _from_tables(name, [rows], [], random_state, _SAMPLE_CREDIT)
    splits, notes = read_benchmark(name)
    notes += split_notes(splits["train"], splits["test"])
    return Corpus(name, **splits, notes=notes, credit=BENCHMARKS[name].credit)


def _from_tables(
    name: str, tables: list[pd.DataFrame], notes: list[str], random_state: int | None, credit: str = ""
) -> Corpus:
    tables, merged = merge_spellings(tables)
    classes = tables[0].label.unique()
    if len(classes) < 2:
        raise ValueError(f"Every text in {name} has the label {quoted(classes)}; two classes are needed.")
    if len(classes) > MAX_CLASSES or len(classes) == len(tables[0]) > 2:
        raise ValueError(
            f"{name} has {len(classes):,} different labels for {len(tables[0]):,} texts. Labels must repeat, "
            f"and the limit is {MAX_CLASSES:,} classes. If that is the wrong column, set label_column."
        )
    if len(tables) == 1:
        parts = hold_out(tables[0].label, TEST_FRACTION, random_state)
        tables = [tables[0].iloc[part].reset_index(drop=True) for part in parts]
    train, test = tables
    if test.empty:
        raise ValueError(f"{name} has too few texts to hold any out for testing.")
    return Corpus(name, train, test, notes=[*notes, *merged, *split_notes(train, test)], credit=credit)
