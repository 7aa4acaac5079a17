import csv
import io

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from clausewise._utils.spreadsheet import write_csv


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
