"""Any model as one function from texts to a probability."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import softmax

from clausewise._utils.extras import require
from clausewise.adapters.labels import as_labels, find, match
from clausewise.auditing.sentences import Sentence
from clausewise.auditing.word_counts import WordCounts
from clausewise.data.labels import quoted

_CACHED_CHARACTERS = 50_000_000
_NEEDED = (
    "The audit needs, for each text, a row of probabilities or logits, the probability of the second class, "
    "or a label."
)


def is_saved_model(source: str | os.PathLike[str]) -> bool:
    """Tell a saved clausewise model from a Hugging Face name or folder."""
    path = Path(source).expanduser()
    if not path.exists() and (path.suffix == ".clausewise" or path.is_absolute() or str(source)[:1] == "."):
        raise FileNotFoundError(f"There is no model at {source}.")
    return path.is_file()


def open_model(model: Any) -> Any:
    """Load a model that is given by name or path, and adapt a Hugging Face one. Others pass unchanged."""
    named = isinstance(model, str | os.PathLike)
    if named and is_saved_model(model):
        from clausewise.rules.model_file import load_model

        return load_model(Path(model).expanduser())
    if not named and not type(model).__module__.startswith("transformers."):
        return model
    require("neural", "Auditing a Hugging Face model")
    from clausewise.adapters.huggingface import HuggingFaceClassifier

    if named:
        return HuggingFaceClassifier.load(Path(model).expanduser().as_posix())
    if hasattr(model, "tokenizer"):  # a pipeline
        return HuggingFaceClassifier(model.model, model.tokenizer)
    return HuggingFaceClassifier(model)


class Scorer:
    """Gives the probability of `pair[1]` against `pair[0]`, asking once about each distinct text."""

    def __init__(self, model: Any, labels: Sequence[Any], classes: Any, batch_size: int) -> None:
        methods = [name for name in ("predict_proba", "decision_function", "predict") if hasattr(model, name)]
        if not methods and not callable(model):
            raise ValueError(
                "model must be a fitted classifier of texts, a function of a list of texts, a Hugging Face "
                f"model or a saved model, not a {type(model).__name__}."
            )
        self._function = getattr(model, methods[0]) if methods else model
        self._counts = WordCounts.of(model) if methods else None
        self._from_counts = getattr(self._counts.rest, methods[0]) if self._counts else None
        self._batch_size = batch_size
        self._known: dict[str, float] = {}
        self._characters = 0
        # Settled by the first answers, so that a later batch of small logits is not taken for probabilities.
        self._logits: bool | None = True if methods[:1] == ["decision_function"] else None
        self.notes: list[str] = []

        own = getattr(getattr(model, "__self__", model), "classes_", None)  # also of `pipeline.predict_proba`
        self.own = None if own is None else as_labels(own)
        self.classes = self._name_outputs(labels, classes)
        names = match(labels, self.classes)
        self.outputs, self.pair = list(names), list(names.values())
        if len(self.classes) > 2:
            self.notes.append(
                f"Of the model's {len(self.classes)} classes, only {quoted(self.pair)} compete."
            )

    def _name_outputs(self, labels: Sequence[Any], classes: Any) -> list[Any]:
        if classes is None and self.own is not None:
            return self.own
        if classes is None:
            if len(labels) == 1:
                raise ValueError(f"Every label is {quoted(labels)}. Set classes to name both of the model's.")
            self.notes.append(
                f"The model's outputs were read in the order {quoted(labels)}; classes sets it."
            )
            return list(labels)
        classes = as_labels(classes)
        if len(set(classes)) != len(classes) or (self.own is not None and len(classes) != len(self.own)):
            theirs = f" ({quoted(self.own)})" if self.own else ""
            raise ValueError(f"classes must give a different label for each of the model's classes{theirs}.")
        # Numbers, and names like LABEL_0, carry no meaning and may be renamed freely. Words may not.
        words = [name if str(name).isalpha() else object() for name in self.own or []]
        if any(find(name, words) not in (None, place) for place, name in enumerate(classes)):
            raise ValueError(f"The model orders its classes {quoted(self.own or [])}. Leave classes out.")
        return classes

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        if self._characters > _CACHED_CHARACTERS:
            self._known, self._characters = {}, 0
        # Texts of like length share a batch, which spares a network most of its padding.
        new = sorted((text for text in dict.fromkeys(texts) if text not in self._known), key=len)
        if new:
            self._known.update(
                zip(new, self._in_batches(self._function, new, len(new)).tolist(), strict=True)
            )
            self._characters += sum(map(len, new))
        return np.array([self._known[text] for text in texts])

    def on_copies(self, sentences: list[Sentence], kept: list[np.ndarray]) -> np.ndarray:
        """Score each sentence's copies, given as Boolean (samples, tokens). The first copy is whole."""
        found = np.empty((len(sentences), len(kept[0])))
        quick = [i for i, one in enumerate(sentences) if self._counts and self._counts.adds_up(one)]
        if self._counts and quick:
            rows = self._counts.features([sentences[i] for i in quick], [kept[i] for i in quick])
            found[quick] = self._in_batches(self._from_counts, rows, rows.shape[0]).reshape(len(quick), -1)
        if written := sorted(set(range(len(sentences))) - set(quick)):
            texts = [
                text for i in written for text in (sentences[i].text, *sentences[i].keeping(kept[i][1:]))
            ]
            found[written] = self(texts).reshape(len(written), -1)
        return found

    def _in_batches(self, function: Any, inputs: Any, count: int) -> np.ndarray:
        size = self._batch_size
        answers = [
            self._checked(function(inputs[i : i + size]), min(size, count - i)) for i in range(0, count, size)
        ]
        return self._probabilities(np.concatenate(answers))

    def _checked(self, answer: Any, count: int) -> np.ndarray:
        answer = np.asarray(answer.detach().cpu() if hasattr(answer, "detach") else answer)
        if answer.shape == (count,):
            answer = answer[:, None]
        widths = (len(self.classes), 1)
        if answer.ndim != 2 or len(answer) != count or answer.shape[1] not in widths:
            raise ValueError(
                f"Given {count:,} texts, the model returned shape {answer.shape}. Its classes are taken "
                f"to be {quoted(self.classes)}. {_NEEDED} Set classes to name every column."
            )
        return answer

    def _probabilities(self, answers: np.ndarray) -> np.ndarray:
        single = answers.shape[1] == 1
        if single and len(self.classes) > 2:
            raise ValueError(f"One answer for each text cannot score {len(self.classes)} classes. {_NEEDED}")
        if single and not self._logits and (hard := self._from_labels(answers[:, 0])) is not None:
            return hard
        try:
            scores = answers.astype(float)
        except (TypeError, ValueError):
            raise ValueError(
                f"The model returned {answers[0, 0]!s:.60}, and its classes are taken to be "
                f"{quoted(self.classes)}. {_NEEDED}"
            ) from None
        if np.isnan(scores).any() or np.isposinf(scores).any():
            raise ValueError(
                "The model returned NaN or infinity. It must give an answer for every text, "
                "even an empty one or one of unknown words, because LIME deletes words."
            )
        if self._logits is None:
            self._logits = bool(scores.min() < -1e-6)
            self.notes += ["The model's outputs were read as logits."] * self._logits
        if self._logits:
            logits = np.hstack([np.zeros_like(scores), scores]) if single else scores[:, self.outputs]
            return softmax(logits.clip(min=-1e30), axis=1)[:, 1]
        scores = np.hstack([1 - scores, scores]) if single else scores
        if scores.min() < -1e-6 or np.abs(scores.sum(axis=1) - 1).max() > 0.02:
            raise ValueError(
                f"The model returned numbers from {answers.min():.3g} to {answers.max():.3g}, which are not "
                "clearly probabilities or logits. Pass a function that turns them into probabilities."
            )
        first, second = scores[:, self.outputs].clip(min=0).T
        return np.divide(second, first + second, out=np.full(len(scores), 0.5), where=first + second > 0)

    def _from_labels(self, answers: np.ndarray) -> np.ndarray | None:
        """Return 0 or 1 for each answer, if all of them are labels."""
        if answers.dtype.kind == "f" and not ((answers < 0) | (answers > 1)).any():
            return None
        numbers = []
        for answer in answers.tolist():
            if (number := find(answer, self.own or self.classes)) is None:
                return None
            numbers.append(number)
        return np.array(numbers, dtype=float)
