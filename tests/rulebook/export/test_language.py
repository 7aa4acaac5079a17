"""The whole rule language, on each real engine, against the reference matcher.

A query is slow to start, so the cases are generated first, and many run in one book.
"""

import random
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, Phase, given, settings

from clausewise import RuleBook
from clausewise.data.tokens import tokenize
from clausewise.rulebook.book import Book, Rule
from clausewise.rulebook.export import TARGETS, export
from clausewise.rulebook.language import Except, Near, Or, Term, Word, parse
from clausewise.rulebook.matching import TokenIndex, evidence

from .. import reference
from .corpora import expected


def examples(strategy, n_examples):
    found = []

    @settings(
        max_examples=n_examples,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(strategy)
    def collect(example):
        found.append(example)

    collect()
    return found


def crowded(draw, depth):
    """Draw nested proximity over three letters, so that it often matches, and exceptions often bite."""
    if not depth:
        return Term(tuple(Word(draw.choice("abc")) for _ in range(draw.choice([1, 1, 1, 1, 2, 2, 3, 4]))))
    left, right = draw.sample([crowded(draw, depth - 1), crowded(draw, draw.randrange(depth))], 2)
    near = Near(left, right, draw.randint(0, 3), ordered=draw.random() < 0.5)
    return draw.choice([near, near, near, Except(left, right), Except(left, right), Or((left, right))])


def book_of(conditions):
    """Give each condition a label of its own."""
    rules = [Rule(number, 1, when) for number, when in enumerate(conditions)]
    return Book(tuple(rules), tuple(range(len(rules))), multilabel=True)


def wrong_cases(engine, conditions, texts, truth):
    answers = engine.predict(book_of(conditions), texts)
    cases = zip(texts, answers, truth, strict=True)
    wrong = [(str(conditions[n]), text) for text, given, right in cases for n in set(given) ^ set(right)]
    return sorted(wrong, key=lambda case: len(str(case)))[:3]


@pytest.fixture(scope="module")
def texts():
    draw = random.Random(0)
    return examples(reference.texts, 50) + [" ".join(draw.choices("aabbcd", k=n % 16)) for n in range(64)]


@pytest.fixture(scope="module")
def generated(texts):
    draw = random.Random(0)
    conditions = examples(reference.conditions, 120) + [crowded(draw, 1 + n % 3) for n in range(150)]
    tokenised = list(map(tokenize, texts))
    truth = [[n for n, when in enumerate(conditions) if reference.holds(when, text)] for text in tokenised]
    assert 0.1 < sum(map(len, truth)) / len(texts) / len(conditions) < 0.5
    return conditions, truth


def test_generated_conditions_hold_where_the_reference_says(engine, texts, generated):
    conditions, truth = generated
    assert wrong_cases(engine, conditions, texts, truth) == []


def test_javascript_names_the_words_that_python_does(node, texts, generated):
    conditions, texts = generated[0][::8], texts[::10]
    for text, explained in zip(texts, node.call("explain", book_of(conditions), texts), strict=True):
        index = TokenIndex([tokenize(text)])
        for rule in explained["rules"]:
            runs = evidence(conditions[rule["number"] - 1], index)
            assert rule["matched"] == list(
                dict.fromkeys(" ".join(index.tokens[r.start : r.stop]) for r in runs)
            )


def test_rare_shapes_hold_where_the_reference_says(engine):
    twenty = " ".join(f"w{n}" for n in range(20))
    conditions = [
        f'"{twenty}"',
        f'w19 EXCEPT "{twenty}"',
        "北京大学图书馆",
        "a NEAR/100 z",
        "a NEAR/0 b NEAR/1 c NEAR/0 d BEFORE/1 e NEAR/0 f NEAR/2 g",
        "(a NEAR/3 d) EXCEPT c",  # a wall in the gap
        "b EXCEPT ((a NEAR/3 d) EXCEPT c)",
        'a EXCEPT (("a b c" OR b) BEFORE/2 d)',  # the match that stops later starts earlier
        '"a* *c" OR *_? OR 𐐨?',
        "*a*a*a*a*a*b",
        '"x *a*a*a*?_*b"',
    ]
    texts = [twenty, twenty.replace("w10", "x"), "在北京大学图书馆", "北京大学的图书馆", "a b c d", "a b d"]
    texts += [f"z {'x ' * n}a" for n in (100, 101)] + ["g x f d c x b a e", "g x x x f d c x b a e"]
    texts += ["ab xc", "ab x c", "a_b", "acb", "𐐨𐐨", "𐐨", "aaaaab", "aaaab", "x aaaé_b", "x aaa_b"]
    texts += [f"x {'a' * 40}{end}" for end in ("é_b", "éxb", "b", "bc")]
    conditions = list(map(parse, conditions))
    truth = [[n for n, when in enumerate(conditions) if reference.holds(when, tokenize(t))] for t in texts]
    assert {n for right in truth for n in right} == set(range(len(conditions)))
    assert wrong_cases(engine, conditions, texts, truth) == []


def test_long_texts_are_matched_to_their_end(engine):
    """It would not finish if the work grew with the square of a text's length, or of a word's."""
    conditions = ["(a NEAR/5 a) NEAR/5 (b EXCEPT (a BEFORE/1 c))", '"a a end* is"', "*a*a*a*a*a*z"]
    start = "a " * 30_000
    texts = [f"{start}b c", f"{start}b x c", f"{start}ending is", "é" + "a" * 30_000 + "zy"]
    assert engine.predict(book_of(list(map(parse, conditions))), texts) == [[], [0], [1], []]


def scored_book(multilabel, abstains, otherwise, priorities):
    """Return a book with small points, so that ties are common, and some labels with no rule."""
    labels = tuple("uvwxyz")
    rows = [("u", 2, "a", 0), ("v", -3, "b", 0), ("w", 3, "c", 0), ("x", 4, "ab", 0), ("u", 1, "d", 0)]
    rows += [("w", -2, "abc", 0), ("v", 4, "b AND NOT a", 0), ("x", 2, "d", 0), ("u", 1, '"c c"', 1)]
    rows += [("w", 1, "a NEAR/0 b", 1), ("w", 2, '"d d" OR café', 2), ("x", 2, '"b b"', 2)]
    rules = [Rule(label, gain, parse(when), priority=level * priorities) for label, gain, when, level in rows]
    leads = [0.0, 1.5, 0.0, 1.0, 1.0, 0.0] if multilabel else [0.0, 1.0, 1.5, 2.0, 0.0, 1.0]
    return Book(
        tuple(rules),
        labels,
        start=dict(
            zip(labels, [-1, -2, -1, -1, -2, -3] if multilabel else [-1, 1, 0, -2, 0, -3], strict=True)
        ),
        multilabel=multilabel,
        min_lead=dict(zip(labels, leads, strict=True)) if abstains else None,
        otherwise=otherwise,
    )


SCORINGS = pytest.mark.parametrize(
    "book",
    [
        pytest.param(scored_book(multilabel, *options), id=f"{multilabel}-{options}")
        for multilabel in (False, True)
        for options in [(False, None, False), (True, None, True), (False, "z", True), (True, "v", False)]
    ],
)


def reasons_of(book, text):
    """Return the numbers of the rules that decided, and the lead."""
    sums, counted = reference.points(book, text), reference.counted(book, text)
    winners = reference.predict(book, text) if book.multilabel else [reference.predict(book, text)]
    second, first = sorted(sums.values())[-2:]
    lead = min(abs(points - 0.5) for points in sums.values()) if book.multilabel else first - second
    return [n + 1 for n in counted if book.rules[n].label in winners] if counted else None, lead


@SCORINGS
def test_labels_are_those_of_predict(engine, texts, book):
    answers = expected(book, [*texts, None])
    assert len(set(map(str, answers))) >= 4 and (None in answers) == (book.min_lead is not None)
    assert engine.predict(book, [*texts, None]) == answers


@SCORINGS
def test_reasons_are_those_of_the_reference(database, texts, book):
    rows = database.label(book, texts, reasons=True)
    assert list(rows[0])[2:] == ["prediction", "prediction_rules", "prediction_lead", "prediction_book"]
    assert [row["prediction"] for row in rows] == expected(book, texts)
    given = [(row["prediction_rules"], row["prediction_lead"]) for row in rows]
    assert given == [reasons_of(book, text) for text in texts]
    assert {row["prediction_book"] for row in rows} == {book.fingerprint}


def test_reasons_are_those_of_decide_and_explain(database):
    rules = [
        ("bill", 3, "pay*"),
        ("card", 2, "card"),
        ("bill", -1, "card"),
        ("card", 1, "lost"),
        ("bill", -1, "x"),
    ]
    book = Book(tuple(Rule(*rule[:2], parse(rule[2])) for rule in rules), ("bill", "card"), {"card": 1})
    model, texts = RuleBook.of(book), ["paying", "pay by lost card", "x", "hello"]
    rows = database.label(book, texts, output_column="kind", reasons=True)
    assert [row["kind_rules"] for row in rows] == [[1], [2, 4], [], None]
    assert [row["kind_lead"] for row in rows] == [model.explain(text).margin for text in texts]
    decided = model.decide(texts)
    assert [row["kind"] for row in rows] == list(decided.label)
    assert [row["kind_rules"] is None for row in rows] == list(decided.unsure)
    assert decided.reason[1] == "card (+2); lost (+1)"


@SCORINGS
def test_javascript_explains_as_the_reference_scores(node, texts, book):
    for text, explained in zip(texts, node.call("explain", book, texts), strict=True):
        sums = reference.points(book, text)
        assert {entry["label"]: entry["points"] for entry in explained["points"]} == sums
        assert [r["number"] - 1 for r in explained["rules"] if r["counted"]] == reference.counted(book, text)
        assert explained["unsure"] == (not explained["rules"] or explained["lead"] < explained["minLead"])
        if not book.multilabel:
            best = [label for label in sums if sums[label] == max(sums.values())]
            assert [explained["label"], *explained["tied"]] == best
            assert explained["lead"] == reasons_of(book, text)[1]


def test_javascript_explains_one_text_in_full(node):
    when = parse('@card NEAR/2 (arriv* OR "in the post") AND NOT pin', {"card": [parse("card*")]})
    rules = (Rule("arrival", 6, when, note="Agreed"), Rule("lost", 2, parse("stole*")))
    book = Book(rules, ("arrival", "lost"), {"lost": 1}, min_lead={"arrival": 4.0})
    texts = ["Cards are in the POST, stolen?", None]
    explained, empty = node.call("explain", replace(book, otherwise="arrival"), texts)
    assert explained.pop("rules")[0] == {
        **{"number": 1, "label": "arrival", "points": 6, "priority": 0, "counted": True},
        **{"when": str(when), "note": "Agreed", "matched": ["cards are in the post"]},
    }
    assert explained == {
        **{"label": "arrival", "unsure": True, "lead": 3, "minLead": 4, "tied": [], "otherwise": False},
        "points": [{"label": "arrival", "start": 0, "points": 6}, {"label": "lost", "start": 1, "points": 3}],
    }
    assert (empty["label"], empty["unsure"], empty["otherwise"], empty["rules"]) == (
        "arrival",
        True,
        True,
        [],
    )
    assert node.call("rulesWith", book, ["arriving", "my pin, stolen", "other"]) == [[1], [1, 2], []]


def test_javascript_reads_characters_that_a_database_cannot_store(node):
    texts = ["a\0b", "a\ud83d b"]
    assert node.call("tokenize", Book((), ("a",)), texts) == list(map(tokenize, texts))


@pytest.mark.parametrize("target", TARGETS)
def test_an_unknown_operator_is_never_exported(target):
    class Xor:
        operands = (parse("a"), parse("b"))

    with pytest.raises(AssertionError, match="unreachable"):
        export(Book((Rule("a", 1, Or((parse("c"), Xor()))),), ("a",)), target)
