import json

import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from clausewise import load_corpus
from clausewise.data import corpora


@pytest.fixture
def labelled(tmp_path):
    def write(labels, name="reviews.csv"):
        texts = [f"{name} number {number}" for number in range(len(labels))]
        pd.DataFrame({"text": texts, "label": labels}).to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return write


def test_the_sample_is_balanced_varied_and_a_quarter_contrasts():
    corpus = load_corpus("sample")
    rows = corpus.pooled
    assert rows.label.value_counts().to_dict() == {"negative": 405, "positive": 405}
    assert rows.text.is_unique
    assert rows[rows.text.str.contains(" but ")].label.value_counts().tolist() == [100, 100]
    assert "model-written and model-labelled" in corpus.credit


def test_the_sample_can_be_learned():
    corpus = load_corpus("sample")
    model = make_pipeline(CountVectorizer(), MultinomialNB()).fit(corpus.train.text, corpus.train.label)
    assert model.score(corpus.test.text, corpus.test.label) > 0.6


def test_one_file_is_split_by_its_texts_and_the_seed(labelled):
    path = labelled(["a"] * 40 + ["b"] * 10)
    corpus = load_corpus(path)
    assert 5 <= len(corpus.test) <= 15
    assert corpus.test.equals(load_corpus(str(path)).test)
    assert not corpus.test.equals(load_corpus(path, random_state=1).test)
    assert (corpus.name, corpus.notes, corpus.validation) == ("reviews.csv", [], None)


def test_spellings_merge_to_the_clean_result_and_are_reported(labelled):
    clean = load_corpus(labelled(["positive", "negative"] * 5)).pooled
    untidy = ["Positive", "negative", "positive ", "negative.", *["positive", "negative"] * 3]
    corpus = load_corpus(labelled(untidy))
    assert corpus.pooled.equals(clean)
    assert "Merged the labels 'Positive', 'positive', 'positive ' as 'positive'." in corpus.notes


def test_a_test_file_takes_the_training_spelling(labelled):
    test_file = labelled(["GOOD"] * 5 + ["odd"], "test.csv")
    corpus = load_corpus(labelled(["good", "bad", "good", "bad", "rare"]), test_file=test_file)
    assert len(corpus.train) == 5
    assert corpus.test.label.tolist() == ["good"] * 5 + ["odd"]
    assert corpus.notes[1:] == [
        "Classes with only one training text: 'rare'.",
        "Test labels never seen in training, so always wrong: 'odd' (1 of 6 test texts).",
    ]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (["007", "7", "None", "NA"], {"007", "7", "None", "NA"}),
        (["1", "1.0", "1E+00", "-1,0", "−1"], {"1", "-1"}),
        (["1.1", "1.10", "1.000", "1"], {"1.1", "1.10", "1.000", "1"}),
        (["C", "C++", "C#"], {"C", "C++", "C#"}),
        (["caf\u00e9", "cafe\u0301", "cafe"], {"caf\u00e9", "cafe"}),
    ],
)
def test_which_labels_are_the_same(labelled, written, read):
    assert set(load_corpus(labelled(written * 3)).train.label) == read


@pytest.mark.parametrize("label", ["NA", "n/a", "NaN", "#DIV/0!", "<NA>", "\\N", "(blank)", "\u200b"])
def test_a_label_that_may_mean_missing_is_pointed_out(labelled, label):
    assert f"{label!r} counts as a class" in load_corpus(labelled(["a", label] * 5)).notes[0]


def test_test_texts_seen_in_training_are_counted(labelled):
    path = labelled(["a", "b"] * 2)
    assert load_corpus(path, test_file=path).notes == ["Test texts that also occur in training: 4 of 4."]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["good", "Good"] * 3, "two classes are needed"),
        (list(range(20)), "set label_column"),
        (list(range(corpora.MAX_CLASSES + 1)) * 2, "limit is 1,000 classes"),
        (["good", "bad"], "too few different texts"),
    ],
)
def test_unusable_labels(labelled, labels, message):
    with pytest.raises(ValueError, match=message):
        load_corpus(labelled(labels))


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(FileNotFoundError, match="sample, mr, r8"):
        load_corpus("imbd")


def test_options_for_files_are_not_silently_ignored():
    with pytest.raises(ValueError, match="test_file can only be set for a file"):
        load_corpus("sample", test_file="mine.csv")


@pytest.mark.parametrize("labels", [[-1] * 4, [0, 1] * 2])
def test_a_test_file_with_other_labels_is_refused(labelled, labels):
    with pytest.raises(ValueError, match=r"No label of the test file hidden\.csv"):
        load_corpus(labelled(["good", "bad"] * 3), test_file=labelled(labels, "hidden.csv"))


def test_lists_of_labels_are_split_too(labelled):
    path = labelled(["a"] * 10 + ["a;b"] * 5 + [""] * 5)
    corpus = load_corpus(path, label_separator=";")
    assert len(corpus.test) and sorted(corpus.pooled.label) == [[]] * 5 + [["a"]] * 10 + [["a", "b"]] * 5
    assert "2 classes" in repr(corpus)
    single = load_corpus(path, test_file=labelled(["A", "b"], "test.csv"), label_separator=";")
    assert single.test.label.tolist() == [["a"], ["b"]]


def test_real_files_are_read_as_they_are(real_data):
    sms = load_corpus(real_data / "sms/sms.tsv", header=False).pooled
    assert sms.label.value_counts().to_dict() == {"ham": 4827, "spam": 747}
    path = real_data / "nlupp/fold0.json"
    intents = {row["text"].strip(): row.get("intents", []) for row in json.loads(path.read_bytes())}
    assert dict(load_corpus(path).pooled[["text", "label"]].to_numpy()) == intents


@pytest.mark.parametrize(
    "flags",
    [
        [[1, 0, 0], [1, 1, 0]],
        [[True, False], [False, True]],
        [[0.9, 0.1], [1e-05, 1.0]],
        ["[1 0 0]", "[0 1 0]"],
        ["[1. 0.]", "[0. 1.]"],
        ["(1, -1)", "(-1, 1)"],
        ["1;0;0", "0;1;1"],
        ["{1,0,0}", "{0,1,1}"],
        ["c(1, 0)", "c(0, 1)"],
        ["[np.int64(1), np.int64(0)]", "[np.int64(0), np.int64(1)]"],
    ],
)
@pytest.mark.parametrize("suffix", ["parquet", "csv"])
def test_a_flag_for_each_position_is_refused(tmp_path, flags, suffix):
    rows = pd.DataFrame({"text": [f"text {n}" for n in range(20)], "label": flags * 10})
    getattr(rows, f"to_{suffix}")(tmp_path / f"flags.{suffix}", index=False)
    with pytest.raises(ValueError, match="Give each text the names of its labels"):
        load_corpus(tmp_path / f"flags.{suffix}", label_separator=";" if ";" in flags[0] else None)


@pytest.mark.parametrize("lists", [[[0], [0, 1], [1]], [[0, 1], [1, 2], [0, 2]]])
def test_lists_of_numbered_labels_are_not_taken_for_flags(labelled, lists):
    labels = load_corpus(labelled(lists * 10)).pooled.label
    assert {tuple(map(int, cell)) for cell in labels} == set(map(tuple, lists))
