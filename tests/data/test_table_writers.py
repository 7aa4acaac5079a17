import datetime
import json
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clausewise.data import table_writers
from clausewise.data.headers import Layout
from clausewise.data.table_writers import write_table
from clausewise.data.tables import Table


def chunks(**columns):
    """One chunk for each row."""
    return [
        pd.DataFrame([row], columns=list(columns), dtype=object)
        for row in zip(*columns.values(), strict=True)
    ]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "json", "jsonl", "xlsx", "parquet"])
@settings(max_examples=15)
@given(
    st.lists(st.lists(st.sampled_from([*'a,;"\t\né😀\x01', "_x0041_"])).map("".join), min_size=1, max_size=3)
)
def test_what_is_written_is_read_back(tmp_path_factory, suffix, texts):
    path = tmp_path_factory.getbasetemp() / f"written.{suffix}"
    # In a TSV file, a cell with tabs on several lines could also be several rows. Reading it gives a note.
    texts = [f"{text}.".replace("\t", "" if suffix == "tsv" and "\n" in text else "\t") for text in texts]
    write_table(chunks(id=["007"] * len(texts), text=texts), path)
    assert [cells for _, cells in Table(path, Layout()).rows()] == [["007", text] for text in texts]


@pytest.mark.parametrize("suffix", ["csv", "json", "xlsx", "parquet"])
def test_a_table_without_rows_is_written(tmp_path, suffix):
    write_table([pd.DataFrame(columns=["text"], dtype=object)], path := tmp_path / f"out.{suffix}")
    assert getattr(pd, f"read_{suffix.replace('xlsx', 'excel')}")(path).empty


def test_a_workbook_holds_no_formula_and_loses_no_digit(tmp_path):
    moment = datetime.datetime(2024, 2, 1, 9)
    cells = ["=1+1", "#N/A", 10**18 + 1, ["a"], moment.replace(tzinfo=datetime.UTC), moment, 1.5, True]
    write_table(chunks(text=cells), tmp_path / "out.xlsx")
    _, *written = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A"]
    assert "".join(cell.data_type for cell in written) == "sssssdnb"
    texts = ["=1+1", "#N/A", "1000000000000000001", '["a"]', "2024-02-01 09:00:00+00:00"]
    assert [cell.value for cell in written] == [*texts, moment, 1.5, True]


def test_more_rows_than_a_sheet_has_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(table_writers, "MAX_SHEET_ROWS", 2)
    with pytest.raises(ValueError, match=r"out\.xlsx cannot hold"):
        write_table(chunks(text="ab"), tmp_path / "out.xlsx")
    assert not list(tmp_path.iterdir())


def test_parquet_columns_get_a_type_that_holds_every_chunk(tmp_path):
    columns = {"late": [None, 3], "tags": [[], ["a"]], "price": [Decimal("1.50"), None], "number": [1, 2.5]}
    mixed = {"mixed": [1, "a"], "object": [{}, {"a": 1}]}
    write_table(chunks(**columns, **mixed), tmp_path / "out.parquet", {"late": pa.int8()})
    table = pq.read_table(tmp_path / "out.parquet")
    assert table.to_pydict() == columns | {"mixed": ["1", "a"], "object": ["{}", '{"a": 1}']}
    assert table["late"].type == pa.int8()


def test_json_keeps_values_and_repeated_columns(tmp_path):
    cells = [["a", "b"], "=1", float("nan"), datetime.date(2024, 2, 1), "\ud83d"]
    write_table([pd.DataFrame([cells], columns=list("aabcd"), dtype=object)], tmp_path / "out.jsonl")
    record = {"a": ["a", "b"], "a_2": "=1", "b": None, "c": "2024-02-01", "d": "\ud83d"}
    assert json.loads((tmp_path / "out.jsonl").read_bytes()) == record
