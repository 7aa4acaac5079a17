import numpy as np
import pytest
from scipy.sparse import csr_array

from clausewise.papers.experiments.figs import ROOT, figs_scores, fit_figs


def scores(splits, X, n_classes):
    return figs_scores(splits, X.T[[split.term for split in splits]], n_classes)


def test_two_independent_effects_get_a_tree_each():
    X = np.array([[a, b, c] for a in (0, 1) for b in (0, 1) for c in (0, 1)], bool)
    y = 3.0 * X[:, [0]] + X[:, [1]] * X[:, [2]]
    splits = fit_figs(csr_array(X.T), y, 10)
    assert [split.leaf for split in splits] == [ROOT, ROOT, 3]
    assert np.allclose(scores(splits, X, 1), y)


def test_it_matches_the_authors_implementation():
    imodels = pytest.importorskip("imodels")
    rng = np.random.default_rng(0)
    X = rng.random((300, 12)) < 0.4
    y = X @ rng.normal(size=12) + 2 * X[:, 0] * X[:, 1] + rng.normal(size=300) / 10
    theirs = imodels.FIGSRegressor(max_rules=14).fit(X.astype(float), y).predict(X.astype(float))
    ours = scores(fit_figs(csr_array(X.T), y[:, None], 14, lazy=False), X, 1)
    assert np.allclose(ours.ravel(), theirs.ravel(), atol=1e-4)
