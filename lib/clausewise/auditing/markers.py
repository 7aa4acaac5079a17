"""Markers of contrast and concession, and the part of a sentence that each makes decisive."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

from clausewise._utils.checks import check_choice
from clausewise.auditing.english import CONCESSIVES, CONTRASTIVES, NEGATORS, word_set
from clausewise.features.contrast import folded_tokens

Decides = Literal["after", "before", "main"]

_NEGATORS = NEGATORS | word_set("nicht kein keine nie ne pas jamais non nunca não niet не нет 不 没 没_有")
_MODIFIERS = word_set("the a an very too quite really is are was were it this")

# Sentences of the Stanford Sentiment Treebank (Socher et al. 2013) whose two parts people gave opposite
# signs and whose whole is not neutral: (those that follow the built-in rule, all of them).
# tools/benchmarks/audit_treebank.py counts them, and a test compares the two.
TREEBANK = {
    ("but", "after"): (200, 226),
    ("yet", "after"): (9, 11),
    ("although", "main"): (12, 12),
    ("though", "main"): (24, 25),
    ("while", "main"): (30, 30),
    ("despite", "main"): (21, 21),
}

# For each language's "and", its markers.
_AND = {
    "and": CONTRASTIVES | CONCESSIVES,
    "und": word_set("aber doch jedoch obwohl"),
    "et": word_set("mais pourtant cependant bien_que"),
    "y": word_set("pero aunque sin_embargo"),
    "e": word_set("ma però sebbene mas porém embora"),
    "en": word_set("maar hoewel"),
    "и": word_set("но однако хотя"),
    "而且": word_set("但是 但 不过 可是 虽然"),
    "そして": word_set("しかし でも"),
}


@dataclass(frozen=True)
class Marker:
    """A word or phrase that joins two parts, and which of them should decide the label."""

    text: str
    decides: Decides

    @property
    def folded(self) -> str:
        return " ".join(folded_tokens(self.text))


def as_markers(marker: str | Iterable[str], decides: Any = None) -> tuple[Marker, ...]:
    """Check `audit`'s arguments of these names, and fill in the built-in values of `decides`.

    >>> as_markers(["but", "Although"])
    (Marker(text='but', decides='after'), Marker(text='Although', decides='main'))
    """
    texts = [marker] if isinstance(marker, str) or not isinstance(marker, Iterable) else list(marker)
    if not texts:
        raise ValueError("marker is an empty list. Give a word or a phrase, such as 'but', or several.")
    spelt = {_checked(text): text for text in texts}
    if isinstance(decides, Mapping):
        chosen = {" ".join(folded_tokens(str(text))): part for text, part in decides.items()}
    else:
        chosen = dict.fromkeys(spelt, decides) if decides is not None else {}
    for folded, part in chosen.items():
        check_choice("decides", part, *get_args(Decides))
        if folded not in spelt:
            raise ValueError(f"decides names {folded!r}, which is not a marker. Add it to marker.")
    return tuple(
        Marker(text, chosen.get(folded, "main" if folded in CONCESSIVES else "after"))
        for folded, text in spelt.items()
    )


def _checked(text: Any) -> str:
    """Return a marker's folded form, or refuse it."""
    folded = " ".join(folded_tokens(text)) if isinstance(text, str) else ""
    if not folded:
        raise ValueError(f"marker must be a word or a phrase, such as 'but' or 'yet', not {text!r}.")
    if folded in _NEGATORS:
        raise ValueError(
            f"{text!r} negates; it does not join two parts, so it cannot be a marker. Use one such as 'but' "
            "or 'although'. Negation has its own test: see negation in the audit's report."
        )
    if folded in _MODIFIERS:
        raise ValueError(f"{text!r} does not join two parts. Use a marker such as 'but' or 'although'.")
    return folded


def and_for(marker: str) -> str:
    """Return "and" in a marker's language, or nothing if the language is not known."""
    return next((word for word, markers in _AND.items() if marker.lower() in markers), "")


def named(markers: Sequence[Marker]) -> str:
    """List markers for a message, as in '"but", "yet" or "though"'."""
    *others, last = (f'"{marker.text}"' for marker in markers)
    return f"{', '.join(others)} or {last}" if others else last


def forms(markers: Sequence[Marker]) -> str:
    """List the forms of sentence for a message. B is the part that should decide."""
    layouts = {"after": '"A {} B"', "before": '"B {} A"', "main": '"{0} A, B" or "B, {0} A"'}
    if len(markers) > 1:
        return f"of two parts joined by {named(markers)}"
    return f"of the form {layouts[markers[0].decides].format(markers[0].text)}"
