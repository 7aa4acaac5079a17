import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import expit, logit, softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC

from clausewise import load_corpus
from clausewise.adapters.models import adapt

PAIR, TEXTS, CHANCES = ["no", "yes"], ["a", "bb", "ccc"], np.array([0.2, 0.6, 0.9])


def adapted(convert, labels=PAIR, classes=None):
    def model(texts):
        return convert(CHANCES[[len(text) - 1 for text in texts]])

    return adapt(model, TEXTS, labels=labels, classes=classes, batch_size=2)


def records(p):
    both = [{"label": "YES", "score": p}, {"label": "NO", "score": 1 - p}]
    return sorted(both, key=lambda one: -one["score"])


@pytest.fixture(scope="module")
def sample():
    return load_corpus("sample")


@pytest.mark.parametrize(
    "convert",
    [
        lambda p: p,
        lambda p: p.tolist(),
        lambda p: iter(p),
        lambda p: p[:, None],
        lambda p: pd.Series(p),
        lambda p: np.c_[1 - p, p].astype("float32"),
        lambda p: [(1 - one, one) for one in p],
        lambda p: sparse.csr_array(np.c_[1 - p, p]),
        lambda p: pd.DataFrame(np.c_[1 - p, p]),
        logit,
        lambda p: np.c_[-logit(p) / 2, logit(p) / 2],
        lambda p: np.log(np.c_[1 - p, p]),
        lambda p: pd.DataFrame({"yes": p, "no": 1 - p}),
        lambda p: {"yes": p, "no": 1 - p},
        lambda p: pd.DataFrame({"yes": p}),
        lambda p: pd.DataFrame({"NO": 1 - p}),
        lambda p: pd.Series(logit(1 - p), name="no"),
        lambda p: pd.Series(p, name="score"),
        lambda p: [{"no": 1 - one} for one in p],
        lambda p: [{"yes": one, "no": 1 - one} for one in p],
        lambda p: [records(one) for one in p],
        lambda p: [
            {"labels": [r["label"] for r in records(one)], "scores": [r["score"] for r in records(one)]}
            for one in p
        ],
    ],
)
def test_usual_containers_are_read_by_their_own_names(convert):
    model = adapted(convert)
    assert model.probabilities(TEXTS)[:, model.classes.index("yes")] == pytest.approx(CHANCES, abs=1e-6)
    assert [model.classes[code] for code in model.codes(TEXTS)] == ["no", "yes", "yes"]


@pytest.mark.parametrize("labels", [[0, 1], [1, 2], ["1", "2"]])
@pytest.mark.parametrize(
    "convert",
    [
        lambda p: [{"LABEL_0": one} for one in p],
        lambda p: [{"LABEL_1": one} for one in p],
        lambda p: pd.DataFrame(np.c_[1 - p, p])[1],
    ],
)
def test_a_lone_output_that_is_only_numbered_is_for_the_second_class(convert, labels):
    assert adapted(convert, labels).probabilities(TEXTS)[:, 1] == pytest.approx(CHANCES)


def test_numbered_labels_in_the_order_of_strings_are_pointed_out():
    def scores(p):
        return np.c_[0 * p, 1 - p, p]

    with pytest.warns(UserWarning, match=r"order '1', '10', '2'.* set classes=\[1,2,10]"):
        assert adapted(scores, ["1", "2", "10"]).classes == ["1", "10", "2"]
    assert adapted(scores, ["1", "2", "10"], [1, 2, 10]).classes == ["1", "2", "10"]


def test_tensors_are_read():
    torch = pytest.importorskip("torch")
    for wrap in (lambda t: t, list):
        model = adapted(
            lambda p, wrap=wrap: wrap(torch.tensor(np.c_[1 - p, p], requires_grad=True).to(torch.bfloat16))
        )
        assert model.probabilities(TEXTS)[:, 1] == pytest.approx(CHANCES, abs=0.01)


@pytest.mark.parametrize("pair", [PAIR, [-1, 1], [1, 2], [0, 1], [False, True], [1.0, 5.0], [2, "two"]])
def test_hard_labels_are_read(pair):
    model = adapted(lambda p: [pair[int(one > 0.5)] for one in p], None, pair)
    assert model.probabilities(TEXTS)[:, 1].tolist() == [0, 1, 1]
    assert model.codes(["d"]).tolist() == [0]


def test_without_labels_the_classes_come_from_the_answers():
    texts = [str(number) for number in range(1000)]
    model = adapt(lambda texts: [{"1": "rare"}.get(text, "ab"[int(text) % 2]) for text in texts], texts)
    assert model.n_calls <= 256
    assert model.probabilities(texts)[:4].argmax(axis=1).tolist() == [0, 2, 0, 1]
    assert (model.classes, model.n_calls) == (["a", "b", "rare"], 1000)
    assert adapt(model, texts, labels=["b"]) is model
    assert adapted(lambda p: [records(one)[0] for one in p], None).classes == ["NO", "YES"]
    assert adapted(lambda p: np.c_[p / 2, p / 2, 1 - p], None).classes == [0, 1, 2]


@pytest.mark.parametrize(
    ("convert", "message"),
    [
        (lambda p: p * np.nan, "NaN"),
        (lambda p: p * 5, "not clearly probabilities or logits"),
        (lambda p: np.c_[p, p], "not clearly probabilities or logits"),
        (lambda p: p * 1.5 - 0.35, "may come from a regression"),
        (lambda p: np.c_[p, p, p], "Set classes"),
        (np.log, "log-probabilities or logits"),
        (lambda p: p[:1], "shape"),
        (lambda p: None, "shape"),
        (lambda p: ["maybe"] * len(p), "returned maybe"),
        (lambda p: pd.DataFrame({"good": p, "bad": 1 - p}), "classes are 'good', 'bad', but the labels"),
    ],
)
def test_what_cannot_be_read_for_sure_is_refused(convert, message):
    with pytest.raises(ValueError, match=message):
        adapted(convert)


def test_log_probabilities_are_refused_as_soon_as_they_would_give_a_wrong_label():
    model = adapt(lambda texts: np.log([float(text) for text in texts]), ["0.1", "0.3"], labels=PAIR)
    assert model.codes(["0.1", "0.4"]).tolist() == [0, 0]
    with pytest.raises(ValueError, match="log-probabilities"):
        model.codes(["0.9"])


def test_small_logits_stay_logits():
    model = adapt(lambda texts: [float(text) for text in texts], ["-2"], labels=PAIR)
    assert model.probabilities(["0.5"])[0, 1] == pytest.approx(expit(0.5))


@given(st.integers(2, 9), st.integers(1, 12), st.integers(0, 99))
def test_any_number_of_classes_in_any_batches(n_classes, batch_size, seed):
    logits = np.random.default_rng(seed).normal(-1, size=(10, n_classes)) - np.eye(10, n_classes) * 9
    texts = list("9876543210012")
    model = adapt(lambda texts: logits[list(map(int, texts))], texts[-4:], batch_size=batch_size)
    np.testing.assert_allclose(model.probabilities(texts), softmax(logits, axis=1)[list(map(int, texts))])
    assert model.n_calls == 10


def test_a_tuned_threshold_decides(sample):
    pipeline = make_pipeline(CountVectorizer(), LogisticRegression())
    fixed = FixedThresholdClassifier(pipeline, threshold=0.8).fit(sample.train.text, sample.train.label)
    texts = sample.test.text.tolist()
    model = adapt(fixed, texts)
    assert fixed.classes_[model.codes(texts)].tolist() == fixed.predict(texts).tolist()
    np.testing.assert_allclose(model.probabilities(texts), fixed.predict_proba(texts))
    assert "threshold" in model.notes[0]


def test_scores_in_another_order_than_the_classes_are_not_used():
    class Reversed:
        classes_ = PAIR

        def predict(self, texts):
            return [PAIR[len(text) > 1] for text in texts]

        def predict_proba(self, texts):
            return [[0.9, 0.1] if len(text) > 1 else [0.1, 0.9] for text in texts]

    model = adapt(Reversed(), TEXTS)
    assert model.probabilities(TEXTS)[:, 1].tolist() == [0, 1, 1]
    assert "contradicts its predict" in model.notes[0]


@pytest.mark.parametrize("n_classes", [3, 4])
@pytest.mark.parametrize("head", [LinearSVC(), SVC(decision_function_shape="ovo")])
def test_scores_for_pairs_of_classes_are_not_taken_for_scores_of_classes(n_classes, head):
    texts = [f"word{number % n_classes} other{number}" for number in range(24)]
    svm = make_pipeline(CountVectorizer(), head).fit(texts, np.arange(24) % n_classes)
    model = adapt(svm, texts)
    assert model.probabilities(texts).argmax(axis=1).tolist() == svm.predict(texts).tolist()
    assert model.method == ("decision_function" if isinstance(head, LinearSVC) else "predict")


def test_classes_take_the_spelling_of_the_labels(sample):
    svm = make_pipeline(CountVectorizer(), LinearSVC()).fit(sample.train.text, sample.train.label.str.upper())
    assert adapt(svm, TEXTS, labels=["pos", "neg", "pos"]).classes == ["neg", "pos"]
    assert adapt(svm, TEXTS, labels=[1, 0], classes=[0, 1]).classes == [0, 1]
    with pytest.raises(ValueError, match="Set classes"):
        adapt(svm, TEXTS, labels=[1, 0])
    with pytest.raises(ValueError, match="Leave classes out"):
        adapt(svm, TEXTS, classes=["pos", "neg"])


def test_a_model_is_imported_by_name_and_never_unpickled(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delitem(sys.modules, "my_models", raising=False)
    (tmp_path / "my_models.py").write_text("def by_length(texts): return [len(t) > 1 for t in texts]")
    model = adapt("my_models:by_length", TEXTS)
    assert (model.name, model.classes) == ("my_models:by_length", [False, True])
    with pytest.raises(ValueError, match="my_models:other cannot be imported"):
        adapt("my_models:other", TEXTS)
    with pytest.raises(ValueError, match="is a pickle"):
        adapt("model.joblib", TEXTS)
    with pytest.raises(FileNotFoundError, match=r"no model at rules\.yaml"):
        adapt("rules.yaml", TEXTS)


def test_a_classifier_without_its_vectorizer_is_named():
    bare = LogisticRegression().fit([[0, 1], [1, 0]], PAIR)
    with pytest.raises(ValueError, match="LogisticRegression was fitted on a table of features"):
        adapt(bare, TEXTS)
