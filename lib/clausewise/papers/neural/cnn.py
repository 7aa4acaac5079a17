"""The sentence classifier of Kim (2014), "Convolutional Neural Networks for Sentence Classification"."""

import torch
from torch import Tensor, nn

from clausewise.papers.neural.training import Network, token_mask

WIDTHS = (3, 4, 5)
N_FILTERS = 100


class KimCNN(Network):
    """Convolutions of three widths over token vectors, each filter's maximum, dropout and a linear layer.

    `encoder` turns a batch into (texts, tokens, size) vectors; without one the inputs are such vectors
    already. One output is a sigmoid unit, returned as the logits (0, z) so that a softmax reads it.
    """

    def __init__(
        self, encoder: nn.Module | None, size: int, n_outputs: int, max_norm: float | None = None
    ) -> None:
        super().__init__()
        self.encoder = encoder
        self.convolutions = nn.ModuleList(nn.Conv1d(size, N_FILTERS, width) for width in WIDTHS)
        self.dropout = nn.Dropout(0.5)
        self.output = nn.Linear(N_FILTERS * len(WIDTHS), n_outputs)
        self.max_norm = max_norm

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        vectors = inputs if self.encoder is None else self.encoder(inputs, lengths)
        vectors = (vectors * token_mask(vectors, lengths)[..., None]).transpose(1, 2)
        # Every text is filled with zeros up to the widest filter. Windows beyond that are batch padding.
        vectors = nn.functional.pad(vectors, (0, max(0, max(WIDTHS) - vectors.shape[2]))).contiguous()
        filled = lengths.clamp(min=max(WIDTHS))
        features = []
        for width, convolution in zip(WIDTHS, self.convolutions, strict=True):
            windows = convolution(vectors).transpose(1, 2)  # (texts, windows, filters)
            outside = ~token_mask(windows, filled - width + 1)[..., None]
            features.append(windows.masked_fill(outside, -torch.inf).max(dim=1).values.relu())
        logits = self.output(self.dropout(torch.cat(features, dim=1)))
        return nn.functional.pad(logits, (1, 0)) if logits.shape[1] == 1 else logits

    def constrain(self) -> None:
        if self.max_norm is not None:
            self.output.weight.data.renorm_(2, 0, self.max_norm)
