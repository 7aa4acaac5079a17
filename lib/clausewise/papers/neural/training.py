"""The one training loop of every torch model, and batched inference.

A text is a tensor whose first axis runs over its tokens. Texts of like length share a batch, because
padding costs as much as words do.
"""

import copy
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from clausewise._utils.devices import has_bfloat16

_log = logging.getLogger(__name__)
_BATCHES_PER_POOL = 20  # lengths are sorted within a pool only, so that batches differ between epochs
_INFERENCE_TOKENS = 2048


@dataclass(frozen=True)
class Examples:
    """Texts as tensors, and the class number of each."""

    texts: Sequence[Tensor]
    targets: np.ndarray

    def take(self, rows: np.ndarray) -> "Examples":
        return Examples([self.texts[row] for row in rows], self.targets[rows])


@dataclass(frozen=True)
class Batch:
    """What a loss function is given at each step."""

    rows: np.ndarray  # places in the training examples
    inputs: Tensor  # (texts, tokens, ...), padded with zeros
    lengths: Tensor
    targets: Tensor
    elapsed: float  # epochs completed, with the fraction of the current one


class Network(nn.Module):
    """A classifier: `forward(inputs, lengths)` gives one row of class logits per text."""

    def loss(self, batch: Batch) -> Tensor:
        return nn.functional.cross_entropy(self(batch.inputs, batch.lengths), batch.targets)

    def constrain(self) -> None:
        """Bring the weights back within their limits after a step."""


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Make the block repeatable, and leave the caller's random state and thread count as they were."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # the order of a threaded sum depends on the number of threads
    torch.set_flush_denormal(True)  # Adam's averages for rare words decay into denormals, which are slow
    try:
        with torch.random.fork_rng(devices=range(torch.cuda.device_count())):
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads)


def pad(texts: Sequence[Tensor], module: nn.Module) -> tuple[Tensor, Tensor]:
    """Return the texts as one padded tensor, at least one token wide, and their lengths, beside `module`."""
    device = next(module.parameters()).device
    inputs = pad_sequence(list(texts), batch_first=True)
    if inputs.shape[1] == 0:
        inputs = inputs.new_zeros((len(texts), 1, *inputs.shape[2:]))
    return inputs.to(device), torch.tensor([len(text) for text in texts], device=device)


def token_mask(inputs: Tensor, lengths: Tensor) -> Tensor:
    """Return (texts, tokens) Booleans: true on real tokens, false on padding."""
    return torch.arange(inputs.shape[1], device=inputs.device) < lengths[:, None]


def mirrored(vectors: Tensor, lengths: Tensor) -> Tensor:
    """Reverse each text within its own length, so that padding still comes last."""
    steps = torch.arange(vectors.shape[1], device=vectors.device)
    places = torch.where(token_mask(vectors, lengths), lengths[:, None] - 1 - steps, steps)
    return vectors.take_along_dim(places[..., None], dim=1)


def sorted_batches(texts: Sequence[Tensor], n_tokens: int = _INFERENCE_TOKENS) -> Iterator[np.ndarray]:
    """Yield the rows of batches of about `n_tokens` tokens, longest texts first."""
    lengths = np.array([len(text) for text in texts], dtype=int)
    order = np.argsort(-lengths, kind="stable")
    start = 0
    while start < len(order):
        size = max(1, n_tokens // max(8, lengths[order[start]]))
        yield order[start : start + size]
        start += size


def predict_logits(network: nn.Module, texts: Sequence[Tensor]) -> np.ndarray:
    """Return (texts, classes) logits, without dropout, in the order of `texts`, which must not be empty."""
    network.eval()
    batches = list(sorted_batches(texts))
    # A teacher asks in the middle of a training step, which may be in mixed precision.
    with torch.inference_mode(), torch.autocast(next(network.parameters()).device.type, enabled=False):
        logits = torch.cat([network(*pad([texts[row] for row in rows], network)) for rows in batches])
    return logits.cpu().numpy().astype(float)[np.argsort(np.concatenate(batches))]


def _shuffled_batches(lengths: np.ndarray, batch_size: int, per_pool: int) -> list[np.ndarray]:
    order = torch.randperm(len(lengths)).numpy()
    pools = np.arange(len(order)) // (batch_size * per_pool)
    order = order[np.lexsort((lengths[order], pools))]
    batches = np.array_split(order, max(1, round(len(order) / batch_size)))  # no last batch of one text
    return [batches[index] for index in torch.randperm(len(batches))]


def best_epoch(history: Sequence[float], min_epochs: int = 1) -> int:
    """Return the epoch, counted from 1, that `train_network` keeps."""
    return min_epochs + int(np.argmax(history[min_epochs - 1 :]))


def train_network(
    network: Network,
    optimiser: torch.optim.Optimizer,
    train: Examples,
    validation: Examples,
    *,
    epochs: int,
    patience: int,
    batch_size: int,
    min_epochs: int = 1,
    anneal: bool = False,
    mixed: bool = False,
    loss: Callable[[Batch], Tensor] | None = None,
) -> list[float]:
    """Train in place, and return the validation accuracy after each epoch.

    Training stops after `patience` epochs without a better validation accuracy, and the network is left
    with the weights of its best epoch from `min_epochs` on. With `anneal` the learning rate climbs during the
    first tenth of the epochs and then falls to zero. With `mixed` the steps use bfloat16 where the device has
    it; weights and predictions stay in 32 bits. Call it inside `seeded`.
    """
    loss = loss or network.loss
    lengths = np.array([len(text) for text in train.texts])
    rates = [group["lr"] for group in optimiser.param_groups]
    device = next(network.parameters()).device
    precision = torch.autocast(device.type, torch.bfloat16, enabled=mixed and has_bfloat16(device))
    # Normalising a batch of like lengths would erase what length tells, which prediction then puts back.
    normalises = any(isinstance(module, nn.BatchNorm1d) for module in network.modules())
    history: list[float] = []
    best = {}
    for epoch in range(epochs):
        network.train()
        batches = _shuffled_batches(lengths, batch_size, 1 if normalises else _BATCHES_PER_POOL)
        for step, rows in enumerate(batches):
            if anneal:
                done = (epoch + (step + 0.5) / len(batches)) / epochs
                for group, rate in zip(optimiser.param_groups, rates, strict=True):
                    group["lr"] = rate * min(done / 0.1, (1 - done) / 0.9)
            inputs, sizes = pad([train.texts[row] for row in rows], network)
            targets = torch.as_tensor(train.targets[rows], dtype=torch.long, device=inputs.device)
            optimiser.zero_grad()
            with precision:
                error = loss(Batch(rows, inputs, sizes, targets, epoch + step / len(batches)))
            error.backward()
            optimiser.step()
            network.constrain()

        predicted = predict_logits(network, validation.texts).argmax(axis=1)
        history.append(float(np.mean(predicted == validation.targets)))
        _log.info("%s, epoch %d: validation accuracy %.3f", type(network).__name__, epoch + 1, history[-1])
        if len(history) < min_epochs:
            continue
        since_best = len(history) - best_epoch(history, min_epochs)
        if since_best == 0:
            best = copy.deepcopy(network.state_dict())
        elif since_best >= patience:
            break
    network.load_state_dict(best)
    network.zero_grad()
    network.eval()
    return history
