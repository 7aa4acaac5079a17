"""Text in; labels, rules and explanations out."""

import os
import warnings
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from clausewise._utils.checks import check_number
from clausewise.data.tokens import as_texts
from clausewise.features.expansion import fit_lexicon, read_terms
from clausewise.features.lexicon import Lexicon
from clausewise.features.options import checked_options, unused_options
from clausewise.features.terms import read
from clausewise.rules.base import record_fit, sklearn_names
from clausewise.rules.calibration import fit_temperature, rough_temperature
from clausewise.rules.model import RuleModel
from clausewise.rules.targets import Targets, as_targets

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

_MAX_HELD = 5000  # texts that are enough to fit one temperature


class RuleClassifier(RuleModel):
    """Classify texts by a weighted vote of clauses over words, learned by a Tsetlin Machine.

    The default is a fuzzy Tsetlin Machine, after Hnilov (2025), and not that of Yadav et al. (2021), which
    `fuzzy=False` gives. docs/rules.md describes both. None stands for a value that suits the data, which
    `machine_` then shows.

    Parameters
    ----------
    vectors : name, path, KeyedVectors or None, default=None
        Word vectors, as for `load_vectors`. With them each word also switches on its neighbours.
    neighbours : int, default=3
        k, the number of neighbours that a word gets.
    similarity : float or None, default=None
        φ. In place of k neighbours, a word gets all whose cosine similarity reaches this.
    vocabulary : {"open", "closed"}, default="open"
        "open" expands the texts and then selects features. "closed" selects features first, and takes
        neighbours from among them.
    common_words : int, default=30_000
        How many of the embedding's commonest words act through their neighbours even if no training text
        has them.
    veto : bool, default=False
        Drop a neighbour that is associated with another class than its word is.
    blocked : list of words or of (word, word), default=()
        Words that are never a neighbour, and pairs that are never each other's.
    max_features : int or None, default=None
        The most words and word pairs to keep. None is 50,000, or 10,000 with plain clauses.
    selection : {"chi2", "frequency"}, default="chi2"
        Keep the features with the highest chi-squared statistic, or the commonest.
    pairs : bool, default=True
        Let two adjacent words (a bigram) be a feature.
    stems : bool, language or None, default=None
        Treat the forms of a word as one feature, named by the commonest. True is Snowball's stemmer for
        English or, on Cyrillic words, for Russian. A name such as "german" chooses another of its languages.
        None is True with fuzzy clauses.
    stop_words : "english", list of words or None, default=None
        Words to ignore. Negations, "but" and "yet" always stay.
    contrast : str or None, default=None
        A word such as "but". The words before its first occurrence get features of their own.
    fuzzy : bool, int or None, default=None
        Whether a clause loses its vote gradually, as more of its literals fail. An integer is L, the number
        of failed literals that silences it; True mixes several values of L. False gives plain clauses, as in
        `TsetlinClassifier`. None gives plain clauses if `vote_limit`, `specificity`, `weighted`,
        `max_literals`, `present_start` or `engine` is changed, and fuzzy ones otherwise.
    n_clauses : int or None, default=None
        Clauses per class; half vote for it. Fuzzy clauses come in teams of 32, so this is rounded up.
    vote_limit : int or None, default=None
        T, the margin beyond which a text gives no feedback. A team of fuzzy clauses has this times its L.
    specificity : float, default=1.0
        s, for plain clauses. Larger values give longer clauses that fire less often.
    n_epochs : int or None, default=None
        Passes over the training texts.
    voting_epochs : int or None, default=None
        The number of epoch snapshots to ensemble, counting back from the last.
    weighted : bool, default=True
        Learn an integer weight for each clause. Only plain clauses can go without.
    drop : float or None, default=None
        The probability that a clause is dropped for an epoch.
    max_literals : int or None, default=None
        A soft limit on the length of a plain clause.
    present_start : int, default=0
        For plain clauses, the initial state of the "word is present" automata, from 0 to 127.
    class_weight : dict, "balanced" or None, default=None
        As in scikit-learn. A text is shown to the machine in proportion to its weight.
    calibration : float, default=0.2
        The share of the texts on which a second machine, fitted to the rest, sets `temperature_`.
        0 saves that time and changes no label, but the probabilities then only rank.
    engine : {"native", "pytsetlinmachine"}, default="native"
        The second trains plain clauses with the pyTsetlinMachine library.
    n_jobs : int or None, default=-1
        Threads; -1 is one for each core, and -2 all but one. They never change the result.
    random_state : int or None, default=None
        The same integer gives the same model.
    verbose : bool or None, default=None
        Report each step on standard error. None shows a progress bar in long fits only.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, in sorted order.
    multilabel_ : bool
        Whether a text may have any number of labels. `predict` then gives lists or, if `fit` was given a
        matrix of 0 and 1, such a matrix.
    fitted_on_ : ndarray or None
        A digest of each training text, by which `clausewise evaluate` notices them. Older models have none.
    lexicon_ : Lexicon
        The names of the `features`, and `transform(texts)`, which gives their Boolean matrix.
    clauses_ : Clauses or FuzzyClauses
        The learned clauses. `rules` lists them in words.
    machine_ : dict
        The machine's settings, with each None resolved.
    temperature_ : float
        The votes are divided by this before the softmax or, with several labels, the logistic function.
    min_lead_ : dict or None
        For each label, the lead below which `decide` is unsure. `set_precision` sets it.

    Examples
    --------
    >>> texts, labels = ["a superb cast", "a dull plot"] * 20, ["good", "bad"] * 20
    >>> model = RuleClassifier(random_state=0).fit(texts, labels)
    >>> model.predict(["superb", "Dull plots!"]).tolist()
    ['good', 'bad']
    >>> why = model.explain("dull")
    >>> why.label, why.words.word.tolist()
    ('bad', ['dull'])

    With a list of labels for each text, it predicts lists:

    >>> texts, labels = ["red", "round", "red round", "flat"] * 20, [["r"], ["o"], ["o", "r"], []] * 20
    >>> RuleClassifier(random_state=0).fit(texts, labels).predict(["round red", "flat"])
    [['o', 'r'], []]
    """

    def __init__(
        self,
        vectors: "str | os.PathLike[str] | KeyedVectors | None" = None,
        *,
        neighbours: int = 3,
        similarity: float | None = None,
        vocabulary: str = "open",
        common_words: int = 30_000,
        veto: bool = False,
        blocked: Collection[str | Sequence[str]] = (),
        max_features: int | None = None,
        selection: str = "chi2",
        pairs: bool = True,
        stems: bool | str | None = None,
        stop_words: str | Collection[str] | None = None,
        contrast: str | None = None,
        fuzzy: bool | int | None = None,
        n_clauses: int | None = None,
        vote_limit: int | None = None,
        specificity: float = 1.0,
        n_epochs: int | None = None,
        voting_epochs: int | None = None,
        weighted: bool = True,
        drop: float | None = None,
        max_literals: int | None = None,
        present_start: int = 0,
        class_weight: dict[Any, float] | str | None = None,
        calibration: float = 0.2,
        engine: str = "native",
        n_jobs: int | None = -1,
        random_state: int | None = None,
        verbose: bool | None = None,
    ) -> None:
        self.vectors = vectors
        self.neighbours = neighbours
        self.similarity = similarity
        self.vocabulary = vocabulary
        self.common_words = common_words
        self.veto = veto
        self.blocked = blocked
        self.max_features = max_features
        self.selection = selection
        self.pairs = pairs
        self.stems = stems
        self.stop_words = stop_words
        self.contrast = contrast
        self.fuzzy = fuzzy
        self.n_clauses = n_clauses
        self.vote_limit = vote_limit
        self.specificity = specificity
        self.n_epochs = n_epochs
        self.voting_epochs = voting_epochs
        self.weighted = weighted
        self.drop = drop
        self.max_literals = max_literals
        self.present_start = present_start
        self.class_weight = class_weight
        self.calibration = calibration
        self.engine = engine
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose

    @sklearn_names
    def fit(
        self,
        texts: Iterable[str],
        labels: Iterable[Any] | Targets,
        sample_weight: Any = None,
        *,
        on_epoch: Callable[[Lexicon, Any], None] | None = None,
    ) -> Self:
        """Learn features and clauses afresh.

        Parameters
        ----------
        texts : list of str
        labels : list
            One label for each text, a list of labels for each, or a matrix of 0 and 1 with a column for
            each label. A DataFrame's columns name the labels; any other matrix's are numbered from 0.
        sample_weight : list of float, optional
            As in scikit-learn. Only the ratios matter.
        on_epoch : callable, optional
            Is called with the lexicon and each epoch's clauses, in order.
        """
        from clausewise.data.splits import hold_out
        from clausewise.data.vectors import load_vectors
        from clausewise.rules.machines import choose_machine  # predicting must not wait for numba

        texts, parameters = as_texts(texts, paired=True), self.get_params(deep=False)
        targets = as_targets(labels, len(texts), sample_weight, self.class_weight)
        if not targets.weights.all():
            rows = np.flatnonzero(targets.weights)
            texts, targets = [texts[row] for row in rows], targets.take(rows)
        tokens = read(texts)
        machine = choose_machine(parameters, targets, float(np.median(np.diff(tokens.offsets))))
        parameters |= {name: value for name, value in machine.feature_defaults if parameters[name] is None}
        options = checked_options(parameters)
        check_number("calibration", self.calibration, 0, 0.5)
        vectors = load_vectors(self.vectors) if self.vectors is not None and options.expands else None
        for message in unused_options(options, vectors is not None, tokens.vocabulary):
            warnings.warn(message, stacklevel=3)

        terms, codes = read_terms(tokens, options), _main_classes(targets)
        lexicon, X = fit_lexicon(terms, codes, vectors, options)
        clauses = machine.learn(X, targets, partial(on_epoch, lexicon) if on_epoch else None)
        share = min(self.calibration, _MAX_HELD / len(targets))
        kept, held = hold_out(codes, share) if share else (np.empty(0, np.intp),) * 2
        if len(held) and X[kept].nnz:
            twin, ratio = machine.twin()
            _, X = fit_lexicon(terms, codes, vectors, options, kept)
            sums = twin.learn(X[kept], targets.take(kept)).class_sums(X[held])
            truth = targets.take(held)
            best = fit_temperature(sums, truth.matrix, truth.weights, multilabel=truth.multilabel)
            temperature = ratio * best.temperature
        else:
            temperature = rough_temperature(clauses.class_sums(X[:1000]))

        self.classes_, self.multilabel_, self.min_lead_ = targets.classes, targets.multilabel, None
        self.lexicon_, self.clauses_, self.temperature_ = lexicon, clauses, temperature
        self.machine_ = machine.describe()
        record_fit(self, texts, targets)
        return self


def _main_classes(targets: Targets) -> NDArray[np.intp]:
    """Give each text one class, for feature selection and splitting: of several labels, the rarest."""
    if not targets.multilabel:
        return targets.codes
    rarest = targets.matrix.multiply(1 / np.maximum(targets.matrix.sum(axis=0), 1)).argmax(axis=1)
    return np.where(np.diff(targets.matrix.indptr) > 0, rarest, len(targets.classes))
