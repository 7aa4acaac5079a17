"""Writing a table, a chunk at a time, in the format that the file's name asks for."""

import datetime
import math
import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from decimal import Decimal
from functools import partial
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd

from clausewise._utils.files import replacing
from clausewise._utils.spreadsheet import MAX_CELL_CHARACTERS, as_json, save_csv, workbook_text
from clausewise.data.table_formats import PARQUET_SUFFIXES, whole_characters

MAX_SHEET_ROWS, MAX_SHEET_COLUMNS = 1_048_576, 16_384

Chunks = Iterable[pd.DataFrame]


def unused_name(name: str, taken: Iterable[str]) -> str:
    """Return `name`, or else the first of `name_2`, `name_3`, ... that is not taken."""
    return next(new for new in chain([name], (f"{name}_{n}" for n in count(2))) if new not in taken)


def _distinct(columns: pd.Index) -> list[str]:
    """Rename repeated columns, for the formats that would keep only one of them."""
    names, taken = [], set(columns)
    for name, repeated in zip(columns, columns.duplicated(), strict=True):
        names.append(unused_name(name, taken) if repeated else name)
        taken.add(names[-1])
    return names


def _rows(chunk: pd.DataFrame) -> list[list[Any]]:
    return chunk.astype(object).to_numpy().tolist()


def _finite(cell: Any) -> Any:
    """Spell the floats that JSON and workbooks lack: NaN is an empty cell, and infinity a text."""
    if isinstance(cell, float) and not math.isfinite(cell):
        return None if math.isnan(cell) else str(cell)
    return cell


def _as_string(cell: Any) -> str:
    return as_json(cell) if isinstance(cell, list | dict) else str(cell)


def _records(chunks: Chunks) -> Iterator[str]:
    for chunk in chunks:
        names = _distinct(chunk.columns)
        yield from (as_json(dict(zip(names, map(_finite, row), strict=True))) for row in _rows(chunk))


def _json(chunks: Chunks, path: Path, *, array: bool) -> None:
    # Half an emoji has no UTF-8 form, and its backslash escape is valid JSON.
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", errors="backslashreplace") as file:
        if array:
            file.write("[")
            file.writelines(f"{',' if n else ''}\n{record}" for n, record in enumerate(_records(chunks)))
            file.write("\n]\n")
        else:
            file.writelines(f"{record}\n" for record in _records(chunks))


def _fits_a_cell(value: Any) -> bool:
    """Tell whether Excel holds a value as it is. It keeps 15 digits of a number, and no time zone."""
    if isinstance(value, int):
        return abs(value) < 10**15
    if isinstance(value, Decimal):
        return len(value.as_tuple().digits) <= 15
    if isinstance(value, datetime.date | datetime.time):
        return getattr(value, "tzinfo", None) is None and getattr(value, "year", 1900) >= 1900
    return value is None or isinstance(value, float | datetime.timedelta)


def _excel(chunks: Chunks, path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.writer.excel import ExcelWriter

    def refuse(limit: str) -> ValueError:
        return ValueError(f"{path.name} cannot hold this table: {limit}. Write a .csv or .parquet file.")

    def cell(value: Any, number: int) -> Any:
        if _fits_a_cell(value := _finite(value)):
            return value
        text = workbook_text(_as_string(value))
        if len(text) > MAX_CELL_CHARACTERS:
            raise refuse(f"a cell of row {number} is over Excel's {MAX_CELL_CHARACTERS:,} characters")
        written = WriteOnlyCell(sheet, text)
        written.data_type = "s"  # never a formula or an error value
        return written

    def rows() -> Iterator[list[Any]]:
        for number, chunk in enumerate(chunks):
            yield from _rows(chunk) if number else [list(chunk.columns), *_rows(chunk)]

    book = Workbook(write_only=True)
    with replacing(path) as scratch:
        with closing(book.create_sheet()) as sheet:
            sheet.freeze_panes = "A2"
            for number, row in enumerate(rows(), 1):
                if number > MAX_SHEET_ROWS or len(row) > MAX_SHEET_COLUMNS:
                    raise refuse(f"a sheet has {MAX_SHEET_ROWS:,} rows and {MAX_SHEET_COLUMNS:,} columns")
                sheet.append([cell(value, number) for value in row])
        with ZipFile(scratch, "w", ZIP_DEFLATED) as archive:  # `book.save` leaves it open on a full disk
            ExcelWriter(book, archive).save()


def _common_type(earlier: Any, cells: list[Any]) -> Any:
    """Widen a column's Arrow type to hold these cells too. None means that only their text will do."""
    import pyarrow as pa

    try:
        schemas = [pa.schema({"cell": kind}) for kind in (earlier, pa.array(cells).type)]
        kind = pa.unify_schemas(schemas, promote_options="permissive").field(0).type
    except (pa.ArrowException, OverflowError, UnicodeError):
        return None
    return None if "struct" in str(kind) else kind  # a struct would give every object all the others' keys


def _parquet(chunks: Chunks, path: Path, types: Mapping[str, Any]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def array(cells: list[Any], kind: Any) -> Any:
        if kind is None:
            cells = [None if cell is None else whole_characters(_as_string(cell)) for cell in cells]
        return pa.array(cells, pa.string() if kind is None else kind)

    # A file has one type for each column, which only the last chunk settles, so the chunks wait on disk.
    with replacing(path) as scratch, TemporaryFile() as waiting:
        kinds: dict[str, Any] = {}
        n_chunks = 0
        for chunk in chunks:
            columns = {name: chunk.iloc[:, i].tolist() for i, name in enumerate(_distinct(chunk.columns))}
            for name, cells in columns.items():
                if name in types:
                    kinds[name] = types[name]
                elif (earlier := kinds.get(name, pa.null())) is not None:
                    kinds[name] = _common_type(earlier, cells)
            pickle.dump(columns, waiting)
            n_chunks += 1
        waiting.seek(0)
        schema = pa.schema({name: array([], kind).type for name, kind in kinds.items()})
        with pq.ParquetWriter(scratch, schema) as writer:
            for _ in range(n_chunks):
                arrays = [array(cells, kinds[name]) for name, cells in pickle.load(waiting).items()]
                writer.write_table(pa.table(arrays, schema=schema))


def write_table(chunks: Chunks, path: Path, types: Mapping[str, Any] | None = None) -> None:
    """Write one or more chunks as one file. `types` has the Arrow types of the columns that have one."""
    writers: dict[str, Callable[[Chunks, Path], None]] = {
        ".csv": save_csv,
        ".tsv": partial(save_csv, separator="\t"),
        ".json": partial(_json, array=True),
        **dict.fromkeys([".jsonl", ".ndjson"], partial(_json, array=False)),
        ".xlsx": _excel,
        **dict.fromkeys(PARQUET_SUFFIXES, partial(_parquet, types=types or {})),
    }
    if path.is_dir() or path.suffix.lower() not in writers:
        raise ValueError(
            f"Cannot write a table to {path}. Name a .csv, .tsv, .json, .jsonl, .xlsx or .parquet file."
        )
    writers[path.suffix.lower()](chunks, path)
