"""Finding the main clause of "Although A, B" and "B, although A" from punctuation and a few English cues.

tests/benchmarks/audit_treebank.py compares the cuts with the phrases of the Stanford Sentiment Treebank.
"""

import regex

from clausewise.auditing.english import AUXILIARIES, SUBJECT_OPENERS, word_set

_PAUSE = regex.compile(r"[,;，、；،—–…]|--|\.\.\.")
_FULL_STOP = regex.compile(r"(?<!\.)[.!?](?!\.)\s|[。！？]")
_LEAD_INS = word_set("but and yet so")
_OPENS_A_CLAUSE = _LEAD_INS | word_set("or that because which who")
_IDIOMS = word_set("as_though a_while the_while worth_while your_while little_while")
_MAX_SUBJECT = 4  # tokens


def split_concession(
    text: str, words: list[str], spans: list[tuple[int, int]], start: int, end: int
) -> tuple[slice, slice] | None:
    """Return the tokens of the conceded part and of the main clause, or None if they are unclear.

    The marker is `words[start:end]`, and at least one token follows it.
    """
    if start and f"{words[start - 1]} {words[start]}" in _IDIOMS:
        return None
    if start and words[start - 1] == "even":
        start -= 1
    pauses = _pauses(text, words, spans)
    if words[end] == ",":  # an adverb, as in "It is, though, too long"
        return None
    later = [place for place in pauses if place > end]
    follows_a_sentence = start > 0 and _FULL_STOP.search(text, spans[start - 1][0], spans[start][0])
    if _LEAD_INS.issuperset(words[:start]) or (follows_a_sentence and later):
        if not later:
            return None
        # A comma inside the conceded part is seldom followed by a subject.
        main = next((place for place in later if words[place] in SUBJECT_OPENERS), later[0])
        return slice(end, main), slice(main, len(words))

    temporal = words[end - 1] == "while" and start not in pauses
    # As in "The film, though slow, is good", the main clause goes on after the conceded part.
    interrupts = any(start <= _MAX_SUBJECT or words[place] in AUXILIARIES for place in later)
    if temporal or interrupts or words[start - 1] in _OPENS_A_CLAUSE:
        return None
    return slice(end, len(words)), slice(0, start)


def _pauses(text: str, words: list[str], spans: list[tuple[int, int]]) -> list[int]:
    """Return the places of the words that follow a comma, a dash or an ellipsis."""
    return [
        place
        for place in range(1, len(words))
        if words[place] != ","
        and (words[place - 1] == "," or _PAUSE.search(text, spans[place - 1][1], spans[place][0]))
    ]
