import warnings
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clausewise import RuleBook, Workbench, load_model
from clausewise.data.splits import hold_out_table
from clausewise.rulebook.language import parse, terms_in
from clausewise.rulebook.learning import advice

from ..rulebook import reference


def used(bench):
    """Give the index of the texts that are not kept aside."""
    return bench.trial("NOT zzz", bench.book.classes_.tolist()[0], 1).matches.index


def test_a_trial_measures_a_rule_under_the_users_index_and_changes_nothing(bench, book, table):
    trial, rows = bench.trial("robbed OR 7", "theft"), table.loc[used(bench)]
    robbed, seventh = rows.text.str.contains("robbed"), rows.text.str.contains(" 7 ")
    assert trial.matches.index.equals(rows.index[robbed | seventh]) and trial.support == len(trial.matches)
    assert trial.precision == (rows.label[robbed | seventh] == "theft").mean() < 1
    assert trial.fixed.index.equals(rows.index[robbed])
    assert trial.fixed.iloc[0, 1:].tolist() == ["theft", "post", "theft"]
    assert bench.trial("7", "theft", 9).broken.label.tolist() == ["post"]
    assert "<mark>robbed</mark>" in trial._repr_html_() and f"fix {robbed.sum()} " in repr(trial)
    assert bench.book.book_ == book.book_


def test_the_suggested_points_outvote_a_rule_that_misleads(book, table):
    bench = Workbench(book, table.text, table.label)
    bench.add("card", "post", 40)
    trial = bench.trial("stolen OR robbed", "theft")
    assert trial.points > 40 and len(trial.fixed) == trial.support


def test_numbers_last_through_edits_and_undo_leads_back_to_the_original(bench, book):
    original = book.book_
    added = bench.add("robbed", "theft", note="Ours", priority=1)
    bench.remove(1)
    bench.change(added, when="robbed OR stolen", points=7)
    bench.change(3, locked=False)
    bench.reject(2)
    rules = bench.rules()
    assert rules.index.tolist() == [added, 3] and rules.index.name == "rule"
    assert rules.loc[added, ["when", "points", "note", "priority"]].tolist() == [
        "robbed OR stolen",
        7,
        "Ours",
        1,
    ]
    bench.accept(np.int64(3))
    assert bench.rules().locked.tolist() == [False, True] and len(bench.book.book_.rejected) == 1
    for _ in range(6):
        bench.undo()
    assert bench.book.book_ == original == book.book_ and bench.rules().index.tolist() == [1, 2, 3]
    assert bench.add("x", "theft") > added
    bench.undo()
    with pytest.raises(ValueError, match="nothing to undo"):
        bench.undo()


@given(reference.books(4), st.lists(reference.texts, min_size=1, max_size=12), st.data())
@settings(max_examples=25)
def test_after_any_edits_the_scores_are_those_of_predict(book, texts, data):
    labels = [data.draw(st.sampled_from("xyzw")) for _ in texts[1:]] + ["x"]
    bench, label = Workbench(RuleBook.of(book), texts, labels), st.sampled_from("xyzw")
    for _ in range(4):
        rule, when = data.draw(st.integers(1, 5)), str(data.draw(reference.terms | reference.placed))
        edits = [
            (bench.add, (when, data.draw(label)), {"priority": data.draw(st.integers(0, 1))}),
            (bench.change, (rule,), {"when": when, "label": data.draw(label), "points": 2}),
            (bench.reject, (rule,), {}),
            (bench.set_list, ("one", ["b", "a c"]), {}),
            (bench.set_otherwise, (data.draw(st.none() | label),), {}),
            (bench.undo, (), {}),
        ]
        edit, values, named = data.draw(st.sampled_from(edits))
        with suppress(ValueError), warnings.catch_warnings(action="ignore"):
            edit(*values, **named)
        rows = used(bench)
        given_ = list(bench.book.predict([texts[row] for row in rows]))
        right = [[labels[row]] if book.multilabel else labels[row] for row in rows]
        wrong = [(row, got) for row, got, own in zip(rows, given_, right, strict=True) if got != own]
        assert list(bench.mistakes().answer.items()) == wrong


def test_the_fifth_that_train_holds_out_is_scored_only_on_request(bench, table):
    _, held = hold_out_table(table)
    assert used(bench).equals(table.index.delete(held)) and bench.rules().support.sum() < 120
    bench.add("robbed", "theft")
    first, second, aside = bench.score_aside(), bench.score_aside(), table.iloc[held]
    assert first.accuracy == bench.book.score(aside.text, aside.label) > first.original
    assert (first.texts, first.asked, second.asked) == (len(held), 1, 2) and "2 times" in repr(second)


def test_either_side_of_that_split_is_split_anew_and_order_does_not_matter(book, bench, table):
    for rows in (table.iloc[side] for side in hold_out_table(table)):
        assert 0.5 <= len(used(Workbench(book, rows.text, rows.label))) / len(rows) < 0.95
    assert set(used(Workbench(book, table.text[::-1], table.label[::-1]))) == set(used(bench))


def test_a_score_on_texts_that_the_book_was_fitted_on_says_so(table):
    score = Workbench(RuleBook(6).fit(table.text, table.label), table.text, table.label).score_aside()
    assert score.seen == score.texts and "flatters" in repr(score)


def test_texts_without_labels_are_matched_but_not_scored(book, table):
    bench = Workbench(book, table.text)
    trial = bench.trial("robbed", "theft")
    assert (trial.support, len(trial.changed), len(trial.fixed), trial.points) == (30, 30, 0, 3)
    assert np.isnan(trial.precision) and bench.rules().support.tolist() == [30, 60, 30]
    for action in (bench.suggest, bench.refit, bench.mistakes, bench.score_aside):
        with pytest.raises(ValueError, match="labels"):
            action()
    some = Workbench(book, table.text, table.label.where(table.label != "money")).trial("card", "theft")
    assert some.precision == (some.matches.label.dropna() == "theft").mean() > 0.4


@pytest.mark.parametrize("terms", [["stolen"], ["stolen", "was robbed"]])
def test_a_rejection_outlives_the_list_that_it_used(bench, terms, tmp_path):
    bench.set_list("crime", terms)
    bench.change(1, when="card NEAR/3 @crime")
    bench.reject(1)
    [before] = bench.book.book_.rejected
    bench.set_list("crime", None)
    bench.save(tmp_path / "rules.yaml")
    [after] = load_model(tmp_path / "rules.yaml").book_.rejected
    assert "@" not in str(after.when) and terms_in(after.when) == terms_in(before.when)


def test_lists_otherwise_and_examples_are_edited_and_saved(bench, tmp_path):
    bench.set_list("@Crime", ["stolen", "was robbed"])
    bench.change(1, when="@crime")
    bench.set_otherwise("money")
    assert bench.mistakes().empty
    bench.add_example("I was mugged", "THEFT")
    assert bench.examples().values.tolist() == [["I was mugged", "theft", "money", False]]
    with pytest.warns(UserWarning, match="fails 1 of its examples"):
        bench.save(tmp_path / "rules.yaml")
    with pytest.raises(ValueError, match="A rule uses the list"):
        bench.set_list("crime", None)
    bench.set_list("crime", ["mugged"])
    bench.save(tmp_path / "rules.yaml")
    assert bench.examples().passed.all() and load_model(tmp_path / "rules.yaml").book_ == bench.book.book_
    bench.remove_example("I was mugged")
    assert bench.examples().empty


def test_suggestions_are_measured_and_mend_the_book_but_never_repeat_a_rejection(bench, table):
    bench.reject(3)
    bench.change(1, locked=False)
    found = bench.suggest()
    assert found.gain.is_monotonic_decreasing and "refund" not in found.when.tolist()
    assert set(found.examples[0]) <= set(table.text[used(bench)])
    for _ in range(2):
        best, wrong, size = bench.suggest(1).iloc[0], len(bench.mistakes()), len(bench.rules())
        bench.add(best.when, best.label, best.points)
        assert len(bench.mistakes()) == wrong - best.fixed + best.broken < wrong
        assert len(bench.rules()) == size + pd.isna(best.rule)
    assert bench.book.predict(["robbed", "charged"]).tolist() == ["theft", "money"]


def test_refitting_and_filling_gaps_leave_accepted_and_rejected_rules_alone(bench, table):
    wide = bench.add("card", "post", 9)
    bench.reject(3)
    accepted = bench.rules().query("locked")[["when", "points"]]
    bench.refit()
    assert bench.rules().points[wide] < 9 and bench.book.predict(["card stolen"]).tolist() == ["theft"]
    bench.fill_gaps(2)
    assert bench.rules().loc[accepted.index, ["when", "points"]].equals(accepted)
    assert bench.book.predict(["robbed", "charged"]).tolist() == ["theft", "money"]
    for book in (bench.book, bench.book.update(table.text, table.label, add_terms=5)):
        assert "refund" not in book.rules().rule.tolist()


@pytest.mark.parametrize("start", [{"post": -1, "theft": -4}, {"post": 0, "theft": 0}])
def test_a_new_label_gets_texts_only_from_its_rules(table, start):
    book = RuleBook.from_rules([{"label": "theft", "when": "stolen", "points": 8}], start=start)
    book.min_lead_ = {"post": 1.0, "theft": 2.0}
    bench, texts = Workbench(book, table.text, table.label), ["hello", "refund", "stolen"]
    assert "lacks the labels 'money'" in repr(bench)
    trial = bench.trial("refund", "money")
    assert trial.changed.index.equals(trial.matches.index) and len(trial.fixed) == trial.support
    offered = bench.suggest().query("when == 'refund'").iloc[0]
    assert offered.fixed == offered.support == trial.support
    bench.add_example("hello", "alien")
    assert bench.book.predict(texts).tolist() == ["post", "post", "theft"]
    bench.fill_gaps(6)
    assert bench.book.predict(texts).tolist() == ["post", "money", "theft"]
    assert bench.book.min_lead_["money"] == 2 and "lacks" not in repr(bench)


def test_a_trial_of_a_rewording_keeps_the_points_and_priority_that_a_change_does(bench):
    bench.add("card", "post", 40)
    bench.change(1, priority=1)
    trial, wrong = bench.trial("stolen OR robbed", "theft", rule=1), bench.mistakes().index
    bench.change(1, when="stolen OR robbed")
    assert trial.points == 3 and trial.broken.empty and len(trial.fixed) > 20
    assert set(trial.fixed.index) == set(wrong) - set(bench.mistakes().index)
    assert len(bench.trial("stolen OR robbed", "theft", rule=1, priority=0).broken) > 40


def test_each_rule_is_offered_one_rewording_which_a_trial_and_add_put_in_its_place(bench, monkeypatch):
    wordings = {"stolen OR robbed": 9.0, "stolen OR mugged": 8.0}
    moves = [advice.Suggestion(0, "theft", parse(when), 3, gain) for when, gain in wordings.items()]
    monkeypatch.setattr(advice.Adviser, "suggest", lambda *_: moves)
    bench.change(1, locked=False)
    [best] = bench.suggest().itertuples()
    bench.change(1, points=5, note="Ours")
    trial = bench.trial(best.when, best.label)
    assert (trial.points, len(trial.fixed)) == (5, best.fixed)
    assert bench.add(best.when, best.label) == best.rule == 1
    assert bench.rules().loc[1, ["when", "points", "note"]].tolist() == ["stolen OR robbed", 5, "Ours"]


def test_a_refit_warns_of_labels_that_no_text_has(book, table):
    rows = table[table.label != "money"]
    with pytest.warns(UserWarning, match="No text has the labels 'money'"):
        Workbench(book, rows.text, rows.label).refit()


def test_an_example_that_names_a_label_twice_can_pass():
    bench = Workbench(RuleBook.from_rules([{"label": "theft", "when": "stolen"}], several_labels=True), ["a"])
    bench.add_example("stolen", ["theft", "Theft"])
    assert bench.examples().passed.tolist() == [True]


def test_problems_go_by_the_lasting_numbers(bench):
    bench.remove(1)
    number = bench.add("card", "money", 9)
    assert bench.problems().query("kind == 'harms'").rule.tolist() == [number]


def test_labels_that_are_numbers_keep_their_type(tmp_path):
    book = RuleBook.from_rules([{"label": 1, "when": "good"}], otherwise=0)
    bench = Workbench(book, ["good", "fine", "bad"], np.array([1.0, 1.0, 0.0]))
    bench.add("fine", np.int64(1))
    bench.save(tmp_path / "rules.xlsx")
    assert load_model(tmp_path / "rules.xlsx").predict(["fine", "bad"]).tolist() == [1, 0]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda bench: bench.add("lost card", "theft"), "at character 6"),
        (lambda bench: bench.add("@crime", "theft"), "no list named crime"),
        (lambda bench: bench.add("x", 3), "not like this book's labels"),
        (lambda bench: bench.add("x", "theft", 1.5), "whole number"),
        (lambda bench: bench.add("x", "theft", -1, priority=1), "needs points above 0"),
        (lambda bench: bench.change(9, points=1), "no rule 9"),
        (lambda bench: bench.remove("stolen"), "index of rules"),
        (lambda bench: bench.set_list("crime", "stolen"), "one by one"),
        (lambda bench: bench.add_example("x", ["theft", "post"]), "exactly one"),
        (lambda bench: bench.save("rules.yaml", approved_by=" "), "who approves"),
        (lambda bench: Workbench(bench.book, []), "needs texts"),
        (lambda bench: Workbench(bench.book, ["a", "b"], ["theft"]), "2 texts but 1 labels"),
        (lambda bench: Workbench(bench.book, ["a"], ["spam"]), "None of these labels"),
        (lambda bench: Workbench(bench.book, pd.DataFrame({"text": ["a"]})), "one column"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(bench, book, edit, message):
    with pytest.raises(ValueError, match=message):
        edit(bench)
    assert bench.book.book_ == book.book_


def test_a_new_label_that_looks_like_a_slip_is_taken_with_a_warning(bench):
    with pytest.warns(UserWarning, match="Did you mean 'theft'"):
        bench.add("mugged", "thefts")
    assert bench.book.predict(["mugged"]).tolist() == ["thefts"]


def test_an_approval_holds_until_an_answer_can_change(bench, tmp_path):
    bench.save(path := tmp_path / "rules.yaml", approved_by="Support lead")
    assert load_model(path).book_.approval.startswith("Approved by Support lead on 20")
    bench.change(1, note="Agreed")
    assert "Approved by" in repr(bench)
    bench.change(1, points=4)
    bench.save(path)
    assert "Not approved" in load_model(path).book_.approval


@pytest.mark.parametrize("change", ["# mine\n", "  - {label: post, points: 1, when: late}\n", "[broken"])
@pytest.mark.parametrize("opened", ["path", "book", "saved"])
def test_a_file_that_changed_meanwhile_is_never_replaced(book, table, tmp_path, change, opened):
    book.save(path := tmp_path / "rules.yaml")
    bench = Workbench(path if opened == "path" else load_model(path), table.text)
    bench.remove(1)
    if opened == "saved":
        bench.save(path)
    path.write_text(theirs := path.read_text() + change)
    with pytest.raises(FileExistsError, match="edits are still here"):
        bench.save(path, approved_by="Me")
    bench.save(tmp_path / "mine.yaml")
    assert path.read_text() == theirs and len(load_model(tmp_path / "mine.yaml").book_.rules) == 2
    assert bench.book.book_.approved is None


def test_a_notebook_that_is_run_again_saves_over_its_own_result(book, table, tmp_path):
    for _ in range(2):
        bench = Workbench(book, table.text)
        bench.remove(1)
        bench.save(tmp_path / "rules.yaml", approved_by="Me")
    assert load_model(tmp_path / "rules.yaml").book_ == bench.book.book_


def test_users_words_stay_text_in_the_static_views(book):
    hostile = "<img src=x> $1 $2"
    bench = Workbench(book, pd.Series([f"robbed {hostile}"], [hostile]))
    trial = bench.trial("robbed", hostile)
    bench.add("robbed", hostile)
    for page in (trial._repr_html_(), bench._repr_html_()):
        assert "&lt;img src=x&gt; <span>$</span>1" in page and "<img" not in page
