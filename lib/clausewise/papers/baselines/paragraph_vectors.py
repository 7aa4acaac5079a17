"""Paragraph vectors (Le and Mikolov 2014), through gensim, under logistic regression."""

import numpy as np
from gensim.models import doc2vec
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from clausewise.data.tokens import tokenize
from clausewise.papers.baselines.base import Baseline

_SIZE = 200


class ParagraphVectors(Baseline):
    """PV-DM if `memory`: a text's vector and the context predict a word. PV-DBOW: the vector alone does."""

    def __init__(self, *, memory: bool = False, epochs: int = 20, random_state: int = 0) -> None:
        self.memory = memory
        self.epochs = epochs
        self.random_state = random_state

    def _fit(self, texts: list[str], targets: np.ndarray) -> None:
        order = np.random.default_rng(self.random_state).permutation(len(texts))
        self.model_ = doc2vec.Doc2Vec(
            [doc2vec.TaggedDocument(tokenize(texts[row]), [int(row)]) for row in order],
            dm=int(self.memory),
            vector_size=_SIZE,
            window=5,
            negative=5,
            min_count=1,
            epochs=self.epochs,
            workers=1,
            seed=self.random_state,
        )
        # The vectors learned in training differ in kind from inferred ones, and a short text's are tiny.
        self.classifier_ = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
        self.classifier_.fit([self.infer(text) for text in texts], targets)

    def infer(self, text: str) -> np.ndarray:
        """Train a vector for one text, all else frozen.

        gensim's `infer_vector` starts from Python's salted string hash, and so differs between processes.
        """
        model, words = self.model_, tokenize(text)
        model.random.seed(self.random_state)
        vector, work = np.zeros((1, _SIZE), dtype=np.float32), np.zeros(_SIZE, dtype=np.float32)
        frozen = {"learn_words": False, "learn_hidden": False}
        trained = {"doctag_vectors": vector, "doctags_lockf": np.ones(1, dtype=np.float32)}
        step = doc2vec.train_document_dm if self.memory else doc2vec.train_document_dbow
        for rate in np.linspace(model.alpha, model.min_alpha, self.epochs):
            step(model, words, [0], rate, work, **frozen, **trained)
        return vector[0]

    def _predict(self, texts: list[str]) -> np.ndarray:
        return self.classifier_.predict([self.infer(text) for text in texts])
