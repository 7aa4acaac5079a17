"""The negation test: "X is good" should change its label with "not", and keep it with "actually".

There is one edit, after the verb "to be" of a plain English statement, where it is safely grammatical.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from clausewise._utils.statistics import more_often, share
from clausewise.auditing.check import DOES_NOT_FOLLOW, FOLLOWS, IN_PART, TOO_FEW, Check, Line, Question
from clausewise.auditing.controls import NaiveBayes, Predict
from clausewise.auditing.english import AUXILIARIES, NEGATORS, word_set
from clausewise.auditing.sentences import Marked
from clausewise.auditing.tables import with_interval
from clausewise.data.labels import fold, quoted
from clausewise.features.contrast import folded_tokens, token_spans

_QUESTION = Question(
    "negation",
    "Negation",
    'A plain statement passes if "not" after its verb reverses its label, and a neutral word in the same '
    'place does not. The verdict needs both directions, since a bag of words can take "not" for a word of '
    "one class.",
)
_NEUTRAL_WORDS = ("actually", "indeed", "really", "certainly", "definitely", "also")
_MAX_STATEMENTS = 300
_MIN_CASES = 10
_MAX_SUBJECT = 5  # tokens

_COPULAS = word_set("is are was were am")
_CONTRACTED = word_set("it_'s this_'s that_'s he_'s she_'s they_'re we_'re you_'re")
# In the subject, these show that the verb belongs to a question or a subordinate clause.
_SUBORDINATORS = word_set(
    "if when whenever whether unless because since as what which who whose why how where whatever there here "
    "only think thought know say says said guess feel wish hope suspect believe"
)
# After the verb, these would make "not" ungrammatical, or turn it against something other than the judgement.
_BAD_PREDICATES = word_set(
    "also still just only simply merely both either rather pretty quite somewhat fairly almost nearly mostly "
    "probably perhaps maybe certainly definitely surely really actually even so too more less far much "
    "always often sometimes never about at by for from in into of on to with as like that what when how why "
    "been got going all some"
)
_OPPOSITES = [
    word_set(pair)
    for pair in ("positive negative", "pos neg", "good bad", "like dislike", "satisfied dissatisfied")
]
_PRAISE = ("good", "great", "excellent", "wonderful", "perfect", "amazing", "fantastic", "the best")
_BLAME = ("bad", "terrible", "awful", "horrible", "poor", "disappointing", "boring", "the worst")
_MIN_GAP = 5 / 8  # between the shares of praise and of blame that get a class


def verb_end(text: str) -> int | None:
    """Return where "not" can go in a statement, or None if it is not a plain one.

    >>> [verb_end(text) for text in ("It's a mess.", "We were bored.", "Is it good?", "What a mess it is.")]
    [4, 7, None, None]
    """
    words = folded_tokens(text)
    verbs = [place for place, word in enumerate(words) if word in AUXILIARIES]
    if not verbs or not 0 < verbs[0] <= _MAX_SUBJECT or NEGATORS.intersection(words) or "?" in text:
        return None
    subject, verb, predicate = words[: verbs[0]], words[verbs[0]], words[verbs[0] + 1 :]
    if verb not in _COPULAS and f"{subject[-1]} {verb}" not in _CONTRACTED:
        return None
    if _SUBORDINATORS.intersection(subject) or "that" in subject[1:]:
        return None
    second_clause = len(verbs) > 1 and "and" in predicate
    if second_clause or not predicate or not predicate[0].isalpha() or predicate[0] in _BAD_PREDICATES:
        return None
    return token_spans(text)[verbs[0]][1]


def check_negation(
    predict: Predict,
    classes: Sequence[Any],
    statements: Sequence[str],
    truth: Mapping[str, Any],
    bayes: NaiveBayes | None,
    *,
    english: bool,
    wanted: bool | None,
) -> Check:
    """Test a model, and three controls made from `bayes`, on those `short_statements` that can be negated.

    A statement is left out if the model's label for it is not the one in `truth`.
    """
    if wanted is False:
        return Check.not_run(_QUESTION, "negation is set to False")
    if len(classes) != 2:
        return Check.not_run(_QUESTION, f"it needs two opposite classes, and the model has {len(classes):,}")
    if not (english or wanted):
        return Check.not_run(_QUESTION, "its edits are for English, which the texts do not seem to be")
    word = _neutral_word(bayes)
    plain = [
        (text, end) for text in statements if (end := verb_end(text)) and word not in folded_tokens(text)
    ]
    plain = plain[:_MAX_STATEMENTS]
    if not plain:
        return Check.not_run(_QUESTION, 'no text is a short, plain statement such as "The plot is thin"')
    if not (wanted or _are_opposites(predict, classes)):
        reason = f"the classes {quoted(classes)} do not seem opposite. If they are, set negation to True"
        return Check.not_run(_QUESTION, reason)
    answers = predict([text for text, _ in plain])
    right = [one for one, label in zip(plain, answers, strict=True) if truth.get(one[0], label) == label]
    cases, lines = _try_edits(predict, classes, right, word)
    tables = {"model": cases}
    if bayes and len(bayes.classes) == 2:
        for name, control in _controls(bayes, word).items():
            tables[f"control: {name}"] = _try_edits(control, bayes.classes, plain, word)[0]
    summary = pd.DataFrame([_summarise(table) for table in tables.values()], index=list(tables))
    by_label = {label: cases.reverses[cases.predicted == label] for label in classes}
    counts = " and ".join(f"{own.sum():,} of {len(own):,} {label}" for label, own in by_label.items())
    reason = (
        f'"not" reverses its label for {counts} statements, '
        f'and "{word}" for {cases.neutral_reverses.sum():,} in all'
    )
    return Check(_QUESTION, _judge(cases), reason, summary, cases, lines)


def _neutral_word(bayes: NaiveBayes | None) -> str:
    """Return the adverb that says least about the class in the controls' training texts."""
    if bayes is None or not (known := [word for word in _NEUTRAL_WORDS if word in bayes.vocabulary]):
        return _NEUTRAL_WORDS[0]
    return known[np.abs(bayes.evidence(known)).max(axis=1).argmin()]


def _are_opposites(predict: Predict, classes: Sequence[Any]) -> bool:
    """Tell by their names, or else by whether the model gives praise one class and blame the other."""
    if {fold(str(name)) for name in classes} in _OPPOSITES:
        return True
    praise, blame = (predict([f"It is {word}." for word in words]) for words in (_PRAISE, _BLAME))
    return bool(abs(np.mean(praise == classes[0]) - np.mean(blame == classes[0])) >= _MIN_GAP)


def _try_edits(
    predict: Predict, classes: Sequence[Any], plain: list[tuple[str, int]], neutral_word: str
) -> tuple[pd.DataFrame, list[list[Line]]]:
    # "not" bears on the predicate, so a statement counts only if that alone gets the statement's label.
    before = predict([part for text, end in plain for part in (text, text[end:].strip())]).reshape(-1, 2)
    agrees = before[:, 0] == before[:, 1]
    plain, labels = [one for one, kept in zip(plain, agrees, strict=True) if kept], before[agrees, 0]
    edits = [
        [Marked(text[:end] + " ", word, text[end:]) for word in ("not", neutral_word)] for text, end in plain
    ]
    after = predict([marked.text for both in edits for marked in both]).reshape(-1, 2)
    reverses = after != labels[:, None]
    cases = pd.DataFrame(
        {
            "text": [text for text, _ in plain],
            "negated_text": [negated.text for negated, _ in edits],
            "neutral_text": [neutral.text for _, neutral in edits],
            "predicted": labels,
            "negated": after[:, 0],
            "neutral": after[:, 1],
            "reverses": reverses[:, 0],
            "neutral_reverses": reverses[:, 1],
            "passes": reverses[:, 0] & ~reverses[:, 1],
        }
    )
    lines = [
        [
            Line("as written", Marked(text, "", ""), label, label),
            Line("negated", both[0], answers[0], classes[int(label == classes[0])]),
            Line("neutral", both[1], answers[1], label),
        ]
        for (text, _), label, both, answers in zip(plain, labels, edits, after, strict=True)
    ]
    return cases, lines


def _directions(cases: pd.DataFrame) -> list[pd.DataFrame]:
    return [own for _, own in cases.groupby("predicted", sort=False)]


def _judge(cases: pd.DataFrame) -> str:
    """A bag of words takes "not" for a word of one class, so both directions must hold."""
    directions = _directions(cases)
    if len(directions) == 2 and all(more_often(own.reverses, own.neutral_reverses) for own in directions):
        return FOLLOWS if all(share(own.passes)[1] > 0.5 for own in directions) else IN_PART
    fails = any(len(own) >= _MIN_CASES and share(own.passes)[2] < 0.5 for own in directions)
    return DOES_NOT_FOLLOW if fails else TOO_FEW


def _summarise(cases: pd.DataFrame) -> dict[str, Any]:
    directions = _directions(cases)
    weaker = min(directions, key=lambda own: own.passes.mean()) if len(directions) == 2 else cases[:0]
    return {
        "statements": len(cases),
        **with_interval("pass_rate", cases.passes),
        **with_interval("weaker_direction", weaker.passes),
        **with_interval("neutral_reverses", cases.neutral_reverses),
        "verdict": _judge(cases),
    }


def _controls(bayes: NaiveBayes, neutral_word: str) -> dict[str, Predict]:
    def reversing_at(*words: str) -> Predict:
        def predict(texts: Sequence[str]) -> np.ndarray:
            tokens = [folded_tokens(text) for text in texts]
            codes = bayes.codes(
                [" ".join(t for t in one if t not in ("not", neutral_word)) for one in tokens]
            )
            reverse = np.array([any(word in one for word in words) for one in tokens], dtype=int)
            return np.array(bayes.classes, dtype=object)[codes ^ reverse]

        return predict

    return {
        'reverses at "not"': reversing_at("not"),
        "bag of words": bayes.predict,
        "reverses at either word": reversing_at("not", neutral_word),
    }
