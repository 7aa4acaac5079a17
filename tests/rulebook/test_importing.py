import json
import re
import warnings

import pandas as pd
import pytest

from clausewise import RuleBook
from clausewise.rulebook.language import parse

KEYWORDS = {("billing", "refund*"), ("billing", '"late fee"'), ("fraud", "stolen")}


def imported(rules, syntax=None, **keys):
    """Return the book, and its warnings as one text."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        book = RuleBook.from_rules(rules, syntax, **(keys or {"otherwise": "other"}))
    return book, "\n".join(str(warning.message) for warning in caught)


def pairs(model):
    return {(rule.label, str(rule.when)) for rule in model.book_.rules}


@pytest.mark.parametrize(
    "content",
    [
        "label,keyword\nbilling,refund*\nbilling,late fee\nfraud,stolen\n",
        'Label,Keywords\nbilling,"Refund*, late fee"\n\nfraud,stolen\n',
        'Our keywords\n\nCategory;Terms\nbilling;"refund*\nlate fee"\nfraud;stolen|\n',
        "label\tkeyword 1\tkeyword 2\nbilling\trefund*\t“late fee”\nfraud\tstolen\n",
        "label,keyword\nbilling,refund*\nBilling. ,late fee\nfraud,stolen\n",
        "billing,fraud\nrefund*,stolen\nlate fee,\n",
        "billing,fraud\nrefund*;late fee;,stolen\n",
        "label,keyword\nbilling,refund*，late fee\nfraud,stolen\n",
        "label,keyword\nbilling,refund*، late fee\nfraud,stolen؛\n",
        "label,keyword\nbilling,• refund* • late fee\nfraud,stolen\n",
        "label,keyword\nbilling,refund*\tlate fee\nfraud,stolen\n",
        "Keywords of May\nbilling;fraud\nrefund*, late fee;stolen\n",
    ],
    ids=range(12),
)
def test_every_layout_of_a_keyword_sheet_gives_the_same_rules(tmp_path, content):
    (tmp_path / "sheet.csv").write_text(content, encoding="utf-8")
    model, _ = imported(tmp_path / "sheet.csv")
    assert pairs(model) == KEYWORDS and all(rule.locked and rule.points == 1 for rule in model.book_.rules)


def test_tables_of_every_kind(tmp_path):
    rows = [
        {"label": "billing", "keyword": ["refund*", "late fee"]},
        {"label": "fraud", "keyword": ["stolen"]},
    ]
    frame = pd.DataFrame(rows).explode("keyword")
    frame.to_excel(tmp_path / "a.xlsx")
    frame.to_parquet(tmp_path / "a.parquet", index=False)
    (tmp_path / "a.json").write_text(json.dumps(rows))
    by_label = {row["label"]: row["keyword"] for row in rows}
    for rules in (rows, frame, frame.set_index("label"), by_label, *tmp_path.iterdir()):
        model, said = imported(rules)
        assert (pairs(model), said) == (KEYWORDS, "")


def test_columns_that_are_taken_for_labels_are_named():
    model, said = imported(pd.DataFrame({"Team": ["billing", "fraud"], "Triggers": ["fee", "scam"]}))
    assert model.classes_.tolist() == ["Team", "Triggers", "other"]
    assert "each column is read as the keywords of one label: 'Team', 'Triggers'" in said


@pytest.mark.parametrize("gap", [None, float("nan"), pd.NA])
def test_a_gap_in_a_list_is_no_keyword(gap):
    for rules in ({"a": ["x", gap]}, [{"label": "a", "keyword": ["x", gap]}]):
        book = imported(rules, otherwise="b", lists={"some": pd.Series(["y", gap])}, banned=[gap])[0].book_
        assert [str(rule.when) for rule in book.rules] == ["x"]
        assert (book.lists, book.banned) == ({"some": (parse("y"),)}, ())


def test_a_minus_in_a_quoted_keyword_is_punctuation():
    model, said = imported({"a": ['"gram -ve"']})
    assert pairs(model) == {("a", '"gram ve"')}
    assert "punctuation is never matched" in said


def test_a_set_of_keywords_gives_its_rules_in_one_order():
    assert [str(rule.when) for rule in imported({"a": set("hgfedcb")})[0].book_.rules] == list("bcdefgh")


def test_labels_that_share_a_cell_are_pointed_out():
    rows = [{"label": label, "keyword": "x"} for label in ("fees; fraud", "fraud", "Food, drink")]
    assert "each of these is one label: 'fees; fraud'. " in imported(rows, several_labels=True)[1]


def test_a_number_in_a_column_with_no_name_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text(",label,keyword\n0,a,fee\n1,a,over 1,000\n2,a,refund,404\n")
    with pytest.raises(ValueError, match="2 errors") as error:
        imported(tmp_path / "a.csv")
    assert re.findall(r"row (\d): a cell is in a column with no name", str(error.value)) == ["3", "4"]


def test_other_columns_and_keys_are_those_of_a_rule_file():
    rules = pd.DataFrame(
        {"label": [1, 2], "rule": ["@card", "stolen"], "points": [3, None], "priority": [None, 1]}
    )
    model, said = imported(
        rules, otherwise=0, lists={"card": ["visa"]}, examples=[{"text": "visa", "label": 1}]
    )
    assert (model.predict(["visa", "stolen visa", ""]).tolist(), said) == ([1, 2, 0], "")
    assert [rule.points for rule in model.book_.rules] == [3, 1]


@pytest.mark.parametrize(
    ("query", "meant", "relies_on_order"),
    [
        ("a OR b W/3 c OR d", "(a OR b) NEAR/3 (c OR d)", True),
        ("a AND b OR c", "a AND (b OR c)", True),
        ("a AND NOT b AND c", "a AND NOT (b AND c)", True),
        ("a OR b NOT c", "(a OR b) AND NOT c", True),
        ("wind power or solar", "wind AND (power OR solar)", True),
        ("(a OR b) pre/0 c and d", "((a OR b) BEFORE/0 c) AND d", False),
        ("a AND b AND NOT c", "(a AND b) AND NOT c", False),
        ('TITLE-ABS-KEY ( {heart-attack} OR "wom?n AND men" )', '"heart attack" OR "wom?n and men"', False),
        ("title(a)AND(b)", "a AND b", False),
        ("Title-Abs ( a ) AND title ( b )", "a AND b", False),
        ('near miss (N2 OR "NEXT")', "near AND miss AND (n2 OR next)", False),
        ('"non -communicable" OR {gram -ve} OR pre1900', '"non communicable" OR "gram ve" OR pre1900', False),
    ],
)
def test_scopus_is_read_in_its_own_order(query, meant, relies_on_order):
    model, said = imported([{"label": "hit", "query": query}], "scopus")
    assert model.book_.rules[0].when == parse(meant)
    assert ("without brackets" in said, "plurals" in said) == (relies_on_order, True)
    assert ("fields are dropped" in said) == ("title" in query.lower())


@pytest.mark.parametrize(
    ("query", "message"),
    [
        *(
            (f"a {word} b", f"{word} is neither a word")
            for word in ["NEAR", "ANDNOT", "EXCEPT", "adj3", "W3"]
        ),
        *((query, "is neither a word") for query in ["TS=(a)", "title:a", 'TITLE-ABS-KEY "a"', "'a b' OR c"]),
        *((f"a AND {name}", "is no field of text") for name in ["subjarea ( medi )", "Publisher(b)"]),
        ('"a b OR "c d" OR e f"', "OR stands inside quotes"),
        ("a -b", "the - would not exclude a word"),
    ],
)
def test_what_is_not_scopus_is_never_read_as_a_word(query, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        imported([{"label": "hit", "query": query}], "scopus")


def test_what_is_lost_is_reported():
    words = ["R&D", "g7+", "why?", "top-up", "Top up", 0.5]
    model, said = imported([{"label": "hit", "keyword": word} for word in words])
    assert model.predict(["r&d", "the G7", "why", "hello"]).tolist() == ["hit", "hit", "hit", "other"]
    assert (
        """row 1 ('R&D' is read as "r d"), row 2 ('g7+' is read as g7), row 3 ('why?' is read as why)."""
        in said
    )
    assert "count again: row 5" in said and "stored as numbers" in said
    assert model.book_.rules[1].note == "'g7+' is read as g7"
    assert "syntax='scopus'" in imported([{"label": "hit", "query": "a AND b OR c"}])[1]


def test_a_rare_comma_is_part_of_its_keyword():
    words = ["health systems, trends", *(f"word{number}" for number in range(60))]
    model, said = imported({"hit": words})
    assert ("hit", '"health systems trends"') in pairs(model) and "few cells have a comma" in said


def test_every_row_that_cannot_be_read_is_named(tmp_path):
    rows = [
        "a,(x OR y",
        "a,fine",
        ",x",
        "a,",
        "a,x AND PUBYEAR > 2010",
        "a,x W/3 (y AND z)",
        "a,x,y",
        "a,\\bx",
    ]
    (tmp_path / "q.csv").write_text("\n".join(["label,query", *rows]))
    with pytest.raises(ValueError, match="7 errors") as error:
        imported(tmp_path / "q.csv", "scopus")
    assert re.findall(r"q.csv, row (\d)", str(error.value)) == list("2456789")


@pytest.mark.parametrize(
    ("rules", "keys", "message"),
    [
        ([{"label": "a", "when": "x"}], {"several_labels": False}, "Set otherwise (--otherwise)"),
        ([{"label": "a", "when": "x"}], {"otherwise": "b", "bannd": []}, "Did you mean 'banned'?"),
        ([{"goal": "a", "keyword": "x"}], {}, "has the columns 'goal', 'keyword'"),
        ({"Thema": ["a"] * 4, "Stichwort": list("wxyz")}, {}, "has the columns 'Thema', 'Stichwort'"),
        ([{"label": "a", "when": "x", "rule": "y"}], {}, "could each give the when"),
        ({"a": ["x"], "Notes": ["checked"]}, {}, "has the columns 'a', 'Notes'"),
        ({"a": ["ATM OR POS"]}, {}, "it may be a phrase or a rule"),
        ({"Category": ["a"], "Search terms": ["x"]}, {}, "has the columns 'Category', 'Search terms'"),
        ({"Team": ["a"], "Keyword 1": ["x"]}, {}, "has the columns 'Team', 'Keyword 1'"),
        ([{"label": "a", "rule": "R1", "keyword": "x"}], {}, "row 1: it has both a rule and a keyword"),
        ({"a": ["refund; NOT tax"]}, {}, "it may be a phrase or a rule"),
        ({"a": ["refund; -tax"]}, {}, "the - would not exclude a word"),
        ({"a": {"refund": 2}}, {}, "is stored as a dict"),
        ({"a": ["x"]}, {"start": pd.Series({"b": 1})}, "give start points as a dict"),
        ({"a": ["x"]}, {"start": 3, "otherwise": "b"}, "start is '3', and must be names with their values"),
        (["x"], {}, "rules must be a DataFrame"),
        ([], {}, "must have a header"),
    ],
    ids=range(17),
)
def test_an_unclear_table_is_refused(rules, keys, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        imported(rules, **keys)


@pytest.mark.parametrize(
    ("name", "syntax", "n_rules", "n_matched"),
    [("aurora", "scopus", 372, 232), ("elsevier", "scopus", 16, 219), ("sdgo", None, 4122, 645)],
)
def test_the_sets_for_the_development_goals(real_data, name, syntax, n_rules, n_matched):
    model, _ = imported(real_data / f"sdg/{name}.csv", syntax, several_labels=True)
    table = pd.read_csv(real_data / "sdg/benchmark.csv", dtype=str)
    assert len(model.book_.rules) == n_rules
    assert sum(map(list.__contains__, model.predict(table.text), table.sdg)) == n_matched


def test_a_workbook_names_a_formula_with_no_value_and_a_second_sheet_of_keywords(tmp_path):
    path, keywords = tmp_path / "words.xlsx", pd.DataFrame({"card": ["pin", "=D1"], "loan": ["rate", "debt"]})
    keywords.to_excel(path, sheet_name="2023", index=False)
    book, warned = imported(path)
    assert book.n_terms_ == 3 and re.search("formulas with no saved value.*the first at row 3", warned)
    with pd.ExcelWriter(path) as book:
        for year in "2023", "2024":
            keywords[:1].to_excel(book, sheet_name=year, index=False)
    with pytest.raises(ValueError, match=r"^words.xlsx: the sheets '2023', '2024' could each be the table"):
        imported(path)
