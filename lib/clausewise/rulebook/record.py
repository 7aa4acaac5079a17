"""A rule file's values, whether from YAML, a workbook or an import: their keys, types, limits and places."""

import datetime
import difflib
import re
import warnings
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from clausewise.data.tokens import TOKENISER
from clausewise.rulebook.book import MAX_POINTS, Book

FORMAT = 2
MAX_BYTES = 20_000_000
MAX_RULES = 50_000
MAX_LABELS = 10_000
MAX_ERRORS = 1_000  # listed in one message
LABEL_TYPES: dict[str, type] = {"text": str, "integer": int, "float": float, "boolean": bool}

Key = tuple[str | int, ...]
Points = Annotated[int, Field(ge=-MAX_POINTS, le=MAX_POINTS)]
_EXPECTED = {
    "int": "a whole number, such as 2",
    "float": "a number, such as 0.5",
    "finite": "a number, such as 0.5",
    "bool": "true or false",
    "date": "a date, such as 2027-01-15",
    "string": "plain text; put it in single quotes",
    "list": "a list, such as [one, two]",
    "dict": "names with their values, such as {spam: 2} or {card: [visa, mastercard]}",
}


class Fields(BaseModel):
    """Keys and their types. Each has a default, so that the others can be checked when one is wrong."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)
    shape: ClassVar[tuple[str, str]]  # what errors call it, and an example


class RuleFields(Fields):
    shape = "a rule", "{label: spam, points: 3, when: 'prize OR winner'}"

    label: str | None = None
    points: Points = 1
    when: str | None = None
    priority: Annotated[int, Field(ge=0, le=MAX_POINTS)] = 0
    locked: bool = False
    note: str = ""


class RejectedFields(Fields):
    shape = "a rejected rule", "{label: spam, when: 'the'}"

    label: str | None = None
    when: str | None = None


class ExampleFields(Fields):
    shape = "an example", "{text: You have won, label: spam}"

    text: str = ""
    label: list[str] = []


class ApprovalFields(Fields):
    shape = "an approval", "{by: Support, date: 2027-01-15, fingerprint: 3f9a1c0e5b7d}"

    by: str = ""
    date: datetime.date | None = None
    fingerprint: str = ""


class FileFields(Fields):
    shape = "a rule file", "{format: 2, rules: []}"

    format: Annotated[int, Field(ge=1)] = FORMAT
    tokeniser: int = TOKENISER
    label_type: Literal["text", "integer", "float", "boolean"] = "text"
    several_labels: bool = False
    otherwise: str | None = None
    max_terms: Annotated[int, Field(ge=1)] | None = None
    min_precision: Annotated[float, Field(gt=0, le=1)] | None = None
    temperature: Annotated[float, Field(gt=0)] = 1.0
    min_lead: dict[str, Annotated[float, Field(ge=0)]] | None = None
    start: dict[str, Points] = {}
    banned: list[str] = []
    lists: dict[str, list[str]] = {}
    rules: list[Any] = []
    rejected: list[Any] = []
    examples: list[Any] = []
    approved: Any = None


KEYS = {name for kind in Fields.__subclasses__() for name in kind.model_fields}
Checked = TypeVar("Checked", bound=Fields)


@dataclass
class Record:
    """A rule file's values, still as text, with the line or cell of each and the errors found so far."""

    name: str
    values: dict[str, Any] = field(default_factory=dict)
    places: dict[Key, str] = field(default_factory=dict)
    double_quoted: set[Key] = field(default_factory=set)  # values whose quotes YAML removed
    errors: list[tuple[str, str]] = field(default_factory=list)
    faulty: set[Key] = field(default_factory=set)

    @property
    def is_format_1(self) -> bool:
        """Whether the file must keep the answers that format 1 gave it, even where they look like a slip."""
        return re.fullmatch(r"\s*\+?0*1(\.0*)?\s*", str(self.values.get("format"))) is not None

    def place(self, key: Key | str) -> str:
        """Return the line or cell nearest to a value. A string is a place already."""
        if isinstance(key, str):
            return key
        return next((self.places[key[:n]] for n in range(len(key), 0, -1) if key[:n] in self.places), "")

    def fault(self, key: Key | str, problem: str) -> None:
        """Note an error, which `check` will raise. A value gets only its first."""
        if key not in self.faulty:
            self.errors.append((self.place(key), problem))
        if not isinstance(key, str):
            self.faulty.add(key)

    def warn(self, key: Key | str, problem: str) -> None:
        """Point out a likely slip."""
        warnings.warn(self._sentence(self.place(key), problem), stacklevel=2)

    def misread(self, key: Key | str, problem: str) -> None:
        """Refuse what format 1 let pass, or warn of it in a file of that format."""
        (self.warn if self.is_format_1 else self.fault)(key, problem)

    def check(self) -> None:
        """Raise one ValueError with every error so far, in the order of lines or rows."""
        errors = sorted(dict.fromkeys(self.errors), key=lambda error: _order(error[0]))
        lines = [self._sentence(*error) for error in errors[:MAX_ERRORS]]
        if len(errors) > 1:
            shown = f", of which these are the first {MAX_ERRORS:,}" if len(errors) > MAX_ERRORS else ""
            lines.insert(0, f"{self.name} has {len(errors):,} errors{shown}.")
        if errors:
            raise ValueError("\n".join(lines))

    def _sentence(self, place: str, problem: str) -> str:
        end = "" if problem.endswith("?") else "."
        return f"{self.name}{', ' if place else ''}{place}: {problem.rstrip('.')}{end}"

    def fields(self, kind: type[Checked], key: Key, values: Any, *required: str) -> Checked:
        """Check a mapping. A value that is wrong is noted, and left at its default."""
        what, example = kind.shape
        if not isinstance(values, dict):
            self.fault(key, f"this is {values!r:.60}, and must be {what}, such as {example}")
            return kind()
        unknown = [name for name in values if name not in kind.model_fields]
        for name in unknown:
            self.fault((*key, name), f"{name!r} is not a key of {what}. {nearest(name, kind.model_fields)}")
        for name in required:
            if name not in values and not difflib.get_close_matches(name, unknown):
                self.fault((*key, name), f"{name} is missing. Write {what} as in {example}")
        known = {name: value for name, value in values.items() if name not in unknown}
        try:
            return kind.model_validate(known)
        except ValidationError as errors:
            for error in errors.errors():
                self.fault((*key, *error["loc"]), _problem(error))
                self.faulty.add((*key, error["loc"][0]))
                known.pop(error["loc"][0], None)
        return kind.model_validate(known)


def _order(place: str) -> tuple[str, int]:
    number = re.search(r"\d+", place)
    return place.partition("sheet ")[2], int(number[0]) if number else 0


def _problem(error: Any) -> str:
    name = "this" if isinstance(error["loc"][-1], int) else error["loc"][-1]
    expected = _EXPECTED.get(error["type"].split("_")[0])
    demand = f"must be {expected}" if expected else error["msg"].removeprefix("Input ")
    return f"{name} is {error['input']!r:.60}, and {demand}"


def nearest(name: Any, known: Collection[Any]) -> str:
    """Suggest what was meant by a name that is not known."""
    names = sorted(map(str, known))
    close = difflib.get_close_matches(str(name), names, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"Use one of {', '.join(names[:16])}"


def to_values(book: Book) -> dict[str, Any]:
    """Return the keys and values that a file holds, less those at their defaults."""
    label_type = next(name for name, kind in LABEL_TYPES.items() if type(book.labels[0]) is kind)
    values = {
        "format": FORMAT,
        "tokeniser": book.tokeniser,
        "label_type": label_type if label_type != "text" else None,
        "several_labels": book.multilabel or None,
        "otherwise": book.otherwise,
        "max_terms": book.max_terms and int(book.max_terms),
        "min_precision": book.min_precision and float(book.min_precision),
        "temperature": float(book.temperature),
        "min_lead": book.min_lead and {label: float(lead) for label, lead in book.min_lead.items()},
        "start": {label: int(book.start.get(label, 0)) for label in book.labels},
        "banned": [str(term) for term in book.banned],
        "lists": {name: [str(term) for term in terms] for name, terms in book.lists.items()} or None,
        "rules": [
            {"label": rule.label, "points": int(rule.points), "when": str(rule.when)}
            | ({"priority": int(rule.priority)} if rule.priority else {})
            | ({"locked": True} if rule.locked else {})
            | ({"note": rule.note} if rule.note else {})
            for rule in book.rules
        ],
        "rejected": [{"label": label, "when": str(when)} for label, when in book.rejected] or None,
        "examples": [
            {"text": text, "label": list(label) if book.multilabel else label}
            for text, label in book.examples
        ]
        or None,
        "approved": book.approved and book.approved._asdict(),
    }
    return {key: value for key, value in values.items() if value is not None}
