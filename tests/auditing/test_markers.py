"""Lists of markers, concessions, several classes, and audits without labels or LIME."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline

from clausewise import audit
from clausewise.auditing.markers import TREEBANK, as_markers
from clausewise.auditing.sentences import cut
from clausewise.features.contrast import split_contrast

ENGLISH = as_markers(["but", "although", "though", "while", "despite"])
PAIRS = [(a, b) for a in ("warm", "funny", "clever") for b in ("dull", "slow", "flat")]


@pytest.mark.parametrize(
    ("text", "a", "b"),
    [
        ("Although it is slow, I loved it.", "it is slow", "I loved it"),
        ("I loved it, although it is slow.", "it is slow", "I loved it"),
        ("Even though slow, long and grey, it works", "slow, long and grey", "it works"),
        ("DESPITE the cast -- a mess", "the cast", "a mess"),
        ("I saw it. Though slow, it works.", "slow", "it works"),
        ("But while slow, it works", "slow", "it works"),
        ("Dull for a while but fun", "Dull for a while", "fun"),
    ],
)
def test_the_main_clause_decides_on_either_side(text, a, b):
    assert cut(text, ENGLISH).rearranged()[1:3] == [a, b]


@pytest.mark.parametrize(
    "text",
    [
        "I slept while it played",
        "It feels as though it hurts",
        "It is, though, long",
        "The film, though slow, works",
    ],
)
def test_other_uses_of_a_concessive_are_skipped(text):
    assert cut(text, ENGLISH).startswith("no clear pair of parts")


@given(st.lists(st.sampled_from(["but", "BUT", "fun", "butter", ",", ".", "好"]), max_size=6).map(" ".join))
def test_the_audit_cuts_where_the_contrast_features_do(text):
    sentence, parts = cut(text, as_markers("but")), split_contrast(text)
    if isinstance(sentence, str):
        assert parts is None or not parts[0]
    else:
        assert (sentence.words[sentence.a], sentence.words[sentence.b]) == parts


def test_a_list_gives_one_verdict_and_a_row_for_each_marker(lexicon):
    forms = ["{}, but {}", "Although {}, {}", "{1}, although {0}"]
    texts = [form.format(*pair) for form in forms for pair in PAIRS] * 2
    reads_the_end = lexicon("B", marker=",")
    report = audit(reads_the_end, texts, marker=["but", "although", "yet"])
    assert report.verdict.startswith("The model follows the rule: in 36 of the 54")
    table = report.by_marker
    assert table.decides.tolist() == ["after", "main", "after"]
    assert table.both_orders.tolist() == pytest.approx([1, 0.5, np.nan], nan_ok=True)
    assert table.verdict.tolist()[::2] == ["follows the rule", "too few sentences to tell"]
    assert table.people["but"] == pytest.approx(0.88, abs=0.01)
    assert "although" in str(report)

    after = audit(reads_the_end, texts, marker="although", decides="after")
    assert after.contrast.pass_rate == 1
    assert after.skipped['nothing before the first "although"'] == 18


def test_decides_takes_a_value_for_each_marker_in_any_language(lexicon):
    texts = [form.format(*pair) for form in ("{} 但是 {}", "{} obwohl {}") for pair in PAIRS]
    report = audit(lexicon("A", "obwohl"), texts, marker=["但是", "Obwohl"], decides={"obwohl": "before"})
    assert report.by_marker.both_orders.tolist() == [0, 1]
    assert report.by_marker.people.isna().all()


@pytest.mark.parametrize(("end", "rate"), [(-1, 1), (0, 0)])
def test_with_more_classes_the_deciding_part_alone_gives_the_right_label(end, rate):
    topics = ["card", "loan", "fee", "pin"]
    rows = [(f"{a} but {b}", b) for a in topics for b in topics if a != b] + [(one, one) for one in topics]

    def model(texts):
        return [(re.findall("|".join(topics), text) or ["card"])[end] for text in texts]

    report = audit(model, *zip(*rows, strict=True), n_samples=20)
    assert report.summary.last_wins.tolist() == [rate, 1, 0, 0]
    assert report.by_marker.as_written["but"] == report.summary.accuracy["model"] == rate
    assert "wrong more often" not in report.verdict


def test_the_verdict_needs_neither_labels_nor_lime(reviews, lexicon):
    asked = []

    def model(texts):
        asked.extend(texts)
        return lexicon("B")(texts)

    for report in (audit(model, reviews.text), audit(model, reviews.text, reviews.label, n_samples=0)):
        assert report.verdict.startswith("The model follows the rule: in 32 of the 32")
        assert report.summary.last_wins.tolist() == [1, 1, 0, 0]
        assert np.isnan(report.percy)
        assert "nan" not in str(report).lower() + report.to_html().lower()
        assert "needs labels and word weights" in str(report.wrong_reasons())
    assert len(asked) < 300


def test_too_few_samples_for_lime_get_a_warning(reviews, lexicon, recwarn):
    audit(lexicon(), reviews.text[:2], reviews.label[:2], n_samples=100)
    assert not recwarn
    with pytest.warns(UserWarning, match="LIME has 20 samples"):
        assert "unreliable" in str(audit(lexicon(), reviews.text[:2], reviews.label[:2], n_samples=20))


def test_a_note_says_when_the_labels_do_not_follow_the_rule(reviews, lexicon):
    def note(labels):
        texts = [f"{a} but {b}" for a, b in PAIRS] + [f"so {a} but so {a}" for a, _ in PAIRS]
        texts = [text.replace(" but", " moving but") for text in texts]
        return "may not suit" in str(audit(lexicon(), texts, labels, train=reviews[32:], n_samples=0))

    assert note(["positive"] * 17 + ["negative"])
    assert not note(["negative"] * 9 + ["positive"] * 9)


def test_a_tuned_threshold_decides_the_labels(reviews):
    pipeline = make_pipeline(CountVectorizer(), LogisticRegression())
    model = FixedThresholdClassifier(pipeline, threshold=0.65).fit(reviews.text[32:], reviews.label[32:])
    texts = ["odd but warm", "warm but funny clever moving", "odd but dull"]
    assert model.predict_proba(texts)[0, 1] > 0.5
    found = audit(model, texts, ["positive"] * 2 + ["negative"], n_samples=20).sentences
    assert found.predicted.tolist() == ["negative", "positive", "negative"]


def test_the_figures_for_people_are_the_treebanks(real_data):
    script = runpy.run_path(str(Path(__file__).parents[2] / "tools/benchmarks/audit_treebank.py"))
    counts = script["count"](real_data)
    assert {(m.text, m.decides): (own["B"], own["A"] + own["B"]) for m, own in counts.items()} == TREEBANK
