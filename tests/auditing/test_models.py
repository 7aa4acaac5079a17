import datetime

import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from clausewise import audit
from clausewise.auditing.models import Scorer

PAIR, TEXTS, CHANCES = ["no", "yes"], ["a", "bb", "ccc"], np.array([0.2, 0.6, 0.9])


def scores(convert, labels=PAIR, classes=None):
    def model(texts):
        return convert(CHANCES[[len(text) - 1 for text in texts]])

    return Scorer(model, labels, classes, batch_size=2)(TEXTS)


@pytest.mark.parametrize(
    "convert",
    [
        lambda p: p,
        lambda p: p.tolist(),
        lambda p: p[:, None],
        lambda p: np.c_[1 - p, p].astype("float32"),
        logit,
        lambda p: np.c_[-logit(p) / 2, logit(p) / 2],
        lambda p: np.log(np.c_[1 - p, p]),
    ],
)
def test_unambiguous_outputs_are_converted(convert):
    assert scores(convert) == pytest.approx(CHANCES, abs=1e-6)


@pytest.mark.parametrize("pair", [PAIR, [-1, 1], [1, 2], [0, 1], [False, True], [1.0, 5.0]])
def test_hard_labels_are_converted(pair):
    assert scores(lambda p: [pair[int(one > 0.5)] for one in p], pair).tolist() == [0, 1, 1]


@pytest.mark.parametrize(
    ("convert", "message"),
    [
        (lambda p: p * np.nan, "NaN"),
        (lambda p: p * 5, "not clearly probabilities or logits"),
        (lambda p: np.c_[p, p], "not clearly probabilities or logits"),
        (lambda p: np.c_[p, p, p], "Set classes"),
        (lambda p: p[:1], "shape"),
        (lambda p: None, "shape"),
        (lambda p: ["maybe"] * len(p), "returned maybe"),
        (lambda p: [{"label": "yes"}] * len(p), "needs, for each text"),
    ],
)
def test_other_outputs_get_a_message(convert, message):
    with pytest.raises(ValueError, match=message):
        scores(convert)


def test_small_logits_stay_logits():
    score = Scorer(lambda texts: [float(text) for text in texts], PAIR, None, 10)
    assert [*score(["-2"]), *score(["0.5"])] == pytest.approx(expit([-2, 0.5]))


def test_a_third_class_is_left_out():
    found = scores(lambda p: np.c_[(1 - p) / 2, p * 0 + 0.5, p / 2], classes=["no", "unsure", "yes"])
    assert found == pytest.approx(CHANCES)


@pytest.mark.parametrize(
    "pair",
    [(-1, 1), (True, False), ("b", "a"), (2, "two"), (datetime.date(2020, 1, 1), datetime.date(2019, 1, 1))],
)
def test_labels_of_any_type_in_any_order(reviews, lexicon, pair):
    labels = [pair[label == "positive"] for label in reviews.label]
    report = audit(lexicon("B"), reviews.text, labels, classes=pair, n_samples=5)
    assert report.sentences.predicted.tolist() == labels[:32]
    assert report.summary.accuracy.tolist()[:2] == [1, 1]


@pytest.mark.parametrize("head", [LogisticRegression(), LinearSVC()])
def test_pipelines_bring_their_own_classes(reviews, head):
    model = make_pipeline(CountVectorizer(), head).fit(reviews.text[32:], reviews.label[32:].str.upper())
    texts, labels = ["odd but warm", "odd but dull"], ["pos", "neg"]
    assert audit(model, texts, labels, n_samples=5).sentences.predicted.tolist() == labels
    assert audit(model, texts, [1, 0], classes=[0, 1], n_samples=5).sentences.correct.all()
    with pytest.raises(
        ValueError, match=r"'NEGATIVE', 'POSITIVE', but the labels are '0', '1'\. Set classes"
    ):
        audit(model, texts, [1, 0])
    for classes in (["POSITIVE", "NEGATIVE"], ["pos", "neg"]):
        with pytest.raises(ValueError, match="Leave classes out"):
            audit(model, texts, labels, classes=classes)


def test_hugging_face_models(reviews, tmp_path):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "but", "warm", "dull"]
    tokenizer = transformers.BertTokenizer(vocab={word: number for number, word in enumerate(words)})
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    config = transformers.BertConfig(
        vocab_size=8, id2label={0: "POSITIVE", 1: "NEGATIVE"}, initializer_range=1.0, **sizes
    )
    torch.manual_seed(0)
    network = transformers.BertForSequenceClassification(config)
    for folder, saved in (("classifier", network), ("encoder", network.bert)):
        saved.save_pretrained(tmp_path / folder)
        tokenizer.save_pretrained(tmp_path / folder)
    pipeline = transformers.pipeline("text-classification", model=str(tmp_path / "classifier"))
    texts, labels = [*reviews.text[:3], "dull but " + "warm " * 600], list(reviews.label[:4])
    expected = pipeline(texts[:3])

    for model in (tmp_path / "classifier", pipeline, pipeline.model):
        found = audit(model, texts, labels, n_samples=3).sentences[:3]
        assert found.predicted.tolist() == [answer["label"].lower() for answer in expected]
        assert found.probability.tolist() == pytest.approx([answer["score"] for answer in expected], abs=1e-5)
    with pytest.raises(ValueError, match="Set classes"):
        audit(pipeline, texts, ["good", "bad"] * 2)
    with pytest.raises(ValueError, match="no trained classification head"):
        audit(tmp_path / "encoder", texts, labels)
