import json

import msgpack
import numpy as np
import pytest

from clausewise import load_vectors
from clausewise.data.spacy_vectors import string_id

pytestmark = pytest.mark.usefixtures("empty_cache")

ROWS = {"The": 3, "Apple": 0, "Paris": 1, "the": 3, "apple": 2}


@pytest.fixture
def package(tmp_path):
    """A model as pip installs it."""
    vocab = tmp_path / "en_toy/en_toy-3.8.0/vocab"
    vocab.mkdir(parents=True)
    (tmp_path / "en_toy/__init__.py").write_text("raise RuntimeError('the package must not be imported')")
    (vocab / "strings.json").write_text(json.dumps(sorted([*ROWS, "no vector"])))
    reserved_symbol = {415: 0}
    keys = {string_id(word): row for word, row in ROWS.items()} | reserved_symbol
    (vocab / "key2row").write_bytes(msgpack.packb(keys))
    with (vocab / "vectors").open("wb") as file:
        np.save(file, np.arange(8, dtype=np.float32).reshape(4, 2))
    return tmp_path / "en_toy"


def test_keys_match_those_in_spacys_documentation():
    assert string_id("spacy") == 10639093010105930009
    assert string_id("🦄") == 18234233413267120783


def test_words_are_lowercased_and_keep_the_order_of_the_keys(package, monkeypatch):
    monkeypatch.syspath_prepend(package.parent)
    for source in ("spacy:en_toy", f"spacy:{package}", package, package / "en_toy-3.8.0"):
        vectors = load_vectors(source)
        assert vectors.index_to_key == ["the", "apple", "paris"]
        assert vectors.vectors.tolist() == [[6, 7], [4, 5], [2, 3]]


def test_models_and_files_are_found_in_the_data_folder(package, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUSEWISE_DATA", str(tmp_path))
    (tmp_path / "vectors").mkdir()
    package.rename(tmp_path / "vectors/en_moved")
    (tmp_path / "vectors/mine.txt").write_text("good 1 0\n")
    assert len(load_vectors("spacy:en_moved")) == 3
    assert load_vectors("mine").index_to_key == ["good"]


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [("key2row", b"\x80", "no vectors for whole words"), ("vectors", b"cut", "cannot be read")],
)
def test_an_unusable_model_is_refused(package, file, content, message):
    (package / "en_toy-3.8.0/vocab" / file).write_bytes(content)
    with pytest.raises(ValueError, match=message):
        load_vectors(package)


def test_a_missing_model_and_a_wrong_folder_give_the_remedy(tmp_path):
    with pytest.raises(FileNotFoundError, match="spacy download en_absent"):
        load_vectors("spacy:en_absent")
    with pytest.raises(ValueError, match="not that of one spaCy model"):
        load_vectors(tmp_path)
