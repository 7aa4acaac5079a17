import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clausewise.rulebook.language import MAX_DEPTH, parse, parse_term, terms_in

from . import reference


@given(reference.conditions)
def test_a_condition_is_read_back_as_it_was_written(condition):
    assert parse(str(condition), reference.LISTS) == condition


@given(st.lists(st.sampled_from([*'ab()"*-| é“', "AND", "OR", "NOT", "and", " "]), max_size=10).map("".join))
def test_any_text_is_read_or_refused_in_one_line(text):
    try:
        condition = parse(text)
    except ValueError as error:
        assert re.fullmatch(r"(at character \d+, |it is empty).*", str(error))
    else:
        assert parse(str(condition)) == condition


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("a OR b AND NOT c", "a OR (b AND (NOT c))"),
        ("NOT a AND b", "(NOT a) AND b"),
        ("a NOT b", "a AND NOT b"),
        ("“In The Post”", '"in the post"'),
        ("top-up", '"top up"'),
        ("STRAßE", "strasse"),
    ],
)
def test_two_ways_to_write_one_condition(written, meant):
    assert parse(written) == parse(meant)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("lost card", "character 6, there is no operator between lost and card. Put AND or OR"),
        ("lost or stolen", "Write OR in capitals"),
        ("lost OR", "a word is missing at the end"),
        ("(lost OR stolen", "a bracket is never closed"),
        ("lost)", "character 5, this bracket closes nothing"),
        ('a AND "in the', "character 7, this quote is never closed"),
        ("lost|stolen", "would be ignored"),
        ("NOT " * (MAX_DEPTH + 1) + "a", "nested over 20 deep"),
        ("a OR " * 25_000 + "a", "the limit is 100,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_given_its_place_and_remedy(rule, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        parse(rule)


def test_size_counts_each_term_each_time_that_it_is_written():
    assert len(terms_in(parse('(card* AND "in the post") OR (card* AND NOT pin)'))) == 4
    assert parse_term("in the post") == parse('"in the post"')
