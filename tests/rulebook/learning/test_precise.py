import warnings
from dataclasses import replace
from itertools import permutations, product
from string import ascii_lowercase

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given, settings
from hypothesis import strategies as st

from clausewise import RuleBook, load_corpus, load_model
from clausewise.rulebook.book import Book, Rejected, Rule
from clausewise.rulebook.language import And, Except, ListRef, Near, Not, Or, parse, parts_of, terms_in
from clausewise.rulebook.learning.advice import Adviser
from clausewise.rulebook.learning.examples import as_examples
from clausewise.rulebook.learning.fitting import new_search
from clausewise.rulebook.learning.lists import with_named_lists
from clausewise.rulebook.matching import applies
from clausewise.rules.targets import as_targets

SUBJECTS = {"karte": ["karte", "visa"], "zahlung": ["zahlung", "kauf"], "brief": ["brief", "paket"]}
PROBLEMS = {"fehlt": ["fehlt", "verschollen", "weg"], "teuer": ["teuer", "gebühr", "kosten"]}
FILLER = "ich du wir mein ein der und bitte hallo danke heute mal so doch ja eben".split()  # noqa: SIM905


def tickets(n_texts, seed=0):
    """German texts, each with one subject and one problem. Its label is the two together."""
    rng, texts, labels = np.random.default_rng(seed), [], []
    for _ in range(n_texts):
        subject, problem = rng.choice(list(SUBJECTS)), rng.choice(list(PROBLEMS))
        words = [rng.choice(SUBJECTS[subject]), rng.choice(PROBLEMS[problem]), *rng.choice(FILLER, 5)]
        texts.append(" ".join(rng.permutation(words)))
        labels.append(f"{subject}_{problem}")
    return texts, labels


def alternatives(when):
    """The rule with one of its groups cut down to one alternative, in every way."""
    match when:
        case Or(operands) | ListRef(_, operands):
            return [x for operand in operands for x in (operand, *alternatives(operand))]
        case And(operands):
            cuts = [(at, x) for at, operand in enumerate(operands) for x in alternatives(operand)]
            return [And((*operands[:at], x, *operands[at + 1 :])) for at, x in cuts]
        case Near(left, right):
            return [replace(when, left=x) for x in alternatives(left)] + [
                replace(when, right=x) for x in alternatives(right)
            ]
    return []


def assert_stands(book, texts, label_sets):
    for label in book.labels:
        own = np.array([label in labels for labels in label_sets])
        rules = [rule.when for rule in book.rules if rule.label == label]
        for applied in applies([x for when in rules for x in (when, *alternatives(when))], texts).T.toarray():
            assert applied.any()
            assert own[applied].mean() >= book.min_precision
            assert own[applied].mean() > own.mean() or own.all()
        for one, other in permutations(applies(rules, texts).T.toarray(), 2):
            assert (one & ~other).any()


@pytest.fixture(scope="module")
def fitted():
    texts, labels = tickets(600)
    return texts, labels, RuleBook(60, min_precision=0.7).fit(texts, labels)


def test_a_rule_is_a_subject_and_a_problem_in_any_language(fitted):
    texts, labels, model = fitted
    assert model.score(*tickets(200, seed=1)) == 1
    assert len(model.book_.rules) <= 12
    for rule in model.book_.rules:
        subject, problem = rule.label.split("_")
        groups = [{str(term) for term in terms_in(group)} for group in rule.when.operands]
        assert len(groups) == 2
        assert all(group <= {*SUBJECTS[subject]} or group <= {*PROBLEMS[problem]} for group in groups)
    assert_stands(model.book_, texts, [[label] for label in labels])


def test_the_same_texts_give_the_same_book_in_any_order_and_it_is_saved_whole(fitted, tmp_path):
    texts, labels, model = fitted
    assert RuleBook(60, min_precision=0.7).fit(texts[::-1], labels[::-1]).book_ == model.book_
    model.save(tmp_path / "rules.yaml")
    assert load_model(tmp_path / "rules.yaml").book_ == model.book_


@settings(max_examples=20, deadline=None, derandomize=True)
@given(
    n_texts=st.sampled_from([2, 7, 49, 200]),
    noise=st.sampled_from([0, 0.2, 0.5]),
    floor=st.sampled_from([0.1, 0.5, 0.8, 1]),
    max_terms=st.sampled_from([None, 1, 9, 80]),
    kind=st.sampled_from(["plain", "weighted", "several"]),
    seed=st.integers(0, 99),
)
def test_every_rule_and_every_alternative_meets_the_floor(n_texts, noise, floor, max_terms, kind, seed):
    (texts, labels), rng = tickets(n_texts, seed), np.random.default_rng(seed)
    labels = np.where(rng.random(n_texts) < noise, rng.permutation(labels), labels).tolist()
    labels[0] = "anders"
    sets = [label.split("_") if kind == "several" else [label] for label in labels]
    model = RuleBook(max_terms, min_precision=floor, class_weight="balanced" if kind == "weighted" else None)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "No rule speaks")
        model.fit(
            texts, sets if kind == "several" else labels, rng.integers(1, 9, n_texts) ** (kind == "weighted")
        )
    assert model.n_terms_ <= (max_terms or np.inf)
    assert_stands(model.book_, texts, sets)


def test_one_template_repeated_is_no_reason():
    texts, labels = tickets(600)
    story = "gestern in hamburg am bahnhof regnete es sehr stark"
    texts, labels = texts + [f"{story} {word}" for word in FILLER], labels + ["karte_fehlt"] * len(FILLER)
    book = RuleBook(80, min_precision=0.5).fit(texts, labels).book_
    assert not applies(book, [story]).nnz


def padded(cases, n_words):
    """Each case as often as it says, between random words that tell nothing."""
    rng, rows = np.random.default_rng(0), []
    words = ["".join(letters) for letters in permutations("bcdfgh", 3)]
    for text, label, count in cases:
        rows += [
            (" ".join([*rng.choice(words, n_words), text, rng.choice(words)]), label) for _ in range(count)
        ]
    return zip(*rows, strict=True)


@pytest.mark.parametrize(("n_misses", "is_rule"), [(100, False), (10, True)])
def test_a_function_word_is_a_rule_only_if_it_is_nearly_always_right(n_misses, is_rule):
    cases = [("were", "bad", 220), ("were", "good", n_misses), ("dull", "bad", 400), ("warm", "good", 400)]
    cases += [("", "bad", 2000), ("", "good", 2100)]
    book = RuleBook(10, min_precision=0.5).fit(*padded(cases, 3)).book_
    assert {str(rule.when) for rule in book.rules} & {"were", "dull"} == {"dull", *["were"] * is_rule}


def test_no_phrase_of_long_texts_ends_in_a_function_word():
    cases = [("assets of", "deal", 60), ("merger", "deal", 400), ("profit", "result", 400)]
    cases += [(word, label, 70) for word in ("assets", "of") for label in ("deal", "result", "result")]
    book = RuleBook(10, min_precision=0.5).fit(*padded(cases, 25)).book_
    assert {str(term) for rule in book.rules for term in terms_in(rule.when)} & {"merger", '"assets of"'} == {
        "merger"
    }


def test_an_exception_is_written_where_it_earns_its_term():
    rng = np.random.default_rng(0)
    cases = (
        [("gut", "good")] * 4 + [("nicht gut", "bad")] * 3 + [("mies", "bad"), ("nicht teuer", "good")] * 2
    )
    rows = [(f"{' '.join(rng.choice(FILLER, 6))} {text}", label) for text, label in cases * 30]
    model = RuleBook(8, min_precision=0.8).fit(*zip(*rows, strict=True))
    assert model.predict(["nicht kalt und gut", "nicht gut"]).tolist() == ["good", "bad"]
    assert any(isinstance(x, Except) for rule in model.book_.rules for x in parts_of(rule.when))


def test_bans_hold_with_wildcards_too(fitted):
    texts, labels, _ = fitted
    book = RuleBook(60, min_precision=0.5, banned=["*scholl?n", "visa"]).fit(texts, labels).book_
    assert not {"verschollen", "visa"} & {str(term) for rule in book.rules for term in terms_in(rule.when)}


def test_vectors_add_no_alternative_that_the_texts_do_not_support(fitted):
    texts, labels, _ = fitted
    vectors = KeyedVectors(3)
    vectors.add_vectors(
        ["weg", "fort", "kauf", "teuer"], np.array([[1, 0, 0], [1, 0.1, 0], [0, 1, 0], [0, 0, 1]])
    )
    book = RuleBook(60, min_precision=0.5, vectors=vectors).fit(texts, labels).book_
    assert_stands(book, texts, [[label] for label in labels])


def test_a_shared_or_long_group_becomes_a_list_if_the_budget_allows():
    whens = ["x AND (a OR b OR c)", "y AND (c OR b OR a)", " OR ".join("defghij"), "z AND (a OR b)"]
    book = Book(tuple(Rule("one", 1, parse(when)) for when in whens), ("one", "two"))
    named = with_named_lists(book, str)
    assert [str(rule.when) for rule in named.rules] == [
        "x AND @a_words",
        "y AND @a_words",
        "@d_words",
        "z AND (a OR b)",
    ]
    assert list(with_named_lists(replace(book, max_terms=book.n_terms - 1), str).lists) == ["a_words"]


@pytest.fixture(scope="module")
def advised(fitted):
    texts, labels, _ = fitted
    rules = (
        Rule("karte_fehlt", 1, parse("karte AND fehlt")),
        Rule("brief_teuer", 1, parse("paket AND kosten"), locked=True),
        Rule("brief_teuer", -1, Not(parse("brief OR paket"))),
        Rule("karte_teuer", 1, parse("niemals")),
    )
    book = Book(rules, tuple(sorted(set(labels))))
    return Adviser(texts, as_targets(labels, len(texts))), book, applies(book, texts)


def test_suggestions_widen_free_rules_and_leave_out_what_is_rejected_or_banned(advised):
    adviser, book, applied = advised
    found = adviser.suggest(book, applied, 200)
    assert {suggestion.replaces for suggestion in found} == {None, 0}
    assert all(suggestion.gain > 0 and suggestion.points > 0 for suggestion in found)
    best = next(suggestion for suggestion in found if suggestion.replaces is None)
    stricter = replace(book, rejected=(Rejected(best.label, best.when),), banned=(parse("weg"),))
    again = adviser.suggest(stricter, applied, 200)
    assert (best.label, best.when) not in [(suggestion.label, suggestion.when) for suggestion in again]
    assert all(parse("weg") not in terms_in(suggestion.when) for suggestion in again)


def test_growing_only_adds_and_refitting_only_changes_free_points(fitted, advised):
    (texts, labels, _), (adviser, book, applied) = fitted, advised
    grown = adviser.grow(book, applied, 40)
    assert grown.rules[:4] == book.rules
    assert book.n_terms < grown.n_terms <= book.n_terms + 40
    assert RuleBook.of(grown).score(texts, labels) > 0.9
    spoilt = replace(grown, start=dict.fromkeys(book.labels, 0) | {"karte_teuer": 50})
    refitted = adviser.refit(spoilt, applies(spoilt, texts))
    assert [rule.when for rule in refitted.rules] == [rule.when for rule in grown.rules]
    assert (refitted.rules[1], refitted.rules[3]) == (book.rules[1], book.rules[3])
    assert RuleBook.of(spoilt).score(texts, labels) < 0.3 < 0.9 < RuleBook.of(refitted).score(texts, labels)


def test_a_rule_that_names_half_of_its_label_costs_more_than_one_that_names_both():
    texts, labels = tickets(600)
    targets = as_targets(labels, len(texts))
    search = new_search(as_examples(texts, targets), targets.classes.tolist(), (), 0.5)
    label = targets.classes.tolist().index("karte_fehlt")
    half, whole, synonym, stray = (
        search.prices.rule(label, search.parts.shape(parse(when)))
        for when in ("karte", "karte AND fehlt", "karte AND (fehlt OR weg)", "karte AND (fehlt OR visa)")
    )
    assert whole < half
    assert whole < synonym < stray


def test_a_group_of_many_strays_costs_more_than_rules_of_their_own():
    rng = np.random.default_rng(0)
    clues = {label: [label + letter * 3 for letter in ascii_lowercase] for label in "xyz"}
    labels = [*clues] * 300
    texts = [f"was {rng.choice(clues[label])} {' '.join(rng.choice(FILLER, 3))}" for label in labels]
    search = new_search(as_examples(texts, as_targets(labels, len(texts))), [*clues], (), 0.5)

    def price(when):
        return search.prices.rule(0, search.parts.shape(parse(when)))

    assert price(" OR ".join(clues["x"])) > sum(map(price, clues["x"]))


def test_no_word_of_a_rule_rests_on_copies_of_one_text(real_data):
    train = load_corpus("trec").train
    texts, labels = (
        [*train.text[:400], *[*train.text[:150]] * 3],
        [*train.label[:400], *[*train.label[:150]] * 3],
    )
    for rule in RuleBook(200, min_precision=0.5).fit(texts, labels).book_.rules:
        own = sorted({text for text, label in zip(texts, labels, strict=True) if label == rule.label})
        support = applies([rule.when, *alternatives(rule.when)], own).sum(axis=0)
        assert support.min() >= (3 if len(own) >= 15 else 2), rule


@pytest.mark.parametrize("when", ['(weg OR bitte) EXCEPT "weg da"', "fort OR (karte AND (weg OR bitte))"])
def test_no_operator_hides_a_weak_alternative_from_an_update(when):
    cases = [("karte weg", "lost", 200), ("karte bitte", "other", 20), ("hallo", "other", 300)]
    texts, labels = padded(cases, 3)
    book = Book((Rule("lost", 9, parse(when)),), ("lost", "other"), min_precision=0.8)
    newer = RuleBook.of(book).update(texts, labels, add_terms=5)
    assert newer.predict(["karte weg", "karte bitte"]).tolist() == ["lost", "other"]
    assert parse(when) not in [rule.when for rule in newer.book_.rules]


@pytest.mark.parametrize("when", ["karte AND weg", "(weg OR fehlt) AND (visa OR karte)"])
def test_a_rejected_rule_does_not_come_back_with_more_alternatives(fitted, when):
    texts, labels, model = fitted
    pairs = [" ".join(pair) for pair in product(SUBJECTS["karte"], PROBLEMS["fehlt"])]
    refused = [
        text for text, holds in zip(pairs, applies([parse(when)], pairs).toarray(), strict=True) if holds
    ]
    assert applies(model.book_, refused).toarray().all(axis=0).any()
    others = tuple(rule for rule in model.book_.rules if rule.label != "karte_fehlt")
    book = replace(model.book_, rules=others, rejected=(Rejected("karte_fehlt", parse(when)),))
    newer = RuleBook.of(book).update(texts, labels, add_terms=20)
    assert not applies(newer.book_, refused).toarray().all(axis=0).any()
    assert newer.predict(["visa verschollen"]) == ["karte_fehlt"]


@pytest.mark.parametrize("max_terms", [5, 11])
def test_a_full_book_blames_its_size_for_a_label_without_rules(fitted, max_terms):
    with pytest.warns(UserWarning, match="No rule speaks for .* The book is full"):
        RuleBook(max_terms, min_precision=0.7).fit(*fitted[:2])
