import json

import numpy as np
import pytest

torch = pytest.importorskip("torch")
h5py = pytest.importorskip("h5py")

from clausewise.papers.neural.pretrained import find_pretrained  # noqa: E402
from clausewise.papers.neural.training import pad  # noqa: E402
from clausewise.papers.sentiment.fitting import load_encoder  # noqa: E402


@pytest.fixture(scope="module")
def elmo(elmo_folder):
    return load_encoder(find_pretrained("elmo", elmo_folder)).requires_grad_(False)


def test_top_layer_matches_the_reference(elmo, real_data):
    # Later batches of the reference carry state over from earlier ones, so only the first can match.
    sentences = [group[0].split() for group in json.loads((real_data / "elmo/sentences.json").read_text())]
    top = elmo.layers(*pad([elmo.spell(words) for words in sentences], elmo))[-1]
    for row, words in enumerate(sentences):
        with h5py.File(real_data / f"elmo/lm_embeddings_{row}.hdf5") as expected:
            both_ways = np.concatenate(expected["0"][()], axis=1)
        np.testing.assert_allclose(top[row, : len(words)], both_ways, atol=1e-5)


def test_token_layer_matches_the_reference(elmo, real_data):
    words = (real_data / "elmo/vocab_test.txt").read_text(encoding="utf-8").split()
    ordinary = [row for row, word in enumerate(words) if word not in ("<S>", "</S>")]
    with h5py.File(real_data / "elmo/elmo_token_embeddings.hdf5") as expected:
        found = elmo.characters(elmo.spell(words))
        np.testing.assert_allclose(found[ordinary], expected["embedding"][()][ordinary], atol=1e-5)


def test_layers_start_equally_mixed(elmo):
    batch = pad(elmo.prepare(["a fine film", "x" * 200 + " café", ""]), elmo)
    torch.testing.assert_close(elmo(*batch), elmo.layers(*batch).mean(dim=0))


def test_a_wrong_folder_is_explained(elmo_folder, tmp_path):
    with pytest.raises(FileNotFoundError, match="not a folder"):
        find_pretrained("elmo", tmp_path / "absent")
    (tmp_path / "options.json").write_bytes((elmo_folder / "options.json").read_bytes())
    with pytest.raises(ValueError, match=r"one \.hdf5 file"):
        find_pretrained("elmo", tmp_path)
    (tmp_path / "weights.hdf5").write_bytes((elmo_folder / "lm_weights.hdf5").read_bytes()[:5000])
    with pytest.raises(ValueError, match="not the options and weights of one ELMo"):
        load_encoder(find_pretrained("elmo", tmp_path))
