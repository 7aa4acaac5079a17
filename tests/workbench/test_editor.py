"""The editor's requests, with no browser."""

import json

import pytest

from clausewise import RuleBook, Workbench, load_model
from clausewise.rulebook.language import parse
from clausewise.workbench.results import marked
from clausewise.workbench.writing import without


@pytest.fixture(autouse=True)
def drafts_at_once(empty_cache, monkeypatch):
    monkeypatch.setattr("clausewise.workbench.editor._PAUSE", 0)


def opened(bench):
    """Return a function that asks the editor as its view does, through JSON."""
    editor, sent = bench._editor, []
    editor.send = lambda message: sent.append(json.loads(json.dumps(message, allow_nan=False)))

    def ask(action, **values):
        editor._answer(None, {"id": 1, "action": action, "values": values}, [])
        if editor.drafting.is_alive():
            editor.drafting.join()
        return sent[-1].get("result", sent[-1])

    return ask


def form(when, label="theft", rule=None, points=None):
    return {"rule": rule, "label": label, "when": when, "points": points, "priority": 0, "note": ""}


def preview(ask, *values, **named):
    return ask("preview", form=form(*values, **named), group="all", limit=5)


@pytest.mark.parametrize(
    ("when", "place", "left"),
    [
        ("a AND (b OR c) AND NOT d", 2, "a AND b AND NOT d"),
        ("a AND NOT (b OR c)", 1, "a AND NOT c"),
        ("(a AND b) OR (a AND c)", 2, "(a AND b) OR c"),
        ("a NEAR/2 b", 0, "b"),
        ("a EXCEPT b", 1, "a"),
        ("c OR a EXCEPT b", 1, "c"),
        ("NOT a", 0, "None"),
    ],
)
def test_striking_out_one_term_leaves_the_rest(when, place, left):
    assert str(without(parse(when), place)) == left


def test_matches_are_marked_in_the_text_as_it_was_written():
    texts = ["😀 Don’t LOSE my card", "我的卡丢了", "", "x " * 500 + "card" + " y" * 500]
    first, second, third, long = marked(
        texts, [parse("don't OR lose BEFORE/1 card OR 丢了 OR card AND NOT my")]
    )
    assert (first, second, third) == (["😀 ", "Don’t", " ", "LOSE my card", ""], ["我的卡", "丢了", ""], [""])
    assert long[1] == "card" and long[0][0] == long[2][-1] == "…" and len("".join(long)) < 330


def test_a_preview_gives_each_term_the_texts_that_it_alone_accounts_for(bench):
    found = preview(opened(bench), "(robbed OR charged) AND NOT 1")
    robbed, charged, one = found["terms"]
    assert (robbed["precision"], charged["precision"], one["narrows"]) == (1, 0, True)
    assert robbed["support"] + charged["support"] == found["support"]
    assert {text["own"] for text in found["texts"]} == {True, False}


@pytest.mark.parametrize(
    ("when", "wrong"), [("😀 OR lost card", "card"), ('a OR "b c', '"b c'), ("a AND", ""), ("a OR @b", "@b")]
)
def test_an_error_is_marked_where_it_lies(bench, when, wrong):
    pieces = preview(opened(bench), when)["pieces"]
    assert pieces[1] == wrong and "".join(pieces) == when


def test_search_finds_the_rules_that_a_word_would_trigger(bench):
    ask = opened(bench)
    assert [ask("search", query=query)["rules"] for query in ("Arriving", "THEFT", "?")] == [[2], [1], []]


def test_a_struck_wording_is_rejected_and_the_last_term_stays(bench):
    ask = opened(bench)
    assert ask("strike", rule=2, place=1)["message"] == "Struck delivered out of rule 2"
    assert [str(when) for _, when in bench.book.book_.rejected] == ["arriv* OR delivered"]
    assert "Reject it instead" in ask("strike", rule=2, place=0)["error"]


def test_the_terms_of_a_list_follow_the_rules_own_and_can_be_struck_too(bench):
    ask = opened(bench)
    ask("set_list", name="crime", terms="robbed, charged; was stolen")
    bench.change(1, when="card AND @crime")
    terms = preview(ask, "card AND @crime", rule=1, points=3)["terms"]
    assert [(term["text"], term["precision"]) for term in terms[2:]] == [
        ("robbed", 1),
        ("charged", 0),
        ('"was stolen"', 1),
    ]
    assert ask("strike", rule=1, place=3)["message"].startswith("Struck charged out of the list @crime")
    assert bench.rules().precision[1] == 1


@pytest.mark.parametrize("kind", ["no labels", "several labels", "numbers", "no rules"])
def test_every_panel_works_with_every_kind_of_book(table, kind):
    rules, labels, keys = [{"label": "theft", "when": "stolen"}], table.label, {"otherwise": "post"}
    if kind == "several labels":
        labels, keys = (
            [[label, "card"] if label != "post" else [] for label in labels],
            {"several_labels": True},
        )
    elif kind == "numbers":
        rules, labels, keys = [{"label": 1, "when": "stolen"}], (labels == "theft") * 1, {"otherwise": 0}
    bench = Workbench(RuleBook.from_rules(rules, **keys), table.text, None if kind == "no labels" else labels)
    if kind == "no rules":
        bench.remove(1)
    ask, label = opened(bench), "1" if kind == "numbers" else "theft"
    assert label in ask("open")["labels"] and preview(ask, "robbed", label)["support"] > 0
    assert ask("apply", form=form("robbed", label))["message"].startswith("Added rule")
    assert ask("add_example", text="robbed", label=label)["message"].startswith("Added the example")
    for tab in ("Mistakes", "Problems", "Suggestions", "Changes", "Book"):
        assert "error" not in ask("panel", tab=tab, kind=None, limit=5)
    assert bench.examples().passed.all()


def test_unsaved_edits_outlive_their_kernel_and_the_first_save_keeps_the_file(book, table, tmp_path):
    book.save(path := tmp_path / "rules.yaml")
    path.write_text(original := f"# mine\n{path.read_text()}")
    opened(Workbench(path, table.text))("reject", rule=1)
    ask = opened(bench := Workbench(path, table.text))
    assert "were not saved" in ask("open")["draft"]
    assert ask("take_draft", restore=True)["draft"] is None and bench.rules().index.tolist() == [2, 3]
    for rule in (2, 3):
        ask("remove", rule=rule)
        ask("save", path="rules.yaml")
    assert load_model(path).book_ == bench.book.book_
    assert (tmp_path / "rules.original.yaml").read_text() == original
    assert opened(Workbench(path, table.text))("open")["draft"] is None


def test_a_draft_of_a_file_that_has_changed_is_offered_with_a_caution(book, table, tmp_path):
    book.save(path := tmp_path / "rules.yaml")
    opened(Workbench(path, table.text))("reject", rule=1)
    path.write_text(path.read_text().replace("refund", "refunds"))
    assert "has changed since" in opened(Workbench(path, table.text))("open")["draft"]
