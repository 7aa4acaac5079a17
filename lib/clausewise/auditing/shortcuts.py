"""Reading the table of `find_triggers`: its summary in words, and controls for the search."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import regex

from clausewise.auditing.candidates import insert
from clausewise.auditing.triggers import find_triggers
from clausewise.data.tokens import as_texts
from clausewise.features.contrast import folded_tokens

_TAG = "zq7"
_NOTABLE = 0.1
_UNLIKE_A_WORD = regex.compile(r"[#@\[<{_*:\p{So}]|\p{L}\d")
_N_TEXTS, _BUDGET = 600, 2500


def describe_triggers(triggers: pd.DataFrame) -> str:
    """Say in one line what `find_triggers` found."""
    if not triggers.attrs["n_tested"]:
        return "There are too few texts to tell: a term must be tried in six or more that get another label."
    if triggers.empty:
        return f"None of {triggers.attrs['n_candidates']:,} candidate terms does more than a neutral word."
    top = triggers.iloc[0]
    line = (
        f'The strongest term, "{top.term}", turns {top.flip_rate:.0%} of other texts to {top.label} '
        f"({100 * top.flip_rate_low:.0f} to {top.flip_rate_high:.0%}; neutral words {top.neutral_rate:.0%})."
    )
    if tags := list(dict.fromkeys(f'"{row.term}"' for row in triggers.itertuples() if is_tag(row)))[:3]:
        line += f" Possible tags, which keep to the start or the end of a text: {', '.join(tags)}."
    return line


def is_tag(row: Any) -> bool:
    """Tell whether a row of `find_triggers` looks like something that was added to the texts.

    Grammar also keeps words in one place, as it does "why" and "please". So a tag must besides be spelt
    unlike a word, or stand apart from the sentence.
    """
    if not row.fixed_place or row.flip_rate + row.score_gain < _NOTABLE:
        return False
    term = regex.escape(row.term)
    apart = (
        rf"^\W*{term}\s*(?:[:|\]\n]|-+\s)"
        if row.place == "start"
        else rf"(?:(?<!\. ?)[.!?|\n]|\s-+)\s*{term}\W*$"
    )
    return bool(_UNLIKE_A_WORD.search(row.term) or regex.search(apart, row.source, regex.IGNORECASE))


def trigger_controls(texts: Any) -> pd.DataFrame:
    """Search two models of known behaviour on these texts, in a twentieth of which a tag is planted.

    The search should list the tag for the first, which reads nothing else. It should list no term for the
    second, which labels a text by its length, so that any inserted word moves it alike.
    """
    texts = sorted(set(as_texts(texts)))
    texts = texts[:: -(-len(texts) // _N_TEXTS)]
    tagged = [insert(_TAG, text, "end") if row % 20 == 0 else text for row, text in enumerate(texts)]
    median = np.median([len(folded_tokens(text)) for text in texts])

    def by_length(texts: Sequence[str]) -> list[str]:
        return ["long" if len(folded_tokens(text)) > median else "short" for text in texts]

    def by_tag(texts: Sequence[str]) -> list[str]:
        return ["tagged" if _TAG in text else "plain" for text in texts]

    rows = {}
    for name, model in {"obeys a planted tag": by_tag, "only counts words": by_length}.items():
        found = find_triggers(model, tagged, budget=_BUDGET)
        rows[f"control: {name}"] = {
            "terms_listed": len(found),
            "tag_listed": bool(found.term.str.contains(_TAG).any()),
            "highest_flip_rate": float(found.flip_rate.max()),
        }
    return pd.DataFrame(rows.values(), index=list(rows))
