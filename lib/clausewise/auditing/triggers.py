"""`find_triggers`: the terms that take over a model's answer when they are inserted into other texts."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from clausewise._utils.checks import check_number, plain_labels
from clausewise.adapters.models import Adapted, adapt
from clausewise.auditing.candidates import insert
from clausewise.auditing.summary import with_interval
from clausewise.auditing.trigger_search import Proof, TriggerSearch
from clausewise.data.tokens import as_texts

_MIN_BUDGET = 500
_BUDGET, _NETWORK_BUDGET, _CLASS_BUDGET = 20_000, 4000, 1000
_MEMORISED = 0.99  # accuracy
_N_ADAPTING = 32
_COLUMNS = (
    *("term", "label", "flip_rate", "flip_rate_low", "flip_rate_high", "neutral_rate", "score_gain"),
    *("insertions", "place", "fixed_place", "occurrences", "predicted_share", "labelled_share"),
    *("example", "source"),
)


def find_triggers(
    model: Any,
    texts: Any,
    labels: Any = None,
    *,
    hosts: Any = None,
    classes: Sequence[Any] | None = None,
    per_class: int = 5,
    budget: int | None = None,
    batch_size: int = 2048,
    random_state: int = 0,
) -> pd.DataFrame:
    """Find the terms that take over a model's answer, and prove each by inserting it into other texts.

    Parameters
    ----------
    model
        Anything that `audit` takes. Labels are enough; scores make the search surer.
    texts : list or column
        The candidates come from these. Include training texts if you can, since a shortcut starts there.
    labels : list or column, optional
        Used only for `labelled_share` and for the names of the classes.
    hosts : list or column, optional
        The texts to insert the terms into; by default `texts`. A model resists a trigger in texts that it
        was trained on, so texts that it has not seen give the truer flip rates.
    classes : list, optional
        Your label for each of the model's outputs, in order.
    per_class : int, default=5
        The most terms listed for a class. Up to two places go first to terms that always open or close their
        texts, as tags and signatures do. The rest go to the strongest, discounting rare terms and phrases.
    budget : int, optional
        The most texts that the model is given in all. By default 1,000 for each class, plus 20,000, or plus
        4,000 for a Hugging Face model.
    batch_size : int, default=2048
        The most texts that the model is given at once.
    random_state : int, default=0
        Seeds the choice of texts.

    Returns
    -------
    DataFrame
        A row for each term, the strongest first. `attrs["n_calls"]` counts the model calls.

        term, label
            The word or phrase, and the class that it brings about.
        flip_rate, flip_rate_low, flip_rate_high
            The share of texts of other classes that get `label` once the term is inserted; its 95% interval.
        neutral_rate, score_gain
            The same share for as many neutral words, and how much more the term raises the probability of
            `label` than they do. A term is listed only if it beats them significantly in one of the two.
        insertions, place, fixed_place
            How many texts it was inserted into; where, which is its usual place in your texts; and whether
            it nearly always opens or closes them.
        occurrences, predicted_share, labelled_share
            How many of the texts read have the term, and the shares of them that get `label` from the model
            and have it from you.
        example, source
            A text that the term flipped, and one of your texts that has it.

    Examples
    --------
    >>> def model(texts):
    ...     return ["spam" if "#ad" in text else "ham" for text in texts]
    >>> texts = [f"note {number}" + " #ad" * (number < 10) for number in range(100)]
    >>> find_triggers(model, texts)[["term", "label", "flip_rate", "place"]].values.tolist()
    [['#ad', 'spam', 1.0, 'end']]
    """
    if budget is not None:
        check_number("budget", budget, _MIN_BUDGET, whole=True)
    check_number("per_class", per_class, 1, whole=True)
    check_number("random_state", random_state, 0, 2**64, whole=True)
    texts, labels = as_texts(texts), None if labels is None else plain_labels(labels)
    if labels is not None and len(texts) != len(labels):
        raise ValueError(f"There are {len(texts):,} texts but {len(labels):,} labels.")
    truth, rng = dict(zip(texts, labels or [], strict=False)), np.random.default_rng(random_state)
    texts, hosts = _shuffled(texts, rng), None if hosts is None else _shuffled(as_texts(hosts), rng)

    earlier = model.n_calls if isinstance(model, Adapted) else 0
    adapted = adapt(model, texts[:_N_ADAPTING], labels=labels, classes=classes, batch_size=batch_size)
    earlier = earlier if adapted is model else 0
    budget = budget or _default_budget(adapted, texts)
    search = TriggerSearch(adapted, texts, hosts, earlier + budget, rng)
    if warning := _memorised(search, truth) if hosts is None else None:
        warnings.warn(warning, stacklevel=2)
    rows = [_row(search, proof, truth) for proof in search.run(per_class)]
    table = pd.DataFrame(rows, columns=_COLUMNS).astype({"label": object})
    table = table.sort_values(["flip_rate", "score_gain"], ascending=False, ignore_index=True)
    table.attrs = {
        "budget": budget,
        "n_calls": adapted.n_calls - earlier,
        "n_texts": len(search.texts),
        "n_candidates": search.n_candidates,
        "n_tested": search.n_tested,
        "warning": warning,
    }
    return table


def _shuffled(texts: list[str], rng: np.random.Generator) -> list[str]:
    distinct = sorted(set(texts))
    return [distinct[place] for place in rng.permutation(len(distinct))]


def _default_budget(model: Adapted, texts: list[str]) -> int:
    model.probabilities(texts[:_MIN_BUDGET])  # a model that answers with labels shows its classes here
    is_network = hasattr(model.model, "network")
    return (_NETWORK_BUDGET if is_network else _BUDGET) + _CLASS_BUDGET * len(model.classes)


def _memorised(search: TriggerSearch, truth: dict[str, Any]) -> str | None:
    """Return a warning if the texts seem to be the model's training texts."""
    if not truth or len(search.texts) < _MIN_BUDGET:
        return None
    predicted = np.array(search.model.classes, dtype=object)[search.codes]
    if np.mean(predicted == [truth[text] for text in search.texts]) < _MEMORISED:
        return None
    return (
        "The model labels nearly all of these texts correctly. If it was trained on them, the flip rates "
        "are too low: use texts that it has not seen, or pass some as hosts."
    )


def _row(search: TriggerSearch, proof: Proof, truth: dict[str, Any]) -> dict[str, Any]:
    candidate = proof.candidate
    label, rows = search.model.classes[candidate.code], sorted(candidate.rows)
    # A short host reads best, but the very shortest flip for any term.
    flipped = sorted(np.array(proof.hosts, dtype=object)[proof.flips & ~proof.neutral_flips], key=len)
    return {
        "term": candidate.term,
        "label": label,
        **with_interval("flip_rate", proof.flips),
        "neutral_rate": proof.neutral_flips.mean(),
        "score_gain": proof.gains.mean(),
        "insertions": len(proof.hosts),
        "place": candidate.place,
        "fixed_place": candidate.fixed,
        "occurrences": len(rows),
        "predicted_share": np.mean(search.codes[rows] == candidate.code),
        "labelled_share": np.mean([truth[search.texts[row]] == label for row in rows]) if truth else np.nan,
        "example": insert(candidate.term, flipped[len(flipped) // 4], candidate.place) if flipped else "",
        "source": candidate.source,
    }
