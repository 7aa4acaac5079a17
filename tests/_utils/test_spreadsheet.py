import csv
import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clausewise._utils.spreadsheet import save_csv, write_csv


def written(frame):
    file = io.StringIO(newline="")
    write_csv(frame, file)
    return list(csv.reader(io.StringIO(file.getvalue(), newline="")))


def test_formulas_become_text_and_numbers_stay_numbers():
    texts = ["=1+1", " @SUM(A1)", "-2+3", "+cmd", "-1", "$5 and $6", None]
    rows = written(pd.DataFrame({"=name": texts, "weight": -0.5}))
    assert [row[0] for row in rows] == [
        "'=name",
        "'=1+1",
        "' @SUM(A1)",
        "'-2+3",
        "'+cmd",
        "-1",
        "$5 and $6",
        "",
    ]
    assert rows[1][1] == "-0.5"


@given(st.lists(st.text('=a, "\r\n\té'), min_size=1))
def test_any_text_keeps_its_cell(texts):
    cells = [row[1] for row in written(pd.DataFrame({"id": 1, "text": texts}))[1:]]
    assert [cell.removeprefix("'") for cell in cells] == texts
    assert not any(cell.lstrip().startswith("=") for cell in cells)


def test_values_that_are_safe_come_back_as_they_were():
    cells = ["+44 20 7946 0000", "+1 (555) 010-0199", "-", "-5%", "-1e-3", ["a", "é"], 1, None]
    rows = written(pd.DataFrame({"cell": pd.Series(cells, dtype=object), "n": [1, None] * 4}, dtype=object))
    assert [row[0] for row in rows[1:]] == [*cells[:5], '["a", "é"]', "1", ""]
    assert [row[1] for row in rows[1:3]] == ["1", ""]


@pytest.mark.parametrize(
    ("texts", "content"),
    [("ab", "t\r\na\r\nb\r\n"), ("éé", "\ufefft\r\né\r\né\r\n"), ("aé", "\ufefft\r\na\r\né\r\n")],
)
def test_a_file_that_is_not_ascii_has_the_mark_that_excel_needs(tmp_path, texts, content):
    save_csv((pd.DataFrame({"t": [text]}) for text in texts), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().decode() == content
