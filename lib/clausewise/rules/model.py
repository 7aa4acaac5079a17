"""What any fitted vote of clauses over words can do, be it a whole machine or a short rule set."""

import os
import warnings
from collections.abc import Iterable, Sequence
from typing import IO, TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.utils.validation import check_is_fitted

from clausewise._utils.checks import check_number
from clausewise.data.tokens import as_texts, tokenize
from clausewise.features.lexicon import Lexicon
from clausewise.rules import model_record
from clausewise.rules.base import TextClassifier
from clausewise.rules.calibration import fit_temperature
from clausewise.rules.compaction import draw_rules
from clausewise.rules.explanation import Explanation
from clausewise.rules.wording import Wording
from clausewise.tsetlin.clauses import Clauses, pack, unpack
from clausewise.tsetlin.fuzzy_clauses import FuzzyClauses

if TYPE_CHECKING:
    import pandas as pd

MAX_RULES = 5000


class RuleModel(TextClassifier):
    """Prediction, rules, explanations and saving, given a lexicon and clauses."""

    lexicon_: Lexicon
    clauses_: Clauses | FuzzyClauses
    _kind = "machine"
    _neighbours_listed: int | None = 5
    _worded: Wording | None = None

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "clauses_")

    def __str__(self) -> str:
        if not self.__sklearn_is_fitted__():
            return repr(self)
        machine = "fuzzy" if isinstance(self.clauses_, FuzzyClauses) else "textbook"
        learner = "cut from a Tsetlin Machine" if self._kind == "compact" else f"a {machine} Tsetlin Machine"
        if cause := getattr(self, "machine_", {}).get("chosen_by"):
            learner += f" because {cause} is set"
        return f"{self!r}\n{self._wording().summary(learner)}"

    def _wording(self) -> Wording:
        check_is_fitted(self)
        if self._worded is None or self._worded.clauses is not self.clauses_:
            self._worded = Wording(self.clauses_, self.lexicon_, self.classes_, self.multilabel_)
        return self._worded

    def _matrix(self, texts: Iterable[str]) -> csr_array:
        check_is_fitted(self)
        return self.lexicon_.transform(as_texts(texts))

    def class_sums(self, texts: Iterable[str]) -> NDArray[np.float64]:
        """Return each class's votes, (n_texts, n_classes)."""
        X = self._matrix(texts)
        return self.clauses_.class_sums(X)

    def knows(self, texts: Iterable[str]) -> NDArray[np.bool_]:
        """Tell which texts have a word that the model knows. The others get the label of an empty text."""
        return np.diff(self._matrix(texts).indptr) > 0

    def reasons(self, texts: list[str], codes: NDArray[np.intp]) -> list[str]:
        """Quote up to three words or pairs of each text that, alone, most favour the class in `codes`."""
        return self._wording().reasons(as_texts(texts), codes)

    def support(self, texts: Iterable[str]) -> NDArray[np.int64]:
        """Count the texts to which each clause's rule applies, as `rules` words it."""
        batches = self._wording().applies(self._matrix(texts))
        return sum((applies.sum(axis=0) for _, applies in batches), np.zeros(len(self.clauses_), np.int64))

    def rules(self, texts: Iterable[str] = (), labels: Iterable[Any] = ()) -> "pd.DataFrame":
        """List the rules in words, measured on labelled texts, which should be held-out ones.

        Returns
        -------
        DataFrame
            A rule adds its `weight` to the votes of its `label`; with over two classes the weight may be
            negative. A rule that ends in "(each, up to 3)" adds its weight once for each of its words that
            the text has, up to that number. `support` counts the texts that it applies to, and `precision` is
            the share of them on which that vote is right. A word marked ~ also stands for its `neighbours`;
            if one of them is commoner, it follows in brackets. The classes take turns, each with its most
            useful rules first.
        """
        X = self._matrix(as_texts(texts, paired=True))
        return self._wording().table(X, self._known_labels(labels, X.shape[0]), self._neighbours_listed)

    def explain(self, text: str, label: Any = None) -> Explanation:
        """Return the clauses that voted on one text, and each word's exact share in the margin.

        The margin is that of `label`, by default the class with most votes, over the best other class. With
        several labels for a text, it is the label's own votes: the label applies if they are above 0.
        """
        if not isinstance(text, str):
            raise ValueError(f"explain takes one text, as a string, not {type(text).__name__}.")
        wording = self._wording()
        tokens = tokenize(as_texts([text])[0], self.lexicon_.tokeniser)
        return Explanation(wording, tokens, None if label is None else self._code(label))

    def token_weights(self, tokens: Sequence[str], label: Any) -> NDArray[np.float64]:
        """Give each piece of a split text its exact share in the lead of `label` over its best rival."""
        wording = self._wording()
        pieces = [tokenize(token, self.lexicon_.tokeniser) for token in as_texts(tokens)]
        why = Explanation(wording, [word for piece in pieces for word in piece], self._code(label))
        owners = np.repeat(np.arange(len(pieces)), [*map(len, pieces)])
        return np.bincount(owners, why.token_weights, len(pieces)).astype(float)

    def compact(self, texts: Iterable[str], labels: Iterable[Any], max_rules: int = 200) -> "CompactRules":
        """Draw a short model from this one's clauses, fitted to labelled training texts.

        Superseded by `RuleBook`, whose rules can be edited and exported. This method stays as it is.

        It has at most `max_rules` rules, each with at most three conditions of one clause. A pair of adjacent
        words counts as two conditions. A trial run on four fifths of the texts calibrates the probabilities.
        """
        from clausewise.data.splits import hold_out, text_digests

        check_number("max_rules", max_rules, 1, MAX_RULES, whole=True)
        X = self._matrix(texts := as_texts(texts, paired=True))
        if self.multilabel_:
            raise ValueError("compact needs one label for each text. For several labels, fit a RuleBook.")
        is_class = self._known_labels(labels, X.shape[0])
        if not len(is_class) or not is_class.any(axis=1).all():
            raise ValueError(f"compact needs training texts, with labels among {self.classes_.tolist()}.")
        full = self.clauses_
        source = Clauses(full.include, full.owners, full.weights, full.intercept, full.n_features)
        codes = is_class.argmax(axis=1)
        costs = np.array([1 + name.count(" ") for name in self.lexicon_.features])
        kept, held = hold_out(codes, 0.2)
        small = CompactRules()
        small.classes_, small.temperature_ = self.classes_, 1.0
        if self.fitted_on_ is not None:
            small.fitted_on_ = np.union1d(self.fitted_on_, text_digests(texts))
        if len(held):
            trial = draw_rules(source, X[kept], codes[kept], costs, max_rules)
            small.temperature_ = fit_temperature(trial.class_sums(X[held]), is_class[held]).temperature
        rules = draw_rules(source, X, codes, costs, max_rules)
        flags = unpack(rules.include, rules.n_features)
        used = np.flatnonzero(flags.any(axis=(0, 1)))
        small.lexicon_ = self.lexicon_.keep(used)
        small.clauses_ = Clauses(
            pack(flags[:, :, used]), rules.owners, rules.weights, rules.intercept, len(used)
        )
        _warn_of_classes_without_rules(self.classes_, rules.owners)
        return small

    def save(self, path: str | os.PathLike[str] | IO[bytes]) -> None:
        """Write the model to a path or a binary file, for `load_model`."""
        check_is_fitted(self)
        fitted = {name: getattr(self, name, None) for name in model_record.FITTED}
        model_record.write(model_record.Record(self._kind, self.get_params(deep=False), fitted), path)

    def _known_labels(self, labels: Any, n_texts: int) -> NDArray[np.bool_]:
        is_class = self.label_matrix(labels, n_texts)
        if n_texts and not self.multilabel_ and not is_class.any():
            raise ValueError(f"None of these labels is a class of the model: {self.classes_.tolist()}.")
        return is_class

    def _code(self, label: Any) -> int:
        classes = self.classes_.tolist()
        if label not in classes:
            raise ValueError(
                f"label must be one of the model's classes, such as {classes[0]!r}, not {label!r}."
            )
        return classes.index(label)


def _warn_of_classes_without_rules(classes: NDArray, owners: NDArray[np.int32]) -> None:
    left_out = np.delete(classes, owners).tolist()
    if len(classes) == 2 and len(owners):  # a rule for or against one class speaks of the other too
        return
    if left_out:
        names = ", ".join(map(repr, left_out[:5])) + (
            f" and {len(left_out) - 5} more" if len(left_out) > 5 else ""
        )
        warnings.warn(
            f"{len(left_out)} of {len(classes)} classes got no rule: {names}. "
            "Raise max_rules, or fit a RuleBook, which gives every class a rule.",
            stacklevel=3,
        )


class CompactRules(RuleModel):
    """A short rule set, made by `compact`. Its votes are log-odds."""

    _kind = "compact"
    _neighbours_listed = None

    def fit(self, texts: Iterable[str], labels: Iterable[Any]) -> "CompactRules":
        """Refuse: scikit-learn looks for this method, but the rules come from a machine's clauses."""
        raise TypeError("A compact model is not fitted by itself. Fit a RuleClassifier and call its compact.")

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        return (
            f"CompactRules({len(self.clauses_)} rules)" if self.__sklearn_is_fitted__() else "CompactRules()"
        )
