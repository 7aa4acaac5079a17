"""Classifiers over a feature extractor, which turns (texts, tokens, size) into one vector per text."""

from typing import Any

from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from clausewise.papers.neural.encoders import WordTable
from clausewise.papers.neural.training import Batch, Network

_REVERSALS = (0.05, 0.1, 0.2, 0.4, 0.8, 1.0)  # lambda steps through these within each epoch


class Plain(Network):
    """Words, their features, dropout and a linear layer."""

    def __init__(self, encoder: WordTable, features: Any, n_classes: int, dropout: float = 0.5) -> None:
        super().__init__()
        self.encoder, self.features = encoder, features
        self.output = nn.Sequential(nn.Dropout(dropout), nn.Linear(features.size, n_classes))

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        return self.output(self.features(self.encoder(inputs, lengths), lengths))


def project_away(features: Tensor, common: Tensor) -> Tensor:
    """Return the part of each row of `features` that is orthogonal to the same row of `common`."""
    direction = nn.functional.normalize(common, dim=1, eps=1e-6)
    return features - (features * direction).sum(dim=1, keepdim=True) * direction


def reverse_gradient(x: Tensor, strength: float) -> Tensor:
    """Return x, through which gradients flow back multiplied by -strength."""
    return x.detach() - strength * (x - x.detach())


class FeatureProjection(Plain):
    """Qin et al. (2020): classify what is left of the features once those common to all classes are removed.

    A second extractor is pushed toward the common features by a classifier behind a gradient reversal.
    """

    def __init__(
        self, encoder: WordTable, features: Any, common: Any, n_classes: int, dropout: float = 0.5
    ) -> None:
        super().__init__(encoder, features, n_classes, dropout)
        self.common, self.common_output = common, nn.Linear(common.size, n_classes)
        self.normalise = nn.BatchNorm1d(features.size)

    def _logits_and_common(self, inputs: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        vectors = self.encoder(inputs, lengths)
        common = self.common(vectors, lengths)
        return self.output(self.normalise(project_away(self.features(vectors, lengths), common))), common

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        return self._logits_and_common(inputs, lengths)[0]

    def loss(self, batch: Batch) -> Tensor:
        logits, common = self._logits_and_common(batch.inputs, batch.lengths)
        strength = _REVERSALS[int(batch.elapsed % 1 * len(_REVERSALS))]
        common_logits = self.common_output(reverse_gradient(common, strength))
        return cross_entropy(logits, batch.targets) + cross_entropy(common_logits, batch.targets)
