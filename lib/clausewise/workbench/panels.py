"""What the editor shows of a book and its texts, as plain values. Labels travel as text."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from clausewise.data.tokens import tokenize
from clausewise.evaluation.sample import Rows, as_list
from clausewise.rulebook.book import Rule
from clausewise.rulebook.language import Condition, bind, terms_in
from clausewise.rulebook.matching import TokenIndex, counted
from clausewise.rulebook.words import RuleError
from clausewise.workbench.desk import Desk
from clausewise.workbench.results import in_words, marked
from clausewise.workbench.versions import Version, effect
from clausewise.workbench.writing import NEW, listed_terms, without, written_terms

Json = dict[str, Any]
_MAX_MEASURED = 40  # terms of one rule, each of which is measured by leaving it out
_N_KINDS = 50  # of mistakes, to choose from
_N_REASONS = 4


def header(desk: Desk) -> Json:
    """Give the book's size and labels, and its scores beside the original's."""
    original, now = desk.original, desk.current
    scored, score = desk.looks[-1] if desk.looks else (None, None)
    scores = {name: len(rows) for name, rows in now.differences(original).items()} | {
        "texts": int(now.sample.labelled.sum()) or len(now.keys),
        "accuracy": [original.accuracy, now.accuracy] if now.has_labels else None,
        "coverage": [float(each.covered.mean()) for each in (original, now)],
    }
    aside = [score.original, score.accuracy] if score and scored == now.book else None
    return {
        "name": desk.path.name if desk.path else "Rule book",
        "path": desk.path and desk.path.name,
        "labels": [str(label) for label in sorted({*now.book.labels, *now.sample.rows_of})],
        "order": list(now.numbers),
        "terms": now.book.n_terms,
        "scores": scores,
        "aside": {"texts": desk.n_aside, "asked": len(desk.looks), "accuracy": aside},
        "undo": desk.edits[-1].description if desk.edits else None,
        "unsaved": desk.unsaved,
        "approval": now.book.approval,
    }


def rule_row(now: Version, number: int, rule: Rule, rows: Rows) -> Json:
    """Give a rule as the list shows it."""
    written = {"rule": number, "label": str(rule.label), "when": str(rule.when)}
    return vars(rule) | written | _record(now, rule.label, rows)


def _record(now: Version, label: Any, rows: Rows) -> Json:
    precision = now.sample.precision(label, rows)
    return {"support": len(rows), "precision": None if np.isnan(precision) else precision}


def search(now: Version, query: str) -> list[int]:
    """Find the rules whose wording, label or note has the query, and those with a term that it matches."""
    terms = list({term for rule in now.book.rules for term in terms_in(rule.when)})
    hits = {terms[number] for number in TokenIndex([tokenize(query)]).occurrences(terms)[0]}
    return [
        number
        for number, rule in zip(now.numbers, now.book.rules, strict=True)
        if query.replace("_", " ").casefold()
        in f"{rule.label} {rule.when} {rule.note}".replace("_", " ").casefold()
        or hits.intersection(terms_in(rule.when))
    ]


def _cards(
    now: Version, rows: Rows, wanted: Sequence[Condition] = (), before: Version | None = None
) -> list[Json]:
    """Give texts with their labels and answers. The label that is `wanted` is one that the answer lacks."""
    cards, pieces = [], marked([now.sample.texts[row] for row in rows], wanted)
    for row, own, answer, old in zip(
        rows, pieces, now.answers(rows), (before or now).answers(rows), strict=True
    ):
        card = {"place": int(row), "row": str(now.names[row]), "pieces": own, "answer": in_words(answer)}
        card |= {"before": None if old == answer else in_words(old), "right": None}
        if (label := now.sample.labels[row]) is not None:
            missed = sorted(as_list(label), key=as_list(answer).__contains__)
            card |= {
                "label": in_words(label),
                "right": label == answer,
                "wanted": str(missed[0]) if missed else None,
            }
        cards.append(card)
    return cards


def preview(now: Version, after: Version, number: int, group: str, limit: int) -> Json:
    """Measure the rule in the form. One that is as the book has it is compared with having no such rule."""
    rule, rows = after.rule(number), after.columns[after.place(number)]
    as_it_is = number != NEW and effect(rule) == effect(now.rule(number))
    groups, own = (
        after.differences(now.with_rule(number, None) if as_it_is else now),
        now.sample.has(rule.label, rows),
    )
    # Texts of other labels are spread evenly among the rest, so that the first few are a fair sample.
    ranks = np.where(own, own.cumsum() / max(own.sum(), 1), (~own).cumsum() / max((~own).sum(), 1))
    groups |= {
        "all": rows[np.argsort(ranks, kind="stable")],
        "others": rows[~own & now.sample.labelled[rows]],
    }
    if not now.has_labels:
        names = {"changed": "decided by it" if as_it_is else "would change"}
    elif as_it_is:
        names = {"others": "other labels", "fixed": "made right", "broken": "made wrong"}
    else:
        names = {"others": "other labels", "fixed": "would fix", "broken": "would break"}
    labels = Counter(label for row in rows.tolist() for label in as_list(now.sample.labels[row]))
    commonest = max(
        labels, key=lambda label: (label is not None, labels[label], label == rule.label), default=None
    )
    shown = groups[group][:limit]
    cards = zip(
        _cards(after, shown, [rule.when], now), now.sample.has(rule.label, shown).tolist(), strict=True
    )
    return _record(now, rule.label, rows) | {
        "points": rule.points,
        "commonest": str(commonest) if commonest not in (None, rule.label) and number == NEW else None,
        "terms": _terms(now, rule, rows),
        "groups": [
            {"key": key, "name": name, "size": len(groups[key])}
            for key, name in ({"all": "matches"} | names).items()
        ],
        "texts": [card | {"own": has} for card, has in cards],
    }


def _terms(now: Version, rule: Rule, rows: Rows) -> list[Json]:
    """Give each term the texts that the rule would lose without it or, if it `narrows`, would gain."""
    written, listed = written_terms(rule.when), listed_terms(now.book, rule.when)
    terms: list[Json] = [{"text": str(part)} for part in written]
    terms += [{"text": str(term), "list": name} for name, term, _ in listed]
    if len(terms) <= _MAX_MEASURED:
        shorter = [without(rule.when, place) for place in range(len(written))]
        shorter += [bind(rule.when, {**now.book.lists, name: rest}) for name, _, rest in listed]
        for term, left in zip(terms, shorter, strict=True):
            if left:
                differing = np.setxor1d(rows, others := now.matches(left), assume_unique=True)
                term |= _record(now, rule.label, differing) | {"narrows": len(others) > len(rows)}
    return terms if terms[1:] else []


def error_in(when: str, error: RuleError) -> Json:
    """Cut a condition into the part at fault, and what stands before and after it."""
    if error.place is None:
        return {"error": error.problem}
    _, wrong, after = re.split(r'^("[^"]*"?|[^\s()"]+|.?)', when[error.place :], maxsplit=1)
    return {"error": error.problem, "pieces": [when[: error.place], wrong, after]}


def mistakes(now: Version, kind: str | None, limit: int) -> Json:
    """List the texts of one kind of mistake, with the rules behind each. The commonest kinds come first."""
    wrong, covered = np.flatnonzero(now.sample.labelled & ~now.right), now.covered
    pairs = zip(wrong.tolist(), now.answers(wrong), strict=True)
    kinds = [
        in_words(now.sample.labels[row])
        + (f" taken for {in_words(answer)}" if covered[row] else ", with no rule")
        for row, answer in pairs
    ]
    counts = Counter(kinds)
    order = sorted(range(len(wrong)), key=lambda place: (-counts[kinds[place]], kinds[place]))
    groups = {"All mistakes": wrong[order]} if now.has_labels else {}
    groups["No rule applies"] = np.flatnonzero(~covered)
    groups |= {name: wrong[[each == name for each in kinds]] for name, _ in counts.most_common(_N_KINDS)}
    rows = groups.get(str(kind), next(iter(groups.values())))
    cards, applied, rules = _cards(now, rows[:limit]), counted(now.book, now.on(rows[:limit])), now.book.rules
    for card, own in zip(cards, np.split(applied.indices, applied.indptr[1:-1]), strict=False):
        sides = {
            card.get("wanted"): 1,
            card["answer"]: 0,
        }  # the answer's rules, the label's, and then the rest
        places = sorted(own, key=lambda at: (str(rules[at].label) not in sides, -rules[at].points))[
            :_N_REASONS
        ]
        places.sort(key=lambda at: sides.get(str(rules[at].label), 2))
        [card["pieces"]] = marked([now.sample.texts[card["place"]]], [rules[at].when for at in places])
        card |= {"rules": [now.numbers[at] for at in places], "more": len(own) - len(places)}
    return {"kinds": [[name, len(own)] for name, own in groups.items()], "texts": cards, "total": len(rows)}


def changes(desk: Desk, limit: int) -> Json:
    """List the edits, and the texts that they have broken and fixed."""
    now, differences = desk.current, desk.current.differences(desk.original)
    groups = [
        {"name": name.title(), "total": len(rows), "texts": _cards(now, rows[:limit], before=desk.original)}
        for name in (["broken", "fixed"] if now.has_labels else ["changed"])
        for rows in [differences[name]]
    ]
    return {"edits": [edit.description for edit in reversed(desk.edits)], "groups": groups}
