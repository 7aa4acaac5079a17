"""A Hugging Face text classifier behind scikit-learn's interface. Needs the `neural` extra."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from clausewise._utils.devices import best_device
from clausewise.data import huggingface


class HuggingFaceClassifier:
    """A sequence classifier and its tokenizer. Texts longer than the model allows are cut short."""

    def __init__(self, network: Any, tokenizer: Any = None) -> None:
        config = network.config
        self.name = config.name_or_path or type(network).__name__
        if config.problem_type == "regression":
            raise ValueError(
                f"{self.name} is a regression model, and nothing says where its classes divide. "
                "Pass a function that turns its outputs into labels or probabilities."
            )
        if tokenizer is None and not config.name_or_path:
            raise ValueError("The model's tokenizer is unknown: pass a transformers pipeline that has both.")
        if tokenizer is None:
            tokenizer = huggingface.load_tokenizer(config.name_or_path, network)
        huggingface.check_tokenizer(tokenizer, network, self.name)
        self.network, self.tokenizer = network, tokenizer
        self.limit = huggingface.token_limit(network, tokenizer)
        if config.num_labels > 1:  # a single output is the score of a class that the model does not name
            self.classes_ = [config.id2label[number] for number in range(config.num_labels)]
        self.notes_ = []
        if config.problem_type == "multi_label_classification" and config.num_labels > 1:
            self.notes_ = ["The model can give a text several labels. Only the strongest was taken."]

    @classmethod
    def load(cls, source: str) -> "HuggingFaceClassifier":
        """Load a model by name or from a folder, onto a GPU if there is one."""
        network, tokenizer = huggingface.load_classifier(source)
        return cls(network.to(best_device()), tokenizer)

    @classmethod
    def of_pipeline(cls, pipeline: Any) -> "HuggingFaceClassifier":
        """Take the model and the tokenizer of a text-classification pipeline."""
        if pipeline.task not in (None, "", "text-classification", "sentiment-analysis"):
            raise ValueError(
                f"A {pipeline.task} pipeline is not a text classifier as it stands. "
                "Pass a function that calls it on a list of texts and returns their labels or scores."
            )
        return cls(pipeline.model, pipeline.tokenizer)

    def word_embeddings(self) -> tuple[list[str], np.ndarray]:
        """Return the words that are one token each, and their input embeddings."""
        return huggingface.word_embeddings(self.network, self.tokenizer)

    @torch.inference_mode()
    def decision_function(self, texts: Sequence[str]) -> np.ndarray:
        """Return (texts, classes) logits."""
        network, config = self.network, self.network.config
        encoded = huggingface.token_ids(self.tokenizer, texts, self.limit)
        # A decoder without a padding token refuses to take several texts at once.
        alone = {"n_tokens": 1} if getattr(config.get_text_config(), "pad_token_id", None) is None else {}
        logits, was_training = np.empty((len(encoded), config.num_labels)), network.training
        network.eval()
        try:
            for rows, inputs in huggingface.unpadded_batches(encoded, network.device, **alone):
                output = getattr(network(**inputs, return_dict=True), "logits", None)
                if output is None or output.shape != (len(rows), config.num_labels):
                    raise ValueError(
                        f"A {type(network).__name__} is not a text classifier. "
                        "Choose a model that was fine-tuned for text classification."
                    )
                logits[rows] = output.float().cpu().numpy()
        finally:
            network.train(was_training)
        return logits
