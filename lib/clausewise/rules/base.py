"""What both models do with their class sums: predict, give probabilities, and abstain."""

from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, cast

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.metadata_routing import UNUSED

from clausewise._utils.checks import as_labels, check_number
from clausewise.data.tokens import as_texts
from clausewise.rules.abstention import OutOfReach, leads, n_answers_needed, smallest_lead
from clausewise.rules.targets import Targets, read_labels

if TYPE_CHECKING:
    import pandas as pd

Method = TypeVar("Method", bound=Callable[..., Any])


def sklearn_names(method: Method) -> Method:
    """Let a method's `texts` and `labels` also be passed as `X` and `y`, as in scikit-learn."""

    @wraps(method)
    def renamed(*args: Any, **kwargs: Any) -> Any:
        for theirs, ours in (("X", "texts"), ("y", "labels")):
            if theirs in kwargs and ours not in kwargs:
                kwargs[ours] = kwargs.pop(theirs)
        return method(*args, **kwargs)

    return cast(Method, renamed)


def record_fit(model: "TextClassifier", texts: list[str], targets: Targets) -> None:
    """Note what a model has just been fitted on, and drop what `teach` measured of an earlier fit."""
    from clausewise.data.splits import text_digests  # it imports pandas

    model.fitted_on_, model.indicator_ = np.unique(text_digests(texts)), targets.indicator
    model.__dict__.pop("agreement_", None)


class TextClassifier(ClassifierMixin, BaseEstimator):
    """A classifier of texts that gives each class a sum of votes.

    The class with the largest sum wins. With several labels for a text, each label whose sum is above 0
    applies. A subclass supplies the attributes below, `class_sums`, `knows` and `reasons`.
    """

    classes_: NDArray
    temperature_: float
    multilabel_: bool = False
    indicator_: bool = False  # whether the labels came as a matrix of 0 and 1, which `predict` then gives too
    fitted_on_: NDArray[np.uint64] | None = None  # the sorted digests of the training texts
    min_lead_: dict[Any, float] | None = None
    # With several labels, the sum at which a label is as likely to apply as not.
    even_sum: float = 0.0

    # scikit-learn takes any argument but X and y for metadata.
    __metadata_request__fit: ClassVar = {"texts": UNUSED, "labels": UNUSED}
    __metadata_request__score: ClassVar = {"texts": UNUSED, "labels": UNUSED}
    __metadata_request__predict: ClassVar = {"texts": UNUSED}
    __metadata_request__predict_proba: ClassVar = {"texts": UNUSED}
    __metadata_request__decision_function: ClassVar = {"texts": UNUSED}

    def class_sums(self, texts: Iterable[str]) -> NDArray[np.float64]:
        """Return each class's votes, (n_texts, n_classes)."""
        raise NotImplementedError

    def knows(self, texts: Iterable[str]) -> NDArray[np.bool_]:
        """Tell which texts have anything that the model reacts to."""
        raise NotImplementedError

    def reasons(self, texts: list[str], codes: NDArray[np.intp]) -> list[str]:
        """Say briefly what speaks, in each text, for the class at that position of `classes_`."""
        raise NotImplementedError

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.classifier_tags.multi_label = True
        return tags

    @sklearn_names
    def predict(self, texts: Iterable[str]) -> Any:
        """Return each text's label; a tie goes to the first class.

        With several labels, each text gets a list or, if `fit` was given a matrix of 0 and 1, a row of one.
        """
        sums = self.class_sums(texts)
        return (sums > 0).astype(int) if self.indicator_ else self._labels(sums)

    @sklearn_names
    def predict_proba(self, texts: Iterable[str]) -> NDArray[np.float64]:
        """Return probabilities in the order of `classes_`. With several labels, each label has its own."""
        return self._probabilities(self.class_sums(texts))

    @sklearn_names
    def decision_function(self, texts: Iterable[str]) -> NDArray[np.float64]:
        """Return the class sums or, for two exclusive classes, the second minus the first."""
        sums = self.class_sums(texts)
        return sums[:, 1] - sums[:, 0] if sums.shape[1] == 2 and not self.multilabel_ else sums

    @sklearn_names
    def score(self, texts: Iterable[str], labels: Iterable[Any], sample_weight: Any = None) -> float:
        """Return the accuracy. With several labels, a text counts only if all of them are right."""
        sums = self.class_sums(as_texts(texts, paired=True))
        return float(np.average(self._right(sums, labels), weights=sample_weight))

    @sklearn_names
    def set_precision(
        self, texts: Iterable[str], labels: Iterable[Any], precision: float | None, label: Any = None
    ) -> Self:
        """Make `decide` answer only where its answers reach a precision. The setting is saved with the model.

        A text is answered if its label leads the runner-up by enough. The lead chosen is the smallest at
        which a lower confidence bound of the precision reaches the target, so that it holds on new texts.

        Parameters
        ----------
        texts, labels
            Labelled texts that the model was not fitted on.
        precision : float or None
            Such as 0.95. None removes the setting.
        label : optional
            Hold only the answers with this label to the precision. Other labels keep their settings.
        """
        if precision is None:
            self.min_lead_ = None
            return self
        check_number("precision", precision, 0.01, 0.9999)
        texts, classes = as_texts(texts, paired=True), self.classes_.tolist()
        if label is not None and label not in classes:
            raise ValueError(
                f"label must be one of the model's classes, such as {classes[0]!r}, not {label!r}."
            )
        sums, counted = self.class_sums(texts), self.knows(texts)
        if not self.multilabel_:
            lead, right = leads(sums), self._right(sums, labels)
            if label is not None:
                counted = counted & (sums.argmax(axis=1) == classes.index(label))
        elif label is None:
            lead, right = np.abs(sums - self.even_sum).min(axis=1), self._right(sums, labels)
        else:
            code = classes.index(label)
            lead, right = sums[:, code] - self.even_sum, self.label_matrix(labels, len(texts))[:, code]
            counted = counted & (sums[:, code] > 0)
        needed = smallest_lead(lead[counted], right[counted], precision)
        if needed is None:
            raise OutOfReach(_unreachable(precision, int(counted.sum())))
        kept = {} if label is None else self.min_lead_ or {}
        self.min_lead_ = kept | dict.fromkeys(classes if label is None else [label], needed)
        return self

    @sklearn_names
    def decide(self, texts: Iterable[str]) -> "pd.DataFrame":
        """Label texts, and say where the model is unsure.

        Returns
        -------
        DataFrame
            `label` is what `predict` gives, and `probability` is that of the label, or of the whole list of
            labels. `unsure` marks a text that the model knows nothing about, or whose lead is below the one
            that `set_precision` chose. `reason` says what spoke for the label. A Series keeps its index.
        """
        import pandas as pd

        texts, index = as_texts(texts), texts.index if isinstance(texts, pd.Series) else None
        sums = self.class_sums(texts)
        chances = self._probabilities(sums)
        if self.multilabel_:
            probability = np.where(sums > 0, chances, 1 - chances).prod(axis=1)
            reasons = self._reasons_of_sets(texts, sums)
        else:
            probability, reasons = chances.max(axis=1), self.reasons(texts, sums.argmax(axis=1))
        return pd.DataFrame(
            {
                "label": self._labels(sums),
                "probability": probability,
                "unsure": self._too_close(sums) | ~self.knows(texts),
                "reason": reasons,
            },
            index,
        )

    def is_unsure(self, texts: Iterable[str]) -> NDArray[np.bool_]:
        """Return the `unsure` column of `decide`, without the cost of its reasons."""
        texts = as_texts(texts)
        return self._too_close(self.class_sums(texts)) | ~self.knows(texts)

    def _too_close(self, sums: NDArray[np.float64]) -> NDArray[np.bool_]:
        needed = np.array([(self.min_lead_ or {}).get(label, 0.0) for label in self.classes_.tolist()])
        if self.multilabel_:
            return (np.abs(sums - self.even_sum) - needed).min(axis=1) < 0
        return leads(sums) < needed[sums.argmax(axis=1)]

    def label_matrix(self, labels: Any, n_texts: int) -> NDArray[np.bool_]:
        """Tell which of the model's classes each text has, (n_texts, n_classes)."""
        return self._encode(labels if self.multilabel_ else as_labels(labels), n_texts)[:, :-1]

    def _encode(self, labels: Any, n_texts: int) -> NDArray[np.bool_]:
        """Return the label matrix, with a last column for labels that are no class of the model."""
        given, ours = read_labels(labels, n_texts), self.classes_.tolist()
        theirs = given.classes.tolist()
        if given.indicator and not hasattr(labels, "columns"):
            if len(theirs) != len(ours):
                raise ValueError(
                    f"The labels have {len(theirs):,} columns, and the model {len(ours):,} classes."
                )
            theirs = ours
        if theirs and isinstance(theirs[0], str) != isinstance(ours[0], str):
            raise ValueError(
                f"None of these labels, such as {theirs[0]!r}, is a class of the model, such as {ours[0]!r}."
            )
        numbers = {label: code for code, label in enumerate(ours)}
        codes = np.array([numbers.get(label, -1) for label in theirs], np.intp)
        matrix, (rows, columns) = np.zeros((n_texts, len(ours) + 1), bool), given.matrix.nonzero()
        matrix[rows, codes[columns]] = True
        return matrix

    def _right(self, sums: NDArray[np.float64], labels: Any) -> NDArray[np.bool_]:
        """Tell which texts get exactly their labels."""
        truth = self._encode(labels, len(sums))
        answers = sums > 0 if self.multilabel_ else sums.argmax(axis=1)[:, None] == np.arange(sums.shape[1])
        return (truth[:, :-1] == answers).all(axis=1) & ~truth[:, -1]

    def _labels(self, sums: NDArray[np.float64]) -> Any:
        if self.multilabel_:
            return [self.classes_[applies].tolist() for applies in sums > 0]
        return self.classes_[sums.argmax(axis=1)]

    def _probabilities(self, sums: NDArray[np.float64]) -> NDArray[np.float64]:
        if self.multilabel_:
            return expit((sums - self.even_sum) / self.temperature_)
        return softmax(sums / self.temperature_, axis=1) if len(sums) else sums

    def _reasons_of_sets(self, texts: list[str], sums: NDArray[np.float64]) -> Sequence[str]:
        rows, codes = np.nonzero(sums > 0)
        parts: list[list[str]] = [[] for _ in texts]
        for row, code, reason in zip(rows, codes, self.reasons([texts[i] for i in rows], codes), strict=True):
            parts[row].append(f"{self.classes_[code]}: {reason}")
        return [" | ".join(part) for part in parts]


def _unreachable(precision: float, n_answers: int) -> str:
    target, needed = f"A precision of {100 * precision:g}%", n_answers_needed(precision)
    if n_answers < needed:
        return (
            f"{target} takes at least {needed:,} answers to show, and these texts give {n_answers:,}. "
            "Use more held-out texts, or a lower precision."
        )
    return (
        f"{target} cannot be reached on these texts, even by the model's surest answers. "
        "Choose a lower precision, or use more held-out texts."
    )
