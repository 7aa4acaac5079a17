"""The small Transformer of Qin et al. (2020), trained from scratch."""

import torch
from torch import Tensor, nn

from clausewise.papers.neural.training import token_mask


def sinusoids(n_positions: int, size: int) -> Tensor:
    angles = torch.arange(n_positions)[:, None] / 10 ** (torch.arange(0, size, 2) / size)
    return torch.stack([angles.sin(), angles.cos()], dim=2).flatten(1)


class _Block(nn.Module):
    """One head of attention, without query, key or value matrices, and a feed-forward layer."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.feed_forward = nn.Sequential(nn.Linear(size, size), nn.ReLU(), nn.Linear(size, size))
        self.after_attention, self.after_feed_forward = nn.LayerNorm(size), nn.LayerNorm(size)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        attended = nn.functional.scaled_dot_product_attention(x, x, x, attn_mask=mask[:, None])
        x = self.after_attention(x + attended)
        return self.after_feed_forward(x + self.feed_forward(x))


class SmallTransformer(nn.Module):
    """Three blocks, whose outputs at `n_positions` positions are concatenated under a ReLU layer."""

    size = 512
    positions: Tensor

    def __init__(self, width: int, n_positions: int) -> None:
        super().__init__()
        self.register_buffer("positions", sinusoids(n_positions, width), persistent=False)
        self.gates = nn.Parameter(torch.zeros(n_positions, 1))  # as in the source, each gate starts at zero
        self.blocks = nn.ModuleList(_Block(width) for _ in range(3))
        self.hidden = nn.Linear(n_positions * width, self.size)

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        x = vectors[:, : len(self.positions)]
        x = x + (self.gates * self.positions)[: x.shape[1]]
        mask = token_mask(x, lengths.clamp(min=1))
        for block in self.blocks:
            x = block(x, mask)
        flat = (x * mask[..., None]).flatten(1)
        # The positions beyond this batch's longest text are zero, so their weights can be left out.
        return nn.functional.linear(flat, self.hidden.weight[:, : flat.shape[1]], self.hidden.bias).relu()
