"""The shortcut for word-counting pipelines gives what the written-out copies give."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from clausewise import audit, load_corpus
from clausewise.auditing.evidence import Neighbourhood
from clausewise.auditing.markers import as_markers
from clausewise.auditing.model import WordCounts
from clausewise.auditing.sentences import Sentence

pytestmark = pytest.mark.filterwarnings("ignore:LIME has")

PIECES = ["fun", "Dull", "a", "é", "42", "n't", "'s", "_", "-", ".", ",", "!", "(", "™", " ", " ", "\n"]
SIDE = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


@given(SIDE, SIDE)
def test_sums_are_the_counts_of_the_copies(a, b):
    sentence = Sentence.parse(f"{a}fun but dull{b}", as_markers("but"))
    kept = Neighbourhood.draw(sentence, 30, True, 0).kept_tokens
    copies = sentence.keeping(kept)
    counts = WordCounts(CountVectorizer().fit(copies), None)
    assume(counts.adds_up(sentence))
    assert np.array_equal(
        counts.features([sentence], [kept]).toarray(), counts.vectorizer.transform(copies).toarray()
    )


@pytest.mark.parametrize(
    ("vectorizer", "last", "method", "shortcut"),
    [
        (TfidfVectorizer(), LogisticRegression(), "predict_proba", True),
        (TfidfVectorizer(sublinear_tf=True, norm="l1", smooth_idf=False), LinearSVC(), None, True),
        (TfidfVectorizer(use_idf=False, lowercase=False), LogisticRegression(), "predict_proba", True),
        (CountVectorizer(binary=True, stop_words="english"), LogisticRegression(), "predict_proba", True),
        (TfidfVectorizer(ngram_range=(1, 2)), LogisticRegression(), "predict_proba", False),
        (CountVectorizer(token_pattern=r"\S+"), LogisticRegression(), "predict_proba", False),
    ],
)
def test_the_audit_is_the_same_without_it(vectorizer, last, method, shortcut):
    corpus = load_corpus("sample")
    model = make_pipeline(vectorizer, last).fit(corpus.train.text, corpus.train.label)
    assert (WordCounts.of(model) is not None) == shortcut
    texts = [*corpus.test.text[:60], "It isn't good, but the cast is good, good fun."]
    labels = [*corpus.test.label[:60], corpus.test.label.iloc[0]]
    quick, slow = (
        audit(given, texts, labels, n_samples=50, batch_size=77).sentences
        for given in (model, getattr(model, method or "decision_function"))
    )
    pd.testing.assert_frame_equal(quick, slow, atol=1e-9)
