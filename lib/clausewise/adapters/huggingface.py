"""A Hugging Face text classifier behind scikit-learn's interface."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer
from transformers.utils import logging

_TOKENS_PER_BATCH = 2048


class HuggingFaceClassifier:
    """A sequence classifier and its tokenizer. Texts longer than the model allows are cut short."""

    def __init__(self, network: Any, tokenizer: Any = None) -> None:
        if not type(network).__name__.endswith("ForSequenceClassification"):
            raise ValueError(f"A {type(network).__name__} is not a text classifier.")
        if tokenizer is None and not network.name_or_path:
            raise ValueError("The model's tokenizer is unknown: pass a transformers pipeline that has both.")
        self.network = network
        self.tokenizer = (
            AutoTokenizer.from_pretrained(network.name_or_path) if tokenizer is None else tokenizer
        )
        config = network.config
        if config.num_labels > 1:  # a single output is the score of a class that the model does not name
            self.classes_ = [config.id2label[number] for number in range(config.num_labels)]

    @classmethod
    def load(cls, source: str) -> "HuggingFaceClassifier":
        """Load a model by name or from a folder, onto a GPU if there is one. None of its own code is run."""
        verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            network, loading = AutoModelForSequenceClassification.from_pretrained(
                source, output_loading_info=True, use_safetensors=True, trust_remote_code=False
            )
            tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        except OSError as error:
            raise FileNotFoundError(
                f"{source!r} is neither a saved model nor a Hugging Face model that can be loaded: "
                + str(error).splitlines()[0]
            ) from error
        finally:
            logging.set_verbosity(verbosity)
            if bars:
                logging.enable_progress_bar()
        if loading["missing_keys"]:
            raise ValueError(
                "This model has no trained classification head, so its answers would be random. "
                "Choose one that was fine-tuned for text classification."
            )
        return cls(network.to("cuda" if torch.cuda.is_available() else "cpu"), tokenizer)

    @torch.inference_mode()
    def decision_function(self, texts: Sequence[str]) -> np.ndarray:
        """Return (texts, classes) logits. Texts of one length share a batch, so nothing is padded."""
        config, tokenizer = self.network.config, self.tokenizer
        # RoBERTa spends two of its positions on an offset.
        limit = min(tokenizer.model_max_length, getattr(config, "max_position_embeddings", 514) - 2)
        encoded = tokenizer(list(texts), truncation=True, max_length=limit)["input_ids"]
        encoded = [ids or [tokenizer.eos_token_id] for ids in encoded]  # GPT-2 makes nothing of an empty text
        by_length = defaultdict(list)
        for row, ids in enumerate(encoded):
            by_length[len(ids)].append(row)
        logits, was_training = np.empty((len(encoded), config.num_labels)), self.network.training
        self.network.eval()
        for length, rows in by_length.items():
            # A decoder without a padding token refuses to take several texts at once.
            size = 1 if config.pad_token_id is None else max(1, _TOKENS_PER_BATCH // length)
            for batch in (rows[start : start + size] for start in range(0, len(rows), size)):
                inputs = torch.tensor([encoded[row] for row in batch], device=self.network.device)
                output = self.network(input_ids=inputs, attention_mask=torch.ones_like(inputs))
                logits[batch] = output.logits.float().cpu().numpy()
        self.network.train(was_training)
        return logits
