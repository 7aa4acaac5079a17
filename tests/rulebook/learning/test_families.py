import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clausewise.rulebook.learning.families import find_prefixes

WORDS = [
    stem + ending for stem in ("car", "card", "carde", "cardd") for ending in ("", "s", "ed", "ing", "x")
]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("arrival arrive arrived arriving", ["arriv"]),
        ("car card cards cars", ["card"]),
        ("fee feel fees", []),
        ("cancel canceled cancellation cancelled", ["cancel"]),
        ("section sector sectors", ["sector"]),
        ("quit quite", []),
        ("better betting", []),
        ("series serious seriously", ["serious"]),
        ("hope hoped hopeless", []),
        ("since sincere", []),
        ("好 好吃", []),
    ],
)
def test_a_prefix_covers_one_family(words, expected):
    words = words.split()
    assert list(find_prefixes(words, np.ones(len(words), int))) == expected


def test_a_rare_misspelling_neither_spoils_nor_shortens_a_prefix():
    words = ["transfe", "transfer", "transferred", "transfers", "transferto"]
    assert list(find_prefixes(words, np.array([1, 100, 20, 20, 1]))) == ["transfer"]


@given(st.sets(st.sampled_from(WORDS), max_size=12).map(sorted))
def test_a_prefix_is_given_exactly_the_words_that_start_with_it(words):
    prefixes = find_prefixes(words, np.ones(len(words), int))
    for prefix, span in prefixes.items():
        assert words[span.start : span.stop] == [word for word in words if word.startswith(prefix)]
    assert all(sum(map(word.startswith, prefixes)) <= 1 for word in words)
