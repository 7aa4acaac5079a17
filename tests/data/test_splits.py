from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clausewise.data.splits import hold_out, text_digests


@given(st.lists(st.integers(0, 6), max_size=80), st.floats(0.01, 0.99), st.integers(0, 99))
def test_every_class_gives_its_share_and_keeps_a_row(labels, fraction, seed):
    kept, held = hold_out(labels, fraction, seed)
    assert sorted([*kept, *held]) == list(range(len(labels)))
    assert {labels[row] for row in kept} == set(labels)
    assert (len(held) > 0) == (len(set(labels)) < len(labels))
    given_up = Counter(labels[row] for row in held)
    assert all(abs(given_up[label] - size * fraction) <= 1 for label, size in Counter(labels).items())


def test_the_seed_decides_and_the_names_of_classes_do_not():
    held = hold_out([0, 1, 1] * 33, 0.2, 5)[1].tolist()
    assert len(held) == 20
    assert hold_out(["z", "a", "a"] * 33, 0.2, 5)[1].tolist() == held
    assert hold_out([0, 1, 1] * 33, 0.2, 6)[1].tolist() != held


@pytest.mark.parametrize("fraction", [0, 1, 20])
def test_a_fraction_lies_between_0_and_1(fraction):
    with pytest.raises(ValueError, match="between 0 and 1"):
        hold_out([0, 1] * 5, fraction)


def test_lists_of_labels_are_split_by_their_rarest_label():
    labels = [["a"]] * 10 + [["a", "b"]] * 5 + [[]] * 5
    assert [labels[row] for row in hold_out(labels, 0.2)[1]] == [["a"], ["a"], ["a", "b"], []]


def test_a_text_has_the_digest_that_model_files_store_whatever_its_case_and_spacing():
    digests = text_digests(["Caf\u00e9 au lait", " CAFE\u0301  au\r\nlait", "caf\u00e9 noir"]).tolist()
    assert digests[0] == digests[1] == 9600405685216813009 != digests[2]
