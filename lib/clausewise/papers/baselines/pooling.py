"""Networks that pool word vectors: SWEM (Shen et al. 2018) and LEAM (Wang et al. 2018)."""

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize

from clausewise.papers.neural.encoders import WordTable
from clausewise.papers.neural.training import Batch, Network, token_mask

_HIDDEN = 300


def attend(scores: Tensor, vectors: Tensor, lengths: Tensor) -> Tensor:
    """Pool (texts, tokens, size) into (texts, heads, size) by a softmax of (texts, tokens, heads) scores."""
    padding = ~token_mask(vectors, lengths.clamp(min=1))[..., None]
    return scores.masked_fill(padding, -torch.inf).softmax(dim=1).transpose(1, 2) @ vectors


class MeanAndMax(nn.Module):
    """SWEM's features: the mean and the maximum of the word vectors, under a ReLU layer."""

    size = _HIDDEN

    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden = nn.Sequential(nn.Dropout(0.5), nn.Linear(2 * width, self.size), nn.ReLU())

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        lengths = lengths.clamp(min=1)
        largest = vectors.masked_fill(~token_mask(vectors, lengths)[..., None], -torch.inf).max(dim=1).values
        return self.hidden(torch.cat([vectors.sum(dim=1) / lengths[:, None], largest], dim=1))


class LEAM(Network):
    """Attention by each phrase's similarity to class vectors, initialised from the classes' names."""

    def __init__(self, encoder: WordTable, class_vectors: Tensor) -> None:
        super().__init__()
        n_classes = len(class_vectors)
        self.encoder, self.class_vectors = encoder, nn.Parameter(class_vectors)
        self.phrases = nn.Conv1d(n_classes, n_classes, 55, padding="same")
        self.output = nn.Sequential(
            nn.Dropout(0.5),
            nn.Linear(encoder.size, _HIDDEN),
            nn.ReLU(),
            nn.Dropout(0.5),
            nn.Linear(_HIDDEN, n_classes),
        )

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        vectors = self.encoder(inputs, lengths)
        cosines = normalize(vectors, dim=2) @ normalize(self.class_vectors, dim=1).T  # zero on padding
        scores = self.phrases(cosines.transpose(1, 2)).relu().amax(dim=1)
        return self.output(attend(scores[..., None], vectors, lengths)[:, 0])

    def loss(self, batch: Batch) -> Tensor:
        themselves = torch.arange(len(self.class_vectors), device=self.class_vectors.device)
        return super().loss(batch) + cross_entropy(self.output(self.class_vectors), themselves)
