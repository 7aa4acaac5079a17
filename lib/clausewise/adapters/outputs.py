"""Reading what a model returns, in any usual container, as class probabilities."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import softmax

from clausewise.adapters.labels import find
from clausewise.data.labels import quoted

Kind = Literal["labels", "probabilities", "logits"]
_NEEDED = (
    "It needs, for each text, a row of probabilities or logits, the second class's probability, or a label."
)
_REMEDY = "Pass a function that turns them into probabilities or labels."


def unpack(answer: Any, n_texts: int) -> tuple[np.ndarray, list[Any] | None]:
    """Return an answer as a (texts, columns) array, with the names of its columns if it gives them."""
    answer = getattr(answer, "logits", answer)
    if isinstance(answer, Iterator | list | tuple):
        answer = list(answer)
        if answer and not np.isscalar(answer[0]):  # rows of numbers, of tensors, or of named scores
            answer = [_row(row) for row in answer]
        if answer and all(isinstance(row, Mapping) for row in answer):
            answer = pd.DataFrame(answer)
            answer = answer[sorted(answer, key=str)]
        elif len({type(row) for row in answer}) > 1 and any(isinstance(row, str) for row in answer):
            answer = np.array(answer, dtype=object)  # numpy would turn numbers into text
    elif isinstance(answer, Mapping):
        answer = pd.DataFrame({name: _array(column).ravel() for name, column in answer.items()})
    names = list(getattr(answer.to_frame() if isinstance(answer, pd.Series) else answer, "columns", []))
    values = _array(answer)
    if values.shape == (n_texts,):
        values = values[:, None]
    if values.ndim != 2 or len(values) != n_texts or not values.size:
        raise ValueError(f"Given {n_texts:,} texts, the model returned shape {values.shape}. {_NEEDED}")
    named = names != list(range(len(names)))  # pandas numbers unnamed columns
    return values, names if named else None


def join(answers: list[tuple[np.ndarray, list[Any] | None]]) -> tuple[np.ndarray, list[Any] | None]:
    """Join what `unpack` gave for several batches, with columns in the order of the first."""
    first, names = answers[0]
    parts = []
    for values, own in answers:
        if values.shape[1] != first.shape[1] or set(own or []) != set(names or []):
            raise ValueError("The model's columns change from call to call. It must score every class.")
        parts.append(values[:, [own.index(name) for name in names]] if names and own else values)
    mixes_words = len({part.dtype.kind == "U" for part in parts}) > 1
    return np.concatenate(parts, dtype=object if mixes_words else None), names


def _array(values: Any) -> np.ndarray:
    if hasattr(values, "detach"):
        values = values.detach().cpu()
        values = values.double() if values.is_floating_point() else values  # numpy has no bfloat16
    try:
        return np.asarray(values.toarray() if sparse.issparse(values) else values)
    except ValueError:
        raise ValueError(f"The model returned rows of different lengths. {_NEEDED}") from None


def _row(row: Any) -> Any:
    """Reduce one text's answer to numbers, a label, or a dict of scores by class."""
    if isinstance(row, Mapping) and {"labels", "scores"} <= set(row):  # a zero-shot pipeline
        return dict(zip(row["labels"], row["scores"], strict=True))
    records = row if isinstance(row, list) else [row]
    if records and all(isinstance(one, Mapping) and {"label", "score"} <= set(one) for one in records):
        # A pipeline's top class alone does not say how the other classes share the rest.
        return {one["label"]: one["score"] for one in records} if len(records) > 1 else records[0]["label"]
    return _array(row) if hasattr(row, "detach") else getattr(row, "cats", row)  # `cats` is spaCy's


class OutputReader:
    """Turns the answers of one of a model's methods into probabilities.

    Unless `kind` says so beforehand, the first answers settle whether they are labels, probabilities or
    logits, so that a later batch of small logits is not taken for probabilities.
    """

    def __init__(self, classes: Sequence[Any], kind: Kind | None = None) -> None:
        self.classes, self.kind = list(classes), kind
        self._may_be_logarithms = kind != "logits"

    def __call__(self, values: np.ndarray, names: list[Any] | None = None) -> np.ndarray:
        """Return (texts, classes) probabilities for what `unpack` gave."""
        single = values.shape[1] == 1
        if single and (codes := self._codes(values[:, 0])) is not None:
            self.kind = self.kind or "labels"
            return np.eye(len(self.classes))[codes]
        scores = self._numbers(values)
        if values.shape[1] != len(self.classes) and not (single and len(self.classes) == 2):
            raise ValueError(
                f"The model returned shape {values.shape}, and its classes are taken to be "
                f"{quoted(self.classes)}. {_NEEDED} Set classes to name every column."
            )
        # A lone column is the second class's, unless named after the first. 1 and LABEL_1 only give a place.
        name = names[0] if single and names else None
        is_named = isinstance(name, str) and not name.startswith("LABEL_")
        step = -1 if is_named and find(name, self.classes) == 0 else 1
        if names and None not in (columns := [find(name, names) for name in self.classes]):
            scores = scores[:, np.array(columns)]
        if self.kind in (None, "labels"):
            self.kind = "logits" if scores.min() < -1e-6 else "probabilities"
        if self.kind == "logits":
            self._may_be_logarithms &= single and bool(scores.max() <= 1e-6)
            if self._may_be_logarithms and scores.max() > np.log(0.5):  # the two readings give other labels
                raise ValueError(
                    "The model returned one number for each text, and none is positive. These may be "
                    f"log-probabilities or logits. {_REMEDY} Use numpy.exp or scipy.special.expit."
                )
            scores = np.hstack([np.zeros_like(scores), scores]) if single else scores
            return softmax(scores.clip(min=-1e30), axis=1)[:, ::step]
        scores = np.hstack([1 - scores, scores]) if single else scores
        if scores.min() < -1e-6 or np.abs(scores.sum(axis=1) - 1).max() > 0.02:
            raise ValueError(
                f"The model returned numbers from {values.min():.3g} to {values.max():.3g}, which are not "
                f"clearly probabilities or logits. {_REMEDY}"
            )
        scores = scores.clip(min=0)[:, ::step]
        return scores / scores.sum(axis=1, keepdims=True)

    def _codes(self, answers: np.ndarray) -> list[int] | None:
        """Return each answer's class, if all of the answers are labels."""
        fractions = answers.dtype.kind == "f" and not ((answers < 0) | (answers > 1)).any()
        if self.kind == "logits" or (fractions and self.kind != "labels" and len(self.classes) == 2):
            return None
        codes: dict[str, int] = {}
        labels = answers.tolist()
        for label in labels:
            if repr(label) not in codes:
                if (code := find(label, self.classes)) is None:
                    return None
                codes[repr(label)] = code
        return [codes[repr(label)] for label in labels]

    def _numbers(self, values: np.ndarray) -> np.ndarray:
        try:
            scores = values.astype(float)
        except (TypeError, ValueError):
            odd = next((one for one in values.flat if find(one, self.classes) is None), values[0, 0])
            raise ValueError(
                f"The model returned {odd!s:.60}, and its classes are taken to be {quoted(self.classes)}. "
                f"{_NEEDED} Set classes if it has others."
            ) from None
        if np.isnan(scores).any() or np.isposinf(scores).any():
            raise ValueError(
                "The model returned NaN or infinity, or left out a class. It must score every class for "
                "every text, even an empty one or one of unknown words."
            )
        return scores


def refuse_regression(scores: np.ndarray) -> None:
    """Refuse one column of supposed logits that lies around 0 and 1, or is never clearly negative."""
    low, high = np.quantile(scores.astype(float).clip(min=-1e30), [0.05, 0.95])
    if (low > 0 or (low > -0.5 and high > 0.5)) and (high < 1.5 or len(scores) >= 20):
        raise ValueError(
            f"The model returned numbers from {scores.min():.3g} to {scores.max():.3g}, which may come from "
            f"a regression, so it is not clear where its classes divide. {_REMEDY}"
        )
