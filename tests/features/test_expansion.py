import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.stats import chi2_contingency

from clausewise.features.selection import chi_squared
from clausewise.lab import fit_features

ANGLES = {"good": 0, "great": 5, "superb": 12, "bad": 22, "dull": 40, "film": 120, "movie": 123, "not": 200}
TEXTS, LABELS = ["good film", "good plot", "bad film", "not good", "bad bad"], [1, 1, 0, 0, 0]


def embedding(angles=ANGLES):
    vectors, radians = KeyedVectors(2), np.radians(list(angles.values()))
    vectors.add_vectors(list(angles), np.c_[np.cos(radians), np.sin(radians)])
    return vectors


def features(text, texts=TEXTS, labels=LABELS, **options):
    lexicon = fit_features(texts, labels, embedding(), **options)
    return {lexicon.features[column] for column in lexicon.transform([text]).indices}


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("good plot", {}, {"good", "plot"}),
        ("good plot", {"neighbours": 1}, {"good", "great", "plot"}),
        ("good", {"neighbours": 2}, {"good", "great", "superb"}),
        ("good", {"similarity": 0.97}, {"good", "great", "superb"}),
        ("good", {"neighbours": 1, "vocabulary": "closed"}, {"good", "bad"}),
        ("dull", {"neighbours": 1}, {"bad"}),  # no bit of its own, one hop only
        ("dull", {"similarity": 0.9}, {"dull", "bad"}),
        ("dull", {"neighbours": 1, "common_words": 2}, set()),
        ("good", {"neighbours": 3, "blocked": ["Great", ("bad", "good")]}, {"good", "superb"}),
        ("good film", {"neighbours": 1, "stop_words": ["great", "film"]}, {"good"}),
    ],
)
def test_what_a_text_switches_on(text, options, expected):
    assert features(text, **options) == expected


def test_the_cap_comes_after_open_expansion_and_ties_are_alphabetical():
    assert fit_features(TEXTS, LABELS, max_features=2).features == ["good", "bad"]
    assert fit_features(TEXTS, LABELS, embedding(), neighbours=1, max_features=2).features == [
        "good",
        "great",
    ]


def test_a_neighbour_that_leans_to_another_class_is_vetoed():
    data = {"texts": ["good", "bad"] * 9, "labels": [1, 0] * 9, "neighbours": 3}
    assert features("good", **data) - features("good", **data, veto=True) == {"bad"}


def test_chi_squared_prefers_the_telling_word_to_the_common_one():
    texts, labels = ["the good", "the good", "the", "the"], [1, 1, 0, 0]
    assert fit_features(texts, labels, max_features=1).features == ["the"]
    assert fit_features(texts, labels, max_features=1, selection="chi2").features == ["good"]


@given(st.lists(st.integers(1, 9), min_size=2, max_size=5))
def test_chi_squared_is_pearsons(counts):
    sizes = np.arange(len(counts)) + 10
    expected = chi2_contingency([counts, sizes - counts], correction=False).statistic
    assert chi_squared(csr_array(np.array(counts)[:, None]), sizes)[0] == pytest.approx(expected, abs=1e-9)


def test_pairs_are_adjacent_words_met_twice():
    assert features("not good film", [*TEXTS, "not good"], [*LABELS, 0], pairs=True) == {
        "not",
        "good",
        "film",
        "not good",
    }


def test_words_before_the_marker_have_their_own_features_and_neighbours():
    found = features("good but bad", ["good but bad", "film"] * 9, [0, 1] * 9, contrast="But", neighbours=1)
    assert found == {"<good", "<great", "but", "bad", "superb"}


def test_a_word_before_the_marker_must_tell_the_labels_to_be_kept():
    texts = ["good plot but bad", "dull plot but good"] * 9
    assert features("good plot but bad", texts, [0, 1] * 9, contrast="but") == {"<good", "but", "bad"}


def test_many_words_before_the_marker_do_not_pass_by_chance():
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{word}" for word in rng.integers(1000, size=20)) + " but so" for _ in range(1000)]
    lexicon = fit_features(texts, rng.integers(2, size=1000), contrast="but")
    assert set(lexicon.features) == {"but", "so"}


@pytest.mark.parametrize("stop_words", ["english", ["the", "is", "not", "but", "don't"]])
def test_no_stop_list_removes_negation_or_but(stop_words):
    lexicon = fit_features(["the film is not good", "but don't"], [0, 1], stop_words=stop_words)
    assert set(lexicon.features) == {"film", "not", "good", "but", "n't"}


def test_vectors_with_no_word_of_the_corpus_stop_the_fit():
    with pytest.raises(ValueError, match="no word in common"):
        fit_features(TEXTS, LABELS, embedding({"gut": 0, "schlecht": 9}), neighbours=1)


def test_a_feature_is_shown_with_the_commoner_word_that_switches_it_on():
    lexicon = fit_features(TEXTS, LABELS, embedding(), neighbours=1)
    phrases = {name: lexicon.phrase(column) for column, name in enumerate(lexicon.features)}
    assert [phrases[name] for name in ("great", "good", "plot")] == ['~"great" (good)', '~"good"', '"plot"']
