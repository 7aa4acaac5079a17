"""The simplest way to obey the rule: never show the model A."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from clausewise.auditing.sentences import after_marker
from clausewise.features.contrast import marker_places


@dataclass(frozen=True)
class WithoutA:
    """A rule model that reads only what follows the first marker, and all of a text that has none."""

    model: Any
    marker: str

    @property
    def classes_(self) -> np.ndarray:
        return self.model.classes_

    def predict_proba(self, texts: Sequence[str]) -> np.ndarray:
        return self.model.predict_proba([after_marker(text, self.marker) for text in texts])

    def token_weights(self, tokens: list[str], label: Any) -> np.ndarray:
        places = marker_places(tokens, self.marker)
        start = places[0][1] if places else 0
        return np.concatenate([np.zeros(start), self.model.token_weights(tokens[start:], label)])
