"""The one place that opens Hugging Face models, by name or from a folder. Needs the `neural` extra.

Only safetensors weights are read, none of a model's own code is run, and nothing is written to the hub.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors import SafetensorError, safe_open
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer
from transformers.utils import logging

from clausewise._utils.extras import Unavailable

_TOKENS_PER_BATCH = 2048
_DEFAULT_LIMIT = 512  # tokens, for models such as XLNet that state no limit
_OTHER_TASKS = re.compile(r"For(TokenClassification|MultipleChoice|QuestionAnswering)")


class NoHead(ValueError):
    """The model was not trained to classify texts, though it may serve as an encoder."""


def find_file(source: str, name: str) -> Path | None:
    """Return one file of a model, downloaded if need be, or None if it cannot be had."""
    if Path(source).is_dir():
        return Path(source, name) if Path(source, name).is_file() else None
    try:
        with _quiet():
            return Path(hf_hub_download(source, name))
    except Exception:  # the client's errors for a wrong name, a missing file and no network share no base
        return None


def read_settings(source: str, name: str) -> Any:
    """Return one JSON file of a model, or an empty dict if it has none."""
    path = find_file(source, name)
    return json.loads(path.read_bytes()) if path else {}


def load_classifier(source: str) -> tuple[Any, Any]:
    """Return a trained text classifier and its tokenizer. It may be a LoRA adapter."""
    if find_file(source, "config_setfit.json") or find_file(source, "model_head.pkl"):
        raise ValueError(
            f"{source} is a SetFit model, whose head is a pickle and is never opened here. If you trust it, "
            "load it with setfit.SetFitModel.from_pretrained, and pass that object."
        )
    if not _starts_with_transformer(source):
        raise NoHead(
            f"{source} is a sentence encoder. Choose a model that was fine-tuned for text classification."
        )
    adapter, options = read_settings(source, "adapter_config.json"), {}
    saved_as = " ".join(read_settings(source, "config.json").get("architectures") or [])
    if adapter and (n_labels := _adapter_outputs(source)):
        options["num_labels"] = n_labels  # an adapter's settings leave it out
    network, loading = _load_network(source, AutoModelForSequenceClassification, **options)
    base = read_settings(adapter["base_model_name_or_path"], "config.json") if adapter else {}
    headless = adapter and not options and type(network).__name__ not in base.get("architectures", [])
    if loading["missing_keys"] or headless or _OTHER_TASKS.search(saved_as):
        raise NoHead(
            f"{source} has no trained classification head for whole texts, so its answers would be random. "
            "Choose a model that was fine-tuned for text classification."
        )
    if loading["unexpected_keys"] and saved_as not in ("", type(network).__name__):
        raise ValueError(
            f"{source} was saved by the class {saved_as}, which has layers of its own. "
            "Load it with that class, and pass a transformers pipeline of the model and its tokenizer."
        )
    return network, load_tokenizer(source, network)


def load_encoder(source: str) -> tuple[Any, Any]:
    """Return a network that gives each token a vector, in single precision, and its tokenizer."""
    network, loading = _load_network(source, AutoModel, dtype=torch.float32)
    unused = ("pooler.", "decoder.")
    if missing := sorted(key for key in loading["missing_keys"] if not key.startswith(unused)):
        raise ValueError(f"{source} lacks weights such as {missing[0]}. Save it again with save_pretrained.")
    tokenizer = load_tokenizer(source, network)
    return network.get_encoder() if network.config.is_encoder_decoder else network, tokenizer


def load_sentence_encoder(source: str) -> Any:
    """Return a SentenceTransformer, on the CPU and in single precision, with all its layers."""
    if not find_spec("sentence_transformers"):
        raise Unavailable("An encoder as teacher needs the 'neural' extra: pip install '.[neural]'")
    from sentence_transformers import SentenceTransformer

    if _starts_with_transformer(source):
        load_encoder(source)  # for its checks: the library would make up missing weights or a tokenizer
    for folder in (Path(module["path"]) for module in read_settings(source, "modules.json")):
        safe, other = ((folder / name).as_posix() for name in ("model.safetensors", "pytorch_model.bin"))
        if not find_file(source, safe) and find_file(source, other):
            raise ValueError(
                f"{source} has {other}, and only safetensors weights are read. If you trust it, load it with "
                "sentence-transformers, and pass that object."
            )
    options: dict[str, Any] = {
        "model_kwargs": {"use_safetensors": True, "dtype": torch.float32},
        "trust_remote_code": False,
    }
    with _quiet():
        model = SentenceTransformer(source, device="cpu", local_files_only=Path(source).is_dir(), **options)
    if (network := model.transformers_model) is not None:
        check_tokenizer(model.tokenizer, network, source)
        model.max_seq_length = token_limit(network, model.tokenizer)
        model.tokenizer.pad_token = model.tokenizer.pad_token or model.tokenizer.eos_token
    return model


def load_tokenizer(source: str, network: Any) -> Any:
    """Return a model's tokenizer, or that of its base model for an adapter that was saved without one."""
    adapter = read_settings(source, "adapter_config.json")
    if adapter and not find_file(source, "tokenizer_config.json"):
        source = adapter["base_model_name_or_path"]
    try:
        with _quiet():
            tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
    except ImportError as error:
        raise Unavailable(f"The tokenizer of {source} needs another package: {_brief(error)}") from error
    except (OSError, TypeError, ValueError) as error:
        raise ValueError(
            f"The tokenizer of {source} cannot be loaded: {_brief(error)}\n"
            "Save it beside the model with tokenizer.save_pretrained."
        ) from error
    check_tokenizer(tokenizer, network, source)
    return tokenizer


def check_tokenizer(tokenizer: Any, network: Any, source: str) -> None:
    """Refuse another model's tokenizer, and the empty one that transformers makes when files are missing."""
    words = set(tokenizer.get_vocab()) - {*tokenizer.all_special_tokens, *tokenizer.get_added_vocab()}
    size = getattr(network.config.get_text_config(), "vocab_size", len(words))
    if not 1 < len(words) <= size:
        problem = "has no tokenizer" if len(words) <= 1 else "has the tokenizer of another model"
        raise ValueError(f"{source} {problem}. Save its own beside it with tokenizer.save_pretrained.")


def token_limit(network: Any, tokenizer: Any) -> int:
    """Return the most tokens that the model reads."""
    positions = getattr(network.config.get_text_config(), "max_position_embeddings", None) or -1
    if positions <= 0:
        return min(tokenizer.model_max_length, _DEFAULT_LIMIT)
    # RoBERTa and its relatives number positions from after the padding index.
    tables = [module for name, module in network.named_modules() if name.endswith(".position_embeddings")]
    padding = getattr(tables[0], "padding_idx", None) if tables else None
    return min(tokenizer.model_max_length, positions - (0 if padding is None else padding + 1))


def token_ids(tokenizer: Any, texts: Sequence[str], limit: int) -> list[list[int]]:
    """Return at least one and at most `limit` tokens for each text."""
    encoded = tokenizer(list(texts), truncation=True, max_length=limit)["input_ids"] if len(texts) else []
    return [ids or [tokenizer.eos_token_id or 0] for ids in encoded]  # GPT-2 gives an empty text no token


def word_embeddings(network: Any, tokenizer: Any) -> tuple[list[str], np.ndarray]:
    """Return the words that are one token each, in the tokenizer's order, and their input embeddings."""
    table = network.get_input_embeddings().weight
    numbers = [[number] for number in range(min(len(tokenizer), len(table)))]
    pieces = [piece.strip() for piece in tokenizer.batch_decode(numbers)]
    # A piece from inside a word is another token, or several, once it follows a space.
    again = tokenizer([f" {piece}" for piece in pieces], add_special_tokens=False)["input_ids"]
    rows = [row for row, piece in enumerate(pieces) if piece.isalpha() and again[row] == [row]]
    return [pieces[row] for row in rows], table.detach()[rows].float().cpu().numpy()


def unpadded_batches(
    encoded: list[list[int]], device: Any, n_tokens: int = _TOKENS_PER_BATCH
) -> Iterator[tuple[list[int], dict[str, torch.Tensor]]]:
    """Yield row numbers and the network's arguments, for batches of texts that have the same length."""
    by_length = defaultdict(list)
    for row, ids in enumerate(encoded):
        by_length[len(ids)].append(row)
    for length, rows in by_length.items():
        size = max(1, n_tokens // length)
        for start in range(0, len(rows), size):
            batch = rows[start : start + size]
            inputs = torch.tensor([encoded[row] for row in batch], device=device)
            yield batch, {"input_ids": inputs, "attention_mask": torch.ones_like(inputs)}


def _load_network(source: str, kind: Any, **options: Any) -> tuple[Any, dict[str, Any]]:
    _check_weights(source)
    try:
        with _quiet():
            network, loading = kind.from_pretrained(
                source, output_loading_info=True, use_safetensors=True, trust_remote_code=False, **options
            )
    except (OSError, RuntimeError, SafetensorError, ValueError) as error:
        if "trust_remote_code" in str(error):
            raise ValueError(
                f"{source} needs code of its own, which is never run here. "
                "Load it yourself, and pass a function from texts to probabilities."
            ) from error
        failure = NoHead if "Unrecognized configuration class" in str(error) else ValueError
        raise failure(f"The Hugging Face model {source} cannot be loaded: {_brief(error)}") from error
    return network.eval(), loading


def _starts_with_transformer(source: str) -> bool:
    """Tell whether transformers can open the folder, unlike some that sentence-transformers saves."""
    modules = read_settings(source, "modules.json")
    return not modules or (modules[0]["type"].endswith("Transformer") and modules[0]["path"] in ("", "."))


def _check_weights(source: str) -> None:
    """Look for safetensors first: without them, transformers asks a service to open a pull request."""
    if not find_file(source, "config.json"):
        if adapter := read_settings(source, "adapter_config.json"):
            if not find_file(source, "adapter_model.safetensors"):
                raise ValueError(f"{source} has no safetensors weights. Save it again with save_pretrained.")
            return _check_weights(adapter["base_model_name_or_path"])
        raise FileNotFoundError(
            f"{source!r} is neither a folder with a config.json nor a Hugging Face model that can be "
            "downloaded. Check the name and the network, and log in if the model is private."
        )
    if not (find_file(source, "model.safetensors") or find_file(source, "model.safetensors.index.json")):
        raise ValueError(
            f"No safetensors weights were found for {source}, and other formats can run code. "
            "If you trust it, load it with transformers, call save_pretrained, and give that folder."
        )
    return None


def _adapter_outputs(source: str) -> int:
    """Return the number of outputs of the head that an adapter holds, or 0 if it holds none."""
    if not (path := find_file(source, "adapter_model.safetensors")):
        return 0
    with safe_open(path, "pt") as file:
        names = file.keys()
        heads = [name for name in names if re.search(r"\.(classifier(\.out_proj)?|score)\.weight$", name)]
        return file.get_slice(heads[0]).get_shape()[0] if heads else 0


def _brief(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0][:200]


@contextmanager
def _quiet() -> Iterator[None]:
    """Hide progress bars and the table of unused weights."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
