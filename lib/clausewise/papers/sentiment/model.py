"""A fitted sentiment network as a plain value. Importing needs no torch."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import softmax

from clausewise._utils.extras import require
from clausewise.data.tokens import as_texts
from clausewise.papers.neural.pretrained import Pretrained

if TYPE_CHECKING:
    from clausewise.papers.neural.cnn import KimCNN


@dataclass(frozen=True)
class FittedCNN:
    """A trained sentiment CNN. It holds only data, and builds its network when it first predicts."""

    classes: tuple[str, ...]
    weights: bytes = field(repr=False)  # safetensors; a frozen pretrained encoder is left out
    words: str = field(repr=False)  # the rows of a word table, as JSON
    pretrained: Pretrained | None

    @property
    def classes_(self) -> np.ndarray:
        return np.array(self.classes)

    @cached_property
    def _network(self) -> "KimCNN":
        require("neural", "A sentiment CNN")
        from clausewise.papers.sentiment.fitting import restore

        return restore(self.weights, self.words, self.pretrained)

    def __getstate__(self) -> dict[str, Any]:
        return {setting.name: getattr(self, setting.name) for setting in fields(self)}

    def predict_proba(self, texts: Sequence[str]) -> np.ndarray:
        """Return (texts, 2) probabilities, in the order of `classes_`. Large batches are the fastest."""
        network: Any = self._network
        from clausewise.papers.neural.training import predict_logits

        if not (texts := as_texts(texts)):
            return np.empty((0, 2))
        return softmax(predict_logits(network, network.encoder.prepare(texts)), axis=1)

    def predict(self, texts: Sequence[str]) -> np.ndarray:
        return self.classes_[self.predict_proba(texts).argmax(axis=1)]
