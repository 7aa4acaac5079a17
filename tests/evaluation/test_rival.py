import numpy as np
import pytest

from clausewise import load_corpus
from clausewise.evaluation.rival import LinearRival, linear_svm, stem_svm

CORPUS = load_corpus("sample")
TRAIN, TEST = CORPUS.train, CORPUS.test


def scores(model, train):
    return model.fit(train.text, train.label).decision_function(TEST.text)


@pytest.mark.parametrize(("stems", "pipeline"), [(True, stem_svm), (False, linear_svm)])
def test_with_equal_classes_it_is_the_plain_pipeline(stems, pipeline):
    assert scores(LinearRival(stems=stems), TRAIN) == pytest.approx(2 * scores(pipeline(), TRAIN), abs=0.01)


def test_it_has_our_stems():
    svm = LinearRival().fit(["thoughtful", "it arrived"], ["a", "b"])
    assert svm.knows(["arriving", "thoughtless"]).tolist() == [True, False]


def test_a_rare_class_is_weighted_unless_weights_are_given():
    train = TRAIN[(TRAIN.label == "negative") | (TRAIN.groupby("label").cumcount() < 20)]
    balanced = stem_svm().set_params(linearsvc__class_weight="balanced")
    assert scores(LinearRival(), train) == pytest.approx(2 * scores(balanced, train), abs=0.01)
    assert scores(LinearRival({}), train) == pytest.approx(2 * scores(stem_svm(), train), abs=0.01)


def test_a_label_that_every_text_has_or_none_is_constant():
    labels = np.array([[1, 0, 0], [1, 1, 0]] * 5)
    assert np.array_equal(LinearRival().fit(["red", "blue"] * 5, labels).predict(["red", "blue"]), labels[:2])
