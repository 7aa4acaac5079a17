from dataclasses import replace

import pytest

from clausewise import RuleBook, load_corpus, load_model
from clausewise.rulebook.changes import compare_books
from clausewise.rulebook.language import terms_in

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
