"""The content of a rule file, whether it came from YAML or a workbook: its keys, limits and checks."""

import difflib
import warnings
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NoReturn

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from clausewise.data.tokens import TOKENISER
from clausewise.rulebook.book import Book, Rule
from clausewise.rulebook.language import parse, parse_term

FORMAT = 1
MAX_BYTES = 20_000_000
MAX_RULES = 50_000
MAX_LABELS = 10_000
MAX_POINTS = 1_000_000

Key = tuple[str | int, ...]
Points = Annotated[int, Field(ge=-MAX_POINTS, le=MAX_POINTS)]
_LABEL_TYPES: dict[str, type] = {"text": str, "integer": int, "float": float, "boolean": bool}
_EXPECTED = {
    "int": "a whole number, such as 3",
    "float": "a number, such as 2.5",
    "finite": "a number, such as 2.5",
    "bool": "true or false",
    "string": "plain text; put it in single quotes",
    "list": "a list, such as [one, two]",
    "dict": "labels with their numbers, such as {spam: 2}",
    "model": "a rule, such as {label: spam, points: 3, when: 'prize OR winner'}",
}


class _RuleFields(BaseModel):
    model_config = ConfigDict(extra="forbid")

    label: str
    points: Points
    when: str
    locked: bool = False
    note: str = ""


class _Fields(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    format: Annotated[int, Field(ge=1)]
    tokeniser: int = TOKENISER
    label_type: Literal["text", "integer", "float", "boolean"] = "text"
    several_labels: bool = False
    max_terms: Annotated[int, Field(ge=1)] | None = None
    temperature: Annotated[float, Field(gt=0)] = 1.0
    min_lead: dict[str, Annotated[float, Field(ge=0)]] | None = None
    start: dict[str, Points] = {}
    banned: list[str] = []
    rules: list[_RuleFields]


KEYS = {*_Fields.model_fields, *_RuleFields.model_fields}


@dataclass
class Record:
    """A rule file's values, still as text, with the line or cell of each."""

    name: str
    values: dict[str, Any] = field(default_factory=dict)
    places: dict[Key, str] = field(default_factory=dict)

    def place(self, key: Key) -> str:
        """Name the file, and the line or cell nearest to a value."""
        known = (key[:size] for size in range(len(key), 0, -1) if key[:size] in self.places)
        nearest = next(known, None)
        return self.name if nearest is None else f"{self.name}, {self.places[nearest]}"

    def refuse(self, key: Key, problem: str) -> NoReturn:
        """Raise the error for a value."""
        raise ValueError(f"{self.place(key)}: {problem.rstrip('.')}{'' if problem.endswith('?') else '.'}")


def to_values(book: Book) -> dict[str, Any]:
    """Return the keys and values that a file holds, less those at their defaults."""
    label_type = next(name for name, kind in _LABEL_TYPES.items() if type(book.labels[0]) is kind)
    optional = {
        "label_type": label_type if label_type != "text" else None,
        "several_labels": book.multilabel or None,
        "max_terms": book.max_terms and int(book.max_terms),
        "temperature": float(book.temperature),
        "min_lead": book.min_lead and {label: float(lead) for label, lead in book.min_lead.items()},
    }
    return {
        "format": FORMAT,
        "tokeniser": book.tokeniser,
        **{key: value for key, value in optional.items() if value is not None},
        "start": {label: int(book.start.get(label, 0)) for label in book.labels},
        "banned": [str(term) for term in book.banned],
        "rules": [
            {"label": rule.label, "points": int(rule.points), "when": str(rule.when)}
            | ({"locked": True} if rule.locked else {})
            | ({"note": rule.note} if rule.note else {})
            for rule in book.rules
        ],
    }


def to_book(record: Record) -> Book:
    """Check a file's values, and return its book."""
    fields = _validate(record)
    start = {_label(record, fields, ("start", name), name): value for name, value in fields.start.items()}
    rules = [_rule(record, fields, number) for number in range(len(fields.rules))]
    labels = {*start, *(rule.label for rule in rules)}
    if not 0 < len(labels) <= MAX_LABELS:
        record.refuse(
            ("rules",), f"a book needs from 1 to {MAX_LABELS:,} labels, and this has {len(labels):,}"
        )
    if len(labels) == 1 and not fields.several_labels:
        warnings.warn(
            f"{record.name} has one label, which every text gets. Name the other, as in start: {{other: 1}}.",
            stacklevel=2,
        )
    if fields.label_type == "text":
        _check_spellings(record, start, rules)
    min_lead = None
    if fields.min_lead is not None:
        min_lead = {
            _label(record, fields, ("min_lead", name), name): x for name, x in fields.min_lead.items()
        }
        for label in min_lead.keys() - labels:
            record.refuse(
                ("min_lead", str(label)), f"{label!r} is no label of this book. {_nearest(label, labels)}"
            )
        min_lead = min_lead or dict.fromkeys(labels, 0.0)
    banned = []
    for number, text in enumerate(fields.banned):
        try:
            banned.append(parse_term(text))
        except ValueError as error:
            record.refuse(("banned", number), f"in the banned term {text!r:.60}, {error}")
    ordered = tuple(sorted(labels))
    return Book(
        rules=tuple(rules),
        labels=ordered,
        start={label: start.get(label, 0) for label in ordered},
        banned=tuple(banned),
        temperature=fields.temperature,
        multilabel=fields.several_labels,
        min_lead=min_lead,
        tokeniser=fields.tokeniser,
        max_terms=fields.max_terms,
    )


def _validate(record: Record) -> _Fields:
    for key, newest in (("format", FORMAT), ("tokeniser", TOKENISER)):
        version = str(record.values.get(key, newest)).removesuffix(".0")
        if version.isdecimal() and int(version[:9]) > newest:
            record.refuse(
                (key,),
                f"it has {key} {version:.9}, and this version reads up to {newest}. Upgrade clausewise",
            )
    if len(record.values.get("rules", ())) > MAX_RULES:
        record.refuse(("rules",), f"it has over {MAX_RULES:,} rules, which is the limit")
    try:
        fields = _Fields.model_validate(record.values)
    except ValidationError as errors:
        # A misspelt key is both unknown and missing, and the first says more.
        error = min(errors.errors(), key=lambda error: error["type"] != "extra_forbidden")
        record.refuse(error["loc"], _problem(error))
    if fields.tokeniser != TOKENISER:
        record.refuse(("tokeniser",), f"rule books use tokeniser {TOKENISER}. Delete this setting")
    return fields


def _problem(error: Any) -> str:
    key, in_rule = error["loc"][-1], error["loc"][0] == "rules" and len(error["loc"]) > 1
    if error["type"] == "extra_forbidden":
        known = (_RuleFields if in_rule else _Fields).model_fields
        return f"{key!r} is not a key of a {'rule' if in_rule else 'rule file'}. {_nearest(key, known)}"
    if error["type"] == "missing":
        remedy = "Each rule needs label, points and when" if in_rule else "A file needs format: 1 and rules"
        return f"{key} is missing. {remedy}"
    name = "this" if isinstance(key, int) else key
    expected = _EXPECTED.get(error["type"].split("_")[0])
    demand = f"must be {expected}" if expected else error["msg"].removeprefix("Input ")
    return f"{name} is {error['input']!r:.60}, and {demand}"


def _nearest(name: Any, known: Collection[Any]) -> str:
    names = sorted(map(str, known))
    close = difflib.get_close_matches(str(name), names, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"Use one of {', '.join(names[:12])}"


def _label(record: Record, fields: _Fields, key: Key, text: str) -> Any:
    if fields.label_type == "text":
        return text if key[0] == "start" or text in fields.start else text.strip()
    try:
        return TypeAdapter(_LABEL_TYPES[fields.label_type]).validate_python(text)
    except ValidationError:
        record.refuse(key, f"the label {text!r} is not of this book's label_type, {fields.label_type}")


def _rule(record: Record, fields: _Fields, number: int) -> Rule:
    rule = fields.rules[number]
    try:
        when = parse(rule.when)
    except ValueError as error:
        record.refuse(("rules", number, "when"), f"in the rule {rule.when!r:.80}, {error}")
    label = _label(record, fields, ("rules", number, "label"), rule.label)
    return Rule(label, rule.points, when, rule.locked, rule.note)


def _check_spellings(record: Record, declared: Collection[str], rules: list[Rule]) -> None:
    """A rule may bring a new label, but one that is nearly another is more likely a slip."""
    seen, spellings = set(declared), {label.strip().casefold(): label for label in declared}
    for number, rule in enumerate(rules):
        if rule.label in seen:
            continue
        seen.add(rule.label)
        key, other = ("rules", number, "label"), spellings.setdefault(rule.label.casefold(), rule.label)
        if other != rule.label:
            record.refuse(
                key,
                f"{rule.label!r} and {other!r} would be two labels. Use one spelling, or list both in start",
            )
        if len(seen) - len(declared) <= 100 and (
            close := difflib.get_close_matches(rule.label, declared, 1, 0.85)
        ):
            warnings.warn(
                f"{record.place(key)}: {rule.label!r} is a new label. "
                f"Did you mean {close[0]!r}? If not, list it in start.",
                stacklevel=2,
            )
