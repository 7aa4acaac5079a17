import re
import subprocess
import sys
import tracemalloc
import zipfile
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clausewise.data import table_formats, tables
from clausewise.data.headers import Layout
from clausewise.data.tables import Table, read_examples

ROWS = [["Fine, truly", "good"], ["Dull café; bad tea", "bad"]]
CLEAN = 'text,label\n"Fine, truly",good\nDull café; bad tea,bad\n'
WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "tsv": lambda frame, path: frame.to_csv(path, index=False, sep="\t"),
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True, force_ascii=False),
    "json": lambda frame, path: frame.to_json(path, orient="records", indent=2),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "parquet": lambda frame, path: frame.to_parquet(path),
}


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def write(content, suffix="csv"):
        path = folder / f"table.{suffix}"
        if isinstance(content, pd.DataFrame):
            WRITERS[suffix](content, path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def rows_of(path, **options):
    return read_examples(path, **options).rows[["text", "label"]].to_numpy().tolist()


def read_chunks(path, text_column=None, header=True, chunk_rows=10_000):
    return Table(path, Layout(text_column, header=header)).chunks(chunk_rows)


def texts_of(path, **options):
    return [text for _, texts in read_chunks(path, **options) for text in texts]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        'text;label\nFine, truly;good\n"Dull café; bad tea";bad',
        "text\tlabel\nFine, truly\tgood\nDull café; bad tea\tbad\n",
        "\ufeff" + CLEAN.replace("text", '"text"'),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n" + CLEAN.replace("\n", "\n\n,\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("text,label", "Text, Label "),
        CLEAN.replace("text,label", "reviewText,Star rating"),
        CLEAN.replace("é", "e\u0301"),
        "Reviews, spring\nText\n\n" + CLEAN,
        "sep=,\n" + CLEAN + "text,label\nTwo rows in all\n",
        ',label,text,label_text\n0,good, "Fine, truly",x\n1,bad,Dull café; bad tea,y\n',
    ],
)
def test_files_as_people_save_them(save, content):
    assert rows_of(save(content)) == ROWS


@pytest.mark.parametrize("suffix", WRITERS)
def test_cells_that_look_like_something_else_survive(save, suffix):
    rows = [["NA", "007"], ["null", "None"], ['"Great" fun\non two lines', "1e3"], ["<b>$5</b>", "true"]]
    assert rows_of(save(pd.DataFrame(rows, columns=["text", "label"]), suffix)) == rows


@pytest.mark.parametrize("suffix", ["jsonl", "xlsx", "parquet"])
def test_a_gap_does_not_turn_whole_numbers_into_decimals(save, suffix):
    frame = pd.DataFrame({"text": ["a", "b", "c"], "label": [-1, None, 1]})
    assert rows_of(save(frame, suffix)) == [["a", "-1"], ["c", "1"]]


@given(
    st.lists(
        st.text("ab ,;|\"'\\\né\u2028=", min_size=1).map(str.strip).filter(bool), min_size=1, max_size=5
    ),
    st.sampled_from(["csv", "tsv", "jsonl"]),
)
def test_any_text_comes_back(save, texts, suffix):
    path = save(pd.DataFrame({"text": texts, "label": "x"}), suffix)
    assert rows_of(path) == [[text, "x"] for text in texts]
    assert texts_of(path) == texts


@pytest.mark.parametrize("texts", [['"Great" fun', "dull"], ['"It opens well', "fine", 'it ends badly"']])
def test_plain_tsv_keeps_its_quotation_marks(save, texts):
    path = save("text\tlabel\n" + "".join(f"{text}\tx\n" for text in texts), "tsv")
    assert texts_of(path) == texts


@pytest.mark.parametrize("suffix", ["csv", "tsv"])
@pytest.mark.parametrize(
    ("text", "n_notes"),
    [("\nMy PIN?", 0), ("\n \nMy PIN?\r\n", 0), ("My PIN?\n", 0), ("My PIN?\nMy card?", 1)],
)
def test_only_two_lines_of_words_in_a_lone_column_could_be_rows(save, suffix, text, n_notes):
    read = read_examples(save(pd.DataFrame({"text": ["Hello", text]}), suffix), require_labels=False)
    assert read.unlabelled.text.tolist() == ["Hello", text.strip()]
    assert ["could be rows of their own" in note for note in read.notes] == [True] * n_notes


def test_a_formula_that_was_never_calculated_is_named(save, tmp_path):
    labels = ["good", "=LOWER(C3)", "=LOWER(C4)", '=""', "=LOWER(C6)"]
    path = save(pd.DataFrame({"text": list("abcde"), "label": labels}), "xlsx")
    with zipfile.ZipFile(path) as written, zipfile.ZipFile(tmp_path / "saved.xlsx", "w") as saved:
        for name in written.namelist():  # as a spreadsheet saves the last two
            part = re.sub(rb'><f>""</f>.*?</c>', b' t="str"><f>""</f><v></v></c>', written.read(name))
            saved.writestr(name, re.sub(rb"><f>LOWER\(C6.*?</c>", b' t="str"><f>C6</f><v>bad</v></c>', part))
    read = read_examples(tmp_path / "saved.xlsx")
    assert read.rows.label.tolist() == ["good", "bad"]
    assert re.fullmatch("saved.xlsx: formulas with no saved value.*: 2, the first at row 3.", read.notes[0])
    with pytest.raises(ValueError, match=r"no row with both.*formulas with no saved value"):
        read_examples(save(pd.DataFrame({"text": ["a"], "label": ["=C2"]}), "xlsx"))


def test_notes_say_what_was_left_out(save):
    path = save("My reviews\nreview,stars\nfine,5\n,4\nodd,\nreview,stars\nodd too, \n")
    assert read_examples(path).notes == [
        "table.csv: read texts from 'review' and labels from 'stars'.",
        "table.csv: left out rows above the header: 1, the first at row 1.",
        "table.csv: left out rows that have no text: 1, the first at row 4.",
        "table.csv: left out rows that repeat the header: 1, the first at row 6.",
        "table.csv: rows that have no label: 2, the first at row 5.",
    ]


def test_columns_and_encoding_can_be_named(save):
    content = "Avis\n" + CLEAN.replace("text,label", "Phrase,Note")
    for encoding in ("cp1252", "utf-16"):
        path = save(content.encode(encoding))
        assert rows_of(path, text_column="phrase", label_column="Note", encoding=encoding) == ROWS


@pytest.mark.parametrize(
    ("content", "suffix", "message"),
    [
        (CLEAN.encode("cp1252"), "csv", "not UTF-8.*set encoding"),
        (CLEAN.encode("utf-16-le"), "csv", "set encoding"),
        ("review,comment,label\na,b,c\n", "csv", "'review', 'comment'. Set text_column"),
        ("text,text,label\na,b,c\n", "csv", "several possible text columns"),
        ("text,stars,sentiment\na,b,c\n", "csv", "Set label_column"),
        ("fine,good\ndull,bad\n", "csv", "--no-header"),
        ("text,label\nfine,good\ndull, really,bad\n", "csv", "row 3: more cells"),
        ('text,label\nfine,good\n"dull,bad\nfun,good\n', "csv", "line 3: a quotation mark"),
        ("", "csv", "is empty"),
        ("text,label\n", "csv", "no row with both"),
        ('{"text": "a", "label": "b"}\n{"text": \n', "jsonl", "line 2: not valid JSON"),
        ('[{"text": "a", "label": "b"}, 3]', "json", "row 2: not a JSON object"),
        ('[\n{"text": "a",\n"label": b}]', "json", "line 3: not valid JSON"),
        ("id,remarks,type\n1,good film,text\n2,bad film,image\n", "csv", "could be row 1 .* or row 2 "),
        ("id,remarks,type\r\r\n1,good film,text\r\r\n2,bad film,image\r\r\n", "csv", "could be row 1 "),
        ("id,remarks,type,tag\n1,fine,review,sentiment\n2,dull,comment,x\n", "csv", "could be row 1 "),
        ('{"data": [{"text": "a"}]}', "json", "only 'data'. Set text_column"),
        ("Film review\nreviewText,Star rating\nfine,5\n", "csv", "--header-row"),
        ('text\tlabel\n"Great" fun\ta\n"one\ntwo"\tb\n', "tsv", "line 3: a quoted text runs on to line 4"),
        ('{"text": "a", "label": {"b": 1}}', "jsonl", "row 1: the label is of type dict"),
        (CLEAN, "xlsx", "cannot be read as an Excel"),
        (CLEAN, "parquet", "cannot be read as a Parquet"),
        (CLEAN, "xls", r"Use \.csv"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_refusal_names_the_cause(save, content, suffix, message):
    with pytest.raises(ValueError, match=message):
        read_examples(save(content, suffix))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"text_column": "body"}, "no column 'body'. Its header reads 'text', 'label'"),
        ({"label_column": "text"}, "cannot be both"),
        ({"text_column": 0}, "no column 0: .* counts from 1 to 2"),
        ({"label_column": "3"}, "no column 3"),
        ({"header": 0}, "row number from 1"),
        ({"header": None}, "True, False"),
        ({"header": 9}, "nothing in row 9"),
        ({"label_separator": ""}, "cannot be empty"),
        ({"encoding": "klingon"}, "no text encoding called 'klingon'"),
    ],
)
def test_a_wrong_option(save, options, message):
    with pytest.raises(ValueError, match=message):
        read_examples(save(CLEAN), **options)


def test_the_sheet_with_the_texts_is_found_and_two_are_refused(tmp_path):
    path, frame = tmp_path / "book.xlsx", pd.DataFrame(ROWS, columns=["text", "label"])
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"About": ["Collected in spring"]}).to_excel(book, sheet_name="cover")
        frame.to_excel(book, sheet_name="train", startrow=3, startcol=1)
    assert rows_of(path) == ROWS
    with pd.ExcelWriter(path, mode="a") as book:
        frame.to_excel(book, sheet_name="test")
    with pytest.raises(ValueError, match=r"^book.xlsx: the sheets 'train', 'test' could each be the table"):
        read_examples(path)


@pytest.mark.parametrize(
    ("module", "limit", "suffix", "message"),
    [
        (tables, "MAX_ROWS", "csv", "too large to train on"),
        (tables, "MAX_TABLE_SIZE", "csv", "too large to train on"),
        (tables, "MAX_TEXT_CHARACTERS", "csv", "row 2: the text has over 1 char"),
        (table_formats, "MAX_ROW_CHARACTERS", "csv", "line 1: over 1 char"),
        (table_formats, "MAX_COLUMNS", "jsonl", "different keys"),
        (table_formats, "MAX_ARRAY_BYTES", "json", "Use JSON Lines"),
        (table_formats, "MAX_WORKBOOK_BYTES", "xlsx", "unpacks to over"),
    ],
)
def test_limits(save, monkeypatch, module, limit, suffix, message):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(ValueError, match=message):
        read_examples(save(pd.DataFrame(ROWS, columns=["text", "label"]), suffix))


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "parquet"])
def test_too_many_rows_are_refused_before_any_is_parsed(save, monkeypatch, suffix):
    path = save(pd.DataFrame({"text": ['a "b"\n{c\nd'] * 3, "label": "x"}), suffix)
    monkeypatch.setattr(tables, "MAX_ROWS", 3)
    assert len(rows_of(path)) == 3
    monkeypatch.setattr(tables, "MAX_ROWS", 2)
    monkeypatch.delattr(tables, "Table")
    with pytest.raises(ValueError, match="too large"):
        read_examples(path)


@pytest.mark.parametrize(
    ("content", "suffix", "header"),
    [("text,label\na,b\nc,d", "csv", True), ("a,b\nc,d\n", "csv", False), ('[{"text":1},{}]', "json", True)],
)
def test_one_row_too_many_is_refused_before_the_texts_are_read(save, monkeypatch, content, suffix, header):
    monkeypatch.setattr(tables, "MAX_ROWS", 1)
    monkeypatch.delattr(Table, "rows")
    with pytest.raises(ValueError, match="too large"):
        read_examples(save(content, suffix), header=header)


def test_a_long_text_is_read(save):
    assert len(rows_of(save(f"text,label\n{'a' * 500_000},x\n"))[0][0]) == 500_000


@given(st.text('tex,;\t"\n\r{}[]:1 ', max_size=40), st.sampled_from(["csv", "tsv", "jsonl"]))
def test_any_file_is_read_or_refused_plainly(save, junk, suffix):
    start = '{"text": "a", "label": "b"}\n' if suffix == "jsonl" else "text,label\na,b\n"
    with suppress(ValueError):
        assert rows_of(save(start + junk, suffix))[0] == ["a", "b"]


@pytest.mark.parametrize("suffix", WRITERS)
def test_chunks_keep_every_row_and_column(save, suffix):
    frame = pd.DataFrame({"id": ["007", "008", "009"], "text": ["good", "", "zzqx"]})
    chunks = list(read_chunks(save(frame, suffix), chunk_rows=2))
    assert [texts for _, texts in chunks] == [["good", ""], ["zzqx"]]
    assert pd.concat(rows for rows, _ in chunks).fillna("").to_dict("list") == frame.to_dict("list")


def test_a_list_of_texts_keeps_its_commas_and_gaps(save):
    assert texts_of(save("text\nwell, a good review\n\nzzqx\n\n")) == ["well, a good review", "", "zzqx"]


def test_a_row_that_resembles_a_header_is_not_taken_for_one(save):
    with pytest.raises(ValueError, match="Set text_column"):
        texts_of(save("opinions\nfine\ngreat review\ndull\n"))


def test_a_header_alone_gives_one_empty_chunk(save):
    [(rows, texts)] = read_chunks(save("id,text\n"))
    assert (list(rows.columns), texts) == (["id", "text"], [])


def test_a_late_json_key_is_a_column_of_every_chunk(save):
    path = save('{"text": "a \\ud83d"}\n{"text": "b", "id": 2}\n', "jsonl")
    assert [list(rows.columns) for rows, _ in read_chunks(path, chunk_rows=1)] == [["text", "id"]] * 2
    assert texts_of(path) == ["a ?", "b"]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl"])
def test_chunks_do_not_accumulate(save, suffix):
    path = save(pd.DataFrame({"id": 1, "text": ["word " * 400] * 2_000}), suffix)
    tracemalloc.start()
    n_rows = sum(len(texts) for _, texts in read_chunks(path, chunk_rows=20))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert n_rows == 2_000
    assert peak < path.stat().st_size / 4


def test_tables_import_without_the_slow_libraries():
    code = "import sys, clausewise.data.tables; sys.exit(bool({'gensim', 'sklearn'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("id,message,type\n1,good film,text\n2,bad film,text\n3,dull plot,image\n", {}),
        ("id,remarks,type\n1,good film,text\n2,bad film,text\n3,dull plot,image\n", {"text_column": "2"}),
        ("Inbox\nid,message\n1,good film\n2,bad film\n3,dull plot\n", {}),
        ("Inbox\nid,message\n1,good film\n2,bad film\n3,dull plot\n", {"text_column": 2}),
        ("Inbox,today\n\nid,message\n1,good film\n2,bad film\n3,dull plot\n", {}),
        ("Inbox\nid;remarks\n1;good film\n2;bad film\n3;dull plot\n", {"header": 2, "text_column": 2}),
        ("text,,\ngood film,,\nbad film,,\ndull plot,,\n", {}),
        ("good film\nbad film\ndull plot\n", {"header": False}),
        ("7;good film\n8;bad film\n9;dull plot\n", {"header": False}),
        ("0,1\na,good film\nb,bad film\nc,dull plot\n", {"text_column": "1"}),
    ],
)
def test_no_row_of_data_becomes_the_header(save, content, options):
    assert texts_of(save(content), **options) == ["good film", "bad film", "dull plot"]


def test_a_list_of_texts_may_look_like_a_header(save):
    texts = ["great review, five stars", "thanks, question"]
    assert texts_of(save("\n".join(["text", *texts]))) == texts


def test_a_list_that_mixes_two_kinds_of_quoting_is_refused_with_the_line(save):
    with pytest.raises(ValueError, match="line 4: a quoted text runs on to line 5"):
        texts_of(save('text\n"Great" is the word\n"good, fine"\n"line one\nline two"\nbad\n'))


def test_rows_that_a_stray_quotation_mark_may_have_joined_are_noted(save):
    [note] = read_examples(save('text,label\n"good film,a\nbad film,b\nfine 12",a\ndull,b\n')).notes
    assert note.endswith("each read as one cell: 1, the first at line 2.")
    assert read_examples(save('text,label\n"Dear all,\nfine",a\n"dull, yes\n",b\n')).notes == []


def test_tsv_that_could_be_plain_or_quoted_keeps_its_rows_and_says_so(save):
    examples = read_examples(save('text\tlabel\n"good film\ta\nfine 12"\tb\n', "tsv"))
    assert examples.rows.text.tolist() == ['"good film', 'fine 12"']
    assert examples.notes[0].endswith("one-line text: 1, the first at line 2.")


def test_quoted_tsv_may_hold_tabs_and_line_ends(save):
    rows = [["a\tb\tc\nd", "x"], ["e", "y"]]
    assert rows_of(save(pd.DataFrame(rows, columns=["text", "label"]), "tsv")) == rows


MESSAGES = 'ham\tsee you, at six\nspam\t"Win" a prize, now\nham\ton my way, dear\n'


@pytest.mark.parametrize(
    "options", [{}, {"text_column": 2}, {"label_column": "1"}, {"text_column": "2", "label_column": 1}]
)
def test_a_file_without_a_header(save, options):
    rows = read_examples(save(MESSAGES, "tsv"), header=False, **options).rows
    assert rows.to_dict("list") == {
        "text": ["see you, at six", '"Win" a prize, now', "on my way, dear"],
        "label": ["ham", "spam", "ham"],
        "row": [1, 2, 3],
    }


def test_columns_without_names_are_not_guessed_or_mistaken_for_a_header(save):
    with pytest.raises(ValueError, match="header or an example with the label 'ham'"):
        read_examples(save(MESSAGES, "tsv"), text_column=2, label_column=1)
    with pytest.raises(ValueError, match="number from 1 to 2"):
        read_examples(save("very good,a fine film\nvery bad,a dull film\n"), header=False)


def test_rows_are_numbered_as_in_a_spreadsheet_and_empty_labels_are_unlabelled(save):
    examples = read_examples(save('Title\ntext,label\n"one\ntwo",a\n\nthree,\nfour,b\n'))
    assert examples.rows.row.tolist() == [3, 6]
    assert examples.unlabelled.to_dict("list") == {"text": ["three"], "row": [5]}
    assert "table.csv: left out blank rows: 1, the first at row 4." in examples.notes


@pytest.mark.parametrize("content", ["text\nfine\n", "text,label\nfine,\n"])
def test_labels_can_be_optional(save, content):
    examples = read_examples(save(content), require_labels=False)
    assert (len(examples.rows), examples.unlabelled.text.tolist()) == (0, ["fine"])


def test_a_workbooks_escapes_are_decoded(save):
    """The strings are shared, as Excel saves them."""
    path = save(pd.DataFrame([["ONE", "TWO"]], columns=["text", "label"]), "xlsx")
    with zipfile.ZipFile(path) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    stored = {b"ONE": b"a_x000D_\nb _x005F_x0041_ _xD83D__xDE00_", b"TWO": b"good_x000D_\n"}
    with zipfile.ZipFile(path, "w") as book:
        for name, part in parts.items():
            book.writestr(name, part.replace(b"ONE", stored[b"ONE"]).replace(b"TWO", stored[b"TWO"]))
    assert rows_of(path) == [["a\nb _x0041_ 😀", "good"]]


LISTS = pd.DataFrame({"text": list("wxyz"), "intents": [["pin", "new"], ["pin", "Pin"], [], []]})


@pytest.mark.parametrize(
    ("content", "suffix", "options"),
    [
        *((LISTS, suffix, {}) for suffix in WRITERS),
        (
            '[{"text":"w","tags":["pin","new"]},{"text":"x","tags":"pin"},{"text":"y"},{"text":"z"}]',
            "json",
            {},
        ),
        ("text,label\nw,pin; new\nx,pin;\ny,;\nz,\n", "csv", {"label_separator": ";"}),
        ('text\tlabel\nw\t["pin", "new"]\nx\t["pin"]\ny\t[]\nz\t[]\n', "tsv", {}),
    ],
)
def test_several_labels_for_a_text(save, content, suffix, options):
    examples = read_examples(save(content, suffix), **options)
    assert examples.rows.label.tolist() == [["pin", "new"], ["pin"], [], []]
    assert examples.unlabelled.empty
    assert any("no label applies: 2" in note for note in examples.notes)


@pytest.mark.parametrize("separator", [None, ","])
@pytest.mark.parametrize(
    "cells",
    [
        ["('pin', 'new card')", "('pin',)", "()"],
        ["{'pin', 'new card'}", "{'pin'}", "set()"],
        ["[np.str_('pin'), np.str_('new card')]", "[np.str_('pin')]", "[]"],
        ['{pin,"new card"}', "{pin}", "{}"],
        ["[pin, new card]", "[pin]", "[]"],
        ["[pin, 'new card']", "['\\x70in']", "[]"],
        ['c("pin", "new card")', "pin", ""],
        ["['pin', 'new card']", "pin", "[]"],
    ],
)
def test_lists_as_other_programs_write_them(save, cells, separator):
    path = save(pd.DataFrame({"text": list("xyz"), "label": cells}))
    labels = read_examples(path, label_separator=separator).rows.label
    assert labels.tolist() == [["pin", "new card"], ["pin"], []]


@pytest.mark.parametrize(
    "labels",
    [
        ["[bug]", "[idea]"],
        ["(1)", "(2)"],
        ["[1-2]", "[3-5]"],
        ["[0, 5]", "(5, 9]"],
        ["(a) x, y (b)", "(c)"],
        ["(Food, drink)", "(Cars)"],
    ],
)
def test_brackets_alone_make_no_list(save, labels):
    assert read_examples(save(pd.DataFrame({"text": labels, "label": labels}))).rows.label.tolist() == labels


@pytest.mark.parametrize("label", ["{'pin': 1, 'new': 0}", '{"choices": ["pin", "new"]}', '[[0, 3, "pin"]]'])
def test_a_nested_label_is_pointed_out(save, label):
    [note] = read_examples(save(pd.DataFrame({"text": ["x", "y"], "label": [label, "pin"]}))).notes
    assert "counts as one class. If it is several labels, write only their names" in note


@pytest.mark.parametrize("column", [None, 1])
def test_a_list_of_texts_that_all_have_commas_is_not_split(save, column):
    texts = ["late again, very late", "so sad, so dull, so long", "a b, c d, e f, g h"]
    path = save("\n".join(texts), "txt")
    examples = read_examples(path, header=False, text_column=column, require_labels=False)
    assert examples.unlabelled.text.tolist() == texts


@pytest.mark.parametrize(
    ("labels", "mark"),
    [
        (["a;b", "c"], ";"),
        (["a|b", "a"], "|"),
        (["a\nb", "a"], "\n"),
        (["Food, drink", "Cars", "[bug]"], None),
    ],
)
def test_labels_that_look_joined_get_a_note_that_names_the_option(save, labels, mark):
    examples = read_examples(save(pd.DataFrame({"text": labels, "label": labels})))
    assert examples.rows.label.tolist() == labels
    assert [f"label_separator={mark!r}" in note for note in examples.notes] == ([True] if mark else [])


@pytest.mark.parametrize("suffix", WRITERS)
def test_beside_empty_lists_an_empty_cell_is_unlabelled(save, suffix):
    examples = read_examples(save(pd.DataFrame({"text": list("xyz"), "label": [["a"], [], None]}), suffix))
    assert (examples.rows.label.tolist(), examples.unlabelled.text.tolist()) == ([["a"], []], ["z"])


def test_a_first_row_that_may_be_data_is_not_taken_silently(save):
    [note] = Table(save(MESSAGES, "tsv"), Layout(2)).source.notes
    assert "took row 1 ('ham', 'see you, at six') as the header" in note
    assert Table(save("id,message\n1,fine\n"), Layout(2)).source.notes == []


def test_a_text_under_two_labels_is_counted(save):
    assert read_examples(save("text,label\na,x\nb,x\nb,x\na,y\nc,y\nc,x\n")).notes == [
        "table.csv: Texts that occur with different labels: 2, the first at rows 2 and 5."
    ]
