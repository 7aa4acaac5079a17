"""From a rule file's values to its book. Every error is found before any is raised."""

import difflib
from functools import partial
from typing import Any
from unicodedata import normalize

from pydantic import TypeAdapter, ValidationError

from clausewise.data.labels import fold
from clausewise.data.tokens import TOKENISER
from clausewise.rulebook.book import Approval, Book, Example, Rejected, Rule, check_rule
from clausewise.rulebook.format_1 import either_way, parse_old, parse_old_term
from clausewise.rulebook.language import LIST_NAME, Condition, Or, doubts, lists_in, parse, terms_in
from clausewise.rulebook.matching import failing_examples
from clausewise.rulebook.record import (
    FORMAT,
    LABEL_TYPES,
    MAX_LABELS,
    MAX_RULES,
    ApprovalFields,
    ExampleFields,
    FileFields,
    Key,
    Record,
    RejectedFields,
    RuleFields,
    nearest,
)
from clausewise.rulebook.words import OPERATOR, RuleError, Term, parse_term, separate

_N_SPELLINGS = 100  # new labels that are compared with all the declared ones


def to_book(record: Record) -> Book:
    """Check a file's values, and return its book."""
    for key, newest in (("format", FORMAT), ("tokeniser", TOKENISER)):
        version = str(record.values.get(key, newest)).removesuffix(".0")
        if version.isdecimal() and int(version[:9]) > newest:
            problem = f"it has {key} {version:.9}, and this version reads up to {newest}. Upgrade clausewise"
            record.errors = [(record.place((key,)), problem)]  # the others may be no errors in that format
            record.check()
    if len(record.values.get("rules", ())) > MAX_RULES:
        record.fault(("rules",), f"it has over {MAX_RULES:,} rules, which is the limit")
        record.check()
    book = _Reader(record).book()
    record.check()
    for example, given in failing_examples(book):
        problem = f"the example {example.text!r:.80} must get {example.label!r}, and gets {given!r}"
        record.warn(("examples", book.examples.index(example)), problem)
    return book


class _Reader:
    def __init__(self, record: Record) -> None:
        self.record, values = record, dict(record.values)
        if isinstance(values.get("lists"), dict):
            values["lists"] = {name: _listed(terms or []) for name, terms in values["lists"].items()}
        self.file = record.fields(FileFields, (), values, "format", "rules")
        self.labels: dict[Any, Key] = {}  # each with its first place
        self.lists = {name.lower(): self.word_list(name, terms) for name, terms in self.file.lists.items()}
        if ("lists",) in record.faulty and isinstance(values["lists"], dict):
            self.lists = dict.fromkeys(values["lists"], ())  # so that their uses are no further errors

    def book(self) -> Book:
        file, record = self.file, self.record
        if file.tokeniser != TOKENISER:
            record.fault(("tokeniser",), f"rule books use tokeniser {TOKENISER}. Delete this setting")
        start = self.numbers("start", file.start)
        self.labels = {label: ("start", str(label)) for label in start}
        rules = [self.rule(("rules", number), values) for number, values in enumerate(file.rules)]
        otherwise = self.label(("otherwise",), file.otherwise, declares=True)
        self.check_labels(list(start))
        leads = None if file.min_lead is None else self.numbers("min_lead", file.min_lead)
        for label in leads or {}:
            self.check_known(("min_lead", str(label)), label)
        rejected = [
            self.rejected(("rejected", number), values) for number, values in enumerate(file.rejected)
        ]
        self.check_lists(rules)
        labels = tuple(sorted(self.labels))
        return Book(
            rules=tuple(filter(None, rules)),
            labels=labels,
            start={label: start.get(label, 0) for label in labels},
            banned=self.terms(("banned",), file.banned, record.is_format_1),
            temperature=file.temperature,
            multilabel=file.several_labels,
            min_lead=None if leads is None else leads or dict.fromkeys(labels, 0.0),
            tokeniser=file.tokeniser,
            max_terms=file.max_terms,
            lists=self.lists,
            otherwise=otherwise,
            min_precision=file.min_precision,
            rejected=tuple(filter(None, rejected)),
            examples=self.examples(),
            approved=self.approval(),
        )

    def label(self, key: Key, text: str | None, declares: bool = False) -> Any:
        """Return a label as the book's type, or None. One that it `declares` becomes a label of the book."""
        if text is None:
            return None
        kind = self.file.label_type
        try:
            if kind == "text":
                label = text if text in self.file.start else text.strip()
            else:
                label = TypeAdapter(LABEL_TYPES[kind]).validate_python(text)
        except ValidationError:
            self.record.fault(key, f"the label {text!r} is not of this book's label_type, {kind}")
            return None
        if declares:
            self.labels.setdefault(label, key)
        return label

    def numbers(self, name: str, given: dict[str, Any]) -> dict[Any, Any]:
        numbers: dict[Any, Any] = {}
        for text, number in given.items():
            if (label := self.label((name, text), text)) in numbers:
                self.record.misread(
                    (name, text), f"{text!r} gives the label {label!r} a second time. Keep one"
                )
            if label is not None:
                numbers[label] = number
        return numbers

    def terms(self, key: Key, items: list[str], is_format_1: bool = False) -> tuple[Term, ...]:
        terms = []
        for number, item in enumerate(items):
            warn = partial(self.record.warn, (*key, number))
            for text in separate(item) or [item]:
                try:
                    old = parse_old_term if is_format_1 else parse_term
                    terms.append(either_way(text, parse_term, old, warn))
                except RuleError as error:
                    where = "banned term" if key == ("banned",) else "term"
                    is_rule = text.startswith("@") or any(map(OPERATOR.fullmatch, text.split()))
                    problem = "a list holds terms only, with commas between" if is_rule else error.problem
                    self.record.fault(
                        self.record.place((*key, number)), f"in the {where} {text!r:.60}, {problem}"
                    )
        return tuple(terms)

    def word_list(self, name: str, items: list[str]) -> tuple[Term, ...]:
        if not LIST_NAME.fullmatch(name):
            self.record.fault(
                ("lists", name), f"name the list {name!r:.60} with letters, digits, _ and - alone"
            )
        if not items:
            self.record.fault(("lists", name), f"the list {name} is empty. Add a term, or delete it")
        terms = self.terms(("lists", name), items)
        for doubt in doubts(Or(terms)):
            self.record.warn(("lists", name), doubt)
        return terms

    def condition(self, key: Key, text: str | None) -> Condition | None:
        if text is None:
            return None
        record, new = self.record, partial(parse, lists=self.lists)
        try:
            return (
                either_way(text, new, parse_old, partial(record.warn, key))
                if record.is_format_1
                else new(text)
            )
        except RuleError as error:
            problem = str(error)
            if key in record.double_quoted and not text.startswith("'") and _is_phrase(text):
                problem = f"YAML removed the double quotes. For a phrase, write '\"{text}\"', with both kinds"
            record.fault(key, f"in the rule {text!r:.80}, {problem}")
            return None

    def rule(self, key: Key, values: Any) -> Rule | None:
        fields = self.record.fields(RuleFields, key, values, "label", "points", "when")
        label = self.label((*key, "label"), fields.label, declares=True)
        if (when := self.condition((*key, "when"), fields.when)) is None:
            return None
        for doubt in doubts(when, in_lists=False):
            self.record.warn((*key, "when"), doubt)
        rule = Rule(label, fields.points, when, fields.locked, fields.note, fields.priority)
        try:
            check_rule(rule)
        except ValueError as error:
            self.record.fault((*key, "priority"), str(error)[0].lower() + str(error)[1:])
        return rule

    def rejected(self, key: Key, values: Any) -> Rejected | None:
        fields = self.record.fields(RejectedFields, key, values, "label", "when")
        label, when = self.label((*key, "label"), fields.label), self.condition((*key, "when"), fields.when)
        return None if when is None else Rejected(label, when)

    def examples(self) -> tuple[Example, ...]:
        """With several labels, a text may be given once for each."""
        several, examples = self.file.several_labels, []
        sets: dict[str, set[Any]] = {}
        for number, values in enumerate(self.file.examples):
            key = ("examples", number)
            if isinstance(values, dict):
                values = values | {"label": _listed(values.get("label", []))}
            fields = self.record.fields(ExampleFields, key, values, "text")
            labels = [self.label((*key, "label"), text) for text in fields.label]
            for label in labels:
                self.check_known((*key, "label"), label)
            if not several and len(labels) != 1 and isinstance(values, dict):
                self.record.fault(
                    (*key, "label"), "an example needs one label, unless several_labels is true"
                )
            sets.setdefault(fields.text, set()).update(set(labels) - {None})
            examples += [Example(fields.text, label) for label in labels]
        return tuple(
            [Example(text, tuple(sorted(own))) for text, own in sets.items()] if several else examples
        )

    def approval(self) -> Approval | None:
        if self.file.approved is None:
            return None
        fields = self.record.fields(ApprovalFields, ("approved",), self.file.approved, *Approval._fields)
        return Approval(fields.by, str(fields.date), fields.fingerprint.strip().lower())

    def check_known(self, key: Key, label: Any) -> None:
        if label is not None and label not in self.labels:
            self.record.fault(key, f"{label!r} is no label of this book. {nearest(label, self.labels)}")

    def check_lists(self, rules: list[Rule | None]) -> None:
        """Point out a list that no rule uses, where a rule has its name with no @."""
        conditions = Or(tuple(rule.when for rule in rules if rule))
        if unused := self.lists and self.lists.keys() - lists_in(conditions):
            for name in sorted(unused & set(map(str, terms_in(conditions)))):
                self.record.warn(("lists", name), f"no rule uses this list. Write @{name} for it, not {name}")

    def check_labels(self, declared: list[Any]) -> None:
        record, n_labels = self.record, len(self.labels)
        if n_labels > MAX_LABELS or not (n_labels or record.errors):
            record.fault(
                ("rules",), f"a book needs from 1 to {MAX_LABELS:,} labels, and this has {n_labels:,}"
            )
        if n_labels == 1 and not self.file.several_labels and not record.errors:
            record.warn("", "it has one label, which every text gets. Name the other, as in otherwise: other")
        if self.file.label_type == "text":
            self.check_spellings(declared)

    def check_spellings(self, declared: list[str]) -> None:
        """A rule may bring a new label, but it is likely a slip if `start` names several, or one like it."""
        record, spellings = self.record, dict[str, list[str]]()
        for number, (label, key) in enumerate(self.labels.items()):
            is_new, alike = number >= len(declared), spellings.setdefault(fold(label).rstrip("."), [])
            alike.append(label)
            if any(normalize("NFC", other) == normalize("NFC", label) for other in alike[:-1]):
                problem = f"{label!r} is two labels, with accents stored in two ways. Copy one over the other"
                (record.misread if is_new else record.warn)(key, problem)
            elif is_new and len(alike) > 1:
                problem = (
                    f"{label!r} and {alike[0]!r} would be two labels. Use one spelling, or list both in start"
                )
                (record.fault if alike[0].strip().casefold() == label.casefold() else record.misread)(
                    key, problem
                )
            elif is_new and number - len(declared) < _N_SPELLINGS:
                if close := difflib.get_close_matches(label, declared, 1, 0.75):
                    record.warn(
                        key, f"{label!r} is a new label. Did you mean {close[0]!r}? If not, list it in start"
                    )
                elif len(declared) > 1 and key[0] == "rules":
                    record.warn(key, f"{label!r} is a new label. If it is meant to be, list it in start")


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _is_phrase(text: str) -> bool:
    try:
        return isinstance(parse(f'"{text}"'), Term)
    except RuleError:
        return False
