"""The torch baselines as estimators. torch itself is imported only when one is fitted."""

from importlib import import_module
from typing import Any

import numpy as np
from gensim.models import KeyedVectors
from sklearn.linear_model import LogisticRegression

from clausewise._utils.extras import require
from clausewise.papers.baselines.base import Baseline
from clausewise.papers.neural.pretrained import Pretrained

_MAX_TOKENS = 400
_COMMON_WORDS = 30_000


class _TorchBaseline(Baseline):
    weights: Any

    def load(self) -> None:
        require("neural", "A neural baseline")
        import_module("clausewise.papers.baselines.recipes")
        import_module("torch._dynamo")  # the first optimiser would import it, which takes seconds
        if isinstance(self.weights, Pretrained):
            import_module("transformers.modeling_utils")


class NetworkClassifier(_TorchBaseline):
    """One of the architectures in `recipes`, stopped early on a tenth of the training texts.

    `weights` are word vectors, a pretrained encoder, or None for random word vectors. `epochs` replaces the
    architecture's own limit.
    """

    def __init__(
        self,
        architecture: str,
        weights: KeyedVectors | Pretrained | None = None,
        *,
        epochs: int | None = None,
        random_state: int = 0,
    ) -> None:
        self.architecture = architecture
        self.weights = weights
        self.epochs = epochs
        self.random_state = random_state

    def _prepare(self, texts: list[str]) -> list:
        return [text[:_MAX_TOKENS] for text in self.network_.encoder.prepare(texts)]

    def _fit(self, texts: list[str], targets: np.ndarray) -> None:
        from clausewise.papers.baselines.recipes import recipe_for
        from clausewise.papers.neural.training import Examples, seeded, train_network

        train, validation = self.split(targets)
        with seeded(self.random_state):
            recipe = recipe_for(self.architecture, self.weights, texts, [str(name) for name in self.classes_])
            self.network_ = recipe.network
            examples = Examples(self._prepare(texts), targets)
            self.history_ = train_network(
                recipe.network,
                recipe.optimiser,
                examples.take(train),
                examples.take(validation),
                epochs=self.epochs or recipe.epochs,
                patience=recipe.patience,
                batch_size=recipe.batch_size,
                anneal=recipe.anneal,
                mixed=self.architecture != "graph-cnn",  # its long sum needs float32 precision
            )
        if isinstance(self.weights, KeyedVectors) and self.network_.encoder.size:
            # No gradient reaches the words that training lacks, so they can join the table afterwards.
            self.network_.encoder.extend(self.weights, _COMMON_WORDS)

    def _predict(self, texts: list[str]) -> np.ndarray:
        from clausewise.papers.neural.training import predict_logits

        return predict_logits(self.network_, self._prepare(texts)).argmax(axis=1)


class SentenceEmbeddings(_TorchBaseline):
    """Logistic regression on the sentence vectors of a frozen encoder."""

    def __init__(self, weights: Pretrained) -> None:
        self.weights = weights

    def embed(self, texts: list[str]) -> np.ndarray:
        from clausewise.papers.neural.training import predict_logits

        return predict_logits(self.network_, self.network_.encoder.prepare(texts))

    def _fit(self, texts: list[str], targets: np.ndarray) -> None:
        from clausewise._utils.devices import best_device
        from clausewise.papers.baselines.bert import SentenceVectors
        from clausewise.papers.baselines.recipes import MAX_PIECES
        from clausewise.papers.neural.encoders import TransformerEncoder

        self.network_ = SentenceVectors(TransformerEncoder(self.weights, MAX_PIECES)).to(best_device())
        # Vectors of unit length have small entries, for which the default penalty is too strong.
        self.classifier_ = LogisticRegression(C=10, max_iter=1000).fit(self.embed(texts), targets)

    def _predict(self, texts: list[str]) -> np.ndarray:
        return self.classifier_.predict(self.embed(texts))
