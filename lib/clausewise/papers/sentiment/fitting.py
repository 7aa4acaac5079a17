"""Fitting a sentiment CNN on one outer fold, and building it again from its stored weights.

The rule says that an A-but-B sentence has the sentiment of B. With p the student's probability of the second
class and b its probability for B alone:

    logit q = logit p + gain * (2b - 1)      on A-but-B sentences, and q = p on all others
    loss    = (1 - pi) CE(label, p) + pi CE(q, p)
    pi      = 1 - decay ** epochs completed
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch
from gensim.models import KeyedVectors, Word2Vec
from scipy.special import expit
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from clausewise._utils.devices import best_device
from clausewise.features.contrast import folded_tokens
from clausewise.papers.neural.cnn import KimCNN
from clausewise.papers.neural.elmo import Elmo
from clausewise.papers.neural.encoders import Encoder, TransformerEncoder, WordTable
from clausewise.papers.neural.frozen import FrozenEncoder, frozen_outputs
from clausewise.papers.neural.pretrained import Pretrained
from clausewise.papers.neural.training import (
    Batch,
    Examples,
    Network,
    best_epoch,
    predict_logits,
    seeded,
    train_network,
)
from clausewise.papers.sentiment.systems import Training

_SHARED: dict[str, Any] = {}  # the frozen encoder that was last restored, for the next network that has it


@dataclass(frozen=True)
class FoldFit:
    """The network that an outer fold kept, and its logits on that fold's test rows."""

    weights: bytes
    words: str
    rate: float
    epoch: int
    history: list[float]
    student: np.ndarray
    teacher: np.ndarray


def load_encoder(pretrained: Pretrained) -> Encoder:
    """Return a fresh copy of a pretrained encoder."""
    if pretrained.kind == "transformer":
        return TransformerEncoder(pretrained)
    with pretrained.location() as folder:
        return Elmo(next(Path(folder).glob("*.json")), next(Path(folder).glob("*.hdf5")))


def train_word2vec(texts: Sequence[str], seed: int) -> KeyedVectors:
    """Return skip-gram vectors of the texts' own words, the stand-in for pretrained word2vec."""
    sentences = [folded_tokens(text) for text in texts]
    return Word2Vec(sentences, vector_size=100, sg=1, min_count=1, epochs=20, workers=1, seed=seed).wv


def word_table(texts: Sequence[str], vectors: KeyedVectors) -> WordTable:
    """Return a table in which the words without a vector get random ones of the same variance (Kim 2014)."""
    table = WordTable.for_texts(texts, vectors)
    limit = np.sqrt(3 * vectors.vectors.var())
    table.table.weight.data[len(vectors) + 1 :].uniform_(-limit, limit)
    return table


def fit_fold(
    *,
    texts: list[str],
    b_parts: list[str | None],
    targets: np.ndarray,
    inner: list[tuple[np.ndarray, np.ndarray]],
    test: np.ndarray,
    weights: KeyedVectors | Pretrained | None,
    fine_tuned: bool,
    distilled: bool,
    training: Training,
    gain: float,
    seed: int,
) -> FoldFit:
    """Train one network per rate and inner split, and score the `test` rows with the best of them.

    `inner` holds (training rows, stopping rows) pairs. The rate with the best mean stopping accuracy wins,
    and then its best network. Every network starts from a fresh encoder.
    """
    if weights is None:
        weights = train_word2vec([texts[row] for row in np.sort(np.concatenate(inner[0]))], seed)
    with_b = {row: part for row, part in enumerate(b_parts) if part is not None}
    everything = [*texts, *with_b.values()]
    first, frozen = training.first_kept_epoch, None
    if isinstance(weights, Pretrained) and not fine_tuned:
        with seeded(seed):
            static = load_encoder(weights).to(best_device())
            frozen = frozen_outputs(static, static.prepare(everything))

    def fit_one(rate: float, train: np.ndarray, stop: np.ndarray) -> tuple[KimCNN, list[float], list]:
        if frozen is not None:
            encoder, prepared, size = None, frozen, frozen[0].shape[1]
        else:
            if isinstance(weights, Pretrained):
                encoder = load_encoder(weights)
            else:
                encoder = word_table([texts[row] for row in train], weights).requires_grad_(fine_tuned)
            prepared, size = encoder.prepare(everything), encoder.size
        network = KimCNN(encoder, size, n_outputs=1).to(best_device())
        groups: list[dict] = [{"params": [*network.convolutions.parameters(), *network.output.parameters()]}]
        if encoder is not None and fine_tuned:
            groups.append({"params": encoder.parameters(), "lr": training.encoder_rate or rate})
        b_of = dict(zip(with_b, prepared[len(texts) :], strict=True))
        loss = DistillationLoss(network, [b_of.get(row) for row in train], gain, training.pi_decay)
        examples = Examples(prepared, targets)
        history = train_network(
            network,
            torch.optim.Adam(groups, lr=rate, fused=True),
            examples.take(train),
            examples.take(stop),
            epochs=training.epochs,
            patience=training.patience,
            batch_size=training.batch_size,
            min_epochs=first,
            mixed=isinstance(weights, Pretrained) and weights.kind == "transformer",
            loss=loss if distilled else None,
        )
        return network, history, [(prepared[row], b_of.get(row)) for row in test]

    candidates = []
    for rate in training.rates:
        fits = []
        for split, (train, stop) in enumerate(inner):
            with seeded(seed + split):
                fits.append(fit_one(rate, train, stop))
        accuracies = [max(history[first - 1 :]) for _, history, _ in fits]
        candidates.append((np.mean(accuracies), rate, fits[int(np.argmax(accuracies))]))
    _, rate, (network, history, held_out) = max(candidates, key=lambda candidate: candidate[0])

    with seeded(seed):
        student = predict_logits(network, [text for text, _ in held_out])[:, 1]
        teacher = student + teacher_shift(network, [part for _, part in held_out], gain)
    state = {name: tensor.cpu().contiguous().clone() for name, tensor in network.state_dict().items()}
    words = list(network.encoder.rows) if isinstance(network.encoder, WordTable) else []
    epoch = best_epoch(history, first)
    return FoldFit(safetensors.torch.save(state), json.dumps(words), rate, epoch, history, student, teacher)


def restore(weights: bytes, words: str, pretrained: Pretrained | None) -> KimCNN:
    """Build the network of a fitted model."""
    state = safetensors.torch.load(weights)
    size = state["convolutions.0.weight"].shape[1]
    with seeded(0):  # the weights drawn here are overwritten; drawing them must not disturb the caller
        if pretrained is None:
            encoder: Encoder = WordTable(json.loads(words), size)
        elif any(name.startswith("encoder.") for name in state):
            encoder = load_encoder(pretrained)
        else:
            if _SHARED.get("weights") != pretrained:
                _SHARED.update(weights=pretrained, encoder=FrozenEncoder(load_encoder(pretrained)))
            encoder = _SHARED["encoder"]
        network = KimCNN(encoder, size, n_outputs=1)
    network.load_state_dict(state, strict=not isinstance(encoder, FrozenEncoder))
    return network.to(best_device()).eval()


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
