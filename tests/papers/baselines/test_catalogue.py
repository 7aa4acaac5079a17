import pickle

import numpy as np
import pytest
from sklearn.base import clone

from clausewise._utils.extras import Unavailable
from clausewise.data.published import published
from clausewise.lab import baseline_systems
from clausewise.papers.baselines import neural
from clausewise.papers.experiments.comparison import _megabytes
from clausewise.papers.neural.pretrained import find_pretrained

NAMES = list(baseline_systems())
TOPICS = {"cold": ["dull", "plot", "story"], "warm": ["good", "cast", "film"], "plain": ["the", "is", "very"]}


def topical(n_texts, seed, n_words=4):
    rng, labels = np.random.default_rng(seed), list(TOPICS) * (n_texts // 3)
    return [" ".join(["a", *rng.choice(TOPICS[label], n_words)]) for label in labels], np.array(labels)


@pytest.fixture(scope="module")
def systems(small_vectors, small_bert):
    return baseline_systems(vectors=small_vectors, bert=small_bert)


def fitted(system, texts, labels, unlabelled=()):
    extra = {"unlabelled": unlabelled} if getattr(system, "sees_test_texts", False) else {}
    try:
        return clone(system).fit(texts, labels, **extra)
    except Unavailable as reason:
        pytest.skip(str(reason))


@pytest.mark.parametrize("name", NAMES[1:])
def test_every_system_learns_and_ignores_the_company_of_a_text(name, systems, small_bert):
    system, (texts, labels), (test, expected) = clone(systems[name]), topical(330, 0), topical(30, 1)
    if name in ("MiniLM+LR", "BAE: BERT"):
        system.set_params(weights=find_pretrained("transformer", small_bert))
    if isinstance(system, neural.NetworkClassifier):
        system.set_params(epochs=12 if "BERT" in name or name in ("SWEM", "LEAM", "Graph-CNN-C") else 2)
    if name.startswith("PV"):  # gensim skips most occurrences of frequent words, and here all words are
        (texts, labels), (test, expected) = topical(90, 0, n_words=150), topical(30, 1, n_words=150)
    odd = ["", "zzqx", "good " * 500]
    model = fitted(system, texts, labels, [*test, *odd])
    predicted = model.predict([*test, *odd])
    assert np.mean(predicted[:30] == expected) >= (0.7 if name == "PV-DM" else 0.9)  # chance is a third
    assert [model.predict([text])[0] for text in (test[0], *odd)] == [predicted[0], *predicted[30:]]
    assert _megabytes(model) > 0


def test_the_majority_class_is_the_commonest(systems):
    assert fitted(systems["Majority class"], ["a", "b", "c"], ["x", "y", "y"]).predict(["a"]).tolist() == [
        "y"
    ]


@pytest.mark.parametrize(
    ("name", "sees_order"),
    [
        ("Naive Bayes", False),
        ("TF-IDF+LR", False),
        ("fastText", False),
        ("Linear SVM", True),
        ("fastText (bigrams)", True),
    ],
)
def test_only_word_pairs_reveal_order(name, sees_order, systems):
    model = fitted(systems[name], ["dog bites man", "man bites dog"] * 100, ["usual", "news"] * 100)
    assert (model.predict(["dog bites man", "man bites dog"]).tolist() == ["usual", "news"]) == sees_order


def test_fasttext_keeps_text_apart_from_labels_and_survives_copying(systems):
    model = fitted(systems["fastText"], ["__label__1 x\ny", "__label__0 z"] * 100, ["a b", "c"] * 100)
    assert pickle.loads(pickle.dumps(model)).predict(["x\ny", "z"]).tolist() == ["a b", "c"]


@pytest.mark.parametrize("name", ["PV-DBOW", "PV-DM"])
def test_inferring_a_paragraph_vector_changes_nothing_else(name, systems):
    texts, labels = topical(30, 0, n_words=100)
    model = fitted(systems[name], texts, labels)
    assert model.model_.dm == (name == "PV-DM")
    before = [
        table.copy() for table in (model.model_.syn1neg, model.model_.wv.vectors, model.model_.dv.vectors)
    ]
    first, _, again = (model.infer(text) for text in (texts[0], texts[1], texts[0]))
    assert first.any() and np.array_equal(first, again)
    assert all(
        map(np.array_equal, before, (model.model_.syn1neg, model.model_.wv.vectors, model.model_.dv.vectors))
    )


def test_a_seed_fixes_a_network_and_unseen_words_keep_their_vectors(systems, small_vectors):
    system = clone(systems["CNN-non-static"]).set_params(epochs=1)
    seeds = [clone(system).set_params(random_state=seed) for seed in (0, 0, 1)]
    first, same, other = (fitted(system, *topical(30, 0)).network_.encoder for system in seeds)
    assert first.table.weight.equal(same.table.weight) and not first.table.weight.equal(other.table.weight)
    assert np.array_equal(first.table.weight[first.rows["unseen"]], small_vectors["unseen"])
    assert not np.array_equal(first.table.weight[first.rows["good"]], small_vectors["good"])


@pytest.mark.parametrize(("texts", "labels"), [(["a", "b"], ["x", "x"]), (["a", "b"], ["x", "y", "x"])])
def test_wrong_labels_are_refused(texts, labels, systems):
    with pytest.raises(ValueError, match="one label for each text and two classes"):
        fitted(systems["PV-DM"], texts, labels)


def test_every_published_baseline_is_there():
    figures = published().query("paper.str.startswith('Yadav') and table in ['3', '4']")
    assert {name for name in figures.system if not name.startswith("TM")} <= set(NAMES)


def test_names_are_forgiving_and_a_wrong_one_gets_a_hint(small_vectors):
    found = baseline_systems(["s²gc", "tf-idf + lr"], vectors=small_vectors)
    assert list(found) == ["S2GC", "TF-IDF+LR"]
    with pytest.raises(ValueError, match="Did you mean 'fastText'"):
        baseline_systems(["fastest"], vectors=small_vectors)
