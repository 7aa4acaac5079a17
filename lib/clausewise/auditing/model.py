"""The audited model: the classes that compete, and its answers for LIME's perturbations."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.pipeline import Pipeline

from clausewise.adapters.models import Adapted
from clausewise.auditing.sentences import Sentence
from clausewise.data.labels import quoted

_SPLITTING = ("analyzer", "ngram_range", "preprocessor", "strip_accents", "token_pattern", "tokenizer")


class AuditedModel:
    """An adapted model. If it has more classes than the data's two labels, only those two compete."""

    def __init__(self, adapted: Adapted, labels: Sequence[Any] = ()) -> None:
        self.adapted, self.notes = adapted, list(adapted.notes)
        self._narrowed = len(labels) == 2 < len(adapted.classes)
        self._columns = [
            column for column, name in enumerate(adapted.classes) if name in labels or not self._narrowed
        ]
        if self._narrowed:
            self.notes.append(
                f"Of the model's {len(adapted.classes)} classes, only {quoted(self.classes)} compete."
            )

    @property
    def classes(self) -> list[Any]:
        classes = self.adapted.classes
        return [classes[column] for column in self._columns] if self._narrowed else classes

    def probabilities(self, texts: Sequence[str]) -> np.ndarray:
        """Return (texts, classes) probabilities."""
        return self._among_competing(self.adapted.probabilities(texts))

    def codes(self, texts: Sequence[str]) -> np.ndarray:
        """Return the place in `classes` of each text's label."""
        return self.probabilities(texts).argmax(axis=1) if self._narrowed else self.adapted.codes(texts)

    def predict(self, texts: Sequence[str]) -> np.ndarray:
        """Return each text's label."""
        codes = self.codes(texts)  # first, because a model that answers with labels may add a class
        return np.array(self.classes, dtype=object)[codes]

    def on_perturbations(self, sentences: list[Sentence], kept: list[np.ndarray]) -> np.ndarray:
        """Return (sentences, samples, classes) probabilities, given a (samples, tokens) mask for each."""
        adapted = self.adapted
        found = np.empty((len(sentences), len(kept[0]), len(adapted.classes)))
        counts = WordCounts.of(adapted.model) if adapted.method else None
        quick = [i for i, sentence in enumerate(sentences) if counts and counts.adds_up(sentence)]
        if counts and quick:
            features = counts.features([sentences[i] for i in quick], [kept[i] for i in quick])
            score, size = getattr(counts.rest, str(adapted.method)), adapted.batch_size
            batches = (features[start : start + size] for start in range(0, features.shape[0], size))
            answers = np.concatenate([adapted.read(score(batch), batch.shape[0]) for batch in batches])
            found[quick] = answers.reshape(len(quick), *found.shape[1:])
        if written := sorted(set(range(len(sentences))) - set(quick)):
            texts = []
            for i in written:
                texts += [sentences[i].text, *sentences[i].keeping(kept[i][1:])]
            found[written] = adapted.probabilities(texts).reshape(len(written), *found.shape[1:])
        return self._among_competing(found)

    def exact_weights(self, words: list[str], code: int) -> np.ndarray:
        """Return a rule model's own weight for each token toward a class."""
        model = self.adapted.model
        if not hasattr(model, "token_weights"):
            raise ValueError(
                "Only a RuleClassifier and its compact rule models have exact weights. "
                "Use weights='word' or 'position'."
            )
        return np.asarray(model.token_weights(words, model.classes_[self._columns[code]]), dtype=float)

    def _among_competing(self, probabilities: np.ndarray) -> np.ndarray:
        if not self._narrowed:
            return probabilities
        pair = probabilities[..., self._columns]
        total = pair.sum(axis=-1, keepdims=True)
        return np.divide(pair, total, out=np.full_like(pair, 0.5), where=total > 0)


@dataclass(frozen=True)
class WordCounts:
    """A pipeline's first step, which counts words, and the steps after it.

    Writing out LIME's copies and tokenising them again is otherwise most of a linear model's audit.
    """

    vectorizer: CountVectorizer
    rest: Pipeline

    @classmethod
    def of(cls, model: Any) -> "WordCounts | None":
        """Take a pipeline apart, if it starts with scikit-learn's own vectorizer and way of splitting."""
        if type(model) is not Pipeline or len(model) < 2:
            return None
        first, default = model[0], CountVectorizer()
        if type(first) not in (CountVectorizer, TfidfVectorizer):
            return None
        same = all(getattr(first, name) == getattr(default, name) for name in _SPLITTING)
        return cls(first, model[1:]) if same else None

    def adds_up(self, sentence: Sentence) -> bool:
        """Tell whether each of the vectorizer's words lies within a token, unlike "isn" in "is|n't"."""
        split = self.vectorizer.build_tokenizer()
        lead, tokens, gaps = sentence.pieces()
        if re.search(r"\w", lead + "".join(gaps)):  # a deletion could join an underscore to a word
            return False
        return split(sentence.text) == [word for token in tokens for word in split(token)]

    def features(self, sentences: list[Sentence], kept: list[np.ndarray]) -> sparse.csr_matrix:
        """Return what the vectorizer would give for the copies that keep these tokens."""
        first = self.vectorizer
        tokens = [token for sentence in sentences for token in sentence.pieces()[1]]
        choices = sparse.block_diag([sparse.coo_matrix(rows) for rows in kept], format="csr")
        counts = choices @ CountVectorizer.transform(first, tokens)
        counts.sort_indices()
        if first.binary:
            counts.data[:] = 1
        if not isinstance(first, TfidfVectorizer):
            return counts
        weigh = TfidfTransformer(norm=first.norm, use_idf=first.use_idf, sublinear_tf=first.sublinear_tf)
        weigh.fit(counts[:1])
        if first.use_idf:
            weigh.idf_ = first.idf_
        return weigh.transform(counts)
