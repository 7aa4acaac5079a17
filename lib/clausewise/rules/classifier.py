"""Text in; labels, rules and explanations out."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from clausewise._utils.checks import as_labels, check_classes, check_number
from clausewise.features.lexicon import Lexicon
from clausewise.features.options import Options, checked_options
from clausewise.features.tokens import as_texts
from clausewise.rules.calibration import fit_temperature
from clausewise.rules.model import RuleModel
from clausewise.tsetlin.clauses import Clauses
from clausewise.tsetlin.estimator import TsetlinClassifier

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

Observer = Callable[[Lexicon, Clauses], None]


class RuleClassifier(RuleModel):
    """Classify texts by a vote among AND-clauses over words, learned by a Tsetlin Machine.

    The defaults were chosen on validation texts of five corpora: see docs/rules.md.

    Parameters
    ----------
    vectors : name, path, KeyedVectors or None, default=None
        Word vectors, as for `load_vectors`. With them each word also switches on its neighbours.
    neighbours : int, default=3
        k: how many neighbours a word gets. With a few hundred labels, try 30.
    similarity : float or None, default=None
        φ: a word gets, in place of k neighbours, all whose cosine reaches this.
    vocabulary : {"open", "closed"}, default="open"
        Open expands the texts and then chooses features. Closed chooses first, and takes neighbours
        from those.
    common_words : int, default=30_000
        So many of the embedding's commonest words can act through neighbours even if training lacks them.
    veto : bool, default=False
        Drop a neighbour that leans to another class than its word does.
    blocked : list of words or of (word, word), default=()
        Words that are never a neighbour, and pairs that are never each other's.
    max_features : int, default=10_000
    selection : {"chi2", "frequency"}, default="chi2"
        Keep the features most tied to the labels, or the commonest.
    pairs : bool, default=True
        Let two adjacent words be a feature.
    stop_words : "english", list of words or None, default=None
        Words to ignore. Negations, "but" and "yet" always stay.
    contrast : str or None, default=None
        A word such as "but". The words before its first occurrence get features of their own.
    n_clauses, vote_limit, n_epochs, drop : default=None
        As in `TsetlinClassifier`. None suits each to the number of classes, n. For two classes: 1,000
        clauses, a limit of 10 times the clauses, 20 epochs and 0.75. For more: 2,400 / n clauses but at least
        100, a limit of twice the clauses, 60 epochs and 0.5.
    specificity, weighted, max_literals, present_start, engine, n_jobs, random_state, verbose
        As in `TsetlinClassifier`, with the defaults of the signature.
    voting_epochs : int, default=6
        The clauses of so many epochs vote together: the last, and every third before it.
    calibration : float, default=0.2
        The share of the texts on which a second machine, fitted to the rest, scales the probabilities.
        0 nearly halves the time, changes no label, and leaves probabilities that only rank.

    Examples
    --------
    >>> texts, labels = ["a superb cast", "a dull plot"] * 20, ["good", "bad"] * 20
    >>> RuleClassifier(random_state=0).fit(texts, labels).predict(["superb"]).tolist()
    ['good']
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
        max_features: int = 10_000,
        selection: str = "chi2",
        pairs: bool = True,
        stop_words: str | Collection[str] | None = None,
        contrast: str | None = None,
        n_clauses: int | None = None,
        vote_limit: int | None = None,
        specificity: float = 1.0,
        n_epochs: int | None = None,
        voting_epochs: int = 6,
        weighted: bool = True,
        drop: float | None = None,
        max_literals: int | None = None,
        present_start: int = 0,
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
        self.stop_words = stop_words
        self.contrast = contrast
        self.n_clauses = n_clauses
        self.vote_limit = vote_limit
        self.specificity = specificity
        self.n_epochs = n_epochs
        self.voting_epochs = voting_epochs
        self.weighted = weighted
        self.drop = drop
        self.max_literals = max_literals
        self.present_start = present_start
        self.calibration = calibration
        self.engine = engine
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, texts: Iterable[str], labels: Iterable[Any], *, on_epoch: Observer | None = None) -> Self:
        """Learn features and clauses afresh from texts with one label each."""
        return self._fit(texts, labels, on_epoch)

    def _fit(self, texts: Iterable[str], labels: Iterable[Any], observe: Observer | None) -> Self:
        """Fit, showing `observe` the machine's clauses after each epoch."""
        from clausewise.data.splits import hold_out
        from clausewise.data.vectors import load_vectors

        texts = as_texts(texts)
        classes, codes = np.unique(as_labels(labels, len(texts)), return_inverse=True)
        check_classes(classes)
        options = checked_options(self.get_params(deep=False))
        check_number("voting_epochs", self.voting_epochs, 1, whole=True)
        check_number("calibration", self.calibration, 0, 0.5)
        self._machine(len(classes))._settings()  # refuse bad settings before the slow steps
        vectors = load_vectors(self.vectors) if self.vectors is not None and options.expands else None
        lexicon, clauses = self._learn(texts, codes, vectors, options, observe)
        # Unless it is calibrated, the scale merely keeps the probabilities from rounding to 0 and 1.
        temperature = np.ptp(clauses.class_sums(lexicon.transform(texts[:1000])), axis=1).mean() / 2 or 1.0
        if self.calibration:
            kept, held = hold_out(codes, self.calibration)
            if len(held):
                words, twin = self._learn([texts[row] for row in kept], codes[kept], vectors, options, None)
                temperature = fit_temperature(
                    twin.class_sums(words.transform(texts[row] for row in held)), codes[held]
                )
        self.machine_ = self._machine(len(classes)).get_params()
        self._adopt(classes, lexicon, clauses, float(temperature))
        return self

    def _machine(self, n_classes: int) -> TsetlinClassifier:
        """Give an unfitted machine, with the settings that were left at None suited to the classes."""
        given = {name: getattr(self, name) for name in TsetlinClassifier._get_param_names()}
        two = n_classes == 2
        if given["n_clauses"] is None:
            given["n_clauses"] = 1000 if two else max(100, 2 * (1200 // n_classes))
        check_number("n_clauses", given["n_clauses"], 2, whole=True)
        suited = {
            "vote_limit": given["n_clauses"] * (10 if two else 2),
            "n_epochs": 20 if two else 60,
            "drop": 0.75 if two else 0.5,
        }
        return TsetlinClassifier(**given | {name: suited[name] for name in suited if given[name] is None})

    def _voters(self, machine: TsetlinClassifier) -> range:
        """Give the epochs that vote. Neighbouring epochs are too alike to correct each other."""
        return range(machine.n_epochs, 0, -3)[: self.voting_epochs]

    def _learn(
        self, texts: list[str], codes: NDArray, vectors: Any, options: Options, observe: Observer | None
    ) -> tuple[Lexicon, Clauses]:
        from clausewise.features.expansion import fit_lexicon

        lexicon = fit_lexicon(texts, codes, vectors, options)
        machine, voters = self._machine(int(codes.max()) + 1), []
        for epoch in machine._epochs(lexicon.transform(texts), codes):
            if epoch in self._voters(machine):
                voters.append(machine._clauses())
            if observe:
                observe(lexicon, machine._clauses())
        del machine  # its counters are most of the memory
        return lexicon, Clauses.merge(voters)
