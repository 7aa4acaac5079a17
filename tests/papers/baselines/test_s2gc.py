import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clausewise.papers.baselines import s2gc


@given(st.lists(st.lists(st.integers(0, 5), min_size=1, max_size=26), min_size=1, max_size=5))
def test_word_edges_are_positive_pmi_over_windows(documents):
    windows = [set(words[i : i + 20]) for words in documents for i in range(max(1, len(words) - 19))]

    def share(*words):
        return np.mean([window >= set(words) for window in windows])

    expected = [
        [max(0, np.log(share(i, j) / share(i) / share(j))) if i != j and share(i, j) else 0 for j in range(6)]
        for i in range(6)
    ]
    np.testing.assert_allclose(
        s2gc.word_edges([np.array(words) for words in documents], 6).toarray(), expected, atol=1e-9
    )


def test_features_are_the_mean_of_the_graphs_powers():
    graph = s2gc.text_graph(["a b c", "c d", "", "d e a a"])
    dense = graph.toarray()
    np.testing.assert_allclose(dense, dense.T, atol=1e-7)
    assert np.linalg.eigvalsh(dense).max() == pytest.approx(1)
    expected = np.mean([np.linalg.matrix_power(dense, k) for k in range(2, 6)], axis=0)
    np.testing.assert_allclose(s2gc.diffuse(graph, np.array([3, 0]), 5), expected[[3, 0]], atol=1e-6)


def test_long_texts_lose_stop_words_and_rare_words():
    assert s2gc.text_graph(["the oil price " * 20 + "rare", "the wheat price " * 20]).shape == (2 + 3, 2 + 3)


def test_it_refuses_texts_outside_its_graph_and_graphs_beyond_its_limit(monkeypatch):
    texts, labels = ["a b", "c d"] * 10, ["x", "y"] * 10
    with pytest.raises(ValueError, match="only the texts of its graph"):
        s2gc.S2GC().fit(texts, labels, unlabelled=["a"]).predict(["b"])
    monkeypatch.setattr(s2gc, "MAX_FEATURES", 100)
    with pytest.raises(ValueError, match="exceed its limit"):
        s2gc.S2GC().fit(texts, labels)
