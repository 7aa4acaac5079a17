import numpy as np
import pytest

from clausewise import load_vectors

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

WORDS = ["good", "goodly", "bad", "film", "badly", "films"]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    """A tiny BERT with random weights."""
    folder = tmp_path_factory.mktemp("encoder")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "good", "bad", "film", "##ly", "##s"]
    transformers.BertTokenizer(vocab={piece: row for row, piece in enumerate(pieces)}).save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=10, hidden_size=16, num_hidden_layers=1, num_attention_heads=2, intermediate_size=16
    )
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    return folder


def test_cosines_are_those_of_each_word_encoded_alone_and_centred(encoder):
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder)
    model = transformers.AutoModel.from_pretrained(encoder)
    with torch.no_grad():
        alone = [model(**tokenizer(word, return_tensors="pt")).last_hidden_state[0].mean(0) for word in WORDS]
    unit = torch.nn.functional.normalize(torch.stack(alone))
    expected = torch.nn.functional.normalize(unit - unit.mean(0)).numpy()

    vectors = load_vectors(f"hf:{encoder}", words=[*WORDS, "good"])
    assert vectors.index_to_key == WORDS
    np.testing.assert_allclose(vectors.vectors @ vectors.vectors.T, expected @ expected.T, atol=1e-3)


def test_a_folder_without_an_encoder_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"neither a folder with a config\.json"):
        load_vectors(f"hf:{tmp_path}", words=WORDS)
