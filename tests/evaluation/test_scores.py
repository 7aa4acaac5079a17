import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score, precision_recall_fscore_support
from sklearn.preprocessing import MultiLabelBinarizer

from clausewise import RuleBook, RuleClassifier, load_corpus
from clausewise.evaluation.rival import LinearRival
from clausewise.evaluation.scores import (
    answer_rates,
    compare_in_words,
    f1,
    f1_interval,
    score_classes,
    score_models,
)
from clausewise.evaluation.suspects import suspect_labels

letters = st.sampled_from("abc")


@given(st.lists(st.tuples(letters, letters), min_size=1))
def test_class_scores_are_scikit_learns(pairs):
    labels, predicted = map(list, zip(*pairs, strict=True))
    ours = score_classes(labels, predicted)
    theirs = precision_recall_fscore_support(labels, predicted, labels=list(ours.label), zero_division=np.nan)
    np.testing.assert_allclose(ours[["precision", "recall", "f1", "texts"]].T, theirs)
    assert ours.f1.is_monotonic_increasing
    assert f1(labels, predicted, "macro") == pytest.approx(f1_score(labels, predicted, average="macro"))


def test_the_interval_of_micro_f1_is_about_that_of_the_accuracy_which_it_equals():
    labels, predicted = [0, 1] * 200, [0, 1] * 150 + [1, 0] * 50
    assert f1_interval(labels, predicted, "micro") == pytest.approx((0.75, 0.705, 0.79), abs=0.01)


@given(st.lists(st.tuples(*[st.lists(letters, unique=True)] * 2), min_size=1))
def test_micro_f1_is_scikit_learns(pairs):
    labels, predicted = zip(*pairs, strict=True)
    matrices = map(MultiLabelBinarizer(classes=list("abc")).fit_transform, (labels, predicted))
    assert f1(labels, predicted, "micro") == pytest.approx(
        f1_score(*matrices, average="micro", zero_division=0)
    )


def test_the_comparison_follows_the_paired_test():
    n_wrong = {"book": 100, "model": 0, "SVM": 101, "majority": 500}
    predictions = {name: (np.arange(1000) < count).tolist() for name, count in n_wrong.items()}
    assert compare_in_words(score_models([False] * 1000, predictions)) == (
        "The book is significantly more accurate than the majority, and less accurate than the model. "
        "It does not differ significantly from the SVM."
    )


@pytest.fixture(scope="module")
def corpus():
    return load_corpus("sample")


def test_answer_rates_leave_the_model_alone_and_admit_what_is_out_of_reach(corpus):
    svm = LinearRival().fit(corpus.train.text, corpus.train.label)
    rates = answer_rates({"SVM": svm}, corpus.test, [0.5, 0.99]).set_index("target")
    assert rates.answered[0.5] > 0.9 and np.isnan(rates.answered[0.99])
    assert svm.min_lead_ is None


def test_a_swapped_label_comes_first_with_the_rule_that_disagrees():
    topics = {"theft": "stolen", "post": "arrived", "fees": "charge"}
    cells = [(f"{word} {filler} card", label) for label, word in topics.items() for filler in range(40)]
    rows = pd.DataFrame(cells, columns=["text", "label"]).assign(row=lambda rows: rows.index + 2)
    rows.loc[7, "label"] = "fees"
    book = RuleBook(max_terms=3).fit(rows.text, rows.label)
    first = suspect_labels(rows, book, RuleClassifier().fit(rows.text, rows.label)).iloc[0]
    assert (first.row, first.label, first.suggested) == (9, "fees", "theft")
    assert first.rule.startswith("stolen (+")
