"""Classifiers on a pretrained transformer: BERT (Devlin et al. 2019) and its label-guided variants."""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from clausewise.papers.baselines.pooling import attend
from clausewise.papers.neural.encoders import TransformerEncoder
from clausewise.papers.neural.training import Network

_PROTOTYPES = 5
_UNITS_PER_CLASS = 10


class FirstToken(Network):
    """A linear layer on the vector of [CLS], or of a decoder's last token."""

    def __init__(self, encoder: TransformerEncoder, n_classes: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.output = nn.Sequential(nn.Dropout(0.1), nn.Linear(encoder.size, n_classes))

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        return self.output(self.encoder.summary(inputs, lengths))


class LabelGuided(Network):
    """Liu et al. (2020): in each of the last layers, each class pools the tokens nearest its prototypes."""

    def __init__(self, encoder: TransformerEncoder, n_classes: int, n_layers: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.prototypes = nn.Parameter(0.02 * torch.randn(n_layers, n_classes, _PROTOTYPES, encoder.size))
        self.output = nn.Sequential(
            nn.Dropout(0.1),
            nn.Linear(n_layers * n_classes * encoder.size, _UNITS_PER_CLASS * n_classes),
            nn.ReLU(),
            nn.Linear(_UNITS_PER_CLASS * n_classes, n_classes),
        )

    def pooled(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """Return (texts, layers, classes, size)."""
        layers, pooled = self.encoder.layers(inputs, lengths)[-len(self.prototypes) :], []
        for vectors, prototypes in zip(layers, self.prototypes, strict=True):
            cosines = torch.einsum("bts,cps->btcp", normalize(vectors, dim=2), normalize(prototypes, dim=2))
            pooled.append(attend(cosines.amax(dim=3), vectors, lengths))
        return torch.stack(pooled, dim=1)

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        return self.output(self.pooled(inputs, lengths).flatten(1))


class SentenceVectors(nn.Module):
    """The mean of a text's token vectors, at unit length, as sentence-transformers' MiniLM defines it."""

    def __init__(self, encoder: TransformerEncoder) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        vectors = self.encoder(inputs, lengths)
        return normalize(attend(torch.zeros_like(vectors[..., :1]), vectors, lengths)[:, 0], dim=1)
