import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ttest_ind

from clausewise.auditing.summary import judge, percy_columns, student_test

A, B = slice(0, 5), slice(5, None)
SAMPLE = st.lists(st.integers(0, 50), min_size=2, max_size=8, unique=True).map(np.array)


def compare(*arguments):
    return pd.Series(percy_columns(*arguments))


@given(SAMPLE, SAMPLE)
def test_the_test_is_scipys(a, b):
    assert student_test(a, b) == pytest.approx(ttest_ind(a, b).pvalue)


@pytest.mark.parametrize(("n_words", "p_value"), [(1, 0.35), (2, 0.14), (3, 0.04)])
@pytest.mark.parametrize("size", [0.01, 0.9])
def test_spread_decides_not_size(n_words, p_value, size):
    found = compare(np.array([0] * (10 - n_words) + [size] * n_words), 0.8, A, B)
    assert found.p_value == pytest.approx(p_value, abs=0.005)
    assert found.passes == (n_words == 3)


def test_contributions_and_the_top_five():
    found = compare(np.array([-0.5] * 5 + [0.5] * 5 + [0.0] * 20), 0.8, A, B)
    assert (found.weight_a, found.weight_b) == pytest.approx((0.1, 0.4))
    assert found.passes
    assert not found.passes_by_sum  # over all tokens, B's zeros hide the difference


@given(st.lists(st.integers(-9, 9), min_size=8, max_size=14), st.sampled_from([0.125, 0.5, 0.75]))
def test_it_does_not_matter_which_class_is_positive(weights, probability):
    weights = np.array(weights) / 8
    one, other = compare(weights, probability, A, B), compare(-weights, 1 - probability, A, B)
    assert one[:"passes_by_sum"].equals(other[:"passes_by_sum"])


def test_an_undefined_test_fails():
    assert not compare(np.zeros(10), 0.9, A, B).passes
    assert not compare(np.array([0.0, 0.9]), 0.9, slice(0, 1), slice(1, 2)).passes


@pytest.mark.parametrize(
    ("last", "first", "neither", "verdict"),
    [
        (40, 0, 10, "follows the rule"),
        (15, 2, 33, "follows the rule in part"),
        (5, 4, 41, "does not follow the rule"),
        (0, 40, 10, "does not follow the rule"),
        (100, 100, 0, "does not follow the rule"),
        (3, 0, 1, "too few sentences to tell"),
        (4, 0, 0, "too few sentences to tell"),
    ],
)
def test_verdicts(last, first, neither, verdict):
    rows = [(1, 0)] * last + [(0, 1)] * first + [(1, 1)] * neither
    table = pd.DataFrame(rows, columns=["predicted", "swapped"]).assign(a_alone=0, b_alone=1, swap_shift=0.1)
    assert judge(table)[0] == verdict
