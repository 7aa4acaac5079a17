import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from clausewise._utils.statistics import bootstrap_interval, mean_interval, paired_test


@given(st.lists(st.integers(0, 100), min_size=2, max_size=10, unique=True))
def test_mean_interval_is_students(values):
    low, high = stats.ttest_1samp(values, 0).confidence_interval()
    assert mean_interval(values) == pytest.approx((np.mean(values), low, high), abs=1e-9)


@pytest.mark.parametrize("interval", [mean_interval, bootstrap_interval])
def test_one_value_has_no_interval(interval):
    np.testing.assert_equal(interval([0.7]), (0.7, np.nan, np.nan))
    assert np.isnan(interval([])).all()


@pytest.mark.parametrize("values", [np.arange(400) < 300, np.random.default_rng(0).exponential(0.5, 400)])
def test_bootstrap_agrees_with_resampling_the_rows(values):
    expected = stats.bootstrap([values * 1.0], np.mean, method="percentile", rng=0).confidence_interval
    assert bootstrap_interval(values) == pytest.approx((values.mean(), *expected), abs=0.006)
    assert bootstrap_interval(values) == bootstrap_interval(values, random_state=0)


def test_paired_test_counts_only_disagreements():
    a, b = [True] * 5 + [True, False] * 50, [False] * 5 + [True, False] * 50
    assert paired_test(a, b) == paired_test(b, a) == pytest.approx(2 / 2**5)
    assert paired_test(a, a) == 1


@pytest.mark.parametrize(("a", "b"), [([True], [True, False]), ([2, 0], [1, 0])])
def test_paired_test_refuses_what_is_not_paired_correctness(a, b):
    with pytest.raises(ValueError, match="A paired test needs"):
        paired_test(a, b)
