"""The baselines that scikit-learn provides, or that are built from its parts."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import LinearSVC

from clausewise.data.tokens import tokenize


def tfidf_logistic() -> Pipeline:
    """Both steps on scikit-learn's defaults, tokens included, as in Yao et al. (2019)."""
    return make_pipeline(TfidfVectorizer(), LogisticRegression())


def naive_bayes() -> Pipeline:
    """Multinomial naive Bayes on the presence of words."""
    return make_pipeline(CountVectorizer(analyzer=tokenize, binary=True), MultinomialNB())


def nbsvm() -> Pipeline:
    """NBSVM on the presence of words and pairs."""
    pairs = CountVectorizer(tokenizer=tokenize, token_pattern=None, ngram_range=(1, 2), binary=True)
    return make_pipeline(pairs, NBSVM())


class NBSVM(ClassifierMixin, BaseEstimator):
    """An SVM on features scaled by naive Bayes log-count ratios (Wang and Manning 2012), one class vs rest.

    `alpha` smooths the counts. `beta` is the SVM's share in each weight; the rest is their mean magnitude,
    which pulls the model toward naive Bayes. None is the paper's 0.25 for two classes, and 1 for more: the
    paper has no multi-class task, and with few positives the pull swamps the intercept.
    """

    def __init__(self, C: float = 1.0, alpha: float = 1.0, beta: float | None = None) -> None:
        self.C = C
        self.alpha = alpha
        self.beta = beta

    def fit(self, X: Any, y: Any) -> Self:
        X = csr_array(X, dtype=np.float64)
        self.classes_, codes = np.unique(np.asarray(y), return_inverse=True)
        binary = len(self.classes_) == 2
        beta = self.beta if self.beta is not None else 0.25 if binary else 1.0
        self.coef_ = np.zeros((len(self.classes_), X.shape[1]))
        self.intercept_ = np.zeros(len(self.classes_))
        for code in range(1 if binary else 0, len(self.classes_)):
            inside, outside = self.alpha + (codes == code) @ X, self.alpha + (codes != code) @ X
            ratio = np.log(inside / inside.sum()) - np.log(outside / outside.sum())
            scaled = csr_array((X.data * ratio[X.indices], X.indices, X.indptr), shape=X.shape)
            svm = LinearSVC(C=self.C, tol=1e-2, random_state=0).fit(scaled, codes == code)
            weights = svm.coef_[0]
            self.coef_[code] = ratio * ((1 - beta) * np.abs(weights).mean() + beta * weights)
            self.intercept_[code] = beta * svm.intercept_[0]
        return self

    def predict(self, X: Any) -> NDArray:
        return self.classes_[(X @ self.coef_.T + self.intercept_).argmax(axis=1)]
