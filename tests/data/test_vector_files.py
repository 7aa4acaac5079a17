import bz2
import gzip
import io
import zipfile

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model
from hypothesis import given, settings
from hypothesis import strategies as st

from clausewise.data import vector_files
from clausewise.data.vector_files import keyed, read_vector_file

WORDS = ["the", "café", "1999", "bad"]
MATRIX = np.array([[0.5, -1.25, 3], [1.5, 0.25, -2], [0.125, 2, 1], [1, 2, 4.5]], dtype=np.float32)
TEXT = "".join(
    f"{word} {' '.join(map(str, row))}\n" for word, row in zip(WORDS, MATRIX, strict=True)
).encode()
ENTRIES = [f"{word} ".encode() + row.tobytes() for word, row in zip(WORDS, MATRIX, strict=True)]
BINARY = b"4 3\n" + b"".join(ENTRIES)
FORMS = {
    "glove": TEXT,
    "count line": b"4 3\n" + TEXT,
    "windows": b"\xef\xbb\xbf4 3\r\n" + TEXT.replace(b"\n", b" \r\n") + b"\r\n",
    "old mac": TEXT.replace(b"\n", b"\r"),
    "tabs": TEXT.replace(b" ", b"\t").rstrip(),
    "binary": BINARY,
    "binary with line ends": b"4 3\n" + b"\n".join(ENTRIES) + b"\n",
}


def zipped(content, names=("vectors/v.txt",)):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in (*names, "__MACOSX/._v.txt"):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


PACKERS = {
    ".vec": bytes,
    ".gz": lambda data: gzip.compress(data, mtime=0),
    ".bz2": bz2.compress,
    ".zip": zipped,
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vectors")

    def read_bytes(content, suffix=".txt"):
        (folder / f"v{suffix}").write_bytes(content)
        return read_vector_file(folder / f"v{suffix}")

    return read_bytes


@pytest.mark.parametrize("suffix", PACKERS)
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_vectors(read, form, suffix):
    vectors = read(PACKERS[suffix](FORMS[form]), suffix)
    assert vectors.index_to_key == WORDS
    np.testing.assert_array_equal(vectors.vectors, MATRIX)
    assert vectors.most_similar("bad", topn=1)[0][0] == "1999"


@pytest.mark.parametrize("count_line", [b"", b"5 3\n"])
@pytest.mark.parametrize(
    "word",
    [
        ". . .",
        "at a@example.com",
        "2\u00a03",
        "\u0085",
        "#",
        "windows 10",
        "web 2.0",
        "a\x01",
        "a\rb",
        "\f",
        "",
    ],
)
def test_a_word_may_hold_spaces_numbers_and_control_characters(read, word, count_line):
    row = f"{word} 7 8 9\n".encode()
    for rows in (TEXT + row, row + TEXT):
        vectors = read(count_line + rows)
        assert (len(vectors), vectors[word].tolist()) == (5, [7, 8, 9])


def test_a_fasttext_model_gives_the_vectors_of_its_words(read, tmp_path):
    model = FastText([WORDS] * 3, vector_size=4, min_count=1, bucket=20, epochs=1, workers=1)
    save_facebook_model(model, str(tmp_path / "model.bin"))
    content = (tmp_path / "model.bin").read_bytes()
    for vectors in (read(content, ".bin"), read(gzip.compress(content), ".gz")):
        np.testing.assert_allclose(vectors[WORDS], model.wv[WORDS], atol=1e-6)
    for size in (40, 100, len(content) // 2):
        with pytest.raises(ValueError, match=r"Use the \.vec file"):
            read(content[:size], ".bin")


def test_gensims_own_format_is_not_opened_and_the_way_out_is_named(tmp_path):
    keyed(WORDS, MATRIX).save(str(tmp_path / "v.kv"))
    with pytest.raises(ValueError, match=r"v\.kv .* pickle.*save_word2vec_format"):
        read_vector_file(tmp_path / "v.kv")


@pytest.mark.parametrize("content", [TEXT + b"the 7 8 9\n", b"5" + BINARY[1:] + b"the " + bytes(12)])
def test_the_first_of_a_repeated_word_counts(read, content):
    vectors = read(content)
    assert vectors.index_to_key == WORDS
    np.testing.assert_array_equal(vectors.vectors, MATRIX)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TEXT + b"cut 0.5", "line 5 .* 3 numbers: it has 1"),
        (TEXT + b"long 0.125 2 3 4\n", "line 5 .* 3 numbers: it has 4"),
        (TEXT + b"odd 1 2,5 3\n", "line 5 .*2,5"),
        (TEXT + b"odd 1 nan 3\n", "line 5 .*not finite"),
        (TEXT + b"odd 1 1e99 3\n", "line 5 .*not finite"),
        (TEXT + b"caf\xe9 1 2 3\n", "line 5 is not UTF-8"),
        (b"5 3\n" + TEXT, "line 1 promises 5 words, and the file has 4"),
        (b"3 3\n" + TEXT, "line 1 promises 3 words, and the file has 4"),
        (b"4 2\n" + TEXT, "line 1 promises 2 numbers for each word, and they have 3"),
        (b"5" + BINARY[1:], "line 1 promises 5 words"),
        (b"3" + BINARY[1:], "line 1 promises 3 words"),
        (BINARY[:-2], "line 1 promises 4 words"),
        (BINARY[:-4] + np.float32("nan").tobytes(), "not finite"),
        (b"9000000 200\n" + BINARY[4:], "line 1 promises 9,000,000 words"),
        (b"99999999999 300\n" + TEXT, "outside the limits"),
        (b"My vectors\n" + TEXT, "line 1 should be a word and its numbers"),
        (b"a" * 600_000, "line 1 has over"),
        (b"", "no vectors"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named_with_its_line(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_a_file_without_a_count_line_stops_at_the_limit(read, monkeypatch):
    monkeypatch.setattr(vector_files, "MAX_WORDS", 3)
    with pytest.raises(ValueError, match="outside the limits of 3 words"):
        read(TEXT)


def test_an_archive_of_several_files_lists_them(read):
    with pytest.raises(ValueError, match=r"'50d\.txt', '100d\.txt'"):
        read(zipped(TEXT, ["50d.txt", "100d.txt"]), ".zip")


@given(
    st.lists(st.text("abé1.'語", min_size=1, max_size=6), min_size=1, max_size=6, unique=True),
    st.integers(30, 50),
    st.booleans(),
)
def test_what_gensim_writes_is_read_back(tmp_path_factory, words, dimensions, binary):
    path = tmp_path_factory.getbasetemp() / "written.vec"
    matrix = np.random.default_rng(dimensions).normal(size=(len(words), dimensions)).astype(np.float32)
    keyed(words, matrix).save_word2vec_format(str(path), binary=binary)
    vectors = read_vector_file(path)
    assert vectors.index_to_key == words
    np.testing.assert_array_equal(vectors.vectors, matrix)


@settings(max_examples=400)
@given(
    st.sampled_from(list(FORMS)),
    st.sampled_from(list(PACKERS)),
    st.floats(0, 1),
    st.integers(0, 30),
    st.binary(max_size=6),
)
def test_a_damaged_file_gives_sound_vectors_or_a_plain_error(read, form, suffix, where, lost, junk):
    content = PACKERS[suffix](FORMS[form])
    cut = int(where * len(content))
    try:
        vectors = read(content[:cut] + junk + content[cut + lost :], suffix)
    except ValueError as error:
        assert str(error).startswith(f"v{suffix} cannot be read as")
    else:
        assert len(vectors.key_to_index) == len(vectors.vectors) > 0
        assert np.isfinite(vectors.vectors).all()


def test_real_word2vec_text_is_read_as_gensim_reads_it(real_data):
    path = real_data / "vectors/word2vec-googlenews-1000.txt.gz"
    if not path.exists():
        pytest.skip("the GoogleNews extract is not at hand")
    ours, theirs = read_vector_file(path), KeyedVectors.load_word2vec_format(str(path))
    assert ours.index_to_key == theirs.index_to_key
    np.testing.assert_array_equal(ours.vectors, theirs.vectors)
