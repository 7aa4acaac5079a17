"""Rule distillation of Hu et al. (2016), "Harnessing Deep Neural Networks with Logic Rules".

The rule says that an A-but-B sentence has the sentiment of B. With p the student's probability of the second
class and b its probability for B alone:

    logit q = logit p + gain * (2b - 1)      on A-but-B sentences, and q = p on all others
    loss    = (1 - pi) CE(label, p) + pi CE(q, p)
    pi      = 1 - decay ** epochs completed
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy.special import expit
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from clausewise.neural.training import Batch, Network, predict_logits


def teacher_shift(network: Network, b_parts: Sequence[Tensor | None], gain: float) -> np.ndarray:
    """Return what the teacher adds to each logit. A text that is not A-but-B has None for its B part."""
    shift = np.zeros(len(b_parts))
    present = {row: part for row, part in enumerate(b_parts) if part is not None}
    if present:
        b = expit(predict_logits(network, list(present.values()))[:, 1])
        shift[list(present)] = gain * (2 * b - 1)
    return shift


@dataclass(frozen=True)
class DistillationLoss:
    """The loss above, for a network whose logits are (0, z). No gradient passes through q or b."""

    network: Network
    b_parts: Sequence[Tensor | None]  # one per training example
    gain: float
    decay: float

    def __call__(self, batch: Batch) -> Tensor:
        shift = teacher_shift(self.network, [self.b_parts[row] for row in batch.rows], self.gain)
        self.network.train()  # b was computed without dropout
        logit = self.network(batch.inputs, batch.lengths)[:, 1]
        q = torch.sigmoid(logit.detach() + logit.new_tensor(shift))
        pi = 1 - self.decay**batch.elapsed
        return (1 - pi) * cross_entropy(logit, batch.targets.float()) + pi * cross_entropy(logit, q)
