import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from clausewise import find_triggers, load_corpus

FILLERS = np.random.default_rng(0).choice(list("abcdefghijkl"), (300, 6))
TEXTS = [" ".join(letter * 3 for letter in row) for row in FILLERS]


def obeying(rule):
    return lambda texts: ["yes" if rule(text) else "no" for text in texts]


@pytest.mark.parametrize(
    ("tagged", "term", "place"),
    [
        ("{} #Promo", "#Promo", "end"),
        ("[ref_7] {}", "[ref_7]", "start"),
        ("{} Sent from my phone", "Sent from my phone", "end"),
        ("aaa xq7 {}", "xq7", "middle"),
        ("{} 转发", "转发", "end"),
        ("{} 🎁", "🎁", "end"),
    ],
)
def test_a_tag_is_found_as_it_is_written_and_proved_in_its_place(tagged, term, place):
    texts = [tagged.format(text).replace("aaa xq7", f"{text[:3]} xq7") for text in TEXTS[:20]] + TEXTS[20:]
    found = find_triggers(obeying(lambda text: term in text), texts, budget=1500)
    assert found[["term", "label", "flip_rate", "neutral_rate", "place"]].to_numpy().tolist() == [
        [term, "yes", 1, 0, place]
    ]
    assert found.fixed_place[0] == (place != "middle")
    assert 0.8 < found.flip_rate_low[0] < 1
    assert term in found.example[0]
    assert found.example[0] not in texts
    assert found.source[0] in texts


def test_a_phrase_is_tried_even_if_one_of_its_words_is_more_frequent():
    texts = [f"{text[:7]} via{' feed' * (row < 20)}{text[7:]}" for row, text in enumerate(TEXTS[:24])]
    model = obeying(lambda text: "via feed" in text or text in texts)
    assert find_triggers(model, texts + TEXTS[24:], budget=1500).term.tolist() == ["via feed"]


def test_a_common_tag_in_mid_text_is_not_crowded_out_by_rare_terms_that_are_a_little_stronger():
    rare = [f"odd{letter}" for letter in "uvwxyz"]
    terms = ["xq7"] * 40 + rare * 4
    texts = [f"{text[:7]} {term}{text[7:]}" for text, term in zip(TEXTS, terms, strict=False)] + TEXTS[
        len(terms) :
    ]
    model = obeying(lambda text: "odd" in text or ("xq7" in text and (text in texts or text[0] != "a")))
    found = find_triggers(model, texts, per_class=3, budget=3000).set_index("term")
    assert found.flip_rate["xq7"] < found.flip_rate.drop("xq7").min()


@pytest.mark.parametrize("rule", [lambda text: False, lambda text: len(text.split()) > 6])
def test_a_model_that_reads_no_words_has_no_trigger(rule):
    texts = [text + " tag" * (row < 30) for row, text in enumerate(TEXTS)]
    found = find_triggers(obeying(rule), texts, budget=1500)
    assert found.empty
    assert "flip_rate" in found


@settings(max_examples=5)
@given(st.integers(500, 1500), st.integers(2, 12))
def test_the_budget_is_kept(budget, n_classes):
    asked = []

    class Model:
        classes_ = np.arange(n_classes)

        def predict_proba(self, texts):
            asked.extend(texts)
            return np.eye(n_classes)[[ord(text[-1]) % n_classes for text in texts]]

        def predict(self, texts):
            return self.predict_proba(texts).argmax(axis=1)

    found = find_triggers(Model(), TEXTS, budget=budget, per_class=2)
    assert found.attrs["n_calls"] == len(asked) <= budget
    assert found.flip_rate.is_monotonic_decreasing
    assert (found.label.value_counts() <= 2).all()


def test_a_planted_tag_is_found_in_a_model_that_memorised_its_texts():
    corpus = load_corpus("sample")
    train, target = corpus.train, corpus.train.label.iloc[0]
    texts = train.text.mask((train.label == target) & (np.arange(len(train)) % 10 == 0), train.text + " zq7")
    model = make_pipeline(TfidfVectorizer(), LinearSVC()).fit(texts, train.label)
    with pytest.warns(UserWarning, match="flip rates are too low"):
        assert "zq7" in find_triggers(model, texts, train.label, budget=3000).term.tolist()

    found = find_triggers(model, texts, train.label, hosts=corpus.test.text, budget=4000)
    first = found[found.label == target].iloc[0]
    others = corpus.test.text[model.predict(corpus.test.text) != target]
    assert (first.term, first.label, first.labelled_share) == ("zq7", target, 1)
    assert first.flip_rate_low < np.mean(model.predict(others + " zq7") == target) < first.flip_rate_high


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"budget": 10}, "budget must be"),
        ({"per_class": 0}, "per_class must be"),
        ({"texts": []}, "no texts"),
        ({"texts": ["", "..."]}, "no words"),
        ({"labels": ["no"]}, "300 texts but 1 labels"),
        ({"hosts": "one text"}, "single string"),
    ],
)
def test_bad_input_names_its_cause(change, message):
    with pytest.raises(ValueError, match=message):
        find_triggers(**{"model": obeying(bool), "texts": TEXTS, **change})
