"""Each table format as a stream of numbered rows, so that no file need fit in memory.

pandas' readers tell neither the line of a row nor that of a fault, and load a workbook whole.
"""

import csv
import json
import re
import warnings
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from clausewise.data.labels import quoted

MAX_ROW_CHARACTERS = 10_000_000
MAX_COLUMNS = 20_000
MAX_WORKBOOK_BYTES = 2_000_000_000
MAX_ARRAY_BYTES = 500_000_000  # of a JSON array, which is parsed whole
_REREAD_BYTES = 250_000  # of a workbook that is read again for its formulas
HEADER_WITHIN = 30  # rows, which leaves room for a title and notes above the header

Row = tuple[int, list[Any]]  # the row number as a spreadsheet shows it, and the cells
Rows = Generator[Row, None, None]

_ENCODING_ADVICE = (
    "Save it as UTF-8, or set encoding (--encoding): Windows programs often write 'cp1252' or 'utf-16'."
)
_QUOTING_ADVICE = 'Put the whole text in quotation marks and double those inside it: "a ""fine"" film".'
_JSON_ADVICE = (
    'Write an array of objects, or one object on each line, like {"text": "Fine", "label": "good"}.'
)
_OPENS_QUOTE, _CLOSES_QUOTE = re.compile(r'"(?:[^"]|"")*+'), re.compile(r'(?:[^"]|"")*+"')


@dataclass
class Source:
    """A file, and what its reader has to say about it.

    Where a file can be read in several ways (delimiters, sheets), `rate` gives each reading's first rows a
    score and a number of columns, and the best reading is taken.
    """

    path: Path
    encoding: str | None
    rate: Callable[[list[Row]], tuple[int, int]]
    remarks: list[str] = field(default_factory=list)
    types: dict[str, Any] = field(default_factory=dict)  # of a Parquet file's columns
    delimited: bool = False  # CSV or TSV, known once a row has been read
    n_records: int = 0  # of a JSON file, known once its header has been read
    _counts: dict[str, int] = field(default_factory=lambda: defaultdict(int))
    _firsts: dict[str, str] = field(default_factory=dict)

    def count(self, what: str, number: int, unit: str = "row", times: int = 1) -> None:
        """Count something that was skipped or merged, and remember where it first happened."""
        self._counts[what] += times
        self._firsts.setdefault(what, f"{unit} {number}")

    @property
    def notes(self) -> list[str]:
        """The remarks and counts so far, as sentences."""
        counts = [f"{what}: {n:,}, the first at {self._firsts[what]}" for what, n in self._counts.items()]
        return [f"{self.path.name}: {note}." for note in [*self.remarks, *counts]]


def is_blank(cell: Any) -> bool:
    """Tell whether a cell holds nothing. The texts NA and None are something."""
    return cell is None or (not cell.strip() if isinstance(cell, str) else cell != cell)


@contextmanager
def _opened(source: Source) -> Iterator[IO[str]]:
    try:
        file = source.path.open(encoding=source.encoding or "utf-8")
    except LookupError as error:
        raise ValueError(f"There is no text encoding called {source.encoding!r}.") from error
    try:
        with file:
            yield file
    except UnicodeError as error:
        raise ValueError(
            f"{source.path.name} is not {source.encoding or 'UTF-8'} text. {_ENCODING_ADVICE}"
        ) from error


def _lines(source: Source) -> Generator[str, None, None]:
    name = source.path.name
    with _opened(source) as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_ROW_CHARACTERS + 1), ""), 1):
            if len(line) > MAX_ROW_CHARACTERS:
                raise ValueError(f"{name}, line {number}: over {MAX_ROW_CHARACTERS:,} characters.")
            if "\0" in line:
                raise ValueError(f"{name}, line {number}: a NUL character is not text. {_ENCODING_ADVICE}")
            yield line.removeprefix("\ufeff")


def _split(
    source: Source, delimiter: str, on_merge: Callable[[int], None] | None = None, **dialect: Any
) -> Rows:
    """Split a file into cells, and tell `on_merge` the line of each quoted cell that may hold whole rows."""
    with closing(_lines(source)) as lines:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, **dialect)
        line = 1
        try:
            for number, cells in enumerate(reader, 1):
                if on_merge and reader.line_num > line and _holds_rows(cells, delimiter):
                    on_merge(line)
                yield number, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise ValueError(
                f"{source.path.name}, line {line}: a quotation mark is out of place or never closed. "
                f"{_QUOTING_ADVICE}"
            ) from error


def _holds_rows(cells: list[str], delimiter: str) -> bool:
    """Tell whether a row of several lines would, without its quoting, be several rows of the same width."""
    first, *between, last = delimiter.join(cells).split("\n")
    if sum(not is_blank(line) for line in [first, *between, last]) < 2:
        return False  # a lone text that starts or ends with a line end
    if delimiter != "\t" and (first.rstrip().endswith(delimiter) or last.startswith(delimiter)):
        return False  # "Dear all," or a text that ends with a line end
    return first.count(delimiter) == last.count(delimiter) == len(cells) - 1


def _is_plain_tsv(source: Source, n_columns: int) -> bool:
    """Tell plain TSV, where a text may begin with a quotation mark, from the quoted TSV of spreadsheets."""
    merged: list[int] = []
    try:
        for _ in _split(source, "\t", merged.append, strict=True):
            pass
    except ValueError:
        return True
    if not merged or n_columns == 1:
        return False
    what = "quotation marks that could enclose several lines, read as part of a one-line text"
    source.count(what, merged[0], "line", len(merged))
    return True


def _plain_tsv(source: Source) -> Rows:
    opened = None  # the line on which a quoted cell seems to start
    for number, cells in _split(source, "\t", quoting=csv.QUOTE_NONE):
        if opened and cells and _CLOSES_QUOTE.fullmatch(cells[0]):
            raise ValueError(
                f"{source.path.name}, line {opened}: a quoted text runs on to line {number}, but elsewhere "
                f"quotation marks are part of the text. {_QUOTING_ADVICE}"
            )
        if cells and _OPENS_QUOTE.fullmatch(cells[-1]):
            opened = number
        elif len(cells) > 1:
            opened = None
        yield number, cells


def _first(rows: Rows) -> list[Row]:
    with closing(rows):
        return list(islice(rows, HEADER_WITHIN))


def _delimited(source: Source) -> Rows:
    source.delimited = True
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    delimiters = "\t,;|" if source.path.suffix.lower() in {".tsv", ".tab", ".txt"} else ",;\t|"
    ratings = {delimiter: source.rate(_first(_split(source, delimiter))) for delimiter in delimiters}
    delimiter = max(ratings, key=ratings.__getitem__)
    n_columns = ratings[delimiter][1]
    if n_columns == 1:  # a list of texts, whose commas people do not quote
        delimiter = "\t"
    if delimiter == "\t" and _is_plain_tsv(source, n_columns):
        return _plain_tsv(source)
    what = "quoted cells whose lines could be rows of their own, each read as one cell"
    return _split(source, delimiter, partial(source.count, what, unit="line"), strict=True)


def _parse(source: Source, text: str, line: int) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        line += getattr(error, "lineno", 1) - 1
        raise ValueError(f"{source.path.name}, line {line}: not valid JSON. {_JSON_ADVICE}") from error


def _json(source: Source) -> Rows:
    name, array = source.path.name, None
    with _opened(source) as file:
        if (start := file.read(4096).removeprefix("\ufeff")).lstrip().startswith("["):
            if source.path.stat().st_size > MAX_ARRAY_BYTES:
                raise ValueError(f"{name} is a JSON array of over {MAX_ARRAY_BYTES:,} bytes. Use JSON Lines.")
            array = _parse(source, start + file.read(), 1)

    def records() -> Iterator[tuple[int, Any]]:
        if array is not None:
            return enumerate(array, 1)
        lines = enumerate(_lines(source), 1)
        return ((number, _parse(source, line.rstrip(), number)) for number, line in lines if line.strip())

    keys: dict[str, None] = {}  # a key may first appear in the last record, hence two passes
    for number, record in records():
        source.n_records += 1
        if not isinstance(record, dict):
            raise ValueError(f"{name}, row {number}: not a JSON object. {_JSON_ADVICE}")
        keys |= dict.fromkeys(record)
        if len(keys) > MAX_COLUMNS:
            raise ValueError(f"{name}, row {number}: over {MAX_COLUMNS:,} different keys.")
    yield 0, list(keys)
    for number, record in records():
        yield number, list(map(record.get, keys))


def open_workbook(file: Path | IO[bytes], data_only: bool = True, max_bytes: int = MAX_WORKBOOK_BYTES) -> Any:
    """Open a workbook with its texts as stored. openpyxl would strip the escape from a literal _x000D_."""
    from openpyxl.cell.text import Text
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.xml.constants import SHARED_STRINGS
    from openpyxl.xml.functions import iterparse

    class Reader(ExcelReader):
        def read_strings(self) -> None:
            if part := self.package.find(SHARED_STRINGS):
                with self.archive.open(part.PartName[1:]) as strings:
                    for _, node in iterparse(strings):
                        if node.tag.endswith("}si"):
                            self.shared_strings.append(Text.from_tree(node).content)
                            node.clear()

    with zipfile.ZipFile(file) as archive:
        if sum(member.file_size for member in archive.infolist()) > max_bytes:
            raise ValueError(f"it unpacks to over {max_bytes:,} bytes")
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
        reader = Reader(file, read_only=True, data_only=data_only)
        reader.read()
    return reader.wb


def whole_characters(text: str) -> str:
    """Join the halves of an emoji that a file spells apart. A lone half, which no file can hold, is "?"."""
    if text.isascii():
        return text
    joined = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")
    return joined.encode(errors="replace").decode()


def _count_unsaved(source: Source, sheet: Any) -> None:
    """Count the formulas that were never calculated. openpyxl reads either formulas or their values."""
    what = "formulas with no saved value, read as empty until a spreadsheet program saves them"
    with closing(open_workbook(source.path, data_only=False)) as book:
        book[sheet.title].reset_dimensions()
        for typed, saved in zip(*map(chain.from_iterable, (book[sheet.title], sheet)), strict=True):
            if typed.data_type == "f" and saved.value is None and saved.data_type != "str":
                source.count(what, typed.row)


def _excel(source: Source) -> Rows:
    from openpyxl.utils.escape import unescape

    def rows(sheet: Any) -> Rows:
        sheet.reset_dimensions()  # some programs record a wrong size, and openpyxl would stop there
        for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
            yield number, [whole_characters(unescape(c)) if isinstance(c, str) else c for c in cells]

    try:
        with closing(open_workbook(source.path, max_bytes=MAX_WORKBOOK_BYTES)) as book:
            ratings = {sheet.title: source.rate(_first(rows(sheet))) for sheet in book.worksheets}
            scores = {title: score for title, (score, n_columns) in ratings.items() if n_columns}
            best = [title for title in scores if scores[title] == max(scores.values())] or list(ratings)
            if len(best) == 1 or scores.get(best[0], 0) <= 0:
                if others := [title for title in scores if title != best[0]]:
                    source.remarks.append(f"read the sheet {best[0]!r}, and not {quoted(others)}")
                if source.path.stat().st_size <= _REREAD_BYTES:
                    _count_unsaved(source, book[best[0]])
                yield from rows(book[best[0]])
                return
    except (zipfile.BadZipFile, zlib.error, LookupError, SyntaxError, ValueError, OSError) as error:
        raise ValueError(f"{source.path.name} cannot be read as an Excel workbook: {error}.") from error
    raise ValueError(
        f"{source.path.name}: the sheets {quoted(best)} could each be the table. Save one of them on its own."
    )


@contextmanager
def _parquet_file(path: Path) -> Iterator[Any]:
    """Open a Parquet file for reading in batches."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            yield file
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"{path.name} cannot be read as a Parquet file: {error}") from error


def _parquet(source: Source) -> Rows:
    with _parquet_file(source.path) as file:
        source.types = {column.name: column.type for column in file.schema_arrow}
        yield 0, file.schema_arrow.names
        batches = ([column.to_pylist() for column in batch.columns] for batch in file.iter_batches(1_000))
        yield from enumerate((list(cells) for batch in batches for cells in zip(*batch, strict=True)), 1)


PARQUET_SUFFIXES = (".parquet", ".pq")
_READERS = {
    **dict.fromkeys([".csv", ".tsv", ".tab", ".txt", ""], _delimited),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], _json),
    **dict.fromkeys([".xlsx", ".xlsm"], _excel),
    **dict.fromkeys(PARQUET_SUFFIXES, _parquet),
}


def _reader(path: Path) -> Callable[[Source], Rows]:
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {path}.")
    if path.suffix.lower() not in _READERS:
        raise ValueError(
            f"{path.name}: cannot read this kind of file. Use .csv, .tsv, .json, .jsonl, .xlsx or .parquet."
        )
    return _READERS[path.suffix.lower()]


def read_rows(source: Source) -> Rows:
    """Stream a table's rows, its header among them. A header that the format itself declares is row 0."""
    return _reader(source.path)(source)


def estimate_rows(source: Source, has_header: bool) -> int:
    """Count the rows of data without parsing them, or return 0 where only parsing can tell."""
    reader = _reader(source.path)
    if reader is _parquet:
        with _parquet_file(source.path) as file:
            return file.metadata.num_rows
    if reader is _excel:
        return 0
    n_lines, in_quotes, block = 0, 0, ""
    with _opened(source) as file:
        for block in iter(partial(file.read, 1 << 20), ""):
            if reader is _json:
                n_lines += block.count("\n{")
            else:
                parts = block.split('"')
                n_lines += "".join(parts[in_quotes::2]).count("\n")
                in_quotes = (in_quotes + len(parts) - 1) % 2
    return n_lines + 1 if reader is _json else n_lines + (not block.endswith("\n")) - has_header
