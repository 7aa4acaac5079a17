import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clausewise import RuleBook
from clausewise.evaluation.problems import find_problems, implies, is_impossible
from clausewise.rulebook.book import Book, Rule
from clausewise.rulebook.language import And, Except, Near, Not, Or, operands_of, parse, parts_of
from clausewise.rulebook.matching import applies

from ..rulebook import reference

TEXTS = st.lists(reference.texts, min_size=12, max_size=12)


def book_of(*rules, **more):
    rules = [Rule(label, points, parse(when), priority=sum(rest)) for label, points, when, *rest in rules]
    return Book(tuple(rules), ("a", "b", "z"), **{"otherwise": "z", **more})


def kinds(book, *data):
    return find_problems(book, *data)[["rule", "kind"]].values.tolist()


@pytest.mark.parametrize(
    ("narrow", "wide"),
    [
        ("cards", "card*"),
        ("cardh*", "card*"),
        ("organised", "organi?ed"),
        ('"my lost card"', '"lost card*"'),
        ('"lost card"', "card NEAR/1 lost"),
        ("card BEFORE/2 lost", "(lost OR gone) NEAR/3 card*"),
        ("card NEAR/2 lost", "lost AND card"),
        ('pay EXCEPT "pay attention"', "pay*"),
        ("card AND (lost OR gone) AND NOT pin*", "(gone OR lost OR stolen) AND NOT pins"),
        ("(lost OR gone) AND card", "lost OR gone OR stolen"),
        ("(lost OR gone) EXCEPT x", "lost OR gone OR stolen"),
    ],
)
def test_a_rule_that_lies_within_another_is_found_without_texts(narrow, wide):
    assert kinds(book_of(("a", 1, wide), ("a", 1, narrow))) == [[2, "lies within"]]


@pytest.mark.parametrize(
    "when",
    [
        "card AND NOT card",
        '"late fee" AND NOT fee*',
        "(lost OR gone) AND card AND NOT gone AND NOT lost",
        '"late fee" EXCEPT fee',
        "card OR (pin NEAR/2 lost AND NOT pin)",
    ],
)
def test_a_condition_that_rules_itself_out_can_never_apply(when):
    assert kinds(book_of(("a", 1, when)), ["card"]) == [[1, "can never apply"]]


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ([("a", 1, "x AND (y OR w)"), ("a", 2, "(w OR y) AND x")], [[2, "repeats"]]),
        ([("a", 1, "x OR y OR x")], [[1, "repeats"]]),
        ([("a", 1, "cards OR card*")], [[1, "repeats"]]),
        ([("a", 1, '(card OR "card fee") NEAR/1 x')], []),
        ([("a", 1, "x"), ("a", -1, "x")], [[2, "contradicts"]]),
        ([("a", 1, "x"), ("b", 1, "x")], [[1, "contradicts"], [2, "contradicts"]]),
        ([("a", 1, "x AND y"), ("b", 2, "x")], [[1, "contradicts"]]),
        ([("a", 9, "x AND y"), ("b", 1, "x", 1)], [[1, "contradicts"]]),
        ([("a", 3, "x AND y"), ("b", 2, "x")], []),
        ([("a", 3, "x"), ("a", -2, "x AND y")], []),
        ([("a", 1, "x"), ("a", 1, "x AND y", 1)], []),
        ([("a", 1, "didn*")], [[1, "misspelt"]]),
        ([], []),
    ],
)
def test_repeats_and_contradictions_are_told_from_refinements(rules, expected):
    assert kinds(book_of(*rules)) == expected


def test_with_several_labels_one_condition_may_give_two():
    assert kinds(book_of(("a", 1, "x"), ("b", 1, "x"), multilabel=True)) == []


def test_a_slip_is_told_from_a_real_word_that_the_texts_lack():
    words = ["recieve", "tranfer*", "pasword OR cart", "transfer", "housing", "mousing", "housings"]
    book = book_of(*[("a", 1, word) for word in words])
    found = find_problems(book, ["receive a transfer, password, card and housing"] * 3)
    slips = found[found.kind == "misspelt"]
    assert slips.rule.tolist() == [1, 2, 3] and "meant to be transfer*?" in slips.message.iloc[1]
    assert found.rule[found.kind == "never applies"].tolist() == [1, 2, 3, 6, 7]


def test_harm_is_measured_only_on_labelled_texts_and_named_by_the_given_numbers():
    book, texts = book_of(("a", 1, "card"), ("b", 2, "my")), ["my card"] * 3 + ["my pin", "my card"]
    found = find_problems(book, texts, ["a", "a", "a", "b", None], numbers=[7, 9])
    assert found.values.tolist() == [[9, "harms", "Removing it would fix 3 of these texts, and break 1."]]
    assert kinds(book, texts) == []


@given(reference.books(), TEXTS, st.lists(st.sampled_from("xyz"), min_size=12, max_size=12))
@settings(max_examples=20)
def test_a_rule_harms_exactly_if_the_book_scores_better_without_it(book, texts, labels):
    def score(rules):
        return RuleBook.of(Book(**book.__getstate__() | {"rules": rules})).score(texts, labels)

    rules, found = book.rules, find_problems(book, texts, labels)
    better = [n + 1 for n in range(len(rules)) if score(rules[:n] + rules[n + 1 :]) > score(rules)]
    assert found.rule[found.kind == "harms"].tolist() == better


@given(reference.conditions, reference.placed, reference.placed, TEXTS)
@settings(max_examples=25)
def test_no_text_refutes_an_implication_or_an_impossibility(any_, one, two, texts):
    built = [
        Near(one, two, 2),
        Near(Or((two, one)), one, 3, True),
        Except(one, two),
        Except(Or((one, two)), one),
    ]
    built += [And((any_, Not(one))), Or((any_, two)), *parts_of(any_), one, two, *operands_of(one)]
    holds = applies(built, texts).toarray().T
    for narrow, own in zip(built, holds, strict=True):
        assert not (is_impossible(narrow) and own.any())
        assert not any(implies(narrow, x) and (own > its).any() for x, its in zip(built, holds, strict=True))
