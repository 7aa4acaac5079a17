from dataclasses import replace

import pytest

from clausewise import RuleBook, load_corpus, load_model
from clausewise.rulebook.book import Book, Example, Rejected, Rule
from clausewise.rulebook.changes import compare_books
from clausewise.rulebook.language import parse, terms_in

SIGNED = """
format: 1
banned: [thief]
rules:
  - {label: theft, points: 4, when: 'stolen OR thief'}
  - {label: fee, points: 1, when: 'help AND NOT cost', locked: true, note: Agreed with support}
  - {label: delivery, points: 2, when: 'today', note: Check in May}
  - {label: delivery, points: 3, when: 'postman'}
  - {label: fee, points: 3, when: 'bank'}
"""


@pytest.fixture
def signed(tmp_path):
    (tmp_path / "rules.yaml").write_text(SIGNED)
    return load_model(tmp_path / "rules.yaml")


def by_wording(book):
    return {str(rule.when): rule for rule in book.book_.rules}


def terms(book):
    return {(rule.label, term) for rule in book.book_.rules for term in terms_in(rule.when)}


def test_locks_notes_and_bans_are_honoured(signed, messages):
    before = signed.book_
    newer = signed.set_params(max_terms=20).update(*messages(400))
    rules = by_wording(newer)
    assert signed.book_ is before
    assert rules["help AND NOT cost"] == before.rules[1]
    assert rules["today"].note == "Check in May"
    assert rules["postman"] == before.rules[3]  # no text has it, so nothing speaks against it
    assert "stolen" in rules
    assert "bank" not in rules
    assert not newer.knows(["thief"])[0]
    assert newer.book_.banned == before.banned
    assert newer.score(*messages(200, seed=1)) > 0.9


def test_changes_turn_the_old_book_into_the_new(signed, messages):
    newer = signed.set_params(max_terms=20).update(*messages(400))
    points = {(rule.label, str(rule.when)): rule.points for rule in signed.book_.rules}
    for row in newer.changes_[newer.changes_.rule != "(start)"].itertuples():
        assert ((row.label, row.rule) in points) == (row.change != "added")
        points[row.label, row.rule] = row.new_points
        if row.change == "removed":
            del points[row.label, row.rule]
    assert points == {(rule.label, str(rule.when)): rule.points for rule in newer.book_.rules}


def test_reordering_rules_is_no_change(signed):
    assert compare_books(signed.book_, replace(signed.book_, rules=signed.book_.rules[::-1])).empty


def test_the_same_texts_change_nothing(messages):
    book = RuleBook().fit(*messages(300))
    assert book.update(*messages(300)).changes_.empty


def test_it_takes_a_new_class(messages):
    book, labels = RuleBook().fit(*messages(300)), ("delivery", "fee", "theft", "pin")
    newer = book.update(*messages(400, labels=labels))
    assert terms(book) <= terms(newer)
    assert newer.score(*messages(200, seed=1, labels=labels)) == 1


def test_a_class_without_texts_keeps_its_rules(messages):
    book = RuleBook().fit(*messages(300))
    with pytest.warns(UserWarning, match="No text has the label 'theft'"):
        newer = book.update(*messages(300, labels=("delivery", "fee")))
    assert newer.predict(["stolen"]) == ["theft"]


def test_labels_of_another_kind_are_refused(signed):
    with pytest.raises(ValueError, match="Convert them to str"):
        signed.update(["a", "b"], [0, 1])
    with pytest.raises(ValueError, match="several_labels"):
        signed.update(["a", "b"], [["fee"], ["fee", "theft"]])


def test_a_tenth_more_data_keeps_most_terms(real_data):
    train = load_corpus("trec").train
    book = RuleBook(300).fit(train.text[:4000], train.label[:4000])
    newer = book.update(train.text[:4400], train.label[:4400])
    assert 0.8 * len(terms(book)) <= len(terms(book) & terms(newer)) < len(terms(book))


def written(tmp_path, text):
    (tmp_path / "written.yaml").write_text(f"format: 2\n{text}")
    return load_model(tmp_path / "written.yaml")


@pytest.mark.parametrize("start", ["{}", "{ham: 9}"], ids=["it decides", "it only helps"])
@pytest.mark.parametrize("floor", [None, 0.5])
@pytest.mark.filterwarnings("ignore:The locked rule", "ignore:The new book is worse")
def test_no_rule_cancels_a_locked_one(tmp_path, start, floor):
    rules = "[{label: spam, points: 5, when: lunch, locked: true}, {label: ham, points: 5, when: hello}]"
    book = written(tmp_path, f"start: {start}\nrules: {rules}").set_params(min_precision=floor)
    texts = [f"{key} {filler}{n}" for n in range(30) for key, filler in [("lunch", "a"), ("prize", "b")]]
    newer = book.update(texts, ["ham", "spam"] * 30, add_terms=10)
    assert ("spam", "prize") in {(label, str(term)) for label, term in terms(newer)}
    assert [label for label, term in terms(newer) if str(term).startswith("lunch")] == ["spam"]
    if start == "{}":
        assert newer.predict(["lunch"]) == ["spam"]


def test_a_locked_rule_that_the_texts_contradict_is_named_and_not_cancelled_by_its_companions(tmp_path):
    book = written(tmp_path, "otherwise: ham\nrules: [{label: spam, points: 1, when: lunch, locked: true}]")
    texts = [f"{words} n{n}" for n in range(30) for words in ("lunch at noon", "prize", "hello")]
    with pytest.warns(UserWarning, match="'lunch' for 'spam' is wrong on 30 of its 30 texts"):
        newer = book.update(texts, ["ham", "spam", "ham"] * 30, add_terms=10)
    assert newer.predict(["lunch at noon", "prize", "hello", "hello lunch"]).tolist() == [
        *("spam", "spam", "ham", "spam")
    ]


@pytest.mark.parametrize("keys", [{"otherwise": "other"}, {"start": {"other": 0}}, {"several_labels": True}])
def test_imported_rules_still_decide_and_gain_what_they_missed(messages, keys):
    book = RuleBook.from_rules([{"label": "theft", "keyword": "stolen; burgled"}], **keys)
    texts, labels = messages(400)
    labels = ["theft" if label == "theft" else "other" for label in labels]
    theft, other = "theft", "other"
    if book.multilabel_:
        labels, theft, other = (
            [["theft"] if x == "theft" else ["other"] for x in labels],
            ["theft"],
            ["other"],
        )
    newer = book.update(texts, labels, add_terms=20 if book.multilabel_ else 4)
    assert newer.book_.rules[: len(book.book_.rules)] == book.book_.rules
    assert list(newer.predict(["burgled", "stolen", "robbed", "courier"])) == [theft, theft, theft, other]
    assert newer.n_terms_ <= book.n_terms_ + (20 if book.multilabel_ else 4)


def test_new_starting_points_do_not_outvote_a_locked_rule(messages):
    book = RuleBook().fit(*messages(300))
    sums = book.class_sums([""])[0]
    locked = Rule("theft", int(sums.max() - sums[2]) + 1, parse("burgled"), locked=True)
    weak = Rule("theft", 1, parse("why"))
    book = RuleBook.of(replace(book.book_, rules=(*book.book_.rules, locked, weak)))
    rare = messages(400, labels=("delivery", "fee") * 15 + ("theft",))
    assert book.update(*rare).predict(["burgled"]) == ["theft"]


@pytest.mark.parametrize("floor", [None, 0.5])
def test_a_rejected_rule_does_not_come_back(messages, floor):
    book = RuleBook(min_precision=floor).fit(*messages(300))
    gone, *rules = book.book_.rules
    deleted = RuleBook.of(replace(book.book_, rules=tuple(rules)))
    assert str(gone.when) in by_wording(deleted.update(*messages(300), add_terms=9))
    rejected = RuleBook.of(replace(deleted.book_, rejected=(Rejected(gone.label, gone.when),)))
    assert str(gone.when) not in by_wording(rejected.update(*messages(300), add_terms=9))


def test_the_threshold_is_removed(messages):
    book = RuleBook().fit(*messages(300)).set_precision(*messages(300, seed=1), 0.9)
    with pytest.warns(UserWarning, match="Call set_precision again"):
        assert book.update(*messages(300)).min_lead_ is None
    assert book.min_lead_


def test_it_says_when_the_result_is_worse(messages):
    book = RuleBook().fit(*messages(300))
    with pytest.warns(UserWarning, match=r"worse than the one that it was given.*against 100.0%"):
        book.set_params(max_terms=4).update(*messages(300))


def test_examples_are_kept_passing_or_named(tmp_path, messages):
    rules = "rules: [{label: theft, points: 5, when: stolen}, {label: delivery, points: 5, when: parcel}]"
    book = written(tmp_path, f"{rules}\nexamples: [{{text: bank, label: theft}}]")
    assert book.update(*messages(200), add_terms=20).predict(["bank"]) == ["theft"]
    book = written(tmp_path, f"{rules}\nbanned: [bank, thief]\nexamples: [{{text: thief, label: delivery}}]")
    book = RuleBook.of(replace(book.book_, examples=(*book.book_.examples, Example("bank", "theft"))))
    with pytest.warns(UserWarning, match="examples do not get their labels"):
        book.update(*messages(200), add_terms=20)


@pytest.mark.parametrize("floor", [None, 0.5])
def test_lists_proximity_and_priority_survive_bans(tmp_path, messages, floor):
    book = written(
        tmp_path,
        """
otherwise: fee
banned: [thief, courier]
lists: {crime: [stolen, thief, robbed], post: [parcel, courier]}
rules:
  - {label: theft, points: 4, when: '@crime EXCEPT "thief card"'}
  - {label: delivery, points: 4, when: '@post', locked: true}
  - {label: delivery, points: 4, when: 'courier NEAR/2 card'}
  - {label: fee, points: 1, when: 'today BEFORE/0 please', priority: 1}
""",
    )
    newer = book.set_params(min_precision=floor).update(*messages(400), add_terms=20)
    assert {name: list(map(str, own)) for name, own in newer.book_.lists.items()} == {
        "crime": ["stolen", "robbed"],
        "post": ["parcel", "courier"],
    }
    assert by_wording(newer)["today BEFORE/0 please"] == book.book_.rules[3]
    assert "courier NEAR/2 card" not in by_wording(newer)
    assert not newer.knows(["thief"])[0]
    assert newer.predict(["stolen", "today please stolen", "zzz"]).tolist() == ["theft", "fee", "fee"]
    newer.save(tmp_path / "newer.yaml")
    assert load_model(tmp_path / "newer.yaml").book_.fingerprint == newer.book_.fingerprint


@pytest.mark.parametrize("start", [{}, {"good": 1}], ids=["level", "uneven"])
def test_a_lock_does_not_turn_a_learned_book_into_an_imported_one(start):
    words = {"warm": "good", "witty": "good", "dull": "bad", "flat": "bad"}
    rows = [(word, label) for word, own in words.items() for label in (own, own, "good", "bad")] * 100
    rows += [("", "good"), ("", "bad")] * 300
    texts, labels = [f"{word} n{n}" for n, (word, _) in enumerate(rows)], [label for _, label in rows]
    rules = tuple(Rule(label, 10, parse(word), locked=word == "warm") for word, label in words.items())
    book = Book(rules, ("bad", "good"), start, temperature=9, min_precision=0.5)
    assert by_wording(RuleBook.of(book).update(texts, labels)).keys() == words.keys()


@pytest.mark.parametrize("keys", [{"otherwise": "other"}, {"start": {"other": 0}}])
def test_an_imported_book_keeps_its_start_through_two_updates(messages, keys):
    book = RuleBook.from_rules([{"label": "theft", "keyword": "stolen"}], **keys)
    for seed in range(2):
        texts, labels = messages(400, seed)
        book = book.update(texts, [x if x == "theft" else "other" for x in labels], add_terms=2)
    assert {rule.label for rule in book.book_.rules} == {"theft"}
    assert not any(book.book_.start.values())


def test_a_rejected_word_does_not_come_back_as_a_neighbour(real_data):
    train, vectors = load_corpus("trec").train[:600], real_data / "vectors" / "glove.6B.50d.txt.gz"
    book = RuleBook(80, vectors=vectors).fit(train.text, train.label).book_
    wide = [rule for rule in book.rules if len(terms_in(rule.when)) > 2]
    rejected = tuple(Rejected(rule.label, terms_in(rule.when)[-1]) for rule in wide)
    book = replace(book, rules=tuple(rule for rule in book.rules if rule not in wide), rejected=rejected)
    newer = RuleBook.of(book).set_params(vectors=vectors).update(train.text, train.label, add_terms=80)
    assert rejected
    assert not terms(newer) & set(rejected)


def test_an_update_that_has_no_room_for_a_label_says_so(messages):
    book = RuleBook.from_rules([{"label": "theft", "keyword": "stolen"}], otherwise="fee")
    with pytest.warns(UserWarning, match="No rule speaks for 'delivery'. The book is full"):
        book.update(*messages(300), add_terms=0)
