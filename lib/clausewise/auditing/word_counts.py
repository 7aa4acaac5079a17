"""A shortcut for pipelines that count single words: a copy's counts are the sum of its tokens' counts.

Writing out LIME's copies and tokenising them again is otherwise most of a linear model's audit.
"""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.pipeline import Pipeline

from clausewise.auditing.sentences import Sentence

_SPLITTING = ("analyzer", "ngram_range", "preprocessor", "strip_accents", "token_pattern", "tokenizer")


@dataclass(frozen=True)
class WordCounts:
    """A pipeline's first step, which counts words, and the steps after it."""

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
