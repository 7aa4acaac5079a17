import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from clausewise import RuleClassifier, audit, load_corpus

pytestmark = pytest.mark.filterwarnings("ignore:LIME has")


@pytest.mark.parametrize(
    ("reads", "accuracy", "changes", "verdict"),
    [("B", 1, 1, "follows the rule:"), ("all", 0.5, 0, "does not follow"), ("A", 0, 1, "does not follow")],
)
def test_known_behaviour_gets_its_verdict(reviews, lexicon, reads, accuracy, changes, verdict):
    report = audit(lexicon(reads), reviews.text, reviews.label, n_samples=30)
    assert report.summary.loc["model", ["accuracy", "swap_changes"]].tolist() == [accuracy, changes]
    assert verdict in report.verdict
    assert ("wrong more often" in report.verdict) == (reads == "A")
    assert report.summary.last_wins.tolist()[1:] == [1, 0, 0]
    assert report.percy == report.summary.percy["model"] <= accuracy


def test_each_good_can_have_its_own_weight():
    def model(texts):
        return [0.1 if "n't good" in text else 0.9 if "good" in text else 0.5 for text in texts]

    def weights(kind):
        text = "the cast is good but the plot is n't good"
        found = audit(model, [text], [0], classes=[0, 1], weights=kind).sentences.weights[0]
        return found[3], found[9]

    assert len(set(weights("word"))) == 1
    first, second = weights("position")
    assert first < -0.05 < 0.05 < second


def test_each_distinct_text_is_scored_once_in_batches(lexicon):
    batches = []

    def model(texts):
        batches.append(texts)
        return lexicon()(texts)

    audit(model, ["good but dull"] * 2, [0, 1], batch_size=3)
    texts = [text for batch in batches for text in batch]
    texts.remove("dull but good")  # the swap test's
    assert len(texts) == len(set(texts)) == 8
    assert max(map(len, batches)) == 3


def test_the_model_sees_raw_text_and_any_marker(lexicon):
    seen = []

    def model(texts):
        seen.extend(texts)
        return lexicon()(texts)

    text = "Фильм  «Сон» isn’t fun, YET Амели 😀."
    report = audit(model, [text, "a but b"], ["x", "y"], marker="yet", n_samples=50)
    assert report.sentences.words[0] == ["фильм", "сон", "is", "n't", "fun", ",", "yet", "амели", "😀"]
    assert text in seen
    assert set("".join(seen)) == set(text)
    assert report.skipped == {'no "yet"': 1}


def test_skipped_sentences_are_counted_with_their_reasons(lexicon):
    texts = [
        "But why?",
        "nothing but joy",
        "a but b but c",
        "plain",
        "",
        "fine, but",
        "so " * 1000 + "but no",
    ]
    report = audit(lexicon(), pd.Series(texts, index=list("pqrstuv")), [0, 1, 0, 1, 0, 1, 0], n_samples=9)
    assert report.sentences.index.tolist() == ["q", "r"]
    assert report.skipped == {
        'no "but"': 2,
        'nothing before the first "but"': 1,
        'nothing after "but"': 1,
        "more than 1,000 tokens": 1,
    }
    assert '2 with no "but"' in str(report)


def test_only_seed_and_sentence_decide_the_weights(reviews, lexicon):
    def weights(rows, seed):
        report = audit(lexicon(), rows.text, rows.label, n_samples=20, random_state=seed)
        return report.sentences.weights[5]

    assert weights(reviews[:8], 0) == weights(reviews[6:3:-1], 0) != weights(reviews[:8], 1)


def test_a_constant_model_has_no_weights(reviews):
    report = audit(lambda texts: np.full(len(texts), 0.7), reviews.text, reviews.label, n_samples=50)
    assert not np.any(report.sentences.weights.tolist())
    assert report.percy == 0


def test_controls_never_learn_from_the_audited_sentences(reviews, lexicon):
    assert "fitted on 8 training" in str(
        audit(lexicon(), reviews.text, reviews.label, train=reviews, n_samples=5)
    )
    report = audit(lexicon(), reviews.text[:32], reviews.label[:32], n_samples=5)
    assert report.summary.index.tolist() == ["model"]
    assert "pass train=" in str(report)


def test_wrong_reasons_are_listed_and_text_stays_text(lexicon):
    texts = ["warm <script>alert(1)</script> but $5 and $6", "plain but funny", "dull but plain"]
    report = audit(lexicon(), texts, ["<b>", "<b>", "<a>"])
    assert report.sentences.wrong_reason.tolist() == [True, False, True]
    assert "2 of 3 correct" in repr(report.wrong_reasons())
    page = report.to_html()
    assert "&lt;" in page
    assert ">warm</span>" in page
    assert ">funny</span>" not in page
    for markup in ("<script", "<a>", "<i><b>", "http"):
        assert markup not in page


def test_a_subset_keeps_the_controls_in_step(reviews, lexicon):
    report = audit(lexicon(), reviews.text, reviews.label, n_samples=5)
    part = report.subset(report.sentences.label == "negative")
    assert part.summary.sentences.tolist() == [16] * 4
    assert part.summary.accuracy["model"] == 1
    with pytest.raises(ValueError, match="each of the 32"):
        report.subset([True])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"texts": "a but b"}, "single string"),
        ({"texts": ["a but b", None]}, "not a string"),
        ({"texts": ["a", "b"]}, 'None of the 2 texts has the form "A but B"'),
        ({"labels": [0]}, "2 texts but 1 labels"),
        ({"labels": [0, np.nan]}, "Label 1 is missing"),
        ({"labels": [[0, 1], [1]]}, "exactly one label"),
        ({"labels": [1, 1]}, "Set classes"),
        ({"texts": ["a but b"] * 3, "labels": [0, 1, 2]}, "Set classes to name every column"),
        ({"marker": "not"}, "'not' negates.*such as 'but'"),
        ({"marker": ["but", "Never"]}, "negates"),
        ({"marker": "very"}, "does not join two parts"),
        ({"marker": []}, "empty list"),
        ({"marker": ["but", 3]}, "a word or a phrase"),
        ({"decides": "last"}, "decides must be"),
        ({"decides": {"yet": "before"}}, "not a marker"),
        ({"negation": "yes"}, "negation must be"),
        ({"n_samples": 1}, "n_samples"),
        ({"n_samples": 10**9}, "n_samples"),
        ({"batch_size": 0}, "batch_size"),
        ({"weights": "bow"}, "weights must be"),
        ({"weights": "exact"}, "rule models"),
        ({"train": ["a"]}, "train must be"),
        ({"train": pd.DataFrame({"text": ["a", "b"], "label": ["x", "y"]})}, "train has the labels"),
        ({"model": 3}, "model must be"),
    ],
)
def test_bad_input_names_its_cause(lexicon, change, message):
    with pytest.raises(ValueError, match=message):
        audit(**{"model": lexicon(), "texts": ["a but b", "c but d"], "labels": [0, 1], **change})


def test_our_own_classifier_by_object_by_path_and_by_exact_weights(reviews, tmp_path):
    model = RuleClassifier(vectors=None, contrast="but", random_state=0)
    model.fit(list(reviews.text) * 5, list(reviews.label) * 5).save(tmp_path / "m.clausewise")
    report = audit(model, reviews.text, reviews.label, n_samples=10, weights="exact")
    assert report.verdict.startswith("The model follows the rule:")
    for row in report.sentences.itertuples():
        assert row.weights == pytest.approx(model.token_weights(row.words, row.predicted))
    saved = audit(tmp_path / "m.clausewise", reviews.text, reviews.label, n_samples=10, weights="exact")
    pd.testing.assert_frame_equal(saved.sentences, report.sentences)
    with pytest.raises(FileNotFoundError, match="no model at"):
        audit(tmp_path / "other.clausewise", reviews.text, reviews.label, n_samples=2)


def test_on_sst2_the_controls_are_in_order_and_a_bag_of_words_is_found_out(real_data):
    corpus = load_corpus("sst2")
    rows = corpus.pooled
    bag = make_pipeline(TfidfVectorizer(), LogisticRegression()).fit(corpus.train.text, corpus.train.label)
    report = audit(bag, rows.text, rows.label, n_samples=150)
    assert len(report.sentences) == 1077
    assert report.verdict.startswith("The model does not follow the rule")
    controls = 100 * report.summary.iloc[1:]
    assert controls.index.str.endswith(("only B", "order", "only A")).all()
    assert controls.accuracy.tolist() == pytest.approx([76.7, 72.4, 56.5], abs=1)
    assert controls.percy.tolist() == pytest.approx([49.4, 11.0, 0.0], abs=4)
