import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline

from clausewise import RuleBook, RuleClassifier, teach
from clausewise.rules.targets import Targets
from clausewise.teaching.teachers import fit_teacher


def linear(texts, labels):
    return make_pipeline(CountVectorizer(), LogisticRegression()).fit(texts, labels)


def lessons(spy):
    return [(texts, targets) for texts, targets in spy.fits if isinstance(targets, Targets)]


@pytest.mark.parametrize(
    "student",
    [RuleBook(16), RuleBook(16, min_precision=0.5), RuleClassifier(random_state=0)],
    ids=["book", "precise book", "machine"],
)
def test_a_student_learns_words_that_no_labelled_text_has(student, encoder, reviews):
    texts, labels = reviews(40, n_words=2)
    test = reviews(200, seed=1)
    assert student.fit(texts, labels).score(*test) < 0.75
    assert teach(student, texts, labels, unlabelled=reviews(400, seed=2)[0], teacher=encoder) is student
    assert student.score(*test) > 0.95
    assert student.agreement_ > 0.9
    assert not hasattr(student.fit(texts, labels), "agreement_")


def test_a_saved_student_needs_neither_torch_nor_the_teacher(tmp_path, encoder, reviews):
    teach(RuleBook(16), *reviews(60), teacher=encoder).save(tmp_path / "rules.yaml")
    code = "import sys, clausewise as c; print(c.load_model(sys.argv[1]).predict(['dull']), *sys.modules)"
    words = subprocess.check_output([sys.executable, "-c", code, tmp_path / "rules.yaml"], text=True).split()
    assert words[0] == "['bad']"
    assert not {"torch", "clausewise.teaching"} & set(words)


def test_a_classifier_teaches_without_labels_and_in_its_own_order_of_classes(reviews):
    model = linear(*reviews(200))

    def backwards(texts):
        return pd.DataFrame(model.predict_proba(texts)[:, ::-1], columns=["good", "bad"])

    book = teach(RuleBook(16), reviews(300, seed=1)[0], teacher=backwards)
    assert book.score(*reviews(200, seed=2)) == book.agreement_ == 1


def test_a_tuned_threshold_is_passed_on(reviews):
    texts, labels = reviews(200)
    strict = FixedThresholdClassifier(linear(texts, labels), threshold=0.99).fit(texts, labels)
    strict.threshold = np.quantile(strict.predict_proba(texts)[:, 1], 0.75)
    teacher = fit_teacher(strict, texts)
    assert teacher.predict(texts).tolist() == strict.predict(texts).tolist() != labels
    np.testing.assert_allclose(teacher.predict_proba(texts).sum(axis=1), 1)


def test_a_class_that_a_teacher_rarely_gives_is_kept(reviews):
    texts = reviews(600)[0]
    texts[1] = "refund please"

    def rules(some):
        return ["money" if "refund" in text else "warm" if "warm" in text else "other" for text in some]

    assert teach(RuleBook(8), texts, teacher=rules).classes_.tolist() == ["money", "other", "warm"]


def test_own_labels_outrank_the_teachers(spy, reviews):
    teacher = linear(*reviews(200))
    texts, labels = reviews(60, n_words=3, seed=1)
    labels = ["bad" if "fine" in text else label for text, label in zip(texts, labels, strict=True)]
    copies = [text.upper() + "!" for text in texts]
    with pytest.warns(UserWarning, match="worse than the student alone"):
        teach(spy, texts, labels, unlabelled=copies + reviews(30, seed=2)[0], teacher=teacher)
    shown, targets = lessons(spy)[0]
    own = [shown.index(text) for text in texts]
    assert targets.classes[targets.codes[own]].tolist() == labels
    assert (targets.matrix[own].data == 1).all()
    assert targets.weights[own].min() > np.delete(targets.weights, own).max()
    assert not set(copies) & set(shown)


@pytest.mark.filterwarnings("error")
def test_an_encoder_that_knows_nothing_is_reported(encoder, reviews):
    teach(RuleBook(16), *reviews(100), teacher=encoder)
    encoder.knowledge = 0
    with pytest.warns(UserWarning, match=r"worse than the student alone: it gets [3-6]\d\.\d% of 100 of"):
        teach(RuleBook(16), *reviews(100), teacher=encoder)


@pytest.mark.parametrize("n_unlabelled", [0, 100, 2500])
def test_agreement_is_measured_on_texts_that_the_student_never_saw(spy, encoder, reviews, n_unlabelled):
    texts, labels = reviews(50)
    more = reviews(n_unlabelled, seed=1)[0]
    teach(spy, texts, labels, unlabelled=more + [text.title() for text in more], teacher=encoder)
    shown, held = spy.predictions[-1]
    assert len(held) >= 10
    assert set(held) <= set(texts + more)
    assert not {text.lower() for text in held} & {text.lower() for text in shown}
    assert set(texts) <= set(spy.shown)


def test_agreement_is_low_where_words_cannot_follow_the_teacher(reviews):
    book = teach(RuleBook(16), reviews(500)[0], teacher=lambda texts: [sum(map(ord, t)) % 2 for t in texts])
    assert 0.3 < book.agreement_ < 0.7


@pytest.mark.parametrize("blank", [None, np.nan, pd.NA, "", " "])
def test_a_blank_label_makes_a_text_unlabelled(encoder, reviews, blank):
    (texts, labels), more = reviews(20), reviews(40, seed=1)[0]
    table = pd.DataFrame({"text": texts + more, "label": labels + [blank] * 40}, index=range(5, 65))
    apart = teach(RuleBook(8), texts, labels, unlabelled=iter(more), teacher=encoder)
    assert str(teach(RuleBook(8), table.text, table.label, teacher=encoder)) == str(apart)


@pytest.mark.parametrize("labels", [[0, 1], [True, False], ["a", "b", "c"], [2, 2, 7]])
def test_one_text_for_a_class_is_enough(encoder, labels):
    texts = ["fine film", "dull film", "odd film"][: len(labels)]
    book = teach(RuleBook(8), texts, labels, teacher=encoder)
    assert book.classes_.tolist() == sorted(set(labels))


def test_bad_arguments_are_named(encoder, reviews):
    texts, labels = reviews(20)
    for arguments, message in [
        ({"student": LogisticRegression()}, "student must be a RuleBook"),
        ({"student": RuleBook}, "student must be a RuleBook"),
        ({"labels": None}, "is an encoder, so it needs some labels"),
        ({"labels": labels[1:]}, "20 texts but 19 labels"),
        ({"labels": ["good"] * 20}, "at least two classes"),
        ({"labels": [["good", "bad"]] * 20}, "several labels"),
        ({"unlabelled": "a text"}, "not a single string"),
        ({"texts": ["?"] * 20}, "two different texts"),
        ({"classes": ["good", "bad"]}, "the teacher is an encoder"),
        ({"teacher": None}, "teacher must be"),
        ({"teacher": linear(texts, ["x", "y"] * 10)}, "The model's classes are"),
        ({"teacher": fit_teacher(encoder, texts, [0, 1] * 10)}, "The teacher has no class"),
        ({"teacher": lambda some: ["x"] * len(some), "labels": None}, "gives every text the label 'x'"),
        ({"teacher": lambda some: [[0.9, 0.1]] * len(some), "labels": None}, "gives every text the label 0"),
    ]:
        with pytest.raises(ValueError, match=message):
            teach(
                **{"student": RuleBook(8), "texts": texts, "labels": labels, "teacher": encoder} | arguments
            )


@pytest.mark.parametrize("container", [set, dict.fromkeys])
def test_labels_without_an_order_are_refused(container, encoder):
    with pytest.raises(ValueError, match="one per text"):
        teach(RuleBook(16), ["warm", "dull"], container(["good", "bad"]), teacher=encoder)


def test_an_encoder_is_not_run_for_a_column_of_identifiers(encoder, reviews):
    with pytest.raises(ValueError, match="identifiers"):
        fit_teacher(encoder, reviews(300)[0], range(300))
    assert encoder.seen == []


def test_a_teacher_is_scored_on_labels_in_another_spelling():
    texts = ["warm", "dull", "cold", "odd"]
    teacher = fit_teacher(lambda some: [int(text == "warm") for text in some], texts)
    assert teacher.score(texts, ["1", "0", "1", "other"]) == 0.5
