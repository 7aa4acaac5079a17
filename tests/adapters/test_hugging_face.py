import json
import shutil

import numpy as np
import pytest

torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")

from clausewise import load_vectors  # noqa: E402
from clausewise.adapters.models import adapt  # noqa: E402
from clausewise.data import huggingface  # noqa: E402
from clausewise.papers.baselines.bert import FirstToken  # noqa: E402
from clausewise.papers.neural.encoders import TransformerEncoder  # noqa: E402
from clausewise.papers.neural.pretrained import find_pretrained  # noqa: E402

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "but", "warm", "dull"]
TEXTS = ["warm", "dull but warm", "warm but dull", "dull dull"]
SIZES = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
TOKENIZER = transformers.BertTokenizer(vocab={word: number for number, word in enumerate(WORDS)})


def bert(kind=transformers.BertForSequenceClassification, **settings):
    torch.manual_seed(0)
    return kind(transformers.BertConfig(vocab_size=8, initializer_range=1.0, **SIZES, **settings)).eval()


def save(network, folder, tokenizer=TOKENIZER):
    network.save_pretrained(folder)
    if tokenizer:
        tokenizer.save_pretrained(folder)
    return folder


def assert_same(model, network):
    with torch.no_grad():
        inputs = [torch.tensor([TOKENIZER(text)["input_ids"]]) for text in TEXTS]
        expected = torch.cat([network.eval()(input_ids=ids).logits for ids in inputs]).softmax(dim=1)
    adapted = adapt(model, TEXTS)
    np.testing.assert_allclose(adapted.probabilities(TEXTS), expected, atol=1e-5)
    assert np.isfinite(adapted.probabilities(["", "warm " * 700])).all()


def test_a_folder_a_pipeline_and_a_model_agree(tmp_path):
    network = bert(id2label={0: "POSITIVE", 1: "MIXED", 2: "NEGATIVE"})
    pipeline = transformers.pipeline("text-classification", model=str(save(network, tmp_path)))
    for model in (tmp_path, pipeline, pipeline.model):
        assert_same(model, network)
    assert adapt(tmp_path, TEXTS, labels=["neg", "pos"]).classes == ["pos", "MIXED", "neg"]


def test_a_folder_without_its_tokenizer_is_refused_everywhere(tmp_path):
    folder = save(bert(), tmp_path / "mine", tokenizer=None)
    for load in (
        lambda: adapt(folder, TEXTS),
        lambda: adapt(transformers.AutoModelForSequenceClassification.from_pretrained(folder), TEXTS),
        lambda: load_vectors(f"hf:{folder}", words=["warm", "dull"]),
        lambda: TransformerEncoder(find_pretrained("transformer", folder)),
    ):
        with pytest.raises(ValueError, match=r"mine.*tokenizer"):
            load()


@pytest.mark.parametrize("kind", [transformers.BertModel, transformers.BertForTokenClassification])
def test_models_for_other_tasks_are_refused(tmp_path, kind):
    with pytest.raises(ValueError, match="no trained classification head"):
        adapt(save(bert(kind), tmp_path), TEXTS)
    with pytest.raises(ValueError, match="not a text classifier"):
        adapt(kind.from_pretrained(tmp_path), TEXTS)


def test_a_zero_shot_pipeline_is_not_read_as_its_entailment_model():
    network = bert(id2label={0: "contradiction", 1: "entailment"}, label2id={"entailment": 1})
    pipeline = transformers.pipeline("zero-shot-classification", model=network, tokenizer=TOKENIZER)
    with pytest.raises(ValueError, match="Pass a function that calls it"):
        adapt(pipeline, TEXTS)
    assert adapt(lambda texts: pipeline(texts, ["warm", "dull"]), TEXTS).classes == ["dull", "warm"]


@pytest.mark.parametrize(("problem_type", "level"), [("regression", 0.7), (None, 0.7), (None, 0.25)])
def test_a_regression_head_is_refused(tmp_path, problem_type, level):
    network = bert(num_labels=1, problem_type=problem_type)
    network.classifier.weight.data *= 0.02
    network.classifier.bias.data[:] = level
    with pytest.raises(ValueError, match="regression"):
        adapt(save(network, tmp_path), TEXTS, labels=[0, 1])


def test_models_without_a_limit_with_an_offset_or_with_nested_settings():
    text = {"vocab_size": 8, "head_dim": 8, "num_key_value_heads": 1, "max_position_embeddings": 30, **SIZES}
    vision = {"image_size": 4, "patch_size": 2, **SIZES}
    configs = [
        transformers.XLNetConfig(vocab_size=8, d_model=8, n_layer=1, n_head=1, d_inner=8),
        transformers.RobertaConfig(vocab_size=8, max_position_embeddings=20, **SIZES),
        transformers.GPT2Config(vocab_size=8, n_embd=8, n_layer=1, n_head=1, n_positions=20),
        transformers.Gemma3Config(text_config=text, vision_config=vision, mm_tokens_per_image=4),
    ]
    for config in configs:
        network = transformers.AutoModelForSequenceClassification.from_config(config)
        assert_same(transformers.pipeline("text-classification", model=network, tokenizer=TOKENIZER), network)


def test_a_subclass_is_read_as_an_object_and_refused_as_a_folder(tmp_path):
    class Scaled(transformers.BertForSequenceClassification):
        def __init__(self, config):
            super().__init__(config)
            self.scale = torch.nn.Parameter(torch.tensor(-2.0))

        def forward(self, **inputs):
            output = super().forward(**inputs)
            output.logits = output.logits * self.scale
            return output

    network = bert(Scaled)
    network.config.name_or_path = str(save(network, tmp_path))
    assert_same(network, network)
    with pytest.raises(ValueError, match="Scaled, which has layers of its own"):
        adapt(tmp_path, TEXTS)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_lora_classifiers(tmp_path):
    peft = pytest.importorskip("peft")
    base = save(bert(transformers.BertModel), tmp_path / "base")

    def tuned(task):
        network = transformers.AutoModelForSequenceClassification.from_pretrained(base, num_labels=3)
        return peft.get_peft_model(network, peft.LoraConfig(task_type=task, r=2, init_lora_weights=False))

    network = tuned("SEQ_CLS")
    assert_same(network, network)
    assert_same(save(network, tmp_path / "lora", tokenizer=None), network)
    with pytest.raises(ValueError, match="no trained classification head"):
        adapt(save(tuned(None), tmp_path / "headless"), TEXTS)


def test_a_decoder_as_a_baseline_reads_the_whole_text(tmp_path):
    config = transformers.GPT2Config(vocab_size=8, n_embd=8, n_layer=1, n_head=1)
    encoder = TransformerEncoder(
        find_pretrained("transformer", save(transformers.GPT2Model(config), tmp_path))
    )
    inputs, lengths = torch.tensor([[6, 5, 7], [6, 7, 0], [6, 7, 5]]), torch.tensor([3, 2, 2])
    logits = FirstToken(encoder, 2).eval()(inputs, lengths)
    assert not torch.allclose(logits[0], logits[1])
    assert torch.allclose(logits[1], logits[2])
    folder = save(bert(transformers.BertModel), tmp_path / "bert")
    assert not TransformerEncoder(find_pretrained("transformer", folder)).causal


def test_a_study_carries_the_files_of_any_tokenizer(tmp_path):
    (tmp_path / "vocab.txt").write_text("warm 2\ndull 1\n")
    (tmp_path / "bpe.codes").write_text("w a 1\n")
    tokenizer = transformers.PhobertTokenizer(str(tmp_path / "vocab.txt"), str(tmp_path / "bpe.codes"))
    folder = save(bert(transformers.BertModel), tmp_path / "model", tokenizer)
    encoder = TransformerEncoder(find_pretrained("transformer", folder))
    assert encoder.prepare(["warm"])[0].tolist() == tokenizer("warm")["input_ids"]


def test_a_hub_model_without_safetensors_never_reaches_transformers(tmp_path, monkeypatch):
    (save(bert(), tmp_path) / "model.safetensors").rename(tmp_path / "pytorch_model.bin")
    monkeypatch.setattr(
        huggingface, "hf_hub_download", lambda _, name: (tmp_path / name).resolve(strict=True)
    )
    for kind in (transformers.AutoModel, transformers.AutoModelForSequenceClassification):
        monkeypatch.setattr(kind, "from_pretrained", lambda *_, **__: pytest.fail("may open a pull request"))
    for load in (huggingface.load_classifier, huggingface.load_encoder):
        with pytest.raises(ValueError, match="No safetensors weights were found for someone/old-model"):
            load("someone/old-model")


def test_a_models_own_code_is_not_run(tmp_path):
    folder = save(bert(), tmp_path / "custom")
    (folder / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    classes = {"AutoConfig": "mine.Config", "AutoModelForSequenceClassification": "mine.Model"}
    (folder / "config.json").write_text(json.dumps({"model_type": "mine", "auto_map": classes}))
    with pytest.raises(ValueError, match="needs code of its own"):
        adapt(folder, TEXTS)
    assert not (tmp_path / "ran").exists()


def test_damaged_and_foreign_weights_are_named(tmp_path):
    folder = save(bert(), tmp_path / "model")
    other = transformers.GPT2Model(transformers.GPT2Config(vocab_size=8, n_embd=8, n_layer=1, n_head=1))
    shutil.copy(save(other, tmp_path / "other") / "model.safetensors", folder)
    with pytest.raises(ValueError, match="lacks weights such as"):
        huggingface.load_encoder(str(folder))
    (folder / "model.safetensors").write_bytes(b"version https://git-lfs")
    with pytest.raises(ValueError, match="model cannot be loaded"):
        adapt(folder, TEXTS)
