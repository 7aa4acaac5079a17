"""RuleBook: a short model that people read, edit, sign off and run anywhere."""

import os
import warnings
from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from typing import IO, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.exceptions import NotFittedError

from clausewise._utils.checks import as_labels, check_number
from clausewise.data.tokens import as_texts
from clausewise.rulebook.book import Book
from clausewise.rulebook.changes import TEMPERATURE, compare_books
from clausewise.rulebook.explanation import BookExplanation, listing, reasons, rule_table
from clausewise.rulebook.export import export
from clausewise.rulebook.format_1 import either_way, parse_old_term
from clausewise.rulebook.matching import applies, points
from clausewise.rulebook.record import MAX_RULES
from clausewise.rulebook.rule_file import write_book
from clausewise.rulebook.words import Term, parse_term, separate
from clausewise.rules.base import TextClassifier, record_fit, sklearn_names
from clausewise.rules.targets import as_targets


class RuleBook(TextClassifier):
    """Classify texts by a short list of rules, each of which adds whole points to one label.

    A rule is a Boolean search, such as `card* AND NOT pin`. The label with the most points wins. The book is
    the whole model: `save` writes it as a file that people can edit, and `export` as SQL or JavaScript.
    The same texts and labels give the same book, in any order.

    Parameters
    ----------
    max_terms : int or None, default=None
        The most words, prefixes and phrases that the rules may spell out. A term that gains next to nothing
        is left out, so a book can be smaller. None picks about the smallest size beyond which more terms
        gain less than one point of validation accuracy.
    min_precision : float or None, default=None
        The share of the texts that a learned rule applies to that must have its label. At 0.5, each rule is
        right more often than not, and can be judged on its own. None learns the most accurate book.
    banned : list of str, default=()
        Words, prefixes and phrases that are never learned: alone, in a phrase or under a prefix.
    class_weight : "balanced", dict or None, default=None
        As in scikit-learn. Only the ratios between weights matter, and the same holds for `sample_weight`.
    vectors : str, KeyedVectors or None, default=None
        Word vectors, or anything that `load_vectors` takes. A rule's word may then be joined by its
        neighbours with OR. They are written out and count as terms, so the book predicts without the vectors.
        With `min_precision`, they only help to group the words that the texts support.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, in sorted order.
    n_terms_ : int
        The size of the book.
    size_curve_ : DataFrame
        After `fit`: the validation `accuracy` at each number of `terms` that the book grew through.
    changes_ : DataFrame
        After `update`: the rules that were added, removed and changed.
    temperature_ : float
        Points are divided by it to give probabilities. It is calibrated on validation texts.
    multilabel_ : bool
        Whether a text gets every label with points above 0, in place of the one with most.
    min_lead_ : dict or None
        The lead that each label needs to be answered, once `set_precision` has been called.
    book_ : Book
        The rules as data.

    Examples
    --------
    >>> texts = ["my card was stolen", "stolen wallet", "when will it arrive", "it has not arrived"] * 5
    >>> book = RuleBook(max_terms=2).fit(texts, ["theft", "theft", "delivery", "delivery"] * 5)
    >>> book.rules()[["label", "rule", "support"]]
          label     rule  support
    0  delivery  arrive*       10
    1     theft   stolen       10
    >>> book.predict(["Has my card arrived?"]).tolist()
    ['delivery']
    """

    even_sum = 0.5  # points are whole, and a label applies from 1
    min_precision: float | None = None  # which older pickles lack

    def __init__(
        self,
        max_terms: int | None = None,
        *,
        min_precision: float | None = None,
        banned: Sequence[str] = (),
        class_weight: dict[Any, float] | str | None = None,
        vectors: Any = None,
    ) -> None:
        self.max_terms = max_terms
        self.min_precision = min_precision
        self.banned = banned
        self.class_weight = class_weight
        self.vectors = vectors

    @sklearn_names
    def fit(self, texts: Iterable[str], labels: Any, sample_weight: Any = None) -> Self:
        """Learn a new book. `labels` has one label for each text, or a list of labels for each."""
        from clausewise.rulebook.learning.fitting import learn_book  # predicting must not wait for numba

        max_terms, banned, texts = self._budget(), self._banned_terms(), as_texts(texts, paired=True)
        targets = as_targets(labels, len(texts), sample_weight, self.class_weight)
        self._book, self.size_curve_ = learn_book(
            texts, targets, max_terms, banned, self.vectors, self._floor()
        )
        self._training = texts, targets
        self.__dict__.pop("changes_", None)
        record_fit(self, texts, targets)
        return self

    @sklearn_names
    def update(
        self, texts: Iterable[str], labels: Any, sample_weight: Any = None, *, add_terms: int | None = None
    ) -> Self:
        """Return a new book, retrained with few changes, which its `changes_` lists. This one stays as it is.

        Give it all the texts, old and new. They may bring new labels. A locked rule stays as it is, a rule
        with a note keeps its wording, and a banned term is taken out of every rule that is not locked.
        `add_terms` makes the budget the present size plus that many. Without it or `max_terms`, the book
        keeps to about its present size. A threshold of `set_precision` is removed.
        """
        from clausewise.rulebook.learning.updating import update_book

        if add_terms is not None:
            check_number("add_terms", add_terms, 0, MAX_RULES, whole=True)
            add_terms = int(add_terms)
        banned = tuple(dict.fromkeys(self.book_.banned + self._banned_terms()))
        texts = as_texts(texts, paired=True)
        targets = as_targets(labels, len(texts), sample_weight, self.class_weight)
        newer = type(self)(**self.get_params(deep=False))
        old = replace(self.book_, max_terms=self._budget(), min_precision=self._floor(), banned=banned)
        newer._book = update_book(old, texts, targets, self.vectors, add_terms)
        newer.max_terms = newer.book_.max_terms
        changes = compare_books(self.book_, newer.book_)
        newer.changes_ = changes[changes.rule != TEMPERATURE].reset_index(drop=True)
        newer._training = texts, targets
        record_fit(newer, texts, targets)
        if self.fitted_on_ is not None and newer.fitted_on_ is not None:
            newer.fitted_on_ = np.union1d(newer.fitted_on_, self.fitted_on_)
        return newer

    def _budget(self) -> int | None:
        if self.max_terms is None:
            return None
        check_number("max_terms", self.max_terms, 1, MAX_RULES, whole=True)
        return int(self.max_terms)

    def _floor(self) -> float | None:
        if self.min_precision is None:
            return None
        check_number("min_precision", self.min_precision, 0.001, 1)
        return float(self.min_precision)

    def _banned_terms(self) -> tuple[Term, ...]:
        given = () if self.banned is None else self.banned
        if isinstance(given, str) or not isinstance(given, Iterable):
            raise ValueError(f"banned must be a list of words, such as [{str(given)!r}].")
        terms = []
        items = map(str, sorted(given, key=str) if isinstance(given, Set) else given)
        for text in (text for item in items for text in separate(item) or [item]):
            try:
                old = parse_term if "?" in text else parse_old_term  # ".net" has always been taken
                terms.append(either_way(text, parse_term, old, warnings.warn))
            except ValueError as error:
                raise ValueError(f"In the banned term {text!r:.60}, {error}.") from None
        return tuple(dict.fromkeys(terms))

    def __getstate__(self) -> dict[str, Any]:
        # The training texts serve `rules()` in this process. No stored copy of the model holds them.
        return {name: value for name, value in super().__getstate__().items() if name != "_training"}

    @classmethod
    def from_rules(
        cls, rules: Any, syntax: str | None = None, *, encoding: str | None = None, **keys: Any
    ) -> Self:
        """Make a book of rules that already exist, and lock them.

        One ValueError names every row that cannot be read, and warnings say what the rules lose.

        Parameters
        ----------
        rules : DataFrame, list of dicts, or path of a table
            Its columns are `label`; `when`, `rule`, `query` or `keyword`; and optionally `points` (1 by
            default), `priority` and `note`. A sheet of keywords may instead have a column for each label.
        syntax : {"clausewise", "keywords", "scopus"} or None
            None is "keywords" for a sheet of keywords, and else "clausewise".
        encoding : str or None
            That of a text file, if it is not UTF-8.
        **keys
            The other keys of a rule file. `otherwise`, `start` or `several_labels` is needed, so that a text
            with no match has an answer.

        Examples
        --------
        >>> sheet = [{"label": "billing", "keyword": "refund*; late fee"}]
        >>> RuleBook.from_rules(sheet, otherwise="other").predict(["A late fee?", "Hello"]).tolist()
        ['billing', 'other']
        """
        from clausewise.rulebook.importing.building import import_book

        return cls.of(import_book(rules, syntax, encoding, keys))

    @classmethod
    def of(cls, book: Book) -> Self:
        """Return the fitted model that a book describes."""
        model = cls(book.max_terms, min_precision=book.min_precision, banned=tuple(map(str, book.banned)))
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
        return points(self.book_, applies(self.book_, as_texts(texts)))

    def knows(self, texts: Iterable[str]) -> NDArray[np.bool_]:
        """Tell which texts any rule applies to. For the others, `otherwise` or the start points decide."""
        return np.diff(applies(self.book_, as_texts(texts)).indptr) > 0

    def reasons(self, texts: list[str], codes: NDArray[np.intp]) -> list[str]:
        """Name the strongest rules that applied to each text for the class at that position."""
        return reasons(self.book_, texts, codes)

    def rules(self, texts: Iterable[str] = (), labels: Iterable[Any] = ()) -> pd.DataFrame:
        """List the rules, measured on labelled texts.

        With no arguments, they are measured on the texts of `fit` or `update`, which flatter a rule's
        precision: held-out texts are the fairer test. A loaded or copied book has no texts to measure on.

        Returns
        -------
        DataFrame
            `label`, `rule` and `points`. `support` counts the texts that the rule applies to, `precision` is
            the share of them that have its label, and `example` is one of them. `matched` lists the words
            that its wildcards matched. `locked`, `note` and `priority` are as in the rule file.
        """
        texts = as_texts(texts, paired=True)
        if not texts and hasattr(self, "_training"):
            texts, targets = self._training
            truth = np.zeros((len(texts), len(self.classes_)), bool)
            best = targets.codes[:, None] == np.arange(len(targets.classes))
            own = targets.matrix.toarray() > 0.5 if self.multilabel_ else best
            truth[:, np.isin(self.classes_, targets.classes)] = own
            return rule_table(self.book_, texts, truth)
        return rule_table(self.book_, texts, self.label_matrix(labels, len(texts)))

    def explain(self, text: str) -> BookExplanation:
        """Show the rules that applied to one text, and the points that they add up to."""
        if not isinstance(text, str):
            raise ValueError(f"explain takes one text, as a string, not {type(text).__name__}.")
        return BookExplanation(self.book_, as_texts([text])[0])

    def save(self, path: str | os.PathLike[str] | IO[bytes]) -> None:
        """Write the whole model as a rule file: a workbook if the name ends in .xlsx, or else YAML."""
        write_book(self.book_, path)

    def export(
        self,
        target: str,
        *,
        table: str = "texts",
        column: str = "text",
        output_column: str = "prediction",
        reasons: bool = False,
    ) -> str:
        """Return the book as one SELECT or one JavaScript module, which gives the labels that `predict` does.

        Parameters
        ----------
        target : {"duckdb", "postgresql", "spark", "javascript"}
        table : str
            The table or view that the SQL reads: `name` or `schema.name`.
        column, output_column : str
            The column of texts, and the column that the SQL adds.
        reasons : bool
            Add three SQL columns, named after `output_column`. `_rules` has the numbers, from 1, of the rules
            that counted for the winning labels, or NULL if no rule applies. `_lead` is what `min_lead` tests,
            and `_book` is the fingerprint.
        """
        return export(
            self.book_, target, table=table, column=column, output_column=output_column, reasons=reasons
        )

    def __str__(self) -> str:
        return listing(self.book_) if self.__sklearn_is_fitted__() else repr(self)
