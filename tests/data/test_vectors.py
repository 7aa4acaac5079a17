import gzip
import re

import numpy as np
import pooch
import pytest
from gensim.models import KeyedVectors

from clausewise import load_corpus, load_vectors
from clausewise.data import vectors as module
from clausewise.data.tokens import tokenize

pytestmark = pytest.mark.usefixtures("empty_cache")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/v.txt").write_text("good 1 0\nbad 0 1\n")
    return tmp_path / "mine/v.txt"


def test_a_second_load_does_not_parse(path, monkeypatch):
    load_vectors(path)
    monkeypatch.delattr(module, "read_vector_file")
    assert load_vectors(str(path))["bad"].tolist() == [0, 1]
    assert list(path.parent.iterdir()) == [path]


def test_a_changed_file_is_parsed_again(path):
    load_vectors(path)
    path.write_text("good 1 0\nbad 0 25\n")
    assert load_vectors(path)["bad"].tolist() == [0, 25]


@pytest.mark.parametrize("kept", [0, 3, 200])
def test_a_damaged_cache_is_rebuilt(path, empty_cache, kept):
    load_vectors(path)
    [cached] = (empty_cache / "vectors").iterdir()
    cached.write_bytes(cached.read_bytes()[:kept])
    assert load_vectors(path).index_to_key == ["good", "bad"]


def test_a_name_is_downloaded_with_its_checksum(tmp_path, monkeypatch):
    asked = []

    def retrieve(url, checksum, fname, path):
        asked.append((url, checksum))
        path.mkdir(parents=True)
        (path / fname).write_bytes(gzip.compress(b"1 2\ngood 1 0\n"))

    monkeypatch.setenv("CLAUSEWISE_DATA", str(tmp_path))
    monkeypatch.setattr(pooch, "retrieve", retrieve)
    assert (
        load_vectors("glove.6B.300d").index_to_key == load_vectors("glove.6b.300d").index_to_key == ["good"]
    )
    [(url, checksum)] = asked
    assert url.endswith("/glove-wiki-gigaword-300.gz")
    assert re.fullmatch("md5:[0-9a-f]{32}", checksum)


def test_an_unpacked_file_saves_the_download(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUSEWISE_DATA", str(tmp_path))
    monkeypatch.delattr(pooch, "retrieve")
    (tmp_path / "vectors").mkdir()
    (tmp_path / "vectors/glove.42B.300d.txt").write_text("good 1 0\n")
    assert load_vectors("glove.42B.300d").index_to_key == ["good"]


def test_what_cannot_be_loaded_says_what_can():
    with pytest.raises(FileNotFoundError, match=r"bundled, glove\.6B\.50d.*'hf:'"):
        load_vectors("glove")
    with pytest.raises(ValueError, match="not dict"):
        load_vectors({"good": [1, 0]})
    with pytest.raises(ValueError, match="only be set for an encoder"):
        load_vectors("bundled", words=["good"])


def test_the_bundled_vectors_are_small_and_cover_the_sample():
    vectors = load_vectors("bundled")
    assert module.BUNDLED.stat().st_size < 3_000_000
    assert load_vectors(vectors) is vectors
    assert (vectors.index_to_key[0], vectors.vectors.dtype) == ("the", np.float32)
    assert len(vectors) > 19_000
    assert (
        np.mean([word in vectors for word in tokenize(" ".join(load_corpus("sample").pooled.text))]) > 0.999
    )


@pytest.mark.parametrize(("word", "near"), [("dull", "boring"), ("film", "movie"), ("delicious", "tasty")])
def test_bundled_neighbours_share_a_meaning(word, near):
    assert near in dict(load_vectors("bundled").most_similar(word, topn=3))


def test_the_gap_that_gensim_leaves_after_a_repeated_word_is_closed(tmp_path):
    (tmp_path / "v.txt").write_text("3 2\ngood 1 2\ngood 3 4\nbad 5 6\n")
    vectors = load_vectors(KeyedVectors.load_word2vec_format(str(tmp_path / "v.txt")))
    assert (vectors.index_to_key, vectors.vectors.tolist()) == (["good", "bad"], [[1, 2], [5, 6]])
