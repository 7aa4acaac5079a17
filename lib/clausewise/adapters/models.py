"""Any model as a function from texts to class probabilities."""

import os
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from clausewise._utils.checks import check_number, plain_labels
from clausewise.adapters.labels import distinct, find
from clausewise.adapters.opening import open_model
from clausewise.adapters.outputs import OutputReader, join, refuse_regression, unpack
from clausewise.data.labels import quoted
from clausewise.data.tokens import as_texts

_METHODS = ("predict_proba", "decision_function", "predict")
_N_CHECKED = 256
_MIN_AUC = 0.75  # of a class's score against the model's own decision for that class
_CACHED_BYTES = 200_000_000


def adapt(
    model: Any, texts: Any, *, labels: Any = None, classes: Any = None, batch_size: int = 2048
) -> "Adapted":
    """Open a model, and find out on some of `texts` how to read its answers.

    Parameters
    ----------
    model
        An object with `predict_proba`, `decision_function` or `predict`; a function of a list of texts; a
        Hugging Face classifier as a pipeline, model, name or folder; a model or rule file; or `module:name`.
    texts : list or column
        Texts like those that the model will be asked about.
    labels : list or column, optional
        Your labels, repeated or not. Each must name one of the model's classes.
    classes : list, optional
        Your label for each of the model's outputs, in order.
    batch_size : int, default=2048
        The most texts that the model is given at once.

    Examples
    --------
    >>> model = adapt(lambda texts: [{"spam": 0.75, "ham": 0.25} for text in texts], ["Win a prize"])
    >>> model.classes, model.probabilities(["Call now"]).tolist()
    (['ham', 'spam'], [[0.25, 0.75]])
    """
    check_number("batch_size", batch_size, 1, whole=True)
    texts = list(dict.fromkeys(as_texts(texts)))
    if not texts:
        raise ValueError("There are no texts to try the model on.")
    labels = None if labels is None else distinct(plain_labels(labels))
    if isinstance(model, Adapted) and classes is None and all(one in model.classes for one in labels or []):
        return model
    opened = model.model if isinstance(model, Adapted) else open_model(model)
    name = os.fspath(model) if isinstance(model, str | os.PathLike) else _name_of(model)
    return Adapted(
        opened, name, texts, labels, None if classes is None else plain_labels(classes), batch_size
    )


class Adapted:
    """A model whose answers have been checked. `adapt` makes one.

    Attributes
    ----------
    name : str
    model
        The opened model.
    classes : list
        The class of each column, in the model's order, spelt as in your labels. If neither you nor the
        model named the classes and it answers with labels, each new label adds a column at the end.
    classes_may_grow : bool
        Whether that is so.
    own_classes : list or None
        The model's own names for the columns, if it has any.
    method : str or None
        The method that gives the scores; None for a function.
    notes : list of str
        What was assumed, or found, about the model's answers.
    n_calls : int
        The number of texts that the model has been given.
    """

    def __init__(
        self,
        model: Any,
        name: str,
        texts: list[str],
        labels: list[Any] | None,
        classes: list[Any] | None,
        batch_size: int,
    ) -> None:
        self.model, self.name, self.batch_size = model, name, batch_size
        self.method = _scoring_method(model)
        self.notes: list[str] = list(getattr(model, "notes_", []))
        self.n_calls = 0
        self._known: dict[str, np.ndarray] = {}
        self._bytes = 0

        sample = texts[:: -(-len(texts) // _N_CHECKED)]
        try:
            values, names = self._ask(self.method, sample)
        except (AttributeError, IndexError, TypeError, ValueError) as error:
            if not hasattr(model, "n_features_in_"):
                raise
            raise ValueError(
                f"{name} was fitted on a table of features, and does not take texts. Pass a Pipeline that "
                "starts with its vectorizer, or a function that builds the table from a list of texts."
            ) from error
        owner = getattr(model, "__self__", model)  # the pipeline, if given `pipeline.predict_proba`
        own = getattr(owner, "classes_", names if values.shape[1] > 1 else None)
        self.own_classes = None if own is None else plain_labels(own)
        unnamed = self.own_classes is None and labels is None and classes is None
        self.classes_may_grow = unnamed and _are_labels(values)
        classes = self._classes_from(values) if unnamed else classes
        outputs = self._name_outputs(labels, classes, values)
        self.classes = _respell(outputs, labels or [])

        spelt = self.own_classes or outputs
        self._scores = OutputReader(spelt, "logits" if self.method == "decision_function" else None)
        can_decide = self.method in _METHODS[:2] and hasattr(model, "predict")
        self._decisions = OutputReader(spelt, "labels") if can_decide else None
        if can_decide:
            self._compare_with_predict(sample, values, names)
        else:
            self._remember(sample, self._scores(values, names))
            if self._scores.kind == "logits" and values.shape[1] == 1:
                refuse_regression(values)
            if self._scores.kind == "logits" and self.method != "decision_function":
                self.notes.append("The model's outputs were read as logits.")

    @property
    def has_scores(self) -> bool:
        """Whether the model says how sure it is. If not, each probability is 0 or 1."""
        return self._scores.kind != "labels"

    def probabilities(self, texts: Sequence[str]) -> np.ndarray:
        """Return (texts, classes) probabilities. The model is asked once about each distinct text."""
        if self._bytes > _CACHED_BYTES:
            self._known, self._bytes = {}, 0
        # Texts of like length share a batch, which spares a network most of its padding.
        if new := sorted((text for text in dict.fromkeys(texts) if text not in self._known), key=len):
            values, names = self._ask(self.method, new)
            if self.classes_may_grow and _are_labels(values):
                self._add_classes(distinct(values[:, 0].tolist()))
            self._remember(new, self._scores(values, names))
        return np.array([self._known[text] for text in texts]).reshape(len(texts), len(self.classes))

    def codes(self, texts: Sequence[str]) -> np.ndarray:
        """Return the column of each text's class, as the model's own `predict` decides if it has one."""
        if self._decisions is None or not len(texts):
            return self.probabilities(texts).argmax(axis=1)
        return self._decisions(*self._ask("predict", list(texts))).argmax(axis=1)

    def read(self, answer: Any, n_texts: int) -> np.ndarray:
        """Return the probabilities for an answer of `method` that the caller obtained by a shortcut."""
        return self._scores(*unpack(answer, n_texts))

    def _ask(self, method: str | None, texts: list[str]) -> tuple[np.ndarray, list[Any] | None]:
        function: Callable[..., Any] = self.model if method is None else getattr(self.model, method)
        batches = [texts[start : start + self.batch_size] for start in range(0, len(texts), self.batch_size)]
        self.n_calls += len(texts)
        return join([unpack(function(batch), len(batch)) for batch in batches])

    def _remember(self, texts: list[str], probabilities: np.ndarray) -> None:
        self._known.update(zip(texts, probabilities, strict=True))
        self._bytes += probabilities.nbytes + sum(map(len, texts)) + 200 * len(texts)

    def _add_classes(self, labels: list[Any]) -> None:
        if new := [label for label in labels if label not in self.classes]:
            self.classes = self._scores.classes = [*self.classes, *new]
            self._known = {text: np.append(row, [0] * len(new)) for text, row in self._known.items()}

    def _classes_from(self, values: np.ndarray) -> list[Any]:
        if _are_labels(values):
            return distinct(values[:, 0].tolist())
        self.notes.append("The model does not name its classes, so they are numbered from 0.")
        return list(range(max(2, values.shape[1])))

    def _name_outputs(
        self, labels: list[Any] | None, classes: list[Any] | None, values: np.ndarray
    ) -> list[Any]:
        own = self.own_classes
        if classes is None:
            if own is not None:
                return own
            labels = labels or []
            if len(labels) < 2:
                raise ValueError(f"Every label is {quoted(labels)}. Set classes to name all of the model's.")
            if values.dtype.kind not in "OU":
                self.notes.append(
                    f"The model's outputs were read in the order {quoted(labels)}; classes sets it."
                )
            numbers = [int(label) for label in map(str, labels) if label.removeprefix("-").isdecimal()]
            if values.shape[1] == len(numbers) and numbers != sorted(numbers):
                warnings.warn(
                    f"The labels are strings, so the outputs were read in the order {quoted(labels)}. If the "
                    f"model orders them as numbers, set classes=[{','.join(map(str, sorted(numbers)))}].",
                    stacklevel=4,
                )
            return labels
        if len(set(classes)) != len(classes) or (own is not None and len(classes) != len(own)):
            theirs = f" ({quoted(own)})" if own else ""
            raise ValueError(f"classes must give a different label for each of the model's classes{theirs}.")
        # Numbers, and names like LABEL_0, carry no meaning and may be renamed freely. Words may not.
        words = [name if str(name).isalpha() else object() for name in own or []]
        if any(find(name, words) not in (None, place) for place, name in enumerate(classes)):
            raise ValueError(f"The model orders its classes {quoted(own or [])}. Leave classes out.")
        return classes

    def _compare_with_predict(self, sample: list[str], values: np.ndarray, names: list[Any] | None) -> None:
        """Keep the scores if they rank texts as `predict` does. Otherwise use `predict` alone."""
        codes = self.codes(sample)
        if values.shape[1] in (len(self.classes), len(self.classes) == 2):
            probabilities = self._scores(values, names)
            n_different = int((probabilities.argmax(axis=1) != codes).sum())
            if not n_different or _ranks_alike(probabilities, codes):
                self._remember(sample, probabilities)
                if n_different:
                    self.notes.append(
                        f"For {n_different:,} of {len(sample):,} texts the model's predict does not choose "
                        "the class with the highest score, as with a tuned threshold. Its predict decides."
                    )
                return
        self.notes.append(
            f"The model's {self.method} contradicts its predict, so only the labels of predict were used."
        )
        self.method, self._scores, self._decisions = (
            "predict",
            OutputReader(self._scores.classes, "labels"),
            None,
        )


def _name_of(model: Any) -> str:
    network = getattr(model, "model", model)
    given = getattr(model, "name", None) or getattr(network, "name_or_path", None)
    return str(given or getattr(model, "__name__", type(model).__name__))


def _scoring_method(model: Any) -> str | None:
    if getattr(model, "multilabel_", False):
        raise ValueError(
            "The model gives a text several labels, and one is needed here. "
            "Pass a function that returns the probability of the label that you care about."
        )
    method = next((name for name in _METHODS if hasattr(model, name)), None)
    if isinstance(model, type) or (method is None and not callable(model)):
        raise ValueError(
            "model must be a fitted classifier of texts, a function of a list of texts, a Hugging Face "
            f"model or a saved model, not a {type(model).__name__}."
        )
    return method


def _are_labels(values: np.ndarray) -> bool:
    return values.shape[1] == 1 and not isinstance(values[0, 0], float | np.floating)


def _respell(outputs: list[Any], labels: list[Any]) -> list[Any]:
    """Give each of the model's classes the user's spelling, where a label names it."""
    places = [find(label, outputs) for label in labels]
    if None in places or len(set(places)) < len(places):
        raise ValueError(
            f"The model's classes are {quoted(outputs)}, but the labels are {quoted(labels)}. "
            "Set classes to a list that gives your label for each of the model's classes, in that order."
        )
    spelt = dict(zip(places, labels, strict=True))
    return [spelt.get(place, name) for place, name in enumerate(outputs)]


def _ranks_alike(probabilities: np.ndarray, codes: np.ndarray) -> bool:
    """Tell whether the texts that are given a class score higher for it than other texts do."""
    given = np.unique(codes)
    if len(given) == 1:  # nothing shows whether a threshold or a wrong order causes the difference
        return bool((probabilities.argmax(axis=1) == codes).any())
    return all(roc_auc_score(codes == code, probabilities[:, code]) >= _MIN_AUC for code in given)
