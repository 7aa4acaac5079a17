"""The settings that turn texts into features."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from typing import Any

from clausewise._utils.checks import check_choice, check_number
from clausewise.data.tokens import tokenize
from clausewise.features.stems import LANGUAGES, stemmer

MAX_FEATURES = 1_000_000
MAX_NEIGHBOURS = 1000

# Words that turn a sentence's meaning, which no stop list may remove.
_SPARED = frozenset(
    "but cannot n't neither never no nobody none noone nor not nothing nowhere without yet".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Options:
    """`RuleClassifier` describes each. The defaults are the paper's plain bag of words."""

    neighbours: int = 0
    similarity: float | None = None
    vocabulary: str = "open"
    common_words: int = 30_000
    veto: bool = False
    blocked: frozenset[tuple[str, ...]] = frozenset()  # (word,) or (word, word)
    max_features: int = 5000
    selection: str = "frequency"
    pairs: bool = False
    stems: bool | str = False
    stop_words: frozenset[str] = frozenset()
    contrast: str | None = None

    @property
    def expands(self) -> bool:
        """Whether words get neighbours, given vectors."""
        return self.similarity is not None or self.neighbours > 0


def checked_options(parameters: Mapping[str, Any]) -> Options:
    """Read the options among a `RuleClassifier`'s parameters, or say which is wrong."""
    given = {field.name: parameters[field.name] for field in fields(Options) if field.name in parameters}
    check_number("neighbours", given["neighbours"], 0, MAX_NEIGHBOURS, whole=True)
    if given["similarity"] is not None:
        check_number("similarity", given["similarity"], 0.01, 1)
        if parameters["vectors"] is None:
            raise ValueError("similarity needs word vectors: set vectors too, such as vectors='bundled'.")
    check_choice("vocabulary", given["vocabulary"], "open", "closed")
    check_number("common_words", given["common_words"], 0, whole=True)
    check_number("max_features", given["max_features"], 1, MAX_FEATURES, whole=True)
    check_choice("selection", given["selection"], "frequency", "chi2")
    for flag in ("veto", "pairs"):
        check_choice(flag, given[flag], True, False)
        given[flag] = bool(given[flag])
    if not isinstance(given["stems"], str):
        check_choice("stems, unless a language,", given["stems"], True, False)
        given["stems"] = bool(given["stems"])
    elif given["stems"] not in LANGUAGES:
        raise ValueError(f"stems has no language {given['stems']!r}. Choose from: {', '.join(LANGUAGES)}.")
    if given["contrast"] is not None:
        given["contrast"] = _word("contrast", given["contrast"])
    key = stemmer(given["stems"])
    spared = {key(word) for word in [*_SPARED, given["contrast"]] if word}
    given["stop_words"] = frozenset(w for w in _stop_words(given["stop_words"]) if key(w) not in spared)
    given["blocked"] = frozenset(map(_blocked, _listed("blocked", given["blocked"])))
    return Options(**given)


def unused_options(options: Options, has_vectors: bool, words: list[str]) -> list[str]:
    """Describe the settings that have no effect on training texts with these words."""
    messages, chosen_k = [], options.neighbours not in (0, 3)
    if options.expands and not has_vectors:  # k=0 is the control of a sweep, which keeps its other settings
        names = ["vocabulary", "common_words", "veto", "blocked"]
        changed = [name for name in names if getattr(options, name) != getattr(Options, name)]
        for name in ["neighbours", *changed] if chosen_k else changed:
            remedy = "To ignore words, use stop_words." if name == "blocked" else "Try vectors='bundled'."
            messages.append(f"{name} has no effect without word vectors. {remedy}")
    elif chosen_k and options.similarity is not None:
        messages.append("neighbours has no effect, because similarity chooses the neighbours.")
    if options.contrast is not None and options.contrast not in words:
        messages.append(f"contrast has no effect, because no training text has {options.contrast!r}.")
    return messages


def _word(name: str, value: Any) -> str:
    if not isinstance(value, str) or len(tokens := tokenize(value)) != 1:
        raise ValueError(f"{name} takes single words, and {value!r} is not one.")
    return tokens[0]


def _listed(name: str, value: Any) -> Collection:
    if value is not None and (isinstance(value, str) or not isinstance(value, Collection)):
        raise ValueError(f"{name} must be a list of words, not {value!r}.")
    return () if value is None else value


def _blocked(entry: Any) -> tuple[str, ...]:
    words = entry if isinstance(entry, list | tuple) and len(entry) == 2 else [entry]
    return tuple(_word("blocked", word) for word in words)


def _stop_words(words: Any) -> frozenset[str]:
    if isinstance(words, str) and words == "english":
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        return ENGLISH_STOP_WORDS
    return frozenset(
        token for word in _listed("stop_words, unless 'english',", words) for token in tokenize(str(word))
    )
