from dataclasses import replace

import numpy as np
import pytest

from clausewise import RuleBook
from clausewise.rulebook.book import Book, Rejected, Rule
from clausewise.rulebook.language import parse
from clausewise.rulebook.learning.advice import Adviser
from clausewise.rulebook.matching import applies
from clausewise.rules.targets import as_targets

THINGS, TROUBLES = ["card", "loan", "cheque", "parcel"], ["lost", "late", "broken", "wrong"]


def advise(method, book, texts, labels, *values):
    return getattr(Adviser(texts, as_targets(labels, len(texts))), method)(
        book, applies(book, texts), *values
    )


def test_a_book_of_weak_terms_is_offered_the_weak_term_that_it_lacks():
    pairs = [(thing, trouble) for thing in THINGS for trouble in TROUBLES]
    texts, labels = (
        [f"{a} {n} {b}" for a, b in pairs for n in range(9)],
        [a + b for a, b in pairs for _ in range(9)],
    )
    rules = tuple(Rule(a + b, 6, parse(word)) for a, b in pairs for word in (a, b))
    book = Book(rules[1:], tuple(sorted(set(labels))), temperature=2.0)
    best = max(advise("suggest", book, texts, labels, 5), key=lambda found: found.gain)
    assert (best.label, best.when, best.replaces) == ("cardlost", parse("card"), None)
    assert RuleBook.of(advise("grow", book, texts, labels, 1)).score(texts, labels) == 1
    refused = replace(book, rejected=(Rejected(best.label, best.when),))
    assert best[1:3] not in [found[1:3] for found in advise("suggest", refused, texts, labels, 5)]


@pytest.fixture
def keywords():
    texts = [f"{word} {n}" for word in ["stolen", "robbed", *["hello"] * 8] for n in range(12)]
    labels = np.where([text.startswith("hello") for text in texts], "other", "theft")
    rules = (Rule("theft", 1, parse("stolen"), locked=True),)
    return Book(rules, ("other", "theft"), otherwise="other"), texts, labels


def test_the_texts_that_otherwise_gets_right_ask_for_no_rule(keywords):
    best = max(advise("suggest", *keywords, 5), key=lambda found: found.gain)
    assert (best.label, str(best.when)) == ("theft", "robbed")
    assert {rule.label for rule in advise("grow", *keywords, 5).rules} == {"theft"}


def test_refitted_start_points_do_not_count_the_texts_that_otherwise_answers(keywords):
    assert RuleBook.of(advise("refit", *keywords)).predict(["stolen"]).tolist() == ["theft"]


def test_a_rule_with_a_priority_is_not_learned_again_among_several_labels(keywords):
    _, texts, labels = keywords
    labels = [[label] for label in labels]
    rules = (Rule("theft", 1, parse("stolen"), priority=1),)
    book = Book(rules, ("other", "theft"), multilabel=True)
    newer = advise("grow", book, texts, labels, 5), RuleBook.of(book).update(texts, labels, add_terms=5).book_
    for one in newer:
        assert [str(rule.when) for rule in one.rules if rule.label == "theft"] == ["stolen", "robbed"]
