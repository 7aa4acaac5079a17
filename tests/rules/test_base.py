import numpy as np
import pytest
from scipy.special import expit

from clausewise.rules.base import TextClassifier
from clausewise.rules.targets import as_targets


class Stated(TextClassifier):
    """Each text states its own class sums."""

    classes_, temperature_ = np.array(["a", "b"], object), 1.0

    def class_sums(self, texts):
        return np.array([text.split() for text in texts], float)

    def knows(self, texts):
        return self.class_sums(texts).any(axis=1)

    def reasons(self, texts, codes):
        return [f"column {code}" for code in codes]


def draw(n_texts, seed):
    """Texts whose label is b with the probability that their sums give."""
    random = np.random.default_rng(seed)
    leads = random.normal(0, 3, n_texts)
    return [f"0 {lead}" for lead in leads], np.where(random.random(n_texts) < expit(leads), "b", "a")


def test_a_precision_holds_on_new_texts_without_giving_up_many():
    texts, labels = draw(20_000, seed=99)
    held, coverage = [], []
    for seed in range(20):
        answers = Stated().set_precision(*draw(1000, seed), 0.95).decide(texts[:4000])
        held.append((answers.label == labels[:4000])[~answers.unsure].mean())
        coverage.append(1 - answers.unsure.mean())
    assert np.mean(np.array(held) >= 0.95) >= 0.7
    assert np.mean(coverage) > 0.5


def test_a_precision_for_one_label_leaves_the_others_and_predict_alone():
    texts, labels = draw(1000, seed=0)
    model = Stated().set_precision(texts, labels, 0.97, label="b")
    answers = model.decide(texts)
    assert set(answers.label[answers.unsure]) == {"b"}
    assert answers.label.tolist() == Stated().predict(texts).tolist()
    assert not model.set_precision(texts, labels, None).decide(texts).unsure.any()


def test_a_precision_out_of_reach_is_refused_and_changes_nothing():
    texts, labels = draw(1000, seed=0)
    model = Stated()
    with pytest.raises(ValueError, match="99% takes at least 161 answers to show, and these texts give 50"):
        model.set_precision(texts[:50], labels[:50], 0.99)
    with pytest.raises(ValueError, match="90% cannot be reached"):
        model.set_precision(texts, labels[::-1], 0.9)
    with pytest.raises(ValueError, match="precision must be a number from"):
        model.set_precision(texts, labels, 95)
    assert model.min_lead_ is None


def test_several_labels_come_as_a_list_for_each_text():
    model, texts = Stated(), ["1 1", "-1 2", "-1 -1"]
    model.multilabel_ = True
    assert model.predict(texts) == [["a", "b"], ["b"], []]
    assert model.score(texts, [["b", "a"], ["b", "new"], []]) == 2 / 3
    assert model.decide(texts).reason.tolist() == ["a: column 0 | b: column 1", "b: column 1", ""]


def test_labels_of_another_kind_are_refused_and_not_scored_as_wrong():
    with pytest.raises(ValueError, match="None of these labels, such as 0"):
        Stated().score(["1 0"], [0])


def test_weights_mean_what_they_do_in_scikit_learn():
    labels = ["a", "a", "a", "b"]
    np.testing.assert_allclose(as_targets(labels, 4, class_weight="balanced").weights, [2 / 3] * 3 + [2])
    assert as_targets(labels, 4, [1, 2, 0, 1], {"b": 5}).weights.tolist() == [1, 2, 0, 5]
    with pytest.raises(ValueError, match="class_weight names 'c'"):
        as_targets(labels, 4, class_weight={"c": 2})


def test_lists_of_labels_become_a_matrix():
    targets = as_targets([["b", "a", "b"], [], ["b"]], 3)
    assert targets.multilabel and targets.matrix.toarray().tolist() == [[1, 1], [0, 0], [0, 1]]
