"""fastText (Joulin et al. 2017), through its own library."""

import tempfile
from collections.abc import Iterable
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from clausewise._utils.extras import Unavailable
from clausewise.data.tokens import tokenize
from clausewise.papers.baselines.base import Baseline

_EPOCHS = (5, 25)
_RATES = (0.1, 0.5, 1.0)
_MAX_BUCKETS = 2_000_000
_BUCKETS_PER_TOKEN = 2


def _line(text: str) -> str:
    """Return a text as fastText reads it. The prefix keeps a word such as __label__1 from being a label."""
    return " ".join(f"w{word}" for word in tokenize(text))


class FastText(Baseline):
    """The mean of word vectors, and of hashed word pairs if `bigrams`, under a linear softmax.

    Epochs and learning rate are chosen on validation texts, and the final model trains on all texts.
    """

    def __init__(self, *, bigrams: bool = False, random_state: int = 0) -> None:
        self.bigrams = bigrams
        self.random_state = random_state

    def load(self) -> None:
        if not find_spec("fasttext"):
            raise Unavailable("fastText needs the 'neural' extra, or just: pip install fasttext-community")
        import fasttext  # noqa: F401

    def _fit(self, texts: list[str], targets: np.ndarray) -> None:
        train, validation = self.split(targets)
        lines = [f"__label__{target} {_line(text)}\n" for text, target in zip(texts, targets, strict=True)]

        def accuracy(setting: tuple[int, float]) -> float:
            self._train([lines[row] for row in train], *setting)
            return float(np.mean(self._predict([texts[row] for row in validation]) == targets[validation]))

        self._train(lines, *max(product(_EPOCHS, _RATES), key=accuracy))

    def _train(self, lines: list[str], epochs: int, rate: float) -> None:
        import fasttext

        # The library reads its file in order, and corpora are often sorted by class.
        order = np.random.default_rng(self.random_state).permutation(len(lines))
        buckets = min(_MAX_BUCKETS, _BUCKETS_PER_TOKEN * sum(line.count(" ") for line in lines))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "train.txt")
            path.write_text("".join(lines[row] for row in order), encoding="utf-8")
            self.model_ = fasttext.train_supervised(
                str(path),
                epoch=epochs,
                lr=rate,
                wordNgrams=1 + self.bigrams,
                bucket=buckets if self.bigrams else 0,
                seed=self.random_state,
                thread=1,
                verbose=0,
            )

    def _predict(self, texts: Iterable[str]) -> np.ndarray:
        labels, _ = self.model_.predict([_line(text) for text in texts])
        return np.array([int(best[0].removeprefix("__label__")) for best in labels])

    def __getstate__(self) -> dict[str, Any]:
        """The library's model cannot be pickled, so it travels as the bytes of its own file."""
        state = dict(vars(self))
        if "model_" in state:
            with tempfile.TemporaryDirectory() as folder:
                self.model_.save_model(f"{folder}/model")
                state["model_"] = Path(folder, "model").read_bytes()
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        if "model_" in state:
            import fasttext

            with tempfile.TemporaryDirectory() as folder:
                Path(folder, "model").write_bytes(state["model_"])
                self.model_ = fasttext.load_model(f"{folder}/model")
