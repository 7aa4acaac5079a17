import io
import json
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.xml.constants import SHEET_MAIN_NS

from clausewise import RuleBook, load_model
from clausewise.rulebook.book import Approval, Book, Example, Rejected, Rule
from clausewise.rulebook.changes import compare_books
from clausewise.rulebook.language import parse, parse_term

FIXTURES = Path(__file__).parents[1] / "fixtures"
CLEAN = """\
format: 2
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


def workbook(*rows, version=None, formats=(), **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    sheets |= {"settings": [["setting", "value"], ["format", version]]} if version else {}
    book.active.title = "rules" if sheets else "Sheet"
    for sheet, own in [
        (book.active, rows),
        *((book.create_sheet(name), own) for name, own in sheets.items()),
    ]:
        for row in own:
            sheet.append(row)
    for cell in formats:
        book.active[cell].number_format = formats[cell]
    book.save(file)
    return file.getvalue()


awkward = ["no", "007", "1e3", "null", "~", "=A1", " a", "a: b", "a, b", "#x", "‘q’", "_x0041_", "a\nb", "é"]
texts = (
    st.sampled_from(awkward)
    | st.sampled_from([" ", "y", "a*"])
    | st.text("a1 \t\x0b'\"#:{é😀\u2028", min_size=1, max_size=5)
)


@st.composite
def books(draw):
    kind = draw(st.sampled_from([texts, texts, st.integers(-(10**18), 10**18), st.booleans()]))
    labels = tuple(sorted(draw(st.sets(kind, min_size=2, max_size=3))))
    lists = {"card": (parse_term("visa*"), parse_term("in the post")), "007": (parse_term(";)"),)}
    written = ["a", '"a b*" OR (c AND NOT d)', "don't", '"not"', "007", '":)"', "@card NEAR/2 *x EXCEPT a?c"]
    label, when = st.sampled_from(labels), st.sampled_from([parse(text, lists) for text in written])
    rule = st.builds(Rule, label, st.integers(-9, 9), when, st.booleans(), st.just("") | texts)
    rule |= st.builds(Rule, label, st.just(1), when, priority=st.just(2))
    several = draw(st.booleans())
    answer = st.sets(label).map(sorted).map(tuple) if several else label
    leads = st.fixed_dictionaries(dict.fromkeys(labels, st.floats(0, 100)))
    return Book(
        rules=tuple(draw(st.lists(rule, max_size=3))),
        labels=labels,
        start={label: draw(st.integers(-5, 5)) for label in labels},
        banned=tuple(map(parse_term, draw(st.lists(st.sampled_from(["no", "a b", "x*"]), max_size=2)))),
        temperature=draw(st.floats(1e-3, 1e3)),
        multilabel=several,
        lists=lists,
        otherwise=draw(st.none() | label),
        min_precision=draw(st.none() | st.floats(0.01, 1)),
        rejected=tuple(draw(st.lists(st.builds(Rejected, label, when), max_size=2))),
        examples=tuple(map(Example._make, draw(st.dictionaries(texts, answer, max_size=2)).items())),
        approved=draw(st.none() | st.builds(Approval, texts, st.just("2027-01-15"), st.just("012345678e90"))),
        min_lead=draw(st.none() | leads),
        max_terms=draw(st.none() | st.integers(1, 5000)),
    )


@pytest.mark.parametrize("name", ["rules.yaml", "rules.xlsx"])
@pytest.mark.filterwarnings("ignore:.*(the example|no rule uses this list)")
@settings(max_examples=25)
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


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["rules-2.yaml", "rules-2.xlsx"])
def test_format_2_gives_the_answers_that_it_always_gave(name):
    expected = json.loads((FIXTURES / "rules-2.json").read_text(encoding="utf-8"))
    model = load_model(FIXTURES / name)
    answers, book = model.decide(expected["texts"]), model.book_
    assert model.class_sums(expected["texts"]).tolist() == expected["points"]
    assert answers.label.tolist() == expected["labels"]
    assert answers.unsure.tolist() == expected["unsure"]
    np.testing.assert_allclose(answers.probability, expected["probabilities"])
    assert book.approval == "Approved by Support lead on 2027-01-15."
    assert (model.min_precision, book.n_terms, len(book.rejected), len(book.examples)) == (0.5, 15, 1, 1)


def test_the_fingerprint_follows_the_answers_and_nothing_else():
    book = load_model(FIXTURES / "rules-2.yaml").book_
    first, *others = book.rules
    swapped = replace(first, when=parse('("in the post" OR arriv*) NEAR/5 @card', book.lists), note="x")
    same = [
        {"rules": (*others, replace(swapped, locked=True))},
        {
            "banned": (),
            "rejected": (),
            "examples": (),
            "approved": None,
            "min_precision": 0.9,
            "max_terms": 5,
        },
    ]
    assert {replace(book, **change).fingerprint for change in same} == {book.fingerprint}
    assert all(compare_books(book, replace(book, **change)).empty for change in same)
    changes = [{"rules": (replace(first, **change), *others)} for change in ({"points": 7}, {"priority": 1})]
    changes += [{"otherwise": None}, {"start": {"fraud": 5}}, {"multilabel": True}, {"temperature": 9.0}]
    changes += [{"min_lead": None}, {"min_lead": {"fraud": 3}}, {"rules": tuple(others)}]
    books = [replace(book, **change) for change in changes] + [book.with_lists({"card": [parse("visa")]})]
    assert len({other.fingerprint for other in [book, *books]}) == len(books) + 1
    assert not any(compare_books(book, other).empty for other in books)
    assert books[0].approval.startswith("Not approved")
    assert compare_books(book, books[1])[["old", "new"]].to_numpy().tolist() == [["+6", "+6, priority 1"]]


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
        CLEAN.replace("points: 3", "points: 3.0").replace("format: 2", "format: 2.0"),
        CLEAN.replace("'never'", "‘never’").replace('"secret agent"', "“secret agent”"),
        CLEAN.replace("label", "Label").replace("rules", "RULES").replace("true", "Yes"),
        CLEAN.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN + "  -\nbanned:\nmax_terms: null\notherwise: ~\n",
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
        (CLEAN.replace("format: 2", "format: 3"), "reads up to 2. Upgrade clausewise"),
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
        (workbook(["label", "rule", "points"], ["a", "x", 1]), "write that with save"),
        (CLEAN.replace("'never'", '"not working"'), """For a phrase, write '"not working"'"""),
        (CLEAN.replace("Agreed", "a\x0bb"), "line 5: YAML cannot hold the invisible character U+000B"),
        (
            CLEAN.replace("points: 2", "points: -2, priority: 1"),
            "line 5: a rule with a priority needs points",
        ),
        (CLEAN + "lists: {card: [visa, '@other']}", "line 6: in the term '@other', a list holds terms only"),
        (CLEAN + "lists: {card: []}", "line 6: the list card is empty"),
        (CLEAN + "examples: [{text: a, label: noo}]", "'noo' is no label of this book. Did you mean 'no'?"),
        (CLEAN + "otherwise: 'No'", "line 6: 'No' and 'no' would be two labels"),
        (CLEAN + "approved: {by: us, date: May}", "date is 'May', and must be a date"),
        (CLEAN + "lists: {card: [a OR b]}", "a list holds terms only, with commas between"),
        (CLEAN + "lists: {card: [visa/amex]}", "line 6: in the term 'visa/amex', the / may part two terms"),
        (CLEAN + "lists:\n  card:", "line 7: the list card is empty"),
        (CLEAN.replace("points: 2", "points:2"), "Put a space after the colon"),
        (CLEAN.replace("'never'", "'don't'"), "write an apostrophe twice"),
        (CLEAN + "\n\n   - {label: a, points: 1, when: x}", "line 8: this is not valid YAML"),
        (CLEAN + '  - label: a\n    points: 1\n    when: "a b" OR c', "line 8: this is not valid YAML"),
        (CLEAN + "  - {label: a, when: 'x}\n\n\n", "line 6: this is not valid YAML"),
    ],
    ids=range(36),
)
def test_an_error_names_its_place_and_remedy(content, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        opened(content)


def test_all_errors_are_reported_at_once():
    content = """format: 2
temprature: 2
lists: {card: [c++]}
rules:
  - {label: a, points: x, when: 'lost card'}
  - {label: a, points: 1, when: '@card AND @pin', note: a, b}
  - just words
  - {label: A, points: 1, when: 'fine', when: 'twice'}
"""
    with pytest.raises(ValueError, match="has 9 errors") as error:
        opened(content)
    assert re.findall(r"^The file, line (\d)", str(error.value), re.M) == list("235566788")


HEADER, RULES = ["label", "points", "when"], [["a", 1, "x"], ["b", 1, "y"]]


def yaml_of(version, when="x", start="{other: 0}", label="hit"):
    return f"format: {version}\nstart: {start}\nrules: [{{label: {label}, points: 1, when: '{when}'}}]"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda v: yaml_of(v, '".NET"'), "the . of '.NET' would be ignored"),
        (lambda v: yaml_of(v, "refund/return"), "Write OR between terms"),
        (lambda v: yaml_of(v, '"card NEAR lost"'), "NEAR stands inside quotes"),
        (lambda v: yaml_of(v, "a OR EXCEPT"), "a word is missing before EXCEPT"),
        (lambda v: yaml_of(v, start="{café: 0}", label="cafe\u0301"), "accents stored in two ways"),
        (lambda v: yaml_of(v, start="{hit: 0}", label="ｈｉｔ"), "would be two labels"),
        (lambda v: yaml_of(v, start="{1: 1, 01: 7}", label=2) + "\nlabel_type: integer", "a second time"),
        (
            lambda v: workbook(["c", 1, "z"], HEADER, *RULES, version=v),
            "row 1 of the sheet rules: a row above",
        ),
        (lambda v: workbook(HEADER, *RULES, version=v, starts=[["label"]]), "Make it part of start"),
        (lambda v: workbook(HEADER, *RULES, ["a", 1, 0.5], version=v, formats={"C4": "0%"}), "the format 0%"),
        (lambda v: yaml_of(v) + "\nbanned: [refund/return]", "the / may part two terms"),
        (lambda v: yaml_of(v, "1..5"), "the . of '1..5' would be ignored"),
        (
            lambda v: workbook(HEADER, *RULES, version=v, start=[["label", "points"], [None, 2]]),
            "cell A2 of the sheet start: the label is missing",
        ),
        (lambda v: workbook(HEADER, *RULES, version=v, **{"rules ": [HEADER, *RULES]}), "part of rules"),
    ],
    ids=range(14),
)
def test_what_format_1_misread_gets_a_warning_and_format_2_refuses_it(content, message):
    with pytest.warns(UserWarning, match=re.escape(message)):
        opened(content(1))
    with pytest.raises(ValueError, match=re.escape(message)):
        opened(content(2))


def test_format_1_keeps_its_readings_and_takes_what_it_used_to_refuse():
    texts, rule = ["organised crime", "organi ed crime"], '"organi?ed crime"'
    with pytest.warns(UserWarning, match='is read as "organi ed crime", as in format 1'):
        assert opened(yaml_of(1, rule)).class_sums(texts)[:, 0].tolist() == [0, 1]
    assert opened(yaml_of(2, rule)).class_sums(texts)[:, 0].tolist() == [1, 0]
    assert opened(yaml_of(1, "a NEAR/1 b")).book_ == opened(yaml_of(2, "a NEAR/1 b")).book_
    rows = [[*HEADER, "priority"], ["a", 1, "x", 1], ["b", 5, "y"]]
    with pytest.warns(UserWarning, match="Format 1 has no priority"):
        assert opened(workbook(*rows)).predict(["x y"]).tolist() == ["b"]
    assert opened(workbook(*rows, version=2)).predict(["x y"]).tolist() == ["a"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (yaml_of(2, start="{spam: 0}", label="spma"), "'spma' is a new label. Did you mean 'spam'"),
        (yaml_of(2, start="{spam: 0, ham: 0}"), "'hit' is a new label"),
        (yaml_of(2, '"why?"'), "the ? of why? stands for one more letter"),
        (yaml_of(1, "didn*"), "didn* does not match didn't"),
        (CLEAN + "  - label: Tier #1\n    points: 1\n    when: x", "line 6: YAML takes '#1' for a comment"),
        (CLEAN + "examples: [{text: a spy, label: 'no'}]", "'a spy' must get 'no', and gets '007'"),
        (workbook(HEADER, *RULES, version=2, Changes=[["May"]]), "sheet Changes: ignored this sheet"),
        (CLEAN + "  - {label: 'no', points: 1, when: card, locked}", "line 6: 'locked' is read as a key"),
        (CLEAN + "lists:\n  card:\n    visa\n    amex", "line 7: YAML joins these lines as 'visa amex'"),
        (CLEAN + "lists: {spy: [agent]}", "line 6: no rule uses this list. Write @spy"),
    ],
    ids=range(10),
)
def test_a_likely_slip_is_pointed_out(content, message):
    with pytest.warns(UserWarning, match=re.escape(message)):
        opened(content)


def test_several_terms_in_one_item_are_read_apart():
    book = opened(CLEAN + "banned: ['arsenal, chelsea']\nlists: {Sum: '1,000; \"a, b\"'}").book_
    assert list(map(str, book.banned + book.lists["sum"])) == ["arsenal", "chelsea", '"1 000"', '"a b"']
    fitted = RuleBook(banned=["refund, invoice"]).fit(["refund a", "invoice b"] * 5, ["x", "y"] * 5)
    assert set(fitted.rules().rule) == {"a", "b"}


def test_cells_as_other_programs_store_them():
    rows = [[*HEADER, "locked"], ["a", 1, "x", "=TRUE()"], ["b", 1, "y", "=FALSE()"]]
    assert [rule.locked for rule in opened(workbook(*rows)).book_.rules] == [True, False]

    def shared(version):
        """Move a label to the table of shared strings, where Excel keeps every text."""
        ours = zipfile.ZipFile(io.BytesIO(workbook(HEADER, ["LABEL", 1, "x"], RULES[1], version=version)))
        kind = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
        part = b'<Override PartName="/xl/strings.xml" ContentType="%s"/></Types>' % kind
        with zipfile.ZipFile(file := io.BytesIO(), "w") as theirs:
            for name in ours.namelist():
                content = ours.read(name).replace(b'"inlineStr"><is><t>LABEL</t></is>', b'"s"><v>0</v>')
                theirs.writestr(name, content.replace(b"</Types>", part))
            strings = f'<sst xmlns="{SHEET_MAIN_NS}"><si><t>Due_x005F_x0020_Date</t></si></sst>'
            theirs.writestr("xl/strings.xml", strings)
        return opened(file.getvalue()).book_.labels[0]

    assert shared(2) == "Due_x0020_Date"
    with pytest.warns(UserWarning, match="as one character"):
        assert shared(1) == "Due Date"


def test_a_rule_that_grows_when_saved_opens_again():
    book = opened(yaml_of(1, " OR ".join(f"w{number}-x" for number in range(1700)))).book_
    assert opened(saved(book, "rules.yaml")).book_ == book


def test_what_a_cell_cannot_hold_is_refused_and_yaml_1_1_booleans_are_quoted():
    for book in (Book((), ("", "a")), Book((Rule("a", 1, parse("a"), note="😀" * 20_000),), ("a", "b"))):
        with pytest.raises(ValueError, match="Save this book as YAML"):
            saved(book, "rules.xlsx")
    assert b"'n': 0" in saved(Book((), ("n", "y")), "rules.yaml")


def test_load_model_takes_text_files_and_says_what_else_to_pass():
    assert load_model(io.StringIO(CLEAN)).book_ == opened(CLEAN).book_
    for wrong in ({"format": 2}, CLEAN, CLEAN.encode()):
        with pytest.raises(ValueError, match="takes a path or an open file"):
            load_model(wrong)


def test_a_failed_save_leaves_no_file(tmp_path):
    with pytest.raises(ValueError, match="needs one of those endings"):
        opened(CLEAN).save(tmp_path / "rules.txt")
    assert not list(tmp_path.iterdir())
