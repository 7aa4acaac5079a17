import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clausewise.data.tokens import tokenize
from clausewise.rulebook.language import MAX_DEPTH, And, Not, Or, Term, Word, parse, parse_term, terms_in
from clausewise.rulebook.matching import applies

TOKENS = ["a", "ab", "abc", "b", "or", "not", "café", "007", "n't", "好", "吃", "❤", ":)"]
words = st.builds(Word, st.sampled_from(TOKENS)) | st.builds(Word, st.sampled_from(TOKENS[:8]), st.just(True))
terms = st.builds(Term, st.lists(words, min_size=1, max_size=3).map(tuple))


def joined(inner):
    operands = st.lists(inner, min_size=2, max_size=3).map(tuple)
    return st.builds(Not, inner) | st.builds(And, operands) | st.builds(Or, operands)


conditions = st.recursive(terms, joined, max_leaves=6)


def holds(condition, tokens):
    """The language's meaning, stated plainly."""
    if isinstance(condition, Not):
        return not holds(condition.operand, tokens)
    if isinstance(condition, Term):
        size = len(condition.words)
        runs = [tokens[start : start + size] for start in range(len(tokens) - size + 1)]
        return any(all(map(Word.matches, condition.words, run)) for run in runs)
    return (all if isinstance(condition, And) else any)(holds(part, tokens) for part in condition.operands)


@given(conditions)
def test_a_condition_is_read_back_as_it_was_written(condition):
    assert parse(str(condition)) == condition


@given(conditions, st.lists(st.lists(st.sampled_from(TOKENS), max_size=6).map(" ".join), max_size=5))
def test_matching_follows_the_plain_statement(condition, texts):
    expected = [holds(condition, tokenize(text)) for text in texts]
    assert applies([condition], texts).toarray()[:, 0].tolist() == expected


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
    ("rule", "text", "expected"),
    [
        ("car*", "my cards", True),
        ("car", "my cards", False),
        ('"card* arriv*"', "Cards arrived!", True),
        ('"card* arriv*"', "cards have arrived", False),
        ("don't", "I DON’T know", True),
        ("好吃", "很好吃的", True),
        ("NOT pin", "", True),
    ],
)
def test_what_a_rule_matches(rule, text, expected):
    assert applies([parse(rule)], [text]).toarray().item() == expected


def test_a_phrase_does_not_run_from_one_text_into_the_next():
    assert not applies([parse('"a b"')], ["x a", "b y"]).nnz


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("lost card", "character 6, there is no operator between lost and card. Put AND or OR"),
        ("lost or stolen", "Write OR in capitals"),
        ("lost OR", "a word is missing at the end"),
        ("(lost OR stolen", "a bracket is never closed"),
        ("lost)", "character 5, this bracket closes nothing"),
        ('a AND "in the', "character 7, this quote is never closed"),
        ('"one two three four"', "a phrase may have 3"),
        ("*ing", "may only end a word"),
        ("lost|stolen", "would be ignored"),
        ("NOT " * (MAX_DEPTH + 1) + "a", "nested over 20 deep"),
        ("a OR " * 5000 + "a", "the limit is 20,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_given_its_place_and_remedy(rule, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        parse(rule)


def test_size_counts_each_term_each_time_that_it_is_written():
    assert len(terms_in(parse('(card* AND "in the post") OR (card* AND NOT pin)'))) == 4
    assert parse_term("in the post") == parse('"in the post"')
