import io

import pandas as pd
import pytest

from clausewise import load_corpus, load_model
from clausewise.evaluation.split import as_classes, split_table


@pytest.fixture
def split(tmp_path):
    def write_and_split(rows):
        rows.to_csv(tmp_path / "mine.csv", index=False)
        return split_table(tmp_path / "mine.csv")

    return write_and_split


@pytest.fixture(scope="module")
def rows():
    return load_corpus("sample").pooled[["text", "label"]]


def test_a_text_keeps_its_side_when_the_table_grows_and_is_reordered(split, rows):
    before, after = split(rows[:500]), split(rows[::-1])
    assert set(before.test.text) <= set(after.test.text)
    assert set(before.train.text) <= set(after.train.text)
    assert 0.15 < len(after.test) / len(rows) < 0.25


def test_no_copy_of_a_held_out_text_is_learned_from_with_or_without_a_label(split, rows):
    copies = rows.assign(text=rows.text.str.upper())
    parts = split(pd.concat([rows, copies, copies.assign(label="")]))
    seen = pd.concat([parts.train.text, parts.unlabelled.text]).str.lower()
    assert not parts.test.text.str.lower().isin(seen).any()
    assert len(parts.unlabelled) == len(parts.train) / 2


def test_train_and_load_corpus_hold_out_the_same_rows(split, rows, tmp_path):
    parts, corpus = split(rows), load_corpus(tmp_path / "mine.csv")
    assert parts.test[["text", "label"]].equals(corpus.test)
    assert parts.train[["text", "label"]].equals(corpus.train)


def test_every_label_keeps_a_text_to_learn_from(split, rows):
    rare = rows.assign(label=[*range(50), *["common"] * (len(rows) - 50)])
    assert split(rare).train.label.nunique() == 51


def test_row_numbers_are_those_of_a_spreadsheet(split, rows):
    assert split(rows).rows.set_index("row").text[2] == rows.text[0]


def test_labels_are_spelt_as_the_model_has_them():
    book = load_model(io.BytesIO(b"format: 1\nlabel_type: integer\nstart: {0: 0, 1: 0}\nrules: []"))
    assert as_classes(pd.Series(["1", "0", "7"]), book).tolist() == [1, 0, 7]
