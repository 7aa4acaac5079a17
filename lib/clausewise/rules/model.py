"""What any fitted vote of clauses over words can do, be it a whole machine or a short rule set."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from clausewise._utils.checks import as_labels, check_number
from clausewise.features.lexicon import Lexicon
from clausewise.features.tokens import as_texts, tokenize
from clausewise.rules.calibration import fit_temperature
from clausewise.rules.compaction import draw_rules
from clausewise.rules.explanation import Explanation
from clausewise.rules.wording import Wording
from clausewise.tsetlin.clauses import Clauses, pack, unpack

MAX_RULES = 5000


class RuleModel(ClassifierMixin, BaseEstimator):
    """Prediction, rules, explanations and saving, given a lexicon and clauses."""

    classes_: NDArray
    _neighbours_listed: int | None = 5

    def _adopt(self, classes: NDArray, lexicon: Lexicon, clauses: Clauses, temperature: float) -> None:
        self.classes_, self.temperature_ = classes, temperature
        self._fitted = Wording(clauses, lexicon, classes)

    @property
    def _book(self) -> Wording:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        return self._fitted

    @property
    def _lexicon(self) -> Lexicon:
        return self._book.lexicon

    @property
    def _clauses(self) -> Clauses:
        return self._book.clauses

    lexicon_, clauses_ = _lexicon, _clauses

    def support(self, texts: Iterable[str]) -> NDArray[np.int64]:
        """Count the texts to which each clause's rule applies, as `rules` words it."""
        turned, counts = self._clauses.index.n_needs == 0, np.zeros(len(self._clauses), np.int64)
        for _, fired in self._clauses.fired(self._lexicon.transform(as_texts(texts))):
            counts += (fired ^ turned).sum(axis=0)
        return counts

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def class_sums(self, texts: Iterable[str]) -> NDArray[np.float64]:
        """Give each class's votes, (n_texts, n_classes)."""
        return self._clauses.class_sums(self._lexicon.transform(as_texts(texts)))

    def predict(self, texts: Iterable[str]) -> NDArray:
        """Give each text the class with most votes; ties go to the first."""
        winners = self.class_sums(texts).argmax(axis=1)
        return self.classes_[winners]

    def predict_proba(self, texts: Iterable[str]) -> NDArray[np.float64]:
        """Give probabilities in the order of `classes_`: a softmax of the votes, scaled on held-out texts."""
        return softmax(self.class_sums(texts) / self.temperature_, axis=1)

    def knows(self, texts: Iterable[str]) -> NDArray[np.bool_]:
        """Tell which texts have a word that the model knows. The others get the label of an empty text."""
        return np.diff(self._lexicon.transform(as_texts(texts)).indptr) > 0

    def rules(self, texts: Iterable[str] = (), labels: Iterable[Any] = ()) -> pd.DataFrame:
        """List the rules in words, measured on labelled texts, which should be held-out ones.

        Returns
        -------
        DataFrame
            A rule adds its `weight` to the votes of its `label`; with over two classes the weight may be
            negative. `support` counts the texts that it applies to, and `precision` is the share of them on
            which that vote is right. A word marked ~ also stands for its `neighbours`; if one of
            them is commoner, it follows in brackets. The classes take turns, each with its most useful
            rules first.
        """
        texts = as_texts(texts)
        X = self._lexicon.transform(texts)
        return self._book.table(X, self._codes(labels, len(texts)), self._neighbours_listed)

    def explain(self, text: str) -> Explanation:
        """Give the clauses that voted on one text, and each word's exact share in the margin."""
        if not isinstance(text, str):
            raise ValueError(f"explain takes one text, as a string, not {type(text).__name__}.")
        return Explanation(self, tokenize(as_texts([text])[0], self._lexicon.tokeniser))

    def token_weights(self, tokens: Sequence[str], label: Any) -> NDArray[np.float64]:
        """Give each piece of a split text its exact share in the lead of `label` over its best rival."""
        pieces = [tokenize(token, self._lexicon.tokeniser) for token in as_texts(tokens)]
        why = Explanation(self, [word for piece in pieces for word in piece], int(self._codes([label], 1)[0]))
        owners = np.repeat(np.arange(len(pieces)), [*map(len, pieces)])
        return np.bincount(owners, why._token_weights, len(pieces)).astype(float)

    def compact(self, texts: Iterable[str], labels: Iterable[Any], max_rules: int = 200) -> "CompactRules":
        """Draw a short model from this one's clauses, fitted to labelled training texts.

        It has at most `max_rules` rules, each with at most three conditions of one clause. A pair of adjacent
        words counts as two conditions. A trial run on four fifths of the texts calibrates the probabilities.
        """
        from clausewise.data.splits import hold_out

        check_number("max_rules", max_rules, 1, MAX_RULES, whole=True)
        texts = as_texts(texts)
        X, codes = self._lexicon.transform(texts), self._codes(labels, len(texts))
        if not len(codes) or (codes < 0).any():
            raise ValueError(f"compact needs training texts, with labels among {self.classes_.tolist()}.")
        costs = np.array([1 + name.count(" ") for name in self._lexicon.features])
        kept, held = hold_out(codes, 0.2)
        temperature = 1.0
        if len(held):
            trial = draw_rules(self._clauses, X[kept], codes[kept], costs, max_rules)
            temperature = fit_temperature(trial.class_sums(X[held]), codes[held])
        rules = draw_rules(self._clauses, X, codes, costs, max_rules)
        flags = unpack(rules.include, rules.n_features)
        used = np.flatnonzero(flags.any(axis=(0, 1)))
        rules = Clauses(pack(flags[:, :, used]), rules.owners, rules.weights, rules.intercept, len(used))
        small = CompactRules()
        small._adopt(self.classes_, self._lexicon.keep(used), rules, temperature)
        return small

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as one file for `load_model`. It predicts without the corpus or the vectors."""
        from clausewise.rules.model_file import save_model

        save_model(self, path)

    def _codes(self, labels: Any, n_texts: int) -> NDArray[np.intp]:
        """Number labels as in `classes_`, with -1 for one that training never saw."""
        numbers = {label: code for code, label in enumerate(self.classes_.tolist())}
        codes = np.array([numbers.get(label, -1) for label in as_labels(labels, n_texts).tolist()], np.intp)
        if len(codes) and codes.max() < 0:
            raise ValueError(f"None of these labels is a class of the model: {list(numbers)}.")
        return codes


class CompactRules(RuleModel):
    """A short rule set, made by `compact`. Its votes are log-odds."""

    _neighbours_listed = None

    def fit(self, texts: Iterable[str], labels: Iterable[Any]) -> "CompactRules":
        """Refuse: scikit-learn looks for this method, but the rules come from a machine's clauses."""
        raise TypeError("A compact model is not fitted by itself. Fit a RuleClassifier and call its compact.")

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        return (
            f"CompactRules({len(self._clauses)} rules)" if self.__sklearn_is_fitted__() else "CompactRules()"
        )
