"""A rule book for its readers: the listing, the table of rules, and why one text got its label."""

from collections import Counter
from itertools import groupby

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import vstack

from clausewise._utils.markup import as_html, paint
from clausewise.data.tokens import tokenize
from clausewise.rulebook.book import Book, Rule
from clausewise.rulebook.language import Term, terms_in
from clausewise.rulebook.matching import TokenIndex, applies, counted, evidence_of, index_batches, tally

START = "(start)"
OTHERWISE = "(otherwise)"
NO_LABEL = "no other label applies"
NO_RULE = "no rule applies"
ONLY_START = "its starting points"
_N_REASONS = 3
_N_MATCHED = 12  # words listed for one prefix
_EXAMPLE_LENGTH = 60  # the example is the text nearest to this many characters


def listing(book: Book) -> str:
    """Return every rule as plain text, label by label."""
    lines = [f"RuleBook: {len(book.rules):,} rules, {book.n_terms:,} terms, {len(book.labels):,} labels"]
    lines += [f"{book.approval} Fingerprint: {book.fingerprint}"] if book.approved else []
    lines += [] if book.otherwise is None else [f"Otherwise: {book.otherwise}"]
    lines += [f"@{name}: {', '.join(map(str, terms))}" for name, terms in book.lists.items()]
    codes = {label: code for code, label in enumerate(book.labels)}
    ordered = sorted(book.rules, key=lambda rule: (codes[rule.label], -rule.priority, -rule.points))
    by_label = {label: list(rules) for label, rules in groupby(ordered, key=lambda rule: rule.label)}
    for label in book.labels:
        lines += ["", f"{label} (starts at {book.start.get(label, 0)})"]
        for rule in by_label.get(label, []):
            remarks = ", ".join(filter(None, [_priority(rule), "locked" if rule.locked else "", rule.note]))
            lines.append(f"{rule.points:+5}  {rule.when}" + (f"   [{remarks}]" if remarks else ""))
    return "\n".join(lines)


def _priority(rule: Rule) -> str:
    return f"priority {rule.priority}" if rule.priority else ""


def _worth(rule: Rule) -> str:
    return ", ".join(filter(None, [f"{rule.points:+}", _priority(rule)]))


def reasons(book: Book, texts: list[str], codes: NDArray[np.intp]) -> list[str]:
    """Name the strongest rules that counted in each text for one label, given by its position."""
    applied = applies(book, texts)
    rows, numbers = counted(book, applied).nonzero()
    own = book.votes.codes[numbers] == np.asarray(codes)[rows]
    rows, numbers = rows[own], numbers[own]
    order = np.lexsort((numbers, -book.votes.points[numbers]))
    written = {n: f"{book.rules[n].when} ({_worth(book.rules[n])})" for n in set(numbers.tolist())}
    found: list[list[str]] = [[] for _ in texts]
    for row, number in zip(rows[order].tolist(), numbers[order].tolist(), strict=True):
        found[row].append(written[number])
    return [
        NO_RULE if not n_applied else NO_LABEL if fell_back else "; ".join(own[:_N_REASONS]) or ONLY_START
        for own, n_applied, fell_back in zip(
            found, np.diff(applied.indptr), tally(book, applied)[1], strict=True
        )
    ]


def rule_table(book: Book, texts: list[str], truth: NDArray[np.bool_]) -> pd.DataFrame:
    """Measure each rule on texts whose labels are given as a (text, label) matrix."""
    terms = dict.fromkeys(term for rule in book.rules for term in terms_in(rule.when))
    wild = [term for term in terms if any(word.prefix or word.wild for word in term.words)]
    prefixed: dict[Term, Counter[str]] = {term: Counter() for term in wild}
    batches = []
    for index in index_batches(texts):
        batches.append(book.matcher.applies(index))
        for number, start in np.stack(index.occurrences(wild), axis=1).tolist():
            prefixed[wild[number]][" ".join(index.tokens[start : start + len(wild[number].words)])] += 1
    applied = vstack(batches, format="csc")
    misfit = np.abs(np.array([len(text) for text in texts]) - _EXAMPLE_LENGTH)
    codes = {label: code for code, label in enumerate(book.labels)}
    rows = []
    for number, rule in enumerate(book.rules):
        covered = applied.indices[applied.indptr[number] : applied.indptr[number + 1]]
        right = covered[truth[covered, codes[rule.label]]]
        shown = right if len(right) else covered
        matched = [
            f"{term}: {_commonest(prefixed[term])}" for term in terms_in(rule.when) if prefixed.get(term)
        ]
        rows.append(
            {
                "label": rule.label,
                "rule": str(rule.when),
                "points": rule.points,
                "support": len(covered) if texts else np.nan,
                "precision": len(right) / len(covered) if len(covered) else np.nan,
                "example": texts[shown[misfit[shown].argmin()]] if len(shown) else "",
                "matched": "; ".join(matched),
                "locked": rule.locked,
                "note": rule.note,
                "priority": rule.priority,
            }
        )
    columns = ["label", "rule", "points", "support", "precision", "example", "matched", "locked", "note"]
    return pd.DataFrame(rows, columns=[*columns, "priority"])


def _commonest(counts: Counter[str]) -> str:
    more = f" and {len(counts) - _N_MATCHED:,} more" if len(counts) > _N_MATCHED else ""
    return ", ".join(word for word, _ in counts.most_common(_N_MATCHED)) + more


class BookExplanation:
    """The rules that applied to one text. Printed, or last in a cell, it shows itself.

    Attributes
    ----------
    label, runner_up
        The labels with the most points and the next most. With several labels for a text, `label` is the
        list of those that apply, and `runner_up` is the best of the others.
    margin : float
        The points of the best label minus those of `runner_up`.
    points : Series
        Every label's points, most first.
    rules : DataFrame
        `label`, `rule`, `points` and the `matched` words of each rule that counted, and each label's starting
        points. A label's rows add up to its points.
    overruled : DataFrame
        The same for the rules that applied, but did not count because one of higher priority did.
    """

    def __init__(self, book: Book, text: str) -> None:
        self._tokens = tokenize(text)
        index = TokenIndex([self._tokens])
        applied = book.matcher.applies(index)
        totals, fell_back = tally(book, applied)
        sums, counts = totals[0].astype(int), set(counted(book, applied).indices.tolist())
        ranking = np.argsort(-sums, kind="stable")
        ranked = [book.labels[code] for code in ranking]
        self.points = pd.Series(sums[ranking], pd.Index(ranked, name="label"), name="points")
        n_chosen = int((sums > 0).sum()) if book.multilabel else 1
        self._chosen = sorted(ranked[:n_chosen])
        self.label = self._chosen if book.multilabel else ranked[0]
        self.runner_up = ranked[n_chosen] if n_chosen < len(ranked) else None
        self.margin = float(sums.max() - (0 if self.runner_up is None else sums[ranking[n_chosen]]))

        self._weights = np.zeros(len(self._tokens))
        rows, overruled, rest = [], [], dict(zip(book.labels, sums.tolist(), strict=True))
        found = evidence_of([book.rules[number].when for number in applied.indices], index)
        for number, runs in zip(applied.indices, found, strict=True):
            rule = book.rules[number]
            matched = dict.fromkeys(" ".join(self._tokens[run.start : run.stop]) for run in runs)
            row = (rule.label, str(rule.when), rule.points, ", ".join(matched))
            if number not in counts:
                overruled.append(row)
                continue
            rows.append(row)
            rest[rule.label] -= rule.points
            for position in {position for run in runs for position in run}:
                self._weights[position] += rule.points if rule.label in self._chosen else -rule.points
        for label, gain in rest.items():
            if gain:
                rows.append(
                    (label, OTHERWISE if fell_back[0] and label == book.otherwise else START, gain, "")
                )
        rank = {label: place for place, label in enumerate(ranked)}
        rows.sort(key=lambda row: (rank[row[0]], row[1] in (START, OTHERWISE), -row[2]))
        self.rules = pd.DataFrame(rows, columns=["label", "rule", "points", "matched"])
        self.overruled = pd.DataFrame(overruled, columns=self.rules.columns)
        priorities = {book.rules[number].label: book.rules[number].priority for number in sorted(counts)}
        self._remark = NO_RULE if not counts else NO_LABEL if fell_back[0] else ""
        if raised := [(label, priority) for label, priority in priorities.items() if priority]:
            remarks = (
                f"{f'{label} ' * book.multilabel}by a rule of priority {priority}"
                for label, priority in raised
            )
            self._remark = ", ".join(dict.fromkeys(remarks))

    def _heading(self) -> str:
        if isinstance(self.label, list):
            heading = ", ".join(map(str, self.label)) or "No label"
        elif self.runner_up is None or (self.rules.rule == OTHERWISE).any():
            heading = str(self.label)
        elif self.margin:
            heading = f"{self.label}, ahead of {self.runner_up} by {self.margin:,.0f}"
        else:
            heading = f"{self.label}, tied with {self.runner_up} and first in sorted order"
        return f"{heading} ({self._remark})" if self._remark else heading

    def _shown(self) -> list[tuple[str, list[tuple[str, str, str]]]]:
        """Group the rows of the labels that were chosen, came second, or got points from a rule."""
        wanted = {*self._chosen, self.runner_up, *self.rules.label[self.rules.rule != START]}
        groups = []
        for label, total in self.points.items():
            if label in wanted:
                own = self.rules[self.rules.label == label]
                rows = [(f"{row.points:+}", row.rule, row.matched) for row in own.itertuples()]
                groups += [(f"{label}: {total}", rows)] if rows or not self._remark else []
        rows = [
            (f"{row.points:+}", f"{row.label}: {row.rule}", row.matched)
            for row in self.overruled.itertuples()
        ]
        return groups + ([("Not counted, since their priority is lower", rows)] if rows else [])

    def __repr__(self) -> str:
        lines = [self._heading()]
        for title, rows in self._shown():
            lines.append(f"  {title}")
            lines += [
                f"{gain:>8}  {rule}" + (f"   <- {words}" if words else "") for gain, rule, words in rows
            ]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        strengths = self._weights / (np.abs(self._weights).max(initial=0) or 1)
        text = " ".join(map(paint, self._tokens, strengths))
        left, lines = 'style="text-align:left"', []
        for title, rows in self._shown():
            lines.append(f'<tr><th colspan="3" {left}>{as_html(title)}</th></tr>')
            lines += [
                f"<tr><td>{gain}</td><td {left}>{as_html(rule)}</td><td {left}>{as_html(words)}</td></tr>"
                for gain, rule, words in rows
            ]
        table = f'<table style="margin-left:0">{"".join(lines)}</table>'
        return f"<div><p><b>{as_html(self._heading())}</b></p><p>{text}</p>{table}</div>"
