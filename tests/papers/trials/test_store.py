import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clausewise.papers.trials import store
from clausewise.papers.trials.store import Outcome

OUTCOME = Outcome({"accuracy": np.float32(0.5)}, {"a/b": np.array(["no", "é"], dtype=object)}, {"m": b"\0\1"})


def is_whole(outcome):
    arrays = {name: array.tolist() for name, array in outcome.arrays.items()}
    return (outcome.scores, arrays, outcome.files) == (
        {"accuracy": 0.5},
        {"a/b": ["no", "é"]},
        {"m": b"\0\1"},
    )


@given(st.data())
def test_damage_never_gives_a_wrong_outcome(data):
    packed = bytearray(store.pack(OUTCOME))
    place = data.draw(st.integers(0, len(packed) - 1))
    store.keep("damaged", bytes(packed[:place]))
    assert store.fetch("damaged") is None
    packed[place] ^= data.draw(st.integers(1, 255))
    store.keep("damaged", bytes(packed))
    assert (found := store.fetch("damaged")) is None or is_whole(found)


def test_pickles_are_neither_written_nor_read():
    with pytest.raises(ValueError, match="pickle"):
        store.pack(Outcome(arrays={"objects": np.array([{}])}))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("contents.json", '{"scores": {}, "arrays": ["objects"], "files": []}')
        with archive.open("arrays/0.npy", "w") as member:
            np.save(member, np.array([{}]), allow_pickle=True)
    store.keep("pickled", buffer.getvalue())
    assert store.fetch("pickled") is None


def test_writers_of_one_key_never_show_a_reader_half_a_file(empty_cache):
    packed = store.pack(OUTCOME)

    def write_and_read(_):
        store.keep("shared", packed)
        return is_whole(store.fetch("shared"))

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(write_and_read, range(100)))
    assert [path.name for path in (empty_cache / "trials").iterdir()] == ["shared.zip"]
