import pytest
from hypothesis import given
from hypothesis import strategies as st

from clausewise import RuleBook
from clausewise.data.tokens import tokenize
from clausewise.rulebook.language import parse
from clausewise.rulebook.matching import TokenIndex, applies, counted, evidence

from . import reference

some_texts = st.lists(reference.texts, max_size=6)


@given(reference.books(), some_texts)
def test_a_book_follows_the_plain_statement(book, texts):
    model, applied = RuleBook.of(book), applies(book, texts)
    for text, row, kept in zip(texts, applied.toarray(), counted(book, applied).toarray(), strict=True):
        assert row.tolist() == [reference.holds(rule.when, tokenize(text)) for rule in book.rules]
        assert kept.nonzero()[0].tolist() == reference.counted(book, text)
    assert model.class_sums(texts).tolist() == [list(reference.points(book, text).values()) for text in texts]
    assert list(model.predict(texts)) == [reference.predict(book, text) for text in texts]


@given(reference.placed, reference.texts)
def test_the_evidence_covers_every_match_and_nothing_else(condition, text):
    tokens = tokenize(text)
    covered = {at for first, stop in reference.matches(condition, tokens) for at in range(first, stop)}
    assert [at for run in TokenIndex([tokens]).spans(condition) for at in run] == sorted(covered)


@pytest.mark.parametrize(
    ("rule", "hit", "miss"),
    [
        ("car*", "my cards", "my scar"),
        ('"card* arriv*"', "Cards arrived!", "cards have arrived"),
        ('"I don\'t know"', "I DON’T know", "I do know"),
        ("北京青年报", "据北京青年报说", "北京的青年报"),
        ("NOT pin", "", "pin"),
        ('"organi?ed crime"', "organised crime", "organied crime"),
        ("*phobia OR hyper*ic", "hyperic", "phobias hyper ic"),
        ("a NEAR/1 b", "b x a", "a x x b"),
        ("a BEFORE/1 b", "a x b", "b a"),
        ("a NEAR/0 a", "a a", "a"),
        ('"a b" NEAR/3 "b c"', "a b b c", "a b c"),
        ('pay* EXCEPT "pay* attention"', "pay attention and pay", "paying attention"),
        ("(a BEFORE/3 b) BEFORE/0 c", "a b b c", "a b x c"),  # not only the shortest match counts
        ("(a NEAR/3 b) NEAR/3 c", "a b c", "a c b"),
        ("(a NEAR/3 b) EXCEPT c", "a b c", "a c b"),
        ("c EXCEPT (a NEAR/3 b)", "a b c", "a b c b"),
        ("(a EXCEPT c) NEAR/3 b", "a c b", "c b"),
    ],
)
def test_what_a_rule_matches(rule, hit, miss):
    assert applies([parse(rule)], [hit, miss]).toarray().ravel().tolist() == [True, False]


def test_no_match_runs_from_one_text_into_the_next():
    assert not applies([parse('"a b"'), parse("a NEAR/100 b")], ["x a", "", "b y"]).nnz


def test_nested_proximity_on_one_word_repeated():
    nested = "((a NEAR/50 a) NEAR/50 (a NEAR/50 a))"
    rules = [parse(f"{nested} NEAR/50 b"), parse(f"{nested} EXCEPT b"), parse(f"a EXCEPT {nested}")]
    assert applies(rules, ["a " * 100_000]).toarray().tolist() == [[False, True, False]]


def test_the_evidence_leaves_out_what_did_not_help():
    index = TokenIndex([tokenize("my card never arrived, no pin")])
    condition = parse("(card NEAR/2 arriv* OR (pin AND lost)) AND NOT stolen")
    assert evidence(condition, index) == [range(1, 4)]
