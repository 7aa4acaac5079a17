"""Reading GloVe and word2vec files.

gensim reads the binary format. Its text reader fails on a word with a space in it and stretches a row that
was cut after one number into a whole vector, so text is parsed here, with line numbers in the errors.
"""

import bz2
import gzip
import io
import re
import zipfile
import zlib
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from gensim.models import KeyedVectors

from clausewise._utils.files import cache_dir
from clausewise.data.labels import quoted

MAX_WORDS = 10_000_000
MAX_DIMENSIONS = 10_000
MAX_NUMBERS = 2_000_000_000  # 8 GB; the GoogleNews vectors have 900 million
_MAX_LINE = 50 * MAX_DIMENSIONS
_MAX_MEAN_WORD = 200  # bytes
_BLOCK = 1 << 20
_COUNT_LINE = re.compile(rb"\s*(\d{1,18})[ \t]+(\d{1,18})\s*")


def keyed(words: list[str], matrix: np.ndarray) -> KeyedVectors:
    """Wrap distinct words and their rows, without the copy and the per-word loop of `add_vectors`."""
    vectors = KeyedVectors(matrix.shape[1])
    vectors.vectors = matrix.astype(np.float32, copy=False)
    vectors.index_to_key = words
    vectors.key_to_index = dict(zip(words, range(len(matrix)), strict=True))
    vectors.expandos["count"] = np.arange(len(words), 0, -1)  # the order, as gensim's own reader records it
    return vectors


@contextmanager
def _unpacked(path: Path) -> Iterator[Any]:
    if path.suffix.lower() != ".zip":
        opener: Any = {".gz": gzip.open, ".bz2": bz2.open}.get(path.suffix.lower(), open)
        with opener(path, "rb") as stream:
            yield stream
        return
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not re.search(r"^__MACOSX/|/$", name)]
        if len(names) != 1:
            raise ValueError(f"it holds {len(names)} files ({quoted(names)}); unpack the one you want")
        with archive.open(names[0]) as stream:
            yield stream


def _check_size(n_words: int, dimensions: int) -> None:
    if n_words > MAX_WORDS or not 0 < dimensions <= MAX_DIMENSIONS or n_words * dimensions > MAX_NUMBERS:
        raise ValueError(
            f"{n_words:,} words of {dimensions:,} dimensions are outside the limits of {MAX_WORDS:,} words, "
            f"1 to {MAX_DIMENSIONS:,} dimensions and {MAX_NUMBERS:,} numbers in all"
        )


def _is_number(field: bytes) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


def _lines(stream: Any) -> Iterator[tuple[int, bytes]]:
    """Yield the filled lines as bytes, because `str.split` would also cut words at no-break spaces."""
    text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape")
    for number, line in enumerate(iter(lambda: text.readline(_MAX_LINE), ""), 1):
        if len(line) == _MAX_LINE:
            raise ValueError(f"line {number} has over {_MAX_LINE:,} characters")
        try:
            encoded = line.encode().strip()
        except UnicodeError:
            raise ValueError(f"line {number} is not UTF-8 text; save the file as UTF-8") from None
        if encoded:
            yield number, encoded


def _parse_row(line: bytes, dimensions: int) -> tuple[str, np.ndarray]:
    word, *fields = line.rsplit(None, dimensions)
    # A word may hold spaces, but if its last part is a number then the row is too long.
    if len(fields) < dimensions or any(map(_is_number, word.split()[1:][-1:])):
        raise ValueError(f"it has {len(line.split()) - 1}")
    row = np.array(fields, dtype=np.float32)
    if not np.isfinite(row).all():
        raise ValueError("one of them is not finite")
    return word.decode(), row


def _read_text(stream: Any) -> KeyedVectors:
    lines = _lines(stream)
    start, first = next(lines, (0, b""))
    if header := _COUNT_LINE.fullmatch(first):
        promised, dimensions = int(header[1]), int(header[2])
        _check_size(promised, dimensions)
    elif first:
        dimensions = sum(1 for _ in takewhile(_is_number, reversed(first.split()[1:])))
        if not dimensions:
            raise ValueError(f"line {start} should be a word and its numbers, with spaces between them")
        lines = chain([(start, first)], lines)

    words: dict[str, None] = {}
    numbers = array("f")  # grows in place, so the matrix is never held twice
    n_rows = 0
    for n_rows, (number, line) in enumerate(lines, 1):
        _check_size(n_rows, dimensions)
        try:
            word, row = _parse_row(line, dimensions)
        except ValueError as error:
            raise ValueError(
                f"line {number} should be a word and, going by line {start}, {dimensions} numbers: "
                f"{str(error)[:100]}"
            ) from None
        if word not in words:
            words[word] = None
            numbers.frombytes(row.tobytes())
    if header and n_rows != promised:
        raise ValueError(f"line {start} promises {promised:,} words, and the file has {n_rows:,}")
    if not words:
        raise ValueError("it holds no vectors")
    return keyed(list(words), np.frombuffer(numbers, dtype=np.float32).reshape(-1, dimensions))


def _read_binary(stream: Any, promised: int, dimensions: int) -> KeyedVectors:
    _check_size(promised, dimensions)
    wrong_count = f"line 1 promises {promised:,} words of {dimensions} numbers, which is not what follows"
    # gensim takes only a path, opens no zip file, and allocates whatever the count line promises.
    with TemporaryDirectory(dir=cache_dir("vectors")) as folder:
        plain, size, tail = Path(folder) / "vectors.bin", 0, b""
        with plain.open("wb") as file:
            while block := stream.read(_BLOCK):
                size, tail = size + file.write(block), (tail + block)[-_BLOCK:]
                if size > promised * (4 * dimensions + _MAX_MEAN_WORD):
                    raise ValueError(wrong_count)
        if size < promised * 4 * dimensions:
            raise ValueError(wrong_count)
        try:
            # The original word2vec tool cuts long words in the middle of a character.
            vectors = KeyedVectors.load_word2vec_format(str(plain), binary=True, unicode_errors="replace")
        except EOFError:
            raise ValueError(wrong_count) from None
    count = vectors.next_index  # fewer than promised if words repeat
    last = vectors.vectors[count - 1].tobytes()
    if count == promised and not tail.endswith((last, last + b"\n")):
        raise ValueError(wrong_count)  # gensim stops at the promised count and ignores the rest
    if not np.isfinite([vectors.vectors.min(), vectors.vectors.max()]).all():
        raise ValueError("some of its numbers are not finite")
    return keyed(vectors.index_to_key[:count], vectors.vectors[:count])


def read_vector_file(path: Path) -> KeyedVectors:
    """Read text vectors, with or without a count line, or word2vec's binary; plain, .gz, .bz2 or .zip.

    The file's order is kept. Of a repeated word, the first vector counts.
    """
    try:
        with _unpacked(path) as stream, np.errstate(over="ignore"):
            header = _COUNT_LINE.fullmatch(stream.readline(100))
            # Raw floats are full of control characters, and text has none.
            binary = re.search(rb"[\x00-\x08\x0e-\x1f]", stream.read(4096))
            stream.seek(0)
            return (
                _read_binary(stream, int(header[1]), int(header[2]))
                if header and binary
                else _read_text(stream)
            )
    # zipfile raises RuntimeError for a password or an unknown kind of compression.
    except (ValueError, EOFError, OSError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(f"{path.name} cannot be read as GloVe or word2vec vectors: {error}.") from error
