"""The sentence classifier of Kim (2014), "Convolutional Neural Networks for Sentence Classification"."""

import torch
from torch import Tensor, nn

from clausewise.papers.neural.encoders import WordTable
from clausewise.papers.neural.training import Network, token_mask

WIDTHS = (3, 4, 5)
N_FILTERS = 100
_REPEATS = 8  # of the mean word in a batch, from which it pays to filter each word once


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
        # Every text is filled with zeros up to the widest filter. Windows beyond that are batch padding.
        filled, features = lengths.clamp(min=max(WIDTHS)), []
        for width, windows in zip(WIDTHS, self._windows(inputs, lengths), strict=True):
            windows = windows.masked_fill(~token_mask(windows, filled - width + 1)[..., None], -torch.inf)
            # Both give the maximum. The quicker would share a gradient among equal windows.
            features.append((windows.max(dim=1).values if self.training else windows.amax(dim=1)).relu())
        logits = self.output(self.dropout(torch.cat(features, dim=1)))
        return nn.functional.pad(logits, (1, 0)) if logits.shape[1] == 1 else logits

    def _windows(self, inputs: Tensor, lengths: Tensor) -> list[Tensor]:
        """Return each convolution's outputs, (texts, windows, filters)."""
        short = max(0, max(WIDTHS) - inputs.shape[1])
        if isinstance(self.encoder, WordTable) and not self.training:
            words, places = nn.functional.pad(inputs, (0, short)).unique(return_inverse=True)
            if _REPEATS * len(words) <= places.numel():
                return [_by_word(layer, self.encoder.table(words), places) for layer in self.convolutions]
        vectors = inputs if self.encoder is None else self.encoder(inputs, lengths)
        vectors = (vectors * token_mask(vectors, lengths)[..., None]).transpose(1, 2)
        vectors = nn.functional.pad(vectors, (0, short)).contiguous()
        return [convolution(vectors).transpose(1, 2) for convolution in self.convolutions]

    def constrain(self) -> None:
        if self.max_norm is not None:
            self.output.weight.data.renorm_(2, 0, self.max_norm)


def _by_word(convolution: nn.Module, vectors: Tensor, places: Tensor) -> Tensor:
    """Convolve texts given as `places` in `vectors`: filter each word once, and add up each window."""
    weight, bias = convolution.get_parameter("weight"), convolution.get_parameter("bias")
    width = weight.shape[2]
    parts = (vectors @ weight).permute(1, 2, 0).flatten(0, 1).contiguous()  # (word and offset, filter)
    rows = places.unfold(1, width, 1) * width + torch.arange(width, device=places.device)
    sums = nn.functional.embedding_bag(rows.flatten(0, 1), parts, mode="sum")
    return sums.add_(bias).unflatten(0, rows.shape[:2])
