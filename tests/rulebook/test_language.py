import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clausewise.rulebook.language import MAX_DEPTH, RuleError, canonical, parse, parse_term, size, terms_in

from . import reference


@given(reference.conditions)
def test_a_condition_is_read_back_as_it_was_written(condition):
    assert parse(str(condition), reference.LISTS) == condition


@given(
    st.lists(
        st.sampled_from([*'ab()"*?@.,-| é好“', " AND ", " OR ", "NOT ", " NEAR/2 ", " EXCEPT "]), max_size=10
    ).map("".join)
)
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
        ("NOT a NEAR/1 b EXCEPT c BEFORE/2 d OR e", "(NOT (((a NEAR/1 b) EXCEPT c) BEFORE/2 d)) OR e"),
        ("U.S. OR 24/7", '"u s" OR "24 7"'),
        ('"R&D, and more"', '"r d and more"'),
        ("Eco**-Friendly", '"eco* friendly"'),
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
        ('"' + "word " * 21 + '"', "a phrase may have 20 words"),
        ('"lost * card"', "a wildcard stands alone"),
        ("??", "a wildcard stands alone"),
        ("a NEAR b", "character 3, 'NEAR' is no operator. For words close together, write a NEAR/3 b"),
        ("a && b", "the & of '&&' is no operator"),
        ("a W/3 b", "write a NEAR/3 b"),
        ('"a b"~3', "write a NEAR/3 b"),
        ("a NEAR/101 b", "a distance may be 100 at most"),
        ("a NEAR/3 (b AND c)", "character 3, NEAR/3 joins terms, lists and groups of OR"),
        (" NEAR/1 ".join("abcdefgh"), "nested over 6 deep"),
        ("a OR @cards", "character 6, there is no list named cards"),
        *(
            (rule, "no regular expressions")
            for rule in ["a|b", r"\bpay\b", "pay.*", '"a.*b"', "[0-9]+", "(a|b)c"]
        ),
        *(
            (rule, "would be ignored")
            for rule in ['".NET"', '"A-"', '"-5"', "subject:refund", "a/b", "-pin", "c++"]
        ),
        *(
            (rule, "would be ignored")
            for rule in ['"help!"', '"an A- grade"', "$5", "#tag", "a,b", "card~", "a^2"]
        ),
        *((rule, "would be ignored") for rule in ["refund...", "1..5"]),
        *((rule, "To exclude a word, write NOT") for rule in ["a AND -pin", "a AND !pin"]),
        ('"@card lost"', "A list stands alone, outside quotes"),
        (":)", "put double quotes round an emoticon"),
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
    assert size(parse("@one NEAR/3 (@Two EXCEPT a)", reference.LISTS)) == 3


def test_a_phrase_of_many_tokens_is_read_back():
    condition = parse('"' + "well-known don't " * 10 + '"')
    assert len(condition.words) == 40 and parse(str(condition)) == condition


def test_an_error_holds_its_place_for_an_editor():
    with pytest.raises(RuleError) as error:
        parse("card AND c++")
    assert error.value.place == 9 and error.value.problem.startswith("the + of 'c++'")


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("(a AND b) AND NOT (c OR d)", "NOT (d OR c OR d) AND b AND a", True),
        ("@two NEAR/2 x", "x NEAR/2 (abc OR café OR *b)", True),
        ("a BEFORE/2 b", "b BEFORE/2 a", False),
        ("a EXCEPT b", "b EXCEPT a", False),
        ("a NEAR/2 b NEAR/2 c", "a NEAR/2 (b NEAR/2 c)", False),
    ],
)
def test_the_key_ignores_only_what_cannot_change_a_match(one, other, same):
    assert (canonical(parse(one, reference.LISTS)) == canonical(parse(other))) == same
