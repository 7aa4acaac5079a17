import pickle
import subprocess
import sys
import warnings

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.model_selection import cross_val_score

from clausewise import RuleBook, load_corpus, load_model
from clausewise.rules.targets import Targets


def written(book):
    return {str(rule.when) for rule in book.book_.rules}


def test_it_picks_a_size_that_holds_the_keywords_and_no_filler(messages):
    book = RuleBook().fit(*messages(400))
    needed = {"arriv*", "courier", "parcel", "charge*", "cost", "fee OR fees"}
    assert needed < written(book) <= needed | {"stolen", "thief", "robbed", "mugged", "pickpocket"}
    assert book.score(*messages(200, seed=1)) == 1
    assert book.size_curve_.terms.is_monotonic_increasing
    assert book.size_curve_.accuracy.iloc[-1] == 1


def test_the_order_of_the_texts_does_not_matter(messages):
    texts, labels = messages(200)
    labels[:20] = labels[20:40]
    assert RuleBook(30).fit(texts, labels).book_ == RuleBook(30).fit(texts[::-1], labels[::-1]).book_


def test_rules_are_measured_on_the_training_texts_which_no_copy_keeps(messages):
    texts, labels = messages(200)
    book = RuleBook(20).fit(texts, labels)
    row = book.rules().set_index("rule").loc["arriv*"]
    assert (row.support, row.precision) == (sum("arriv" in text for text in texts), 1)
    assert row.example in texts
    assert all(word in row.matched for word in ("arrived", "arriving", "arrival"))
    assert texts[0].encode() not in pickle.dumps(book)


def test_every_label_has_a_rule_or_is_named(messages):
    texts, labels = messages(200)
    texts, labels = [*texts, "my card"], [*labels, "rare"]
    assert {rule.label for rule in RuleBook(4).fit(texts, labels).book_.rules} == set(labels)
    with pytest.warns(UserWarning, match="No rule speaks for 'rare'. Raise max_terms to at least 4"):
        RuleBook(3).fit(texts, labels)


def test_banned_terms_are_never_learned(messages):
    book = RuleBook(30, banned=["arrived", "Thie*"]).fit(*messages(300))
    assert {"arriving", "arrival"} <= {word for rule in written(book) for word in rule.split()}
    assert not book.knows(["arrived", "thief"]).any()


def test_not_appears_where_it_earns_its_term():
    texts = ["top up", "top up failed", "other thing", "other failed", "failed"] * 40
    labels = ["top", "other", "other", "fail", "fail"] * 40
    assert RuleBook(8).fit(texts, labels).score(texts, labels) == 1


def test_weights_decide_a_disputed_word():
    texts, labels = ["maybe"] * 30 + ["yes", "no"] * 10, ["a"] * 20 + ["b"] * 10 + ["a", "b"] * 10
    assert RuleBook().fit(texts, labels).predict(["maybe"]) == ["a"]
    assert RuleBook(class_weight={"b": 6}).fit(texts, labels).predict(["maybe"]) == ["b"]
    weights = [0] * 20 + [1] * 30
    assert RuleBook().fit(texts, labels, weights).book_ == RuleBook().fit(texts[20:], labels[20:]).book_


def test_it_learns_a_teachers_probabilities():
    texts = [f"{word} {number}" for word in ("great", "fine", "poor", "awful") for number in range(100)]
    chances = np.repeat([0.95, 0.7, 0.3, 0.05], 100)
    targets = Targets(np.array(["neg", "pos"]), csr_array(np.c_[1 - chances, chances]), np.ones(400))
    found = RuleBook(4).fit(texts, targets).predict_proba(["great", "fine", "poor", "awful"])[:, 1]
    assert np.allclose(found, [0.95, 0.7, 0.3, 0.05], atol=0.06)


def test_several_labels_for_a_text(messages):
    (texts, labels), (more, others) = messages(300), messages(300, seed=1)
    both = [f"{text} {other}" for text, other in zip(texts, more, strict=True)]
    lists = [sorted({*pair}) for pair in zip(labels, others, strict=True)]
    book = RuleBook().fit([*both, *["my card"] * 20], [*lists, *[[]] * 20])
    assert book.predict(["stolen parcel", "cost", "hello"]) == [["delivery", "theft"], ["fee"], []]


def test_chinese_words_are_phrases_of_characters():
    texts = [
        f"{dish}{verdict}" for dish in "面饭菜汤粥" for verdict in ("很好吃", "很难吃", "真难吃", "真好吃")
    ]
    book = RuleBook().fit(texts * 3, [1, 0, 0, 1] * 15)
    assert written(book) >= {"好吃", "难吃"}
    assert book.predict(["饺子好吃", "饺子难吃"]).tolist() == [1, 0]


def test_neighbours_are_written_out_and_count_as_terms():
    words = ["good", "fine", "superb", "bad", "poor", "awful", "table", "chair", "lamp"]
    vectors = KeyedVectors(3)
    vectors.add_vectors(words, np.repeat(np.eye(3), 3, axis=0) + np.random.default_rng(0).random((9, 3)) / 9)
    texts, labels = ["good", "bad", "good lamp", "bad lamp"] * 10, ["pos", "neg"] * 20
    # No text has a neighbour, so the words may be meant in another sense.
    assert written(RuleBook(9, vectors=vectors).fit(texts, labels)) == {"good", "bad"}
    texts, labels = [*texts, "good fine", "bad poor"], [*labels, "pos", "neg"]
    book = RuleBook(9, banned=["poor"], vectors=vectors).fit(texts, labels)
    assert {frozenset(rule.split(" OR ")) for rule in written(book)} == {
        frozenset(["good", "fine", "superb"]),
        frozenset(["bad", "awful"]),
    }
    assert RuleBook(3, vectors=vectors).fit(texts, labels).n_terms_ == 3


TEXTS = st.lists(st.sampled_from(["card", "cards", "lost", "the", "好", "?"]), max_size=4).map(" ".join)


@settings(max_examples=40)
@given(st.lists(TEXTS, min_size=2, max_size=12), st.none() | st.integers(1, 6), st.booleans())
def test_any_tiny_table_gives_a_book_within_its_budget(texts, max_terms, several):
    labels = [[row % 3] if several else row % 3 for row in range(len(texts))]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "No (rule|text)")
        book = RuleBook(max_terms).fit(texts, labels)
        newer = book.update(texts[::-1], labels)
    for model in (book, newer):
        assert model.n_terms_ <= (max_terms or np.inf)
        assert all(rule.points > 0 for rule in model.book_.rules)
        assert np.isfinite(model.predict_proba(texts)).all()


def test_a_few_rows_are_learned_by_heart():
    texts = ["lovely food", "rude waiter", "great view", "cold soup", "where is it"]
    labels = ["good", "bad", "good", "bad", "question"]
    assert RuleBook().fit(texts, labels).predict(texts).tolist() == labels


@pytest.mark.parametrize(
    ("settings_", "message"),
    [
        ({"max_terms": 0}, "max_terms"),
        ({"max_terms": 2.5}, "max_terms"),
        ({"banned": "card"}, r"such as \['card'\]"),
        ({"banned": ["***"]}, r"banned term '\*\*\*'"),
    ],
)
def test_a_bad_setting_is_named(messages, settings_, message):
    with pytest.raises(ValueError, match=message):
        RuleBook(**settings_).fit(*messages(20))


def test_it_works_in_scikit_learn(messages):
    texts, labels = messages(200)
    assert cross_val_score(RuleBook(20), pd.Series(texts), labels, cv=2).min() > 0.95


def test_a_saved_book_predicts_alike_without_numba(messages, tmp_path):
    book = RuleBook().fit(*messages(200))
    book.save(path := tmp_path / "rules.yaml")
    assert load_model(path).book_ == book.book_
    code = "import sys, clausewise as c; print(*c.load_model(sys.argv[1]).predict(['thief']), *sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", code, path], text=True).split()
    assert printed[0] == "theft"
    assert "numba" not in printed


def test_banking77(real_data):
    corpus = load_corpus("banking77")
    book = RuleBook(500).fit(corpus.train.text, corpus.train.label)
    assert book.n_terms_ <= 500
    assert book.score(corpus.test.text, corpus.test.label) > 0.79
