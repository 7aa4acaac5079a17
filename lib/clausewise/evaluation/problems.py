"""What a reviewer of a rule book should look at first."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, assert_never

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from Stemmer import Stemmer

from clausewise.data.tokens import as_texts
from clausewise.evaluation.sample import Sample
from clausewise.rulebook.book import Book
from clausewise.rulebook.language import (
    And,
    Condition,
    Except,
    ListRef,
    Near,
    Not,
    Or,
    Term,
    Word,
    canonical,
    doubts,
    flattened,
    operands_of,
    parts_of,
    terms_in,
)
from clausewise.rulebook.matching import TokenIndex, points

KINDS = ["can never apply", "harms", "contradicts", "misspelt", "repeats", "lies within", "never applies"]
_FEW_TEXTS, _MANY_TEXTS = 100, 1_000  # the more texts, the more of them it takes to be evidence
_SHORTEST = 5  # most shorter words are one letter from another word
_COMMONER = 25  # a slip is at least this many times rarer in the texts than the word that was meant
_BATCH = 20_000

Problem = tuple[int, str, str]  # a rule's place in the book, the kind, and the message


def find_problems(
    book: Book, texts: Iterable[str] = (), labels: Any = None, numbers: Sequence[int] | None = None
) -> pd.DataFrame:
    """List the `rule`, `kind` and `message` of each problem, in the order of `KINDS`.

    Only "harms" needs labels, and only "never applies" needs texts. Rules go by `numbers`, or count from 1.
    """
    texts, numbers = as_texts(texts), numbers or range(1, len(book.rules) + 1)
    sample = Sample(texts, [None] * len(texts) if labels is None else list(labels))
    applied = book.matcher.applies(sample.index)
    found = [*_of_logic(book, numbers), *_of_spelling(book, sample), *_of_harm(book, sample, applied)]
    idle = set(np.flatnonzero(applied.sum(axis=0) == 0).tolist() if texts else [])
    message = f"It applies to none of these {len(texts):,} texts. It may still apply to others."
    found += [
        (place, "never applies", message) for place in idle if not is_impossible(book.rules[place].when)
    ]
    found = sorted(dict.fromkeys(found), key=lambda problem: (KINDS.index(problem[1]), problem[0]))
    rows = [(numbers[place], kind, message) for place, kind, message in found]
    return pd.DataFrame(rows, columns=["rule", "kind", "message"]).astype({"rule": int})


def implies(narrow: Condition, wide: Condition, exactly: bool = False) -> bool:
    """Tell whether `wide` must hold wherever `narrow` does; if `exactly`, on the very same tokens.

    A yes is a proof. A no is not, since some truths take more than comparing the two part by part.
    """
    if narrow == wide:
        return True
    if isinstance(wide, And):
        return all(implies(narrow, part) for part in wide.operands)
    splits = isinstance(wide, Or | ListRef) and not isinstance(narrow, Or | ListRef)
    if splits and any(implies(narrow, part, exactly) for part in flattened(wide, Or)):
        return True
    match narrow:
        case Or() | ListRef():
            shared = set(flattened(wide, Or))
            return all(part in shared or implies(part, wide, exactly) for part in flattened(narrow, Or))
        case Term(words):
            if isinstance(wide, Near) and len(words) <= min(wide.distance + 2, 4) and not exactly:
                halves = ((Term(words[:cut]), Term(words[cut:])) for cut in range(1, len(words)))
                return any(_fills(*pair, True, wide, False) for pair in halves)
            spare = len(words) - len(wide.words) if isinstance(wide, Term) else -1
            starts = range(0 if exactly and spare else spare + 1)
            return isinstance(wide, Term) and any(all(map(_is_a, words[at:], wide.words)) for at in starts)
        case Near(left, right, distance, ordered):
            if (
                isinstance(wide, Near)
                and distance <= wide.distance
                and _fills(left, right, ordered, wide, True)
            ):
                return True
            return not exactly and _any_implies([left, right], wide)
        case Except(operand, exception):
            if isinstance(wide, Except) and implies(wide.exception, exception, True):
                return implies(operand, wide.operand, True)
            return implies(operand, wide, exactly)
        case And(operands):
            return _any_implies(operands, wide)
        case Not(operand):
            return isinstance(wide, Not) and implies(wide.operand, operand)
        case _:
            assert_never(narrow)


def _any_implies(parts: Iterable[Condition], wide: Condition) -> bool:
    return any(implies(part, wide) for part in parts)


def _fills(left: Condition, right: Condition, ordered: bool, wide: Near, exactly: bool) -> bool:
    orders = [(left, right)] * ordered if wide.ordered else [(left, right), (right, left)]
    return any(implies(one, wide.left, exactly) and implies(two, wide.right, exactly) for one, two in orders)


def _is_a(word: Word, wide: Word) -> bool:
    if word.prefix or word.wild:
        return word == wide or (wide.prefix and not wide.wild and word.lead.startswith(wide.text))
    return wide.matches(word.text)


def is_impossible(condition: Condition) -> bool:
    """Tell whether a condition provably holds on no text."""
    match condition:
        case Term() | ListRef() | Not():
            return False
        case Near(left, right):
            return is_impossible(left) or is_impossible(right)
        case Except(operand, exception):
            return is_impossible(operand) or implies(operand, exception)
        case Or(operands):
            return all(map(is_impossible, operands))
        case And():
            parts = flattened(condition, And)
            barred = Or(tuple(part.operand for part in parts if isinstance(part, Not)))
            return any(map(is_impossible, parts)) or (bool(barred.operands) and implies(condition, barred))
        case _:
            assert_never(condition)


def _witness(condition: Condition) -> list[str]:
    """Make up a short text for a condition."""
    match condition:
        case Term(words):
            return [str(word).replace("*", "ǂ").replace("?", "ǂ") for word in words]
        case ListRef(_, parts) | Or(parts):
            return _witness(parts[0])
        case Except(operand):
            return _witness(operand)
        case Near() | And():
            return [token for part in operands_of(condition) for token in _witness(part)]
        case Not():
            return []
        case _:
            assert_never(condition)


def _wider(conditions: Iterable[Condition]) -> dict[Condition, list[Condition]]:
    """List what each condition may imply: those that hold on its witness. It saves comparing all pairs."""
    distinct = list(dict.fromkeys(conditions))
    holds = TokenIndex([_witness(each) for each in distinct]).applies(distinct).sorted_indices()
    rows = zip(distinct, np.split(holds.indices, holds.indptr[1:-1]), strict=False)
    return {each: [distinct[number] for number in row] for each, row in rows}


def _groups(condition: Condition, exactly: bool = False) -> Iterator[tuple[Sequence[Condition], bool]]:
    """Yield each group of alternatives, and whether the places of its matches matter."""
    if isinstance(condition, Or):
        yield condition.operands, exactly
    for part in operands_of(condition):
        yield from _groups(part, exactly or isinstance(condition, Near | Except))


def _of_logic(book: Book, numbers: Sequence[int]) -> Iterator[Problem]:
    places: dict[Condition, list[int]] = {}
    for place, rule in enumerate(book.rules):
        places.setdefault(rule.when, []).append(place)
    groups = {when: list(_groups(when)) for when in places}
    wider = _wider([*places, *(part for own in groups.values() for parts, _ in own for part in parts)])
    for place, rule in enumerate(book.rules):
        dead = next(filter(is_impossible, parts_of(rule.when)), None)
        if dead is not None:
            subject = "It" if dead is rule.when else f"Its part {_short(dead)}"
            yield place, "can never apply", f"{subject} rules out what it asks for, so no text can match."
            continue
        relations: dict[str, str] = {}
        for when in wider[rule.when]:
            if when in places and implies(rule.when, when):
                same = canonical(when) == canonical(rule.when) or implies(when, rule.when)
                for other in places[when][:100]:
                    if other != place and (found := _relation(book, place, other, same, numbers[other])):
                        relations.setdefault(*found)
        if "lies within" in relations and len(places[rule.when]) == 1:
            relations.pop("contradicts", None)  # the wider rule adds to its points
        yield from ((place, kind, message) for kind, message in relations.items())
        needless = [pair for group in groups[rule.when] for pair in _needless(*group, wider)]
        if needless:
            more = f", and {len(needless) - 3:,} more" if needless[3:] else ""
            yield place, "repeats", f"It has alternatives that add nothing: {'; '.join(needless[:3])}{more}."


def _needless(
    parts: Sequence[Condition], exactly: bool, wider: dict[Condition, list[Condition]]
) -> Iterator[str]:
    counts = Counter(parts)
    for part, count in list(counts.items()):
        covering = (each for each in wider[part] if each != part and each in counts)
        if cover := next((each for each in covering if implies(part, each, exactly)), None):
            del counts[part]  # of two that are equal in meaning, one must stay
            yield f"{_short(part)} lies within {_short(cover)}"
        elif count > 1:
            yield f"{_short(part)} is there {count} times"


def _relation(book: Book, place: int, other_place: int, same: bool, number: int) -> tuple[str, str] | None:
    """Judge a rule against another, which applies wherever it does."""
    rule, other = book.rules[place], book.rules[other_place]
    named = f"rule {number}" if same else f"rule {number}, {_short(other.when)},"
    if rule.label != other.label:
        own, its = (rule.priority, rule.points), (other.priority, other.points)
        if book.multilabel or min(rule.points, other.points) <= 0 or its < own or (its == own and not same):
            return None
        how = f"{other.points:+}" if other.priority == rule.priority else "a higher priority"
        return "contradicts", f"Wherever it applies, {named} gives {how} to {other.label}."
    if (rule.priority, -place if same else 0) > (other.priority, -other_place if same else 0):
        return None  # of two with one condition, the weaker or the later is named
    if rule.points * other.points < 0:
        return (
            ("contradicts", f"It has the condition of {named}, and points of the other sign.")
            if same
            else None
        )
    if same:
        return "repeats", f"It has the label and the condition of {named}."
    return "lies within", f"Wherever it applies, {named} does too, for the same label."


def _short(condition: Condition) -> str:
    text = str(condition)
    return text if len(text) <= 80 else f"{text[:79]}…"


def _of_spelling(book: Book, sample: Sample) -> Iterator[Problem]:
    """Find words that English and the texts all but lack, and that are one slip from a common word."""
    used = [dict.fromkeys(word for term in terms_in(rule.when) for word in term.words) for rule in book.rules]
    counts = Counter(sample.index.tokens)
    spelt = {word: count for word, count in counts.items() if word.isalpha() and len(word) <= 30}
    prefixes: Counter[str] = Counter()
    for token, count in spelt.items():
        prefixes.update({token[:end]: count for end in range(_SHORTEST - 1, len(token) + 1)})
    alphabet = [letter for letter, _ in Counter("".join(spelt)).most_common(40)]
    meant, least = {}, 5 if len(sample.texts) >= _MANY_TEXTS else 2
    for word in {word for own in used for word in own if word.text.isalpha()}:
        seen = prefixes if word.prefix else counts
        if _SHORTEST <= len(word.text) <= 30 and seen[word.text] < 10:
            best = max(_slips(word.text, alphabet), key=seen.__getitem__)
            if seen[best] >= max(_COMMONER * seen[word.text], least) and best != f"{word.text}s":
                meant[word] = Word(best, word.prefix), seen[word.text], seen[best]
    english = _english(meant) if meant else set()
    for place, own in enumerate(used):
        yield from ((place, "misspelt", f"In it, {doubt}.") for doubt in doubts(book.rules[place].when))
        for word in (word for word in own if word in meant and word not in english):
            other, few, many = meant[word]
            yield (
                place,
                "misspelt",
                f"Is {word} meant to be {other}? In the texts: {few} against {many:,}.",
            )


def _slips(word: str, alphabet: list[str]) -> Iterator[str]:
    """Yield the spellings that are one letter away, after the first letter."""
    for at in range(1, len(word)):
        head, tail = word[:at], word[at:]
        yield from (head + letter + rest for letter in alphabet for rest in (tail, tail[1:]))
        if tail[1:]:  # without its last letter, a prefix always matches more
            yield from (head + tail[1:], head + tail[1] + tail[0] + tail[2:])
    yield from (word + letter for letter in alphabet)


def _english(words: Iterable[Word]) -> set[Word]:
    """Pick the words that are forms, or beginnings, of those that the bundled vectors know."""
    from clausewise.data.vectors import load_vectors  # gensim is slow to import

    known, stemmer = load_vectors("bundled").index_to_key, Stemmer("english")
    stems, joined = set(stemmer.stemWords(known)), " " + " ".join(known)
    return {w for w in words if stemmer.stemWord(w.text) in stems or (w.prefix and f" {w.text}" in joined)}


def _of_harm(book: Book, sample: Sample, applied: csr_array) -> Iterator[Problem]:
    """Find the rules without which more texts are right. Only one that misleads on some text can be such."""
    rows, rules = applied.nonzero()
    batches = (applied[start : start + _BATCH] for start in range(0, applied.shape[0] + 1, _BATCH))
    wrong = (np.concatenate([sample.keys(book, points(book, each)) for each in batches]) != sample.truth)[
        rows
    ]

    def right_without(chosen: np.ndarray) -> np.ndarray:
        counts = np.zeros(len(book.rules), int)
        for pairs in np.array_split(np.flatnonzero(chosen), 1 + chosen.sum() // _BATCH):
            others = applied[rows[pairs]]
            others.data = others.indices != np.repeat(rules[pairs], np.diff(others.indptr))
            others.eliminate_zeros()
            np.add.at(
                counts, rules[pairs], sample.keys(book, points(book, others)) == sample.truth[rows[pairs]]
            )
        return counts

    least = 1 if sample.labelled.sum() < _FEW_TEXTS else 2
    fixed = right_without(wrong & sample.labelled[rows])
    checked = ~wrong & (fixed >= least)[rules]
    broken = np.bincount(rules[checked], minlength=len(book.rules)) - right_without(checked)
    for place in np.flatnonzero(fixed - broken >= least).tolist():
        yield (
            place,
            "harms",
            f"Removing it would fix {fixed[place]:,} of these texts, and break {broken[place]:,}.",
        )
