"""The meaning of a rule book, stated as plainly as possible, and generators of books and texts.

Every engine is held to these functions. They list every match, so they suit short texts only.
"""

import re

from hypothesis import strategies as st

from clausewise.data.tokens import tokenize
from clausewise.rulebook.book import Book, Rule
from clausewise.rulebook.language import And, Except, ListRef, Near, Not, Or, Term, Word


def is_word(word, token):
    pattern = "".join({"?": ".", "*": ".*"}.get(sign, re.escape(sign)) for sign in str(word))
    return re.fullmatch(pattern, token) is not None


def matches(condition, tokens):
    """Every match, as (its first token, the token after its last)."""
    match condition:
        case Term(words):
            starts = range(len(tokens) - len(words) + 1)
            return {(at, at + len(words)) for at in starts if all(map(is_word, words, tokens[at:]))}
        case Or(operands) | ListRef(_, operands):
            return {found for operand in operands for found in matches(operand, tokens)}
        case Near(left, right, distance, ordered):
            pairs = [(a, b) for b in matches(right, tokens) for a in matches(left, tokens)]
            pairs += [] if ordered else [(b, a) for a, b in pairs]
            return {(a[0], b[1]) for a, b in pairs if 0 <= b[0] - a[1] <= distance}
        case Except(operand, exception):
            others = matches(exception, tokens)
            return {a for a in matches(operand, tokens) if all(a[1] <= b[0] or b[1] <= a[0] for b in others)}
    raise TypeError(f"{condition} has no place in a text")


def holds(condition, tokens):
    match condition:
        case Not(operand):
            return not holds(operand, tokens)
        case And(operands):
            return all(holds(operand, tokens) for operand in operands)
        case Or(operands):
            return any(holds(operand, tokens) for operand in operands)
    return bool(matches(condition, tokens))


def counted(book, text):
    """The numbers, from 0, of the rules that count."""
    tokens = tokenize(text)
    applying = {number: rule for number, rule in enumerate(book.rules) if holds(rule.when, tokens)}

    def is_overruled(rule):
        rivals = [other for other in applying.values() if other.label == rule.label or not book.multilabel]
        return any(other.priority > rule.priority for other in rivals)

    return [number for number, rule in applying.items() if not is_overruled(rule)]


def points(book, text):
    """Each label's points."""
    rules = [book.rules[number] for number in counted(book, text)]
    if book.otherwise is not None and not book.multilabel and not rules:
        return {label: int(label == book.otherwise) for label in book.labels}
    sums = {}
    for label in book.labels:
        own = [rule for rule in rules if rule.label == label]
        has_priority = any(rule.priority for rule in (own if book.multilabel else rules))
        sums[label] = (0 if has_priority else book.start.get(label, 0)) + sum(rule.points for rule in own)
    if book.otherwise is not None and book.multilabel and max(sums.values()) <= 0:
        sums[book.otherwise] = 1
    return sums


def predict(book, text):
    sums = points(book, text)
    return [label for label in book.labels if sums[label] > 0] if book.multilabel else max(sums, key=sums.get)


# Few distinct tokens, so that matches often touch, overlap and repeat.
COMMON = ["a", "b", "ab", "abc"]
RARE = ["or", "not", "café", "007", "n't", "好", "吃", "❤", ":)", "𐐨b"]
WILD = ["a?", "?b", "*b", "a*c", "*c", "caf?", "0?7", "a??", "?*b"]

words = st.one_of(
    *[st.builds(Word, st.sampled_from(COMMON))] * 4,
    st.builds(Word, st.sampled_from(RARE)),
    st.builds(Word, st.sampled_from(COMMON + RARE[:4]), st.just(True)),
    st.builds(Word, st.sampled_from(WILD), st.booleans()),
)
terms = st.sampled_from([1, 1, 1, 2, 3]).flatmap(lambda n: st.tuples(*[words] * n)).map(Term)
texts = st.lists(st.sampled_from(COMMON * 6 + RARE), max_size=14).map(" ".join)

LISTS = {
    "one": (Term((Word("a"),)), Term((Word("b"), Word("a", True)))),
    "two": (Term((Word("*b"),)), Term((Word("café"),)), Term((Word("abc"),))),
}
_leaves = st.one_of(*[terms] * 5, st.sampled_from([ListRef(*item) for item in LISTS.items()]))


def _several(inner):
    return st.lists(inner, min_size=2, max_size=3).map(tuple)


def _placed(inner):
    near = st.builds(Near, inner, inner, st.integers(0, 3), st.booleans())
    return st.one_of(near, near, st.builds(Except, inner, inner), st.builds(Or, _several(inner)))


def _joined(inner):
    return st.builds(Not, inner) | st.builds(And, _several(inner)) | st.builds(Or, _several(inner))


placed = st.recursive(_leaves, _placed, max_leaves=6)  # conditions that can stand under NEAR and EXCEPT
conditions = placed | st.recursive(placed, _joined, max_leaves=3)


@st.composite
def books(draw, max_rules=6):
    labels = ("x", "y", "z")
    label, rules = st.sampled_from(labels), []
    for when in draw(st.lists(conditions, max_size=max_rules)):
        priority = draw(st.sampled_from([0, 0, 0, 1, 2]))
        gain = draw(st.integers(1 if priority else -3, 4))
        rules.append(Rule(draw(label), gain, when, priority=priority))
    return Book(
        tuple(rules),
        labels,
        start={name: draw(st.integers(-2, 2)) for name in labels},
        multilabel=draw(st.booleans()),
        min_lead=draw(
            st.none() | st.fixed_dictionaries(dict.fromkeys(labels, st.sampled_from([0.0, 1.0, 2.5])))
        ),
        lists=LISTS,
        otherwise=draw(st.none() | label),
    )
