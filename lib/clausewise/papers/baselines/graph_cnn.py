"""Graph-CNN-C: Chebyshev filters on a graph of similar words (Defferrard et al. 2016)."""

import numpy as np
import torch
from scipy import sparse
from sklearn.neighbors import kneighbors_graph
from torch import Tensor, nn

from clausewise.papers.neural.encoders import WordTable
from clausewise.papers.neural.training import Network

MAX_NODES = 10_000
_NEIGHBOURS = 16
_TERMS = 5
_FILTERS = 32
_SCALE = 100  # frequencies in percent: as fractions they are so small that the filters learn very slowly
_NODES_AT_ONCE = 64  # so that the filters' outputs stay in the processor's cache


def scaled_laplacian(vectors: np.ndarray) -> sparse.csr_array:
    """Return the normalised Laplacian, minus I, of the graph that links each word to its nearest."""
    n_neighbours = min(_NEIGHBOURS, len(vectors) - 1)
    edges = sparse.csr_array(kneighbors_graph(vectors, n_neighbours, mode="distance", metric="cosine"))
    sigma = edges.data.reshape(-1, n_neighbours).max(axis=1).mean()
    edges.data = np.exp(-((edges.data / sigma) ** 2))
    edges = edges.maximum(edges.T)
    scale = sparse.diags_array(edges.sum(axis=0) ** -0.5)
    return (-scale @ edges @ scale).tocsr().astype(np.float32)


def chebyshev_terms(laplacian: sparse.csr_array, signals: np.ndarray) -> np.ndarray:
    """Return (terms, nodes, texts) for (nodes, texts) signals."""
    terms = [signals, laplacian @ signals]
    while len(terms) < _TERMS:
        terms.append(2 * (laplacian @ terms[-1]) - terms[-2])
    return np.stack(terms)


class GraphCNN(Network):
    """Filters over a text's word frequencies, a ReLU, and a linear layer over all nodes and filters."""

    def __init__(self, words: list[str], vectors: np.ndarray, n_classes: int) -> None:
        super().__init__()
        self.encoder = WordTable(words, 0)  # only numbers the words
        self.laplacian = scaled_laplacian(vectors)
        self.filters = nn.Linear(_TERMS, _FILTERS)
        nn.init.zeros_(self.filters.bias)  # most nodes are near zero, and a bias would drown the rest
        self.output = nn.Linear(len(words) * _FILTERS, n_classes)

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        counts = torch.zeros(self.laplacian.shape[0] + 1, len(inputs))
        counts = counts.scatter_add(0, inputs.cpu().T, torch.ones(inputs.T.shape))[1:]
        signals = _SCALE * nn.functional.normalize(counts, p=1, dim=0).numpy()
        terms = torch.from_numpy(chebyshev_terms(self.laplacian, signals)).to(inputs.device)
        weights = self.output.weight.split(_NODES_AT_ONCE * _FILTERS, dim=1)
        logits: Tensor = self.output.bias[:, None]
        for nodes, weight in zip(terms.split(_NODES_AT_ONCE, dim=1), weights, strict=True):
            filtered = torch.addmm(self.filters.bias[:, None], self.filters.weight, nodes.flatten(1))
            logits = torch.addmm(logits, weight, filtered.view(-1, len(inputs)).relu())
        return logits.T
