import json
import shutil

import numpy as np
import pytest

torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")

from clausewise import RuleBook, teach  # noqa: E402
from clausewise.data import huggingface  # noqa: E402
from clausewise.teaching.encoder import SentenceEncoder  # noqa: E402
from clausewise.teaching.teachers import ClassifierTeacher, EncoderTeacher, fit_teacher  # noqa: E402

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "but", "warm", "dull", "query", ":"]
TEXTS = ["warm", "dull but warm", "warm but dull", "dull dull", ""]
TOKENIZER = transformers.BertTokenizer(vocab={word: number for number, word in enumerate(WORDS)})
SIZES = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
pytestmark = pytest.mark.usefixtures("empty_cache")


def save(folder, kind=transformers.BertModel, seed=0, files=None):
    torch.manual_seed(seed)
    network = kind(transformers.BertConfig(vocab_size=10, initializer_range=0.3, **SIZES)).eval()
    network.save_pretrained(folder)
    TOKENIZER.save_pretrained(folder)
    for name, content in (files or {}).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return network


def pooling(settings):
    modules = [{"path": "1_Pooling", "type": "sentence_transformers.models.Pooling"}]
    return {"modules.json": modules, "1_Pooling/config.json": settings}


@pytest.mark.parametrize(
    ("files", "prefix", "pool"),
    [
        ({}, "", lambda tokens: tokens.mean(dim=0)),
        (pooling({"pooling_mode_cls_token": True, "include_prompt": True}), "", lambda tokens: tokens[0]),
        (pooling({"pooling_mode": "lasttoken"}), "", lambda tokens: tokens[-1]),
        (pooling({"pooling_mode_max_tokens": True}), "", lambda tokens: tokens.amax(dim=0)),
        ({"README.md": '# Each input text should start with "query: "'}, "query: ", lambda t: t.mean(dim=0)),
        (
            {
                "config_sentence_transformers.json": {
                    "prompts": {"query": "query: ", "Classification": "but "}
                }
            },
            "but ",
            lambda tokens: tokens.mean(dim=0),
        ),
    ],
)
def test_pooling_and_prefix_are_the_models_own(tmp_path, files, prefix, pool):
    network = save(tmp_path / "model", files=files)
    with torch.no_grad():
        tokens = [network(**TOKENIZER(prefix + text, return_tensors="pt"))[0][0] for text in TEXTS]
    expected = torch.nn.functional.normalize(torch.stack([pool(one) for one in tokens]))
    np.testing.assert_allclose(SentenceEncoder(str(tmp_path / "model")).encode(TEXTS), expected, atol=0.02)


def test_a_text_is_encoded_once_for_each_set_of_weights(tmp_path):
    save(tmp_path / "model")
    first = SentenceEncoder(str(tmp_path / "model")).encode([*TEXTS, "warm " * 700])
    moved = SentenceEncoder(str(shutil.copytree(tmp_path / "model", tmp_path / "moved")))
    moved.network.forward = lambda **_: pytest.fail("encoded again")
    assert (moved.encode(TEXTS[::-1]) == first[-2::-1]).all()
    save(tmp_path / "model", seed=1)
    assert not np.allclose(SentenceEncoder(str(tmp_path / "model")).encode(TEXTS), first[:-1], atol=0.1)


def test_a_damaged_cache_costs_only_time(tmp_path, empty_cache):
    save(tmp_path / "model")
    first = SentenceEncoder(str(tmp_path / "model")).encode(TEXTS)
    next(empty_cache.rglob("*.db")).write_bytes(b"damaged" * 100)
    with pytest.warns(UserWarning, match="cannot be cached") as caught:
        assert (SentenceEncoder(str(tmp_path / "model")).encode(TEXTS) == first).all()
    assert len(caught) == 1


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_folder_is_a_classifier_only_if_it_has_a_trained_head(tmp_path):
    save(tmp_path / "tuned", transformers.BertForSequenceClassification)
    save(tmp_path / "plain", transformers.BertForMaskedLM)
    labels = ["a", "a", "b", "b", "a"]
    assert isinstance(fit_teacher(tmp_path / "tuned", TEXTS), ClassifierTeacher)
    assert fit_teacher(tmp_path / "tuned", TEXTS, classes=["b", "a"]).classes_.tolist() == ["a", "b"]
    assert isinstance(fit_teacher(tmp_path / "plain", TEXTS, labels), EncoderTeacher)
    assert teach(RuleBook(4), TEXTS, labels, teacher=tmp_path / "plain").classes_.tolist() == ["a", "b"]
    with pytest.raises(ValueError, match="plain is an encoder, so it needs some labels"):
        teach(RuleBook(), TEXTS, teacher=tmp_path / "plain")
    for file in (tmp_path / "plain").glob("tokenizer*"):
        file.unlink()
    with pytest.raises(ValueError, match=r"plain.*tokenizer"):
        fit_teacher(tmp_path / "plain", TEXTS, labels)


def test_word_embeddings_are_those_of_whole_words():
    network = transformers.BertModel(transformers.BertConfig(vocab_size=10, **SIZES))
    pieces = transformers.BertTokenizer(vocab={w: n for n, w in enumerate([*WORDS[:7], "##ly", "7", "dull"])})
    words, vectors = huggingface.word_embeddings(network, pieces)
    assert words == ["but", "warm", "dull"]
    assert (vectors == network.get_input_embeddings().weight[[5, 6, 9]].detach().numpy()).all()
    vocabulary = {piece: number for number, piece in enumerate(["<|endoftext|>", "Ġ", "a", "b", "Ġa"])}
    pairs = transformers.GPT2Tokenizer(vocab=vocabulary, merges=[("Ġ", "a")])
    assert huggingface.word_embeddings(network, pairs)[0] == ["a"]
