import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lime.lime_text import LimeTextExplainer
from scipy.special import expit
from scipy.stats import chisquare

from clausewise.auditing.evidence import Neighbourhood
from clausewise.auditing.markers import as_markers
from clausewise.auditing.sentences import Sentence, after_marker
from clausewise.features.contrast import folded_tokens

TEXT = "the cast is good , but the plot is n't good"
WORDS = ["Good", "film", "ÉTÉ", "плохо", "好", "😀", "1"]
SIDE = st.lists(
    st.tuples(st.sampled_from(WORDS), st.sampled_from([" ", ",", ", ", " - ", ".\n"])), min_size=1
)
RAW = st.tuples(SIDE, SIDE).map(lambda sides: " BUT ".join("".join(map("".join, side)) for side in sides))


@pytest.mark.parametrize("by_position", [False, True])
def test_weights_equal_limes_own_on_the_same_samples(by_position):
    seen = []

    def chance(texts):
        words = [text.replace("_", "").split() for text in texts]
        return expit(
            np.array([w.count("good") - 3 * ("n't good" in " ".join(w)) + len(w) / 9 for w in words])
        )

    def model(texts):
        seen.extend(texts)
        return np.column_stack([1 - chance(texts), chance(texts)])

    explainer = LimeTextExplainer(split_expression=" ", bow=not by_position, mask_string="_", random_state=1)
    theirs = dict(explainer.explain_instance(TEXT, model, num_features=11, num_samples=400).local_exp[1])

    sentence = Sentence.parse(TEXT, as_markers("but"))
    features = Neighbourhood.draw(sentence, 2, by_position, 0).features
    if by_position:
        kept = np.array([[word != "_" for word in text.split()] for text in seen])
    else:
        kept = np.array([[word in text.split() for word in dict.fromkeys(TEXT.split())] for text in seen])
    sample = Neighbourhood(features, kept)
    ours = sample.weights(chance(sentence.keeping(sample.kept_tokens))[None])[0]
    np.testing.assert_allclose(ours, [theirs[feature] for feature in features], atol=1e-12)


def test_samples_follow_limes_distribution():
    kept = Neighbourhood.draw(Sentence.parse(TEXT, as_markers("but")), 8001, False, 0).kept
    assert kept.shape == (8001, 8)
    assert kept[0].all()
    counts = np.bincount(kept[1:].sum(axis=1))
    assert len(counts) == 8
    assert chisquare(counts).pvalue > 0.01
    assert chisquare(kept[1:].sum(axis=0)).pvalue > 0.01


@given(RAW, st.integers(0, 9))
def test_a_copy_has_exactly_the_kept_tokens(text, seed):
    sentence = Sentence.parse(text, as_markers("but"))
    kept = Neighbourhood.draw(sentence, 5, True, seed).kept_tokens
    for row, copy in zip(kept, sentence.keeping(kept), strict=True):
        assert folded_tokens(copy) == np.array(sentence.words)[row].tolist()


@given(RAW)
def test_a_swap_only_moves_characters(text):
    whole, _, _, swapped = Sentence.parse(text, as_markers("but")).rearranged()
    assert whole == text
    assert sorted(swapped) == sorted(text)
    assert sorted(folded_tokens(swapped)) == sorted(folded_tokens(text))


def test_rearranging_leaves_the_punctuation_in_place():
    text = "It’s slow, but I LOVED it!"
    assert Sentence.parse(text, as_markers("but")).rearranged()[1:] == [
        "It’s slow",
        "I LOVED it",
        "I LOVED it, but It’s slow!",
    ]
    assert [after_marker(one, "but") for one in (text, "butter", "but fun")] == [
        "I LOVED it!",
        "butter",
        "fun",
    ]
