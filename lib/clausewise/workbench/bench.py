"""Workbench: try a rule, see what it fixes and breaks, and sign the book off."""

import os
import time
import warnings
from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from clausewise._utils.checks import check_number
from clausewise._utils.outputs import checksum
from clausewise._utils.statistics import paired_test, share
from clausewise.adapters.loading import load_book
from clausewise.data.labels import quoted
from clausewise.data.splits import hold_out_table, text_digests
from clausewise.data.tokens import as_texts
from clausewise.evaluation.problems import find_problems
from clausewise.evaluation.sample import Sample, as_list
from clausewise.rulebook.book import Approval, Book, Example, Rejected, Rule
from clausewise.rulebook.estimator import RuleBook
from clausewise.rulebook.explanation import rule_table
from clausewise.rulebook.language import Condition, parse_term
from clausewise.rulebook.matching import failing_examples
from clausewise.rules.targets import as_targets
from clausewise.workbench.desk import Desk
from clausewise.workbench.results import AsideScore, Trial, as_page, summary
from clausewise.workbench.versions import Version, with_labels
from clausewise.workbench.writing import NEW, as_condition, as_label, with_written

_N_EXAMPLES = 3
_SUGGESTED = "label when points gain fixed broken support precision rule examples"


class Workbench:
    """Edit a rule book against texts. Last in a notebook's cell, it shows itself as an editor.

    A fifth of the labelled texts is kept aside, by a digest of each text. Only `score_aside` reads them.

    Parameters
    ----------
    book : RuleBook or path
        It never changes. `book` gives the edited one, and `save` writes it.
    texts : list or Series of str
        Tables of texts keep the index of a Series.
    labels : list or Series, optional
        A label, or a list of labels, for each text. A text whose label is missing is matched but not scored.

    Examples
    --------
    >>> book = RuleBook.from_rules([{"label": "theft", "when": "stolen"}], otherwise="other")
    >>> bench = Workbench(book, ["It was stolen", "A thief has it", "Where is my card?"])
    >>> bench.trial("thief OR robbed", "theft")
    +1 to theft when thief OR robbed
    It applies to 1 of 3 texts, and would change the answer for 1.
    >>> bench.add("thief OR robbed", "theft")
    2
    >>> bench.book.predict(["I was robbed"]).tolist()
    ['theft']
    """

    def __init__(
        self, book: RuleBook | str | os.PathLike[str], texts: Iterable[str], labels: Any = None
    ) -> None:
        opened, path, digest = time.time(), None, ""
        if isinstance(book, str | os.PathLike):
            path = Path(book).expanduser().resolve()
            digest, book = checksum(path), load_book(path)
        if not isinstance(book, RuleBook):
            raise ValueError(f"A workbench edits a RuleBook or a rule file, not a {type(book).__name__}.")
        self._model = copy(book)
        rows = pd.DataFrame({"text": pd.Series(as_texts(texts, paired=labels is not None), dtype=object)})
        if rows.empty:
            raise ValueError("A workbench needs texts to try its rules on.")
        names = texts.index if isinstance(texts, pd.Series) else rows.index
        rows["label"] = pd.Series(_read_labels(book, labels, len(rows)), dtype=object)
        self._aside = _fifth(rows.dropna())
        rows = rows.drop(self._aside.index)
        sample = Sample(rows.text.tolist(), rows.label.tolist())
        self._desk = Desk(Version.first(book.book_, sample, names[rows.index]), opened, path, digest)
        self._desk.n_aside = len(self._aside)
        self._rewordings: dict[tuple[Any, Condition], tuple[int, Condition]] = {}

    @property
    def _now(self) -> Version:
        return self._desk.current

    @property
    def book(self) -> RuleBook:
        """The book as it is now."""
        learning = {name: getattr(self._model, name) for name in ("class_weight", "vectors")}
        return RuleBook.of(self._now.book).set_params(**learning)

    def rules(self) -> pd.DataFrame:
        """List the rules and their evidence. The index, `rule`, is a number that lasts through edits."""
        now = self._now
        every = np.arange(len(now.keys))
        truth = np.stack([now.sample.has(label, every) for label in now.book.labels], axis=1)
        table = rule_table(now.book, now.sample.texts, truth).rename(columns={"rule": "when"})
        table["precision"] = list(map(now.sample.precision, table.label, now.columns))
        return table.set_axis(pd.Index(now.numbers, int, name="rule"))

    def mistakes(self) -> pd.DataFrame:
        """List the texts that the book gets wrong: `text`, `label`, its `answer`, and the `reason`."""
        now = self._needs_labels("Finding mistakes")
        rows = np.flatnonzero(now.sample.labelled & ~now.right)
        table = now.table(rows, answer=now.answers(rows))
        return table.assign(reason=self.book.decide(table.text.tolist()).reason.tolist())

    def problems(self) -> pd.DataFrame:
        """List the `rule`, `kind` and `message` of each problem, gravest first. Only "harms" needs labels.

        The kinds are "can never apply", "harms", "contradicts", "misspelt", "repeats", "lies within" and
        "never applies".
        """
        return find_problems(
            self._now.book, self._now.sample.texts, self._now.sample.labels, self._now.numbers
        )

    def trial(
        self,
        when: str,
        label: Any,
        points: int | None = None,
        *,
        priority: int | None = None,
        rule: int | None = None,
    ) -> Trial:
        """Measure what `add` would do, or with `rule` what `change` would, and change nothing."""
        now, label, condition = self._now, as_label(self._now, label), as_condition(self._now, when)
        if (rule := self._reworded(label, condition) if rule is None else rule) is not None:
            points = now.rule(rule).points if points is None else points
            priority = now.rule(rule).priority if priority is None else priority
        after = with_written(now, rule or NEW, condition, label, points, priority=priority or 0)
        return Trial(now, after, rule or NEW)

    def add(
        self, when: str, label: Any, points: int | None = None, *, note: str = "", priority: int = 0
    ) -> int:
        """Add a rule, and return its number. By default it has the points that `trial` suggests.

        A suggestion that rewords a rule takes the place of that rule.
        """
        label, condition = as_label(self._now, label), as_condition(self._now, when)
        if number := self._reworded(label, condition):
            return self.change(number, when=when, points=points, note=note or None, priority=priority or None)
        number = next(self._desk.new_numbers)
        after = with_written(self._now, number, condition, label, points, note=note, priority=priority)
        return self._commit(after, "Added", number)

    def change(
        self,
        rule: int,
        *,
        when: str | None = None,
        label: Any = None,
        points: int | None = None,
        note: str | None = None,
        priority: int | None = None,
        locked: bool | None = None,
    ) -> int:
        """Change what is named of a rule, and keep the rest. Return its number."""
        given = {"when": when, "label": label, "points": points, "note": note, "priority": priority}
        kept = vars(self._now.rule(rule)) | {
            name: value for name, value in given.items() if value is not None
        }
        after = with_written(self._now, rule, **kept | ({} if locked is None else {"locked": bool(locked)}))
        return self._commit(after, "Changed", rule)

    def remove(self, rule: int) -> None:
        """Take a rule out. Unlike a rejected one, it may be learned again."""
        self._now.place(rule)
        self._commit(self._now.with_rule(rule, None), "Removed", rule)

    def accept(self, rule: int) -> None:
        """Lock a rule, so that no refit, suggestion or `update` changes it."""
        self._commit(self._now.with_rule(rule, replace(self._now.rule(rule), locked=True)), "Accepted", rule)

    def reject(self, rule: int) -> None:
        """Take a rule out for good: no suggestion or `update` brings it back."""
        old = self._now.rule(rule)
        rejected = (*self._now.book.rejected, Rejected(old.label, old.when))
        self._commit(self._now.with_rule(rule, None, rejected=rejected), "Rejected", rule)

    def undo(self) -> None:
        """Take back the last edit, whatever its kind. It can be repeated back to the original book."""
        self._desk.undo()

    def suggest(self, n: int = 20) -> pd.DataFrame:
        """Propose rules and terms for the texts that are wrong or uncovered, best first.

        `add` takes any of them. None breaks more texts than it fixes, mostly repeats a better one, or rewords
        the same rule as a better one.

        Returns
        -------
        DataFrame
            `label`, `when` and `points`. `gain` is the rise in the log-likelihood of the texts' labels, less
            a penalty on the points. `fixed`, `broken`, `support` and `precision` are as in a trial. `rule` is
            the rule that it rewords, if any. `examples` lists a few texts that it helps.
        """
        check_number("n", n, 1, whole=True)
        now = self._needs_labels("Suggesting rules")
        rows: list[tuple[Any, ...]] = []
        book, reworded = with_labels(now.book, now.sample.rows_of), set[int]()
        moves = self._adviser.suggest(book, now.on(np.flatnonzero(now.sample.labelled)), max(2 * n, 40))
        offered: dict[Any, list[set[int]]] = {}  # the texts that each suggestion for a label would touch
        for place, label, when, points, gain in sorted(moves, key=lambda move: -move.gain):
            number = NEW if place is None else now.numbers[place]
            old, matches = now.rule(number) if number else Rule(label, points, when), now.matches(when)
            touched = set(np.setxor1d(matches, now.columns[place] if number else []).tolist())
            if len(rows) == n or any(len(touched & own) > len(touched) / 2 for own in offered.get(label, [])):
                continue
            fixed, broken, _ = now.with_rule(number, replace(old, when=when)).differences(now).values()
            if len(broken) > len(fixed) or number in reworded:
                continue
            offered.setdefault(label, []).append(touched)
            self._rewordings[label, when] = number, old.when
            reworded |= {number} - {NEW}
            shown = [*fixed[:20], *matches[now.sample.has(label, matches)][:20]]
            examples = list(dict.fromkeys(now.sample.texts[row] for row in shown))[:_N_EXAMPLES]
            record = len(fixed), len(broken), len(matches), now.sample.precision(label, matches)
            rows.append((label, str(when), points, gain, *record, number or None, examples))
        return pd.DataFrame(rows, columns=_SUGGESTED.split()).astype({"rule": "Int64"})

    def refit(self) -> None:
        """Fit the starting points, and the points of every rule that is not accepted. No wording changes."""
        now = self._needs_labels("Refitting")
        book = self._adviser.refit(now.book, now.on(np.flatnonzero(now.sample.labelled)))
        self._desk.commit_book(book, "Refitted the points")
        unseen = {rule.label for rule in book.rules} - now.sample.rows_of.keys()
        if unseen and not book.multilabel:
            warnings.warn(
                f"No text has the labels {quoted(sorted(unseen), 4)}, so the new points take no account of "
                "their rules. If the book got worse, undo this.",
                stacklevel=2,
            )

    def fill_gaps(self, add_terms: int | None = None) -> None:
        """Learn new rules, by default until the book has its original size. The others stay as they are."""
        now = self._needs_labels("Filling gaps")
        add_terms = self._desk.gap if add_terms is None else add_terms
        check_number("add_terms", add_terms, 0, whole=True)
        applied = now.on(np.flatnonzero(now.sample.labelled))
        rules = self._adviser.grow(with_labels(now.book, now.sample.rows_of), applied, add_terms).rules
        book = replace(with_labels(now.book, [rule.label for rule in rules]), rules=rules)
        self._desk.commit_book(book, f"Filled gaps. New rules: {len(book.rules) - len(now.book.rules):,}")

    def set_list(self, name: str, terms: Iterable[str] | None) -> None:
        """Give the list `@name` these words and phrases, in every rule that uses it. None removes it."""
        name, lists = str(name).strip().removeprefix("@").lower(), dict(self._now.book.lists)
        if isinstance(terms, str):
            raise ValueError("A list takes its terms one by one, as in ['card*', 'visa'].")
        if terms is not None:
            lists[name] = tuple(dict.fromkeys(parse_term(str(term)) for term in terms))
        elif not lists.pop(name, None):
            raise ValueError(f"The book has no list @{name}.")
        verb = "Set" if name in lists else "Removed"
        self._edit_book(f"{verb} the list @{name}", self._now.book.with_lists(lists))

    def set_otherwise(self, label: Any) -> None:
        """Choose the label of a text to which no rule applies. With None, the starting points decide."""
        labels = [] if label is None else [label := as_label(self._now, label)]
        self._edit_book(
            f"Set otherwise to {label}", replace(with_labels(self._now.book, labels), otherwise=label)
        )

    def add_example(self, text: str, label: Any) -> None:
        """Record that a text must get a label, or a list of labels. Examples are saved with the book."""
        labels, [text] = sorted({as_label(self._now, each) for each in as_list(label)}), as_texts([text])
        book = with_labels(self._now.book, labels)
        if len(labels) != 1 and not book.multilabel:
            raise ValueError("This book gives one label to each text, so an example needs exactly one.")
        example = Example(text, tuple(labels) if book.multilabel else labels[0])
        examples = (*(old for old in book.examples if old.text != text), example)
        self._edit_book(f"Added the example {text!r:.80}", replace(book, examples=examples))

    def remove_example(self, text: str) -> None:
        """Forget an example."""
        kept = tuple(old for old in self._now.book.examples if old.text != text)
        if kept == self._now.book.examples:
            raise ValueError(f"The book has no example {text!r:.80}.")
        self._edit_book(f"Removed the example {text!r:.80}", replace(self._now.book, examples=kept))

    def examples(self) -> pd.DataFrame:
        """List each example's `text` and `label`, the book's `answer`, and whether it `passed`."""
        failing = dict(failing_examples(self._now.book))
        rows = [
            (*each, failing.get(each, each.label), each not in failing) for each in self._now.book.examples
        ]
        return pd.DataFrame(rows, columns=["text", "label", "answer", "passed"])

    def score_aside(self) -> AsideScore:
        """Score the original and the current book on the texts kept aside, and count that this was asked."""
        if self._aside.empty:
            raise ValueError("No text is kept aside, since too few have labels.")
        sample, desk = Sample(self._aside.text.tolist(), self._aside.label.tolist()), self._desk
        old, new = (
            Version.first(each.book, sample, self._aside.index).right for each in (desk.original, self._now)
        )
        fitted_on = self._model.fitted_on_
        seen = 0 if fitted_on is None else int(np.isin(text_digests(sample.texts), fitted_on).sum())
        score = AsideScore(
            *share(new), float(old.mean()), paired_test(new, old), len(new), seen, len(desk.looks) + 1
        )
        desk.looks.append((self._now.book, score))
        desk.notify()
        return score

    def save(self, path: str | os.PathLike[str], approved_by: str | None = None) -> None:
        """Write the book as a rule file. With `approved_by`, record who approved which fingerprint, and when.

        A file is replaced only if it holds the book that the workbench began with or last saved there, and
        has not changed since. Otherwise this raises FileExistsError, and the edits stay in the workbench.
        """
        path, book = Path(path).expanduser().resolve(), self._now.book
        if approved_by is not None:
            if not isinstance(approved_by, str) or not approved_by.strip():
                raise ValueError("approved_by must name who approves the book.")
            book = replace(
                book, approved=Approval(approved_by.strip(), date.today().isoformat(), book.fingerprint)
            )
        self._desk.save(path, book, f"Signed off as {approved_by}")
        if failing := len(failing_examples(book)):
            warnings.warn(f"The book is saved, but it fails {failing:,} of its examples.", stacklevel=2)

    def _reworded(self, label: Any, when: Condition) -> int | None:
        """Find the rule that this was suggested in place of, unless it was since reworded or accepted."""
        number, old = self._rewordings.get((label, when), (NEW, None))
        rule = self._now.rule(number) if number in self._now.numbers else None
        return number if rule and not rule.locked and (rule.label, rule.when) == (label, old) else None

    def _needs_labels(self, purpose: str) -> Version:
        if not self._now.has_labels:
            raise ValueError(f"{purpose} needs labels: Workbench(book, texts, labels).")
        return self._now

    @cached_property
    def _adviser(self) -> Any:
        from clausewise.rulebook.learning.advice import Adviser  # a trial must not wait for numba

        sample, known = self._now.sample, np.flatnonzero(self._now.sample.labelled).tolist()
        targets = as_targets(
            [sample.labels[row] for row in known], len(known), None, self._model.class_weight
        )
        return Adviser(
            [sample.texts[row] for row in known], replace(targets, multilabel=self._now.book.multilabel)
        )

    def _commit(self, after: Version, verb: str, number: int) -> int:
        rule = (after if number in after.numbers else self._now).rule(number)
        self._desk.commit(
            after, f"{verb} rule {number}: {rule.points:+} to {rule.label} when {rule.when}", int(number)
        )
        return int(number)

    def _edit_book(self, description: str, book: Book) -> None:
        self._desk.commit(self._now.moved(book, self._now.numbers), description)

    def __repr__(self) -> str:
        return summary(self._desk.original, self._now, len(self._aside))

    def _repr_html_(self) -> str:
        return as_page("workbench.html", summary=repr(self), now=self._now, edits=self._desk.edits)

    @cached_property
    def _editor(self) -> Any:
        from clausewise.workbench.editor import Editor  # editing in Python does without anywidget

        return Editor(self, self._desk)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """Give the editor, and a static view for a reader with no kernel. A headless run gets only that."""
        static = {"text/plain": repr(self), "text/html": self._repr_html_()}
        if _is_headless():
            return static
        view = {"version_major": 2, "version_minor": 1, "model_id": self._editor.model_id}
        return static | {"application/vnd.jupyter.widget-view+json": view}


def _is_headless() -> bool:
    """Tell whether a program, such as papermill, runs this cell: it takes no input, and is not Voilà."""
    from IPython import get_ipython

    request = kernel.get_parent() if (kernel := getattr(get_ipython(), "kernel", None)) else {}
    return request.get("content", {}).get("allow_stdin") is False and "VOILA_REQUEST_URL" not in os.environ


def _read_labels(book: RuleBook, labels: Any, n_texts: int) -> list[Any]:
    """Return plain labels, or sorted lists of them, with None where one is missing."""
    if labels is None:
        return [None] * n_texts
    if isinstance(labels, str) or getattr(labels, "ndim", 1) != 1 or not isinstance(labels, Iterable):
        raise ValueError("Expected a list or one column of labels, such as table['label'].")
    cells = [
        cell if pd.api.types.is_list_like(cell) or not (pd.isna(cell) or cell == "") else None
        for cell in labels
    ]
    if len(cells) != n_texts:
        raise ValueError(f"There are {n_texts:,} texts but {len(cells):,} labels.")
    given = [cell for cell in cells if cell is not None]
    if given and not book.label_matrix(given, len(given)).any() and book.book_.rules:
        example = book.book_.labels[0]
        raise ValueError(
            f"None of these labels, such as {given[0]!r}, is one of the book's, such as {example!r}. "
            "Check the column of labels, and the separator if a text can have several."
        )
    kind = type(book.book_.labels[0])
    lists = (None if cell is None else sorted(map(kind, as_list(cell))) for cell in cells)
    return [cell if cell is None or book.multilabel_ else cell[0] for cell in lists]


def _fifth(rows: pd.DataFrame) -> pd.DataFrame:
    """Give the rows that `train` holds out. If the table is already one side of that split, split it anew."""
    for seed in range(5 if len(rows) else 0):
        _, held = hold_out_table(rows, seed)
        if 0.05 <= len(held) / len(rows) <= 0.5:
            return rows.iloc[held]
    return rows[:0]
