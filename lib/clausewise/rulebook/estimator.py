"""RuleBook: a short model that people read, edit, sign off and run anywhere."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import IO, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.exceptions import NotFittedError

from clausewise._utils.checks import as_labels
from clausewise.features.tokens import as_texts
from clausewise.rulebook.book import Book
from clausewise.rulebook.explanation import BookExplanation, listing, reasons, rule_table
from clausewise.rulebook.matching import applies, points
from clausewise.rulebook.rule_file import write_book
from clausewise.rules.base import TextClassifier


class RuleBook(TextClassifier):
    """Classify texts by a short list of rules, each of which adds whole points to one label."""

    even_sum = 0.5  # points are whole, and a label applies from 1

    def __init__(self, max_terms: int | None = None) -> None:
        self.max_terms = max_terms

    @classmethod
    def of(cls, book: Book) -> Self:
        """Return the fitted model that a book describes."""
        model = cls(max_terms=book.max_terms)
        model._book = book
        return model

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_book")

    @property
    def book_(self) -> Book:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(
                "This RuleBook is not fitted yet. Call fit, or open a rule file with load_model."
            )
        return self._book

    @property
    def classes_(self) -> NDArray:  # type: ignore[override]
        return as_labels(self.book_.labels)

    @property
    def n_terms_(self) -> int:
        return self.book_.n_terms

    @property
    def temperature_(self) -> float:  # type: ignore[override]
        return self.book_.temperature

    @property
    def multilabel_(self) -> bool:  # type: ignore[override]
        return self.book_.multilabel

    @property
    def min_lead_(self) -> dict[Any, float] | None:
        return None if self.book_.min_lead is None else dict(self.book_.min_lead)

    @min_lead_.setter
    def min_lead_(self, leads: dict[Any, float] | None) -> None:
        self._book = replace(self.book_, min_lead=leads)

    def class_sums(self, texts: Iterable[str]) -> NDArray[np.float64]:
        """Return each label's points, (n_texts, n_classes)."""
        return points(self.book_, applies([rule.when for rule in self.book_.rules], as_texts(texts)))

    def knows(self, texts: Iterable[str]) -> NDArray[np.bool_]:
        """Tell which texts any rule applies to. The others get the label with most starting points."""
        return np.diff(applies([rule.when for rule in self.book_.rules], as_texts(texts)).indptr) > 0

    def reasons(self, texts: list[str], codes: NDArray[np.intp]) -> list[str]:
        """Name the strongest rules that applied to each text for the class at that position."""
        return reasons(self.book_, texts, codes)

    def rules(self, texts: Iterable[str] = (), labels: Iterable[Any] = ()) -> pd.DataFrame:
        """List the rules, measured on labelled texts, which should be held-out ones.

        Returns
        -------
        DataFrame
            `label`, `rule` and `points`. `support` counts the texts that the rule applies to, `precision` is
            the share of them that have its label, and `example` is one of them. `matched` lists the words
            that its prefixes matched. `locked` and `note` are as in the rule file.
        """
        texts = as_texts(texts)
        return rule_table(self.book_, texts, self.label_matrix(labels, len(texts)))

    def explain(self, text: str) -> BookExplanation:
        """Show the rules that applied to one text, and the points that they add up to."""
        if not isinstance(text, str):
            raise ValueError(f"explain takes one text, as a string, not {type(text).__name__}.")
        return BookExplanation(self.book_, as_texts([text])[0])

    def save(self, path: str | os.PathLike[str] | IO[bytes]) -> None:
        """Write the whole model as a rule file: a workbook if the name ends in .xlsx, or else YAML."""
        write_book(self.book_, path)

    def __str__(self) -> str:
        return listing(self.book_) if self.__sklearn_is_fitted__() else repr(self)
