"""How each torch baseline is put together and trained."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import torch
from gensim.models import KeyedVectors
from torch import nn

from clausewise._utils.devices import best_device
from clausewise.features.contrast import folded_tokens
from clausewise.papers.baselines import graph_cnn
from clausewise.papers.baselines.attention import SmallTransformer
from clausewise.papers.baselines.bert import FirstToken, LabelGuided
from clausewise.papers.baselines.heads import FeatureProjection, Plain
from clausewise.papers.baselines.pooling import LEAM, MeanAndMax
from clausewise.papers.baselines.recurrent import LastState
from clausewise.papers.neural.cnn import KimCNN
from clausewise.papers.neural.encoders import TransformerEncoder, WordTable
from clausewise.papers.neural.pretrained import Pretrained, vectors_for

MAX_PIECES = 256
_MAX_POSITIONS = 100


@dataclass(frozen=True)
class Recipe:
    """An untrained network, whose `encoder` prepares texts, and the settings of its training."""

    network: Any
    optimiser: torch.optim.Optimizer
    batch_size: int
    epochs: int = 30
    patience: int = 4
    anneal: bool = False


def recipe_for(
    architecture: str, weights: KeyedVectors | Pretrained | None, texts: list[str], classes: list[str]
) -> Recipe:
    """Build an architecture for these training texts, on pretrained `weights` or on random word vectors."""
    n_classes = len(classes)
    if isinstance(weights, Pretrained):
        return _fine_tuning(architecture, TransformerEncoder(weights, MAX_PIECES), n_classes)
    if architecture == "graph-cnn":
        return _graph_cnn(weights, texts, n_classes)
    if architecture.removeprefix("fp+") in ("deep-lstm", "transformer"):
        return _from_qin_et_al(architecture, texts, n_classes)

    table = WordTable.for_texts(texts, 300 if weights is None else vectors_for(weights, texts, n_common=0))
    match architecture:
        case "cnn":
            network = KimCNN(table, table.size, n_classes, max_norm=3).to(best_device())
            if weights is not None:  # GloVe's entries are large, and Kim's Adadelta overshoots on them
                return _adam(network, 1e-3, batch_size=50, epochs=25)
            return Recipe(network, torch.optim.Adadelta(network.parameters(), rho=0.95), 50, epochs=25)
        case "lstm" | "bi-lstm":
            features = LastState(table.size, 128, _span(texts), both_ways=architecture == "bi-lstm")
            return _adam(Plain(table, features, n_classes), 1e-3, batch_size=64)
        case "swem":
            return _adam(
                Plain(table, MeanAndMax(table.size), n_classes), 1e-3, batch_size=50, epochs=80, patience=8
            )
        case "leam":
            return _adam(
                LEAM(table, _class_vectors(classes, weights)), 1e-3, batch_size=100, epochs=80, patience=8
            )
    raise ValueError(f"There is no architecture {architecture!r}")


def _adam(network: Any, rate: float, *, head_penalty: float = 0.0, **settings: Any) -> Recipe:
    head = set(network.to(best_device()).output.parameters())
    groups = [
        {"params": [weight for weight in network.parameters() if weight not in head]},
        {"params": network.output.parameters(), "weight_decay": head_penalty},
    ]
    return Recipe(network, torch.optim.Adam(groups, rate, fused=True), **settings)


def _span(texts: list[str]) -> int:
    return min(_MAX_POSITIONS, max(1, *(len(folded_tokens(text)) for text in texts)))


def _class_vectors(classes: list[str], vectors: KeyedVectors) -> torch.Tensor:
    """Return the mean vector of each class's name, or a random one where the name has no known word."""
    start = torch.empty(len(classes), vectors.vector_size).uniform_(-0.25, 0.25)
    for row, name in enumerate(classes):
        if known := [word for word in folded_tokens(name) if word in vectors]:
            start[row] = torch.tensor(vectors[known].mean(axis=0))
    return start


def _graph_cnn(vectors: KeyedVectors, texts: list[str], n_classes: int) -> Recipe:
    counts = Counter(word for text in texts for word in folded_tokens(text) if word in vectors)
    if len(counts) < 2:
        raise ValueError("The word vectors have too few words in common with the texts to make a graph.")
    words = [word for word, _ in counts.most_common(graph_cnn.MAX_NODES)]
    network = graph_cnn.GraphCNN(words, vectors[words], n_classes)
    return _adam(network, 1e-3, head_penalty=1e-3, batch_size=100, epochs=80)


def _from_qin_et_al(architecture: str, texts: list[str], n_classes: int) -> Recipe:
    table, recurrent = WordTable.for_texts(texts, 200), architecture.endswith("lstm")
    span, dropout = _span(texts), 0.5 if recurrent else 0.3

    def features() -> nn.Module:
        return LastState(table.size, 256, span, 2) if recurrent else SmallTransformer(table.size, span)

    if architecture.startswith("fp+"):
        network: Plain = FeatureProjection(table, features(), features(), n_classes, dropout)
    else:
        network = Plain(table, features(), n_classes, dropout)
    return _adam(network, 1e-3, head_penalty=0.0 if recurrent else 0.0015, batch_size=50)


def _fine_tuning(architecture: str, encoder: TransformerEncoder, n_classes: int) -> Recipe:
    n_layers = {"bert": 0, "lguided-1": 1, "lguided-3": 3}[architecture]
    network = LabelGuided(encoder, n_classes, n_layers) if n_layers else FirstToken(encoder, n_classes)
    body = set(network.to(best_device()).encoder.parameters())
    groups = [
        # BERT's 2e-5 suits its width of 768. A narrower encoder needs more: MiniLM gets 8e-5.
        {"params": encoder.parameters(), "lr": min(1e-3, 2e-5 * (768 / encoder.size) ** 2)},
        {"params": [weight for weight in network.parameters() if weight not in body], "lr": 1e-3},
    ]
    return Recipe(network, torch.optim.AdamW(groups, fused=True), batch_size=32, epochs=3, anneal=True)
