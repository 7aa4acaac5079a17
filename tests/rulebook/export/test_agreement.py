"""Each export, run on its real engine, reads the tokens that Python reads, and gives its labels."""

import random
import unicodedata
from dataclasses import replace

import pytest

from clausewise.data.grammar import character_class, grammar
from clausewise.data.tokens import tokenize_all
from clausewise.rulebook.book import Book, Rule
from clausewise.rulebook.estimator import RuleBook
from clausewise.rulebook.language import MAX_DEPTH, And, Not, Or, Term, Word, parse, terms_in
from clausewise.rulebook.matching import TokenIndex

from .corpora import NAMES, SDG_SETS, expected, sdg_case, training_rows_and_texts

PIECES = [
    *"andstIDp3 '’:;=<^_-/()%\\\"*\n\tÉİß好，ｶﾞ\u0301\u0307\u200d\u20e3\ufe0f\xad½𝐇\u1100\u1161\u11a8\u064e",
    *["`", ":-*", ">_<", ":|", ":[", ":]", ":$", ":@", ";_;", "✓", "\x92", "가\u11a7"],
    *["n't", "'ll", "'re", "</3", "👍🏽", "👨\u200d👩\u200d👧", "🇫🇷", "🇩", "❤️", "น้ำ", "फ़ि", "ΌΣ"],
    *["*️⃣", "\u0323", "\u0328", "\u0345", "ǭ", "α", "ㅋ", "ㅠ", "\u0b47", "\u0b3e", "か\u3099", "่", "ุ"],
    "🏴\U000e0067\U000e0062\U000e007f",
]


def random_book(texts, seed, n_rules, n_labels=5, points=(-2, 1, 1, 2, 3)):
    """Draw rules of every shape from the texts' own words. The points are small, so ties are common."""
    draw = random.Random(seed)
    tokenised = [tokens for tokens in tokenize_all(texts) if tokens]

    def condition(depth):
        kind = draw.choice([Term, Term, Not, And, And, Or]) if depth else Term
        if kind is Not:
            return Not(condition(depth - 1))
        if kind is not Term:
            return kind(tuple(condition(depth - 1) for _ in range(draw.randint(2, 3))))
        tokens = draw.choice(tokenised)
        run = tokens[draw.randrange(len(tokens)) :][: draw.choice([1, 1, 2, 3])]
        return Term(
            tuple(Word(t[: draw.randint(2, 6)], True) if draw.random() < 0.3 else Word(t) for t in run)
        )

    labels = tuple(f"label {number:02}" for number in range(n_labels))
    rules = [
        Rule(draw.choice(labels), draw.choice(points), condition(number % 4)) for number in range(n_rules)
    ]
    return Book(tuple(rules), labels, {label: draw.randint(-3, 1) for label in labels})


def book_of_tokens(texts):
    """Give each text a label that applies only where all its runs of three tokens are found."""
    rules = []
    for number, tokens in enumerate(tokenize_all(texts)):
        runs = [Term(tuple(map(Word, tokens[start : start + 3]))) for start in range(len(tokens) - 1)]
        rules.append(Rule(number, 1, And(tuple(runs)) if len(runs) > 1 else runs[0]))
    return Book(tuple(rules), tuple(range(len(texts))), multilabel=True)


def test_generated_texts_are_tokenised_alike(engine):
    draw = random.Random(0)
    pieces = [PIECES, [piece for piece in PIECES if piece.isascii()]]
    texts = [f"x{n} {''.join(draw.choices(pieces[n % 2], k=draw.randint(1, 12)))} y{n}" for n in range(1000)]
    assert engine.predict(book_of_tokens(texts), texts) == [[number] for number in range(len(texts))]


def test_every_composed_character_is_read_from_its_parts(engine):
    composed = [chr(code) for code in range(0xC0, 0x12000) if not 0xAC40 < code < 0xD780]
    parts = [unicodedata.normalize("NFD", c) for c in composed if not unicodedata.is_normalized("NFD", c)]
    texts = [f"x{n} {' '.join(parts[n : n + 20])} y{n}" for n in range(0, len(parts), 20)]
    assert engine.predict(book_of_tokens(texts), texts) == [[number] for number in range(len(texts))]


def test_mapped_characters_and_the_ends_of_every_range_are_tokenised_alike(engine):
    ends = "".join(map(character_class, ["letter", "mark", "unspaced", "pictograph", "ignored"]))
    codes = {ord(end) + step for end in ends for step in (-1, 0, 1)} - {*range(0xD800, 0xE000)}
    characters = sorted({*map(chr, codes), *grammar().character_map})
    texts = [f"x{n} {'q'.join(characters[n : n + 20])} y{n}" for n in range(0, len(characters), 20)]
    assert engine.predict(book_of_tokens(texts), texts) == [[number] for number in range(len(texts))]


@pytest.fixture(scope="module")
def real_case(real_data):
    """A sample of each corpus, and a book drawn from them."""
    texts = [text for name in NAMES for text in training_rows_and_texts(name, real_data)[1][::15]]
    sample = texts[::2]
    book = random_book(sample, seed=0, n_rules=900, n_labels=20, points=(1, 2, 3))
    # As in a learned book, no term is in most texts and no rule applies to most.
    index = TokenIndex(tokenize_all(sample))
    rules = [
        rule
        for rule in book.rules
        if max(index.holds(part).mean() for part in [rule.when, *terms_in(rule.when)]) < 0.05
    ]
    book = replace(book, rules=tuple(rules), start={})
    assert RuleBook.of(book).knows(texts).mean() > 0.5
    return book, texts, expected(book, texts)


def test_real_texts_agree(engine, real_case):
    book, texts, answers = real_case
    assert engine.predict(book, texts) == answers


@pytest.fixture(scope="module", params=SDG_SETS)
def imported_case(request, real_data):
    """A benchmark runs the same books on every text."""
    book, texts = sdg_case(request.param, real_data)
    return book, texts[::5], expected(book, texts[::5])


def test_imported_rule_sets_agree(engine, imported_case):
    book, texts, answers = imported_case
    assert sum(map(bool, answers)) > 50 and engine.predict(book, texts) == answers


def test_labels_without_a_rule_that_applies_still_compete(engine):
    rules = [Rule("a", -9, parse("x")), Rule("b", -9, parse("y")), Rule("e", 3, parse("z"))]
    book = Book(tuple(rules), tuple("abcde"), {"a": 5, "b": 4, "c": 1, "d": 1}, min_lead={"a": 1, "e": 3})
    texts = ["", "x", "y", "x y", "x y z"]
    assert engine.predict(book, texts) == expected(book, texts) == [None, "b", "a", "c", None]


@pytest.mark.parametrize("labels", [(False, True), (-1, 2**40), (0.1, 1e20), ("007", "no")])
def test_labels_keep_their_type(engine, labels):
    answers = engine.predict(Book((Rule(labels[1], 1, parse("yes")),), labels), ["no", "yes"])
    assert answers == list(labels)
    assert [isinstance(answer, bool) for answer in answers] == [isinstance(label, bool) for label in labels]


@pytest.mark.parametrize(
    "book",
    [
        Book((), ("a", "b"), {"b": 1}),
        Book((), ("a",), multilabel=True),
        Book((Rule("a", 2, parse("x")), Rule("a", -1, parse("y"))), ("a",), min_lead={"a": 2.0}),
        Book(
            (Rule("b", 1, parse("NOT (x AND " * (MAX_DEPTH // 2) + "y" + ")" * (MAX_DEPTH // 2))),),
            ("a", "b"),
        ),
    ],
    ids=["no rules", "no rules and no answer", "one label", "deepest"],
)
def test_unusual_books_agree(engine, book):
    texts = ["", "x", "y", "x y"]
    assert engine.predict(book, texts) == expected(book, texts)
