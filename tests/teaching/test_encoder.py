import json
import shutil
from pathlib import Path

import numpy as np
import pytest

torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")

huggingface_hub = pytest.importorskip("huggingface_hub")
library = pytest.importorskip("sentence_transformers")
layers = pytest.importorskip("sentence_transformers.sentence_transformer.modules")

from clausewise import RuleBook, audit, teach  # noqa: E402
from clausewise.data import huggingface  # noqa: E402
from clausewise.teaching.encoder import SentenceEncoder  # noqa: E402
from clausewise.teaching.teachers import DEFAULT_ENCODER, ClassifierTeacher, EncoderTeacher, fit_teacher  # noqa: E402

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "but", "warm", "dull", "query", ":"]
TEXTS = ["warm", "dull but warm", "warm but dull", "dull dull", ""]
TOKENIZER = transformers.BertTokenizer(vocab={word: number for number, word in enumerate(WORDS)})
SIZES = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
pytestmark = pytest.mark.usefixtures("empty_cache")


def save(folder, kind=transformers.BertModel, seed=0, files=None):
    torch.manual_seed(seed)
    network = kind(
        transformers.BertConfig(vocab_size=10, initializer_range=0.3, max_position_embeddings=1024, **SIZES)
    ).eval()
    network.save_pretrained(folder)
    TOKENIZER.save_pretrained(folder)
    for name, content in (files or {}).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return network


def pooling(settings):
    modules = [
        {"name": kind, "path": path, "type": f"sentence_transformers.models.{kind}"}
        for kind, path in (("Transformer", ""), ("Pooling", "1_Pooling"))
    ]
    return {"modules.json": modules, "1_Pooling/config.json": {"word_embedding_dimension": 8, **settings}}


def stack(folder, *more, limit=None, pool=None, **options):
    """A model of sentence-transformers, saved in `folder`."""
    save(folder / "base")
    first = layers.Transformer(str(folder / "base"), max_seq_length=limit)
    model = library.SentenceTransformer(modules=[first, layers.Pooling(8, **pool or {}), *more], **options)
    model.save(str(folder / "model"), create_model_card=False)
    return model


def in_subfolder(folder):
    model = stack(folder)
    model[0].save_in_root = False
    shutil.rmtree(folder / "model")
    model.save(str(folder / "model"), create_model_card=False)
    assert not (folder / "model/config.json").exists()
    return model


def static(folder):
    model = library.SentenceTransformer(modules=[layers.StaticEmbedding(TOKENIZER, embedding_dim=6)])
    model.save(str(folder / "model"), create_model_card=False)
    return model


@pytest.mark.parametrize(
    ("files", "prefix", "pool"),
    [
        ({}, "", lambda tokens: tokens.mean(dim=0)),
        (pooling({"pooling_mode": "cls"}), "", lambda tokens: tokens[0]),
        ({"README.md": '# Each input text should start with "query: "'}, "query: ", lambda t: t.mean(dim=0)),
        (
            pooling({})
            | {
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


@pytest.mark.parametrize(
    "make",
    [
        lambda folder: stack(folder, layers.Dense(8, 4)),
        lambda folder: stack(folder, truncate_dim=3),
        lambda folder: stack(folder, limit=1024),
        lambda folder: stack(
            folder,
            pool={"pooling_mode": "cls", "include_prompt": False},
            prompts={"a": "query: "},
            default_prompt_name="a",
        ),
        in_subfolder,
        static,
    ],
)
def test_the_vectors_are_those_of_sentence_transformers(tmp_path, make):
    texts = [*TEXTS[:4], "warm " * 520 + "dull " * 480]
    expected = make(tmp_path).encode(texts, normalize_embeddings=True)
    teacher = fit_teacher(tmp_path / "model", texts, list("aabba"))
    np.testing.assert_allclose(teacher.model.encode(texts), expected, atol=0.03)
    assert teacher.word_vectors.words == ([] if make is static else WORDS[5:9])


def test_a_decoder_without_a_padding_token_is_an_encoder_too(tmp_path):
    vocabulary = {piece: number for number, piece in enumerate(["<|endoftext|>", "Ġ", "a", "b", "Ġa"])}
    transformers.GPT2Tokenizer(vocab=vocabulary, merges=[("Ġ", "a")]).save_pretrained(tmp_path / "gpt")
    config = transformers.GPT2Config(vocab_size=5, n_embd=8, n_layer=1, n_head=1)
    transformers.GPT2Model(config).save_pretrained(tmp_path / "gpt")
    vectors = SentenceEncoder(str(tmp_path / "gpt")).encode(["a b a", "", "b"])
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=0.01)


def test_a_layer_without_safetensors_is_refused(tmp_path):
    stack(tmp_path, layers.Dense(8, 4))
    (tmp_path / "model/2_Dense/model.safetensors").rename(tmp_path / "model/2_Dense/pytorch_model.bin")
    with pytest.raises(ValueError, match=r"has 2_Dense/pytorch_model\.bin"):
        fit_teacher(tmp_path / "model", TEXTS, list("aabba"))


@pytest.mark.parametrize(
    ("folder", "prefix"), [("e5-small-vs-others/bert", ""), ("my-e5-base-v2", "query: ")]
)
def test_only_a_models_own_name_gives_it_the_prefix_of_e5(tmp_path, folder, prefix):
    save(tmp_path / folder)
    assert SentenceEncoder(str(tmp_path / folder)).prefix == prefix


def test_a_copy_of_the_default_teacher_keeps_its_prefix(tmp_path):
    if not (cached := huggingface_hub.try_to_load_from_cache(DEFAULT_ENCODER, "model.safetensors")):
        pytest.skip("the default teacher has not been downloaded")
    for part in huggingface.load_encoder(str(Path(cached).parent)):
        part.save_pretrained(tmp_path / "offline")
    assert SentenceEncoder(str(tmp_path / "offline")).prefix == "query: "


@pytest.mark.parametrize("use", [audit, fit_teacher])
def test_a_setfit_model_is_named(tmp_path, use):
    save(tmp_path / "model", files={"model_head.pkl": "", "config_setfit.json": {}})
    with pytest.raises(ValueError, match=r"is a SetFit model.*pass that object"):
        use(tmp_path / "model", TEXTS, list("aabba"))


def test_a_text_is_encoded_once_for_each_set_of_weights(tmp_path):
    save(tmp_path / "model")
    first = SentenceEncoder(str(tmp_path / "model")).encode([*TEXTS, "warm " * 1100])
    moved = SentenceEncoder(str(shutil.copytree(tmp_path / "model", tmp_path / "moved")))
    moved.model.encode = lambda **_: pytest.fail("encoded again")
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
