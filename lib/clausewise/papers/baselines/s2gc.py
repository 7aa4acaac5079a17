"""Simple spectral graph convolution (Zhu and Koniusz 2021) on the word and document graph of Text GCN."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MinMaxScaler

from clausewise.data.tokens import as_texts, tokenize
from clausewise.papers.baselines.base import Baseline

_WINDOW = 20
_LONG_TEXT = 50  # mean tokens, above which stop words and rare words are dropped
_PENALTIES = (1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6)
_BLOCK = 64
MAX_FEATURES = 500_000_000  # texts times nodes: the features are dense


def word_edges(documents: Sequence[np.ndarray], n_words: int) -> sparse.csr_array:
    """Return the positive pointwise mutual information of different words, over sliding windows."""
    windows = [sliding_window_view(words, min(_WINDOW, len(words))) for words in documents if len(words)]
    widths = np.concatenate([np.full(len(rows), rows.shape[1]) for rows in windows])
    words = np.concatenate([rows.ravel() for rows in windows])
    inside = sparse.csr_array((np.ones(len(words)), words, np.r_[0, widths.cumsum()]), (len(widths), n_words))
    inside.sum_duplicates()
    inside.data[:] = 1
    pairs, counts = (inside.T @ inside).tocoo(), inside.sum(axis=0)
    pmi = np.log(pairs.data * len(widths) / (counts[pairs.row] * counts[pairs.col]))
    keep = (pmi > 0) & (pairs.row != pairs.col)
    return sparse.csr_array((pmi[keep], (pairs.row[keep], pairs.col[keep])), pairs.shape)


def text_graph(texts: list[str]) -> sparse.csr_array:
    """Return D^-1/2 (A + I) D^-1/2 for the texts followed by their words."""
    tokens = [tokenize(text) for text in texts]
    counter = CountVectorizer(analyzer=list)
    counts, words = sparse.csr_array(counter.fit_transform(tokens)), counter.get_feature_names_out()
    if counts.sum() > _LONG_TEXT * len(texts):
        keep = np.flatnonzero((counts.sum(axis=0) >= 5) & [word not in ENGLISH_STOP_WORDS for word in words])
        counts, words = counts[:, keep], words[keep]
    if len(texts) * (len(texts) + len(words)) > MAX_FEATURES:
        raise ValueError(
            f"S²GC holds a number for every text and node: {len(texts):,} texts and {len(words):,} words "
            f"exceed its limit of {MAX_FEATURES:,}."
        )
    number = {word: column for column, word in enumerate(words)}
    documents = [np.array([number[word] for word in text if word in number], dtype=int) for text in tokens]
    tfidf = counts * np.log(len(texts) / (counts > 0).sum(axis=0))
    edges = sparse.block_array([[None, tfidf], [tfidf.T, word_edges(documents, len(words))]])
    edges = edges + sparse.eye_array(edges.shape[0])
    scale = sparse.diags_array(edges.sum(axis=0) ** -0.5)
    return (scale @ edges @ scale).tocsr().astype(np.float32)


def diffuse(graph: sparse.csr_array, rows: np.ndarray, steps: int) -> np.ndarray:
    """Return those rows of the mean of the graph's powers 2 to `steps`."""
    features = np.zeros((len(rows), graph.shape[0]), dtype=np.float32)
    for start in range(0, len(rows), _BLOCK):
        power = np.ascontiguousarray((graph[rows[start : start + _BLOCK]] @ graph).toarray().T)
        total = power.copy()
        for _ in range(steps - 2):
            power = graph @ power
            total += power
        features[start : start + _BLOCK] = total.T / (steps - 1)
    return features


class S2GC(Baseline):
    """A linear softmax on each text's diffusion over the graph, which must include the texts to predict."""

    sees_test_texts = True

    def __init__(self, *, steps: int = 5, random_state: int = 0) -> None:
        self.steps = steps
        self.random_state = random_state

    def _fit(self, texts: list[str], targets: np.ndarray, unlabelled: Any = ()) -> None:
        everything = [*texts, *as_texts(unlabelled)]
        self.graph_, self.nodes_ = text_graph(everything), {text: row for row, text in enumerate(everything)}
        train, validation = self.split(targets)
        self.scaler_ = MinMaxScaler(copy=False)
        features = self.scaler_.fit_transform(diffuse(self.graph_, train, self.steps))
        held_out = self.scaler_.transform(diffuse(self.graph_, validation, self.steps))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # the source, too, stops after 60 steps
            fits = [
                LogisticRegression(C=1 / (penalty * len(train)), max_iter=60).fit(features, targets[train])
                for penalty in _PENALTIES
            ]
        self.classifier_ = max(fits, key=lambda fit: fit.score(held_out, targets[validation]))

    def _predict(self, texts: list[str]) -> np.ndarray:
        if not all(text in self.nodes_ for text in texts):
            raise ValueError("S²GC can label only the texts of its graph: pass them to fit as `unlabelled`.")
        features = diffuse(self.graph_, np.array([self.nodes_[text] for text in texts]), self.steps)
        return self.classifier_.predict(self.scaler_.transform(features))
