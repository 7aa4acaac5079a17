"""Reading GloVe, word2vec and fastText files.

gensim reads the binary formats. Its text reader fails on a word with a space in it and stretches a row that
was cut after one number into a whole vector, so text is parsed here, with line numbers in the errors.
"""

import bz2
import gzip
import io
import re
import shutil
import struct
import zipfile
import zlib
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice, takewhile
from pathlib import Path
from statistics import multimode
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
_FASTTEXT_MAGIC = struct.pack("<i", 793712314)
_PICKLE_OR_NUMPY = re.compile(rb"\x80[\x02-\x05]|\x93NUMPY")
# A word may end in a number, as "windows 10" and "web 2.0" do. These endings are a row that is too long.
_STRAY_NUMBERS = re.compile(rb"(?<=\s)-?\d*+\.\d{3}\S*+\Z|(?:\s-?\d++\.\d++){2}\Z")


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


def _peek(stream: Any) -> bytes:
    start = stream.read(_MAX_LINE)
    stream.seek(0)
    return start


def _n_numbers(line: bytes) -> int:
    """Count the numbers at the end of a line, after its first word."""
    return sum(1 for _ in takewhile(_is_number, reversed(line.split()[1:])))


def _lines(stream: Any) -> Iterator[tuple[int, bytes]]:
    """Yield the filled lines as bytes, because `str.split` would also cut words at no-break spaces."""
    newline = "\n" if b"\n" in _peek(stream) else "\r"  # a word may hold the other
    text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape", newline=newline)
    for number, line in enumerate(iter(lambda: text.readline(_MAX_LINE), ""), 1):
        if len(line) == _MAX_LINE:
            raise ValueError(f"line {number} has over {_MAX_LINE:,} characters")
        try:
            encoded = line.encode().rstrip()
        except UnicodeError:
            raise ValueError(f"line {number} is not UTF-8 text; save the file as UTF-8") from None
        if encoded:
            yield number, encoded


def _parse_row(line: bytes, dimensions: int) -> tuple[str, np.ndarray]:
    word, *fields = line.rsplit(None, dimensions)
    if len(fields) == dimensions - 1 and line[:1].isspace():  # the word is itself a kind of space
        word, fields = line[: len(line) - len(line.lstrip()) - 1], line.split()
    if len(fields) < dimensions or _STRAY_NUMBERS.search(word):
        raise ValueError(f"it has {len(line.split()) - 1}")
    row = np.array(fields, dtype=np.float32)
    if not np.isfinite(row).all():
        raise ValueError("one of them is not finite")
    return word.strip(b" \t").decode(), row


def _read_text(stream: Any) -> KeyedVectors:
    lines = _lines(stream)
    first = list(islice(lines, 20))
    if not first:
        raise ValueError("it holds no vectors")
    start = first[0][0]
    header = _COUNT_LINE.fullmatch(first[0][1])
    first = first[1:] if header else first
    widths = [_n_numbers(line) for _, line in first]
    usual = min(multimode(widths), default=0)  # a word that ends in a number makes its own row look longer
    if header:
        promised, dimensions = int(header[1]), int(header[2])
        _check_size(promised, dimensions)
        if min(widths, default=0) > dimensions and len(widths) > 1:
            raise ValueError(
                f"line {start} promises {dimensions} numbers for each word, and they have {usual}"
            )
    elif usual and widths[0]:
        dimensions, start = usual, first[widths.index(usual)][0]
    else:
        raise ValueError(f"line {start} should be a word and its numbers, with spaces between them")
    lines = chain(first, lines)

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


def _read_fasttext(stream: Any, start: bytes) -> KeyedVectors:
    """Read the vectors of a fastText model's words. Those of its character n-grams are added in, not kept."""
    from gensim.models.fasttext import load_facebook_vectors

    with TemporaryDirectory(dir=cache_dir("vectors")) as folder:
        with (plain := Path(folder) / "model.bin").open("wb") as file:
            shutil.copyfileobj(stream, file)
        try:
            # The header has the dimensions at byte 8, the n-gram buckets at 40 and the words at 68.
            dimensions, n_buckets, n_words = struct.unpack_from("<8xi28xi24xi", start)
            _check_size(n_words + n_buckets, dimensions)
            if plain.stat().st_size < 4 * dimensions * (n_words + n_buckets):
                raise EOFError
            vectors = load_facebook_vectors(str(plain))
        except (ValueError, EOFError, AssertionError, NotImplementedError, struct.error) as error:
            raise ValueError(
                "it is a fastText model that is supervised, quantised or damaged. Use the .vec file beside it"
            ) from error
    return keyed(vectors.index_to_key, vectors.vectors)


def _read(stream: Any) -> KeyedVectors:
    start = _peek(stream)
    if start.startswith(_FASTTEXT_MAGIC):
        return _read_fasttext(stream, start)
    if _PICKLE_OR_NUMPY.match(start):
        raise ValueError(
            "it is part of gensim's own format, a pickle, which can run code when opened. If you trust it, "
            'convert it with KeyedVectors.load(FILE).save_word2vec_format("vectors.txt") and use vectors.txt'
        )
    count_line, _, rest = start.partition(b"\n")
    header = _COUNT_LINE.fullmatch(count_line)
    # Raw floats are full of control characters. Text has them only in a word, and numbers after it.
    if header and re.search(rb"[\x00-\x08\x0e-\x1f]", rest[:4096]):
        promised, dimensions = int(header[1]), int(header[2])
        if all(_n_numbers(line) < dimensions for line in rest.split(b"\n", 2)[:2]):
            return _read_binary(stream, promised, dimensions)
    return _read_text(stream)


def read_vector_file(path: Path) -> KeyedVectors:
    """Read text vectors, word2vec's binary format or fastText's; plain, .gz, .bz2 or .zip.

    The file's order is kept. Of a repeated word, the first vector counts.
    """
    try:
        with _unpacked(path) as stream, np.errstate(over="ignore"):
            return _read(stream)
    # zipfile raises RuntimeError for a password or an unknown kind of compression.
    except (ValueError, EOFError, OSError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(f"{path.name} cannot be read as word vectors: {error}.") from error
