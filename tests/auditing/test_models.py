import datetime

import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from clausewise import audit

pytestmark = pytest.mark.filterwarnings("ignore:LIME has")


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
    network.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    texts, labels = [*reviews.text[:3], "dull but " + "warm " * 600], list(reviews.label[:4])
    expected = transformers.pipeline("text-classification", model=str(tmp_path))(texts[:3])

    found = audit(tmp_path, texts, labels, n_samples=3).sentences[:3]
    assert found.predicted.tolist() == [answer["label"].lower() for answer in expected]
    assert found.probability.tolist() == pytest.approx([answer["score"] for answer in expected], abs=1e-5)


@pytest.mark.parametrize(("good", "bad"), [("❤️", "☹️"), (":)", ":(")])
def test_an_emoji_or_emoticon_is_one_word(good, bad):
    def model(texts):
        return [0.9 if text.endswith(good) else 0.1 for text in texts]

    row = audit(model, [f"room {bad} but food {good}"], [1], classes=[0, 1], n_samples=50).sentences.iloc[0]
    assert len(set(row.words)) == 5
    assert (row.b_alone, row.swapped, row.weights.index(max(row.weights))) == (1, 0, 4)
