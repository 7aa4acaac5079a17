import io
import json
import re
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clausewise import RuleBook, load_model
from clausewise.rulebook.book import Book, Rule
from clausewise.rulebook.language import parse, parse_term

FIXTURES = Path(__file__).parents[1] / "fixtures"
CLEAN = """\
format: 1
start: {'no': 1}
rules:
  - {label: '007', points: 3, when: 'spy OR "secret agent"'}
  - {label: 'no', points: 2, when: 'never', locked: true, note: Agreed}
"""


def opened(text):
    return load_model(io.BytesIO(text if isinstance(text, bytes) else text.encode()))


def saved(book, name):
    file = io.BytesIO()
    file.name = name
    RuleBook.of(book).save(file)
    return file.getvalue()


def workbook(*rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


awkward = ["no", "007", "1e3", "null", "~", "=A1", " a", "a: b", "a, b", "#x", "‘q’", "_x0041_", "a\nb", "é"]
texts = st.sampled_from(awkward) | st.text(min_size=1, max_size=8).filter(str.strip)


@st.composite
def books(draw):
    kind = draw(st.sampled_from([texts, texts, st.integers(-(10**18), 10**18), st.booleans()]))
    labels = tuple(sorted(draw(st.sets(kind, min_size=2, max_size=3))))
    when = st.sampled_from(["a", '"a b*" OR (c AND NOT d)', "don't", '"not"', "007", '":)"']).map(parse)
    rule = st.builds(
        Rule, st.sampled_from(labels), st.integers(-9, 9), when, st.booleans(), st.just("") | texts
    )
    leads = st.fixed_dictionaries(dict.fromkeys(labels, st.floats(0, 100)))
    return Book(
        rules=tuple(draw(st.lists(rule, max_size=3))),
        labels=labels,
        start={label: draw(st.integers(-5, 5)) for label in labels},
        banned=tuple(map(parse_term, draw(st.lists(st.sampled_from(["no", "a b", "x*"]), max_size=2)))),
        temperature=draw(st.floats(1e-3, 1e3)),
        multilabel=draw(st.booleans()),
        min_lead=draw(st.none() | leads),
        max_terms=draw(st.none() | st.integers(1, 5000)),
    )


@pytest.mark.parametrize("name", ["rules.yaml", "rules.xlsx"])
@settings(max_examples=40)
@given(book=books())
def test_a_saved_book_opens_as_the_same_book(name, book):
    assert opened(saved(book, name)).book_ == book


@pytest.mark.parametrize("name", ["rules-1.yaml", "rules-1.xlsx"])
def test_format_1_gives_the_answers_that_it_always_gave(name):
    expected = json.loads((FIXTURES / "rules-1.json").read_text(encoding="utf-8"))
    model = load_model(FIXTURES / name)
    answers = model.decide(expected["texts"])
    assert model.class_sums(expected["texts"]).tolist() == expected["points"]
    assert answers.label.tolist() == expected["labels"]
    assert answers.unsure.tolist() == expected["unsure"]
    np.testing.assert_allclose(answers.probability, expected["probabilities"])
    assert [(rule.locked, rule.note) for rule in model.book_.rules if rule.note] == [(True, "Agreed, in May")]
    assert model.get_params()["banned"] == ("arsenal",)


def test_a_book_needs_only_format_and_rules():
    model = opened("format: 1\nrules:\n- {label: b, points: 1, when: x}\n- {label: a, points: 1, when: y}")
    assert model.predict(["x", "y", "x y", ""]).tolist() == ["b", "a", "a", "a"]


def test_deleting_a_line_removes_its_points_and_nothing_else():
    texts = ["a secret agent", "never a spy", "never", "nothing"]
    without = "".join(line for line in CLEAN.splitlines(keepends=True) if "never" not in line)
    difference = opened(CLEAN).class_sums(texts) - opened(without).class_sums(texts)
    assert difference.tolist() == [[0, 0], [0, 2], [0, 2], [0, 0]]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("'no'", "no").replace("'007'", "007"),
        CLEAN.replace("points: 3", "points: 3.0").replace("format: 1", "format: 1.0"),
        CLEAN.replace("'never'", "‘never’").replace('"secret agent"', "“secret agent”"),
        CLEAN.replace("label", "Label").replace("rules", "RULES").replace("true", "Yes"),
        CLEAN.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN + "  -\nbanned:\n",
    ],
    ids=["bare labels", "3.0", "curly quotes", "letter case", "Windows", "UTF-16", "empty entries"],
)
def test_yaml_as_people_save_it(content):
    assert opened(content).book_ == opened(CLEAN).book_


def test_a_workbook_as_people_type_it():
    content = workbook(
        ["Rules for the help desk"],
        [],
        [None, "When ", "LABEL", "Points", "Locked", "Note"],
        [None, "spy OR “secret agent”", "007", 3.0],
        [],
        [None, "never", "no ", "2", "yes", "Agreed"],
    )
    assert opened(content).book_.rules == opened(CLEAN).book_.rules


def test_a_reviewers_own_column_is_ignored_but_a_misspelt_one_is_refused():
    with pytest.warns(UserWarning, match="ignored the columns 'approved by'"):
        book = opened(
            workbook(["label", "points", "when", "Approved by"], ["a", 1, "x", "us"], ["b", 1, "y"])
        )
    assert book.predict(["y"]).tolist() == ["b"]
    with pytest.raises(ValueError, match="its column, 'lock', is unknown"):
        opened(workbook(["label", "points", "when", "lock"], ["a", 1, "x", True]))


def test_a_workbook_holds_text_and_no_formula():
    book = Book((Rule("=1+1", 1, parse("a"), note="=HYPERLINK(1)"),), ("=1+1", "b"))
    sheets = openpyxl.load_workbook(io.BytesIO(saved(book, "rules.xlsx")))
    kinds = {cell.value: cell.data_type for sheet in sheets for row in sheet.iter_rows() for cell in row}
    assert (kinds["=1+1"], kinds["=HYPERLINK(1)"]) == ("s", "s")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("spy OR", "spy"), "line 4: in the rule"),
        (CLEAN.replace("points: 2", "points: 2.5"), "line 5: points is '2.5', and must be a whole number"),
        (CLEAN.replace("locked", "lockd"), "line 5: 'lockd' is not a key of a rule. Did you mean 'locked'?"),
        (CLEAN.replace("points: 3, ", ""), "line 4: points is missing"),
        (CLEAN.replace("Agreed", "Agreed, with support"), "line 5: 'with support' is read as a key"),
        (CLEAN.replace("label: 'no'", "label: 'No'"), "line 5: 'No' and 'no' would be two labels"),
        (CLEAN.replace("format: 1", "format: 2"), "reads up to 1. Upgrade clausewise"),
        (CLEAN.replace("  - {label: 'no'", "\t- {label: 'no'"), "Indent with spaces"),
        (CLEAN.replace("format: ", "format:\u00a0"), "Replace the non-breaking spaces"),
        (f"```yaml\n{CLEAN}```", "Delete the lines of backticks"),
        (CLEAN + "rules: []", "line 6: 'rules' is given twice, also on line 3"),
        (CLEAN + "banned: !!python/object/apply:os.getcwd []", "line 6: YAML gives a leading"),
        (CLEAN + "banned: " + "[" * 50 + "]" * 50, "nested over 6 deep"),
        (CLEAN.replace("Agreed", "Agréé").encode("cp1252"), "Save it as UTF-8"),
        ("text,label\nhello,a", "neither a model file nor a rule file"),
        (b"#" * 20_000_001, "over 20 MB"),
        (
            workbook(["label", "points", "when"], ["a", 1, "lost card"]),
            "cell C2 of the sheet Sheet: in the rule",
        ),
        (
            workbook(["label", "points", "when"], ["a", "=1+2", "x"]),
            "cell B2 of the sheet Sheet: it holds a formula",
        ),
        (workbook(["text", "label"], ["hello", "a"]), "needs a header row with label, points, when"),
    ],
    ids=range(19),
)
def test_an_error_names_its_place_and_remedy(content, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        opened(content)


def test_a_slip_in_a_label_is_pointed_out():
    with pytest.warns(UserWarning, match="Did you mean 'card_arrival'"):
        opened("format: 1\nstart: {card_arrival: 0}\nrules: [{label: card_arival, points: 1, when: a}]")


def test_a_failed_save_leaves_no_file(tmp_path):
    with pytest.raises(ValueError, match="needs one of those endings"):
        opened(CLEAN).save(tmp_path / "rules.txt")
    assert not list(tmp_path.iterdir())
