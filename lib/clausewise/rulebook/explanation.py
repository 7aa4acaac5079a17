"""A rule book for its readers: the listing, the table of rules, and why one text got its label."""

from collections import Counter
from itertools import groupby

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import vstack

from clausewise._utils.markup import as_html, paint
from clausewise.data.tokens import tokenize
from clausewise.rulebook.book import Book
from clausewise.rulebook.language import Term, terms_in
from clausewise.rulebook.matching import TokenIndex, applies, evidence, index_batches, points

START = "(start)"
NO_RULE = "no rule applies"
ONLY_START = "its starting points"
_N_REASONS = 3
_N_MATCHED = 12  # words listed for one prefix
_EXAMPLE_LENGTH = 60  # the example is the text nearest to this many characters


def listing(book: Book) -> str:
    """Return every rule as plain text, label by label."""
    lines = [f"RuleBook: {len(book.rules):,} rules, {book.n_terms:,} terms, {len(book.labels):,} labels"]
    codes = {label: code for code, label in enumerate(book.labels)}
    ordered = sorted(book.rules, key=lambda rule: (codes[rule.label], -rule.points))
    by_label = {label: list(rules) for label, rules in groupby(ordered, key=lambda rule: rule.label)}
    for label in book.labels:
        lines += ["", f"{label} (starts at {book.start.get(label, 0)})"]
        for rule in by_label.get(label, []):
            remarks = ", ".join(filter(None, ["locked" if rule.locked else "", rule.note]))
            lines.append(f"{rule.points:+5}  {rule.when}" + (f"   [{remarks}]" if remarks else ""))
    return "\n".join(lines)


def reasons(book: Book, texts: list[str], codes: NDArray[np.intp]) -> list[str]:
    """Name the strongest rules that applied to each text for one label, given by its position."""
    rules = sorted(book.rules, key=lambda rule: -rule.points)
    written = [f"{rule.when} ({rule.points:+})" for rule in rules]
    applied = applies([rule.when for rule in rules], texts)
    found = []
    for row, code in enumerate(codes):
        numbers = sorted(applied.indices[applied.indptr[row] : applied.indptr[row + 1]].tolist())
        own = [written[number] for number in numbers if rules[number].label == book.labels[code]]
        found.append("; ".join(own[:_N_REASONS]) or (ONLY_START if numbers else NO_RULE))
    return found


def rule_table(book: Book, texts: list[str], truth: NDArray[np.bool_]) -> pd.DataFrame:
    """Measure each rule on texts whose labels are given as a (text, label) matrix."""
    conditions = [rule.when for rule in book.rules]
    prefixed: dict[Term, Counter[str]] = {
        term: Counter() for when in conditions for term in terms_in(when) if any(w.prefix for w in term.words)
    }
    batches = []
    for index in index_batches(texts):
        batches.append(index.applies(conditions))
        terms = list(prefixed)
        for number, start in np.stack(index.occurrences(terms), axis=1).tolist():
            prefixed[terms[number]][" ".join(index.tokens[start : start + len(terms[number].words)])] += 1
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
                "support": len(covered),
                "precision": len(right) / len(covered) if len(covered) else np.nan,
                "example": texts[shown[misfit[shown].argmin()]] if len(shown) else "",
                "matched": "; ".join(matched),
                "locked": rule.locked,
                "note": rule.note,
            }
        )
    columns = ["label", "rule", "points", "support", "precision", "example", "matched", "locked", "note"]
    return pd.DataFrame(rows, columns=columns)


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
        `label`, `rule`, `points` and the `matched` words of each rule that applied, and each label's starting
        points. A label's rows add up to its points.
    """

    def __init__(self, book: Book, text: str) -> None:
        self._tokens = tokenize(text)
        index = TokenIndex([self._tokens])
        applied = index.applies([rule.when for rule in book.rules])
        sums = points(book, applied)[0].astype(int)
        ranking = np.argsort(-sums, kind="stable")
        ranked = [book.labels[code] for code in ranking]
        self.points = pd.Series(sums[ranking], pd.Index(ranked, name="label"), name="points")
        n_chosen = int((sums > 0).sum()) if book.multilabel else 1
        self._chosen = sorted(ranked[:n_chosen])
        self.label = self._chosen if book.multilabel else ranked[0]
        self.runner_up = ranked[n_chosen] if n_chosen < len(ranked) else None
        self.margin = float(sums.max() - (0 if self.runner_up is None else sums[ranking[n_chosen]]))

        self._weights = np.zeros(len(self._tokens))
        rows = [(label, START, start, "") for label, start in book.start.items() if start]
        for rule in (book.rules[number] for number in sorted(applied.indices)):
            runs = evidence(rule.when, index)
            for position in {position for run in runs for position in run}:
                self._weights[position] += rule.points if rule.label in self._chosen else -rule.points
            matched = dict.fromkeys(" ".join(self._tokens[run.start : run.stop]) for run in runs)
            rows.append((rule.label, str(rule.when), rule.points, ", ".join(matched)))
        rank = {label: place for place, label in enumerate(ranked)}
        rows.sort(key=lambda row: (rank[row[0]], row[1] == START, -row[2]))
        self.rules = pd.DataFrame(rows, columns=["label", "rule", "points", "matched"])

    def _heading(self) -> str:
        if isinstance(self.label, list):
            heading = ", ".join(map(str, self.label)) or "No label"
        elif self.runner_up is None:
            heading = str(self.label)
        elif self.margin:
            heading = f"{self.label}, ahead of {self.runner_up} by {self.margin:,.0f}"
        else:
            heading = f"{self.label}, tied with {self.runner_up} and first in sorted order"
        return heading if (self.rules.rule != START).any() else f"{heading} ({NO_RULE})"

    def _shown(self) -> list[tuple[str, list[tuple[str, str, str]]]]:
        """Group the rows of the labels that were chosen, came second, or got points from a rule."""
        wanted = {*self._chosen, self.runner_up, *self.rules.label[self.rules.rule != START]}
        groups = []
        for label, total in self.points.items():
            if label in wanted:
                own = self.rules[self.rules.label == label]
                rows = [(f"{row.points:+}", row.rule, row.matched) for row in own.itertuples()]
                groups.append((f"{label}: {total}", rows))
        return groups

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
