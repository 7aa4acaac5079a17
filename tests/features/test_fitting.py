import pytest

from clausewise.lab import fit_features

TEXTS, LABELS = ["superb film", "dull film"], ["good", "bad"]


def test_the_default_is_a_plain_bag_of_words():
    lexicon = fit_features(TEXTS, LABELS, "bundled")
    assert lexicon.features == ["film", "dull", "superb"]
    assert lexicon.transform(["a dull one"]).toarray().tolist() == [[False, True, False]]


def test_options_are_the_classifiers_and_are_checked():
    assert "boring" in fit_features(TEXTS, LABELS, "bundled", neighbours=1, common_words=0).features
    with pytest.raises(ValueError, match="neighbours"):
        fit_features(TEXTS, LABELS, "bundled", neighbours=-1)
