"""LSTM classifiers."""

import torch
from torch import Tensor, nn

from clausewise.papers.neural.training import mirrored


class LastState(nn.Module):
    """An LSTM's output at the last real token. With `both_ways`, also that of one that reads backwards.

    Its units start out remembering up to `span` tokens (Tallec and Ollivier 2018). With torch's own biases
    they forget within a few, and a long text's opening takes dozens of epochs to reach the last state.
    """

    def __init__(self, size: int, units: int, span: int, layers: int = 1, both_ways: bool = False) -> None:
        super().__init__()
        # Two plain LSTMs, because packed sequences are several times slower on a CPU.
        self.ways = nn.ModuleList(
            nn.LSTM(size, units, layers, batch_first=True) for _ in range(1 + both_ways)
        )
        self.size = units * len(self.ways)
        for name, bias in self.ways.named_parameters():
            if "bias_ih" in name:
                input_gate, forget_gate, _, _ = bias.data.chunk(4)
                memory = torch.empty(units).uniform_(1, span).log()
                forget_gate += memory
                input_gate -= memory

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        last = torch.arange(len(vectors), device=vectors.device), (lengths - 1).clamp(min=0)
        states = [
            lstm(mirrored(vectors, lengths) if way else vectors)[0][last]
            for way, lstm in enumerate(self.ways)
        ]
        return torch.cat(states, dim=1)
