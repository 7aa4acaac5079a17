"""From a table of rules to a book, through the checks that a rule file gets."""

import datetime
import os
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from clausewise._utils.checks import check_choice
from clausewise.data.labels import merge_spellings, quoted
from clausewise.rulebook.book import Book
from clausewise.rulebook.importing.sheet import Entry, entries, items_of, read_table
from clausewise.rulebook.importing.syntaxes import FIELDS, ORDER, PUNCTUATION, Translator
from clausewise.rulebook.language import canonical, parse
from clausewise.rulebook.reading import to_book
from clausewise.rulebook.record import FORMAT, Record
from clausewise.rulebook.words import RuleError, separate

SYNTAXES = ("clausewise", "keywords", "scopus")
_RARE = 0.02  # if a smaller share of the cells has a comma, it is part of a keyword
_N_LISTED = 20
_COMMAS, _NUMBERS, _REPEATS, _LIKE_SCOPUS = "commas", "numbers", "repeats", "like Scopus"
_REPORTS = {
    PUNCTUATION: "punctuation is never matched, so check how these terms are read",
    ORDER: "these queries mix operators without brackets, and are read in Scopus's order: OR first, then "
    "W/n and PRE/n, AND, and AND NOT. Check that their authors meant so",
    _LIKE_SCOPUS: "Scopus binds OR before AND, and would read these differently. If they are its queries, "
    "set syntax='scopus' (--syntax scopus)",
    _COMMAS: "few cells have a comma, so each of these is one phrase. To part keywords, use a semicolon",
    _NUMBERS: "these keywords are stored as numbers, and may have lost a % or a leading 0",
    _REPEATS: "these repeat an earlier rule of their label, so their points count again",
}


def import_book(rules: Any, syntax: str | None, encoding: str | None, keys: dict[str, Any]) -> Book:
    """Return the book of `RuleBook.from_rules`."""
    check_choice("syntax", syntax, None, *SYNTAXES)
    keys = {key: value for key, value in keys.items() if value is not None}
    start = keys["start"] if isinstance(keys.get("start"), Mapping) else {}
    if "otherwise" not in keys and not (start or keys.get("several_labels")):
        raise ValueError(
            "A text that no rule matches needs an answer. Set otherwise (--otherwise) to its label, or "
            "several_labels=True (--several-labels) to give it none, or give start points as a dict."
        )
    record, rows = read_table(rules, encoding)
    cells = entries(record, rows, may_be_keywords=syntax in (None, "keywords"))
    if not isinstance(rules, Mapping) and (
        named := dict.fromkeys(entry.values["label"] for entry in cells if not entry.column)
    ):
        problem = f"each column is read as the keywords of one label: {quoted(named)}"
        record.warn("", f"{problem}. If these are not the labels, name the columns label and keyword")
    if not isinstance(rules, str | os.PathLike):  # a file's labels are text, as in load_corpus
        others = [*start, *([keys["otherwise"]] if "otherwise" in keys else [])]
        keys.setdefault("label_type", _label_type([entry.values["label"] for entry in cells] + others))
    record.values = _as_text(keys) | {"format": FORMAT, "rules": []}
    losses = _add_rules(record, cells, syntax)
    _merge_labels(record)
    book = to_book(record)

    firsts: dict[tuple[Any, str], int] = {}
    for number, rule in enumerate(book.rules):
        if firsts.setdefault((rule.label, canonical(rule.when)), number) != number:
            losses[_REPEATS].append((record.places["rules", number], ""))
    _report(record, losses, syntax)
    return book


def _add_rules(record: Record, cells: list[Entry], syntax: str | None) -> dict[str, list[tuple[str, str]]]:
    """Put each rule in the record, in our own language. Return what was lost, by kind, with its places."""
    losses: dict[str, list[tuple[str, str]]] = defaultdict(list)
    translator = Translator()
    written = [entry.cell for entry in cells if isinstance(entry.cell, str)]
    commas = sum(separate(cell) != separate(cell, commas=False) for cell in written) >= _RARE * len(cells)
    for entry in cells:
        own = syntax or ("keywords" if entry.is_keyword else "clausewise")
        texts = _as_text(items_of(entry.cell))
        if isinstance(entry.cell, datetime.date | datetime.time | Mapping):
            record.fault(
                entry.place, f"{entry.cell!s:.60} is stored as a {type(entry.cell).__name__}. Type it as text"
            )
            continue
        if own == "keywords" and isinstance(entry.cell, str):
            texts = separate(entry.cell, commas) or texts
            losses[_COMMAS] += [(entry.place, "")] if texts != (separate(entry.cell) or texts) else []
        losses[_NUMBERS] += [(entry.place, texts[0])] if isinstance(entry.cell, Real) else []
        for text in map(str, texts):
            key, rule = ("rules", len(record.values["rules"])), {"points": 1, "locked": True} | entry.values
            record.places[key] = entry.place
            if syntax is None and entry.column == "query" and _reads_otherwise(text, translator):
                losses[_LIKE_SCOPUS].append((entry.place, ""))
            translator.losses.clear()
            try:
                translate = translator.scopus if own == "scopus" else translator.keyword
                rule["when"] = text if own == "clausewise" else str(translate(text))
            except RuleError as error:
                record.fault(
                    (*key, "when"),
                    f"in the {'query' if own == 'scopus' else 'keyword'} {text!r:.80}, {error}",
                )
            for kind, details in translator.losses.items():
                losses[kind] += [(entry.place, detail) for detail in dict.fromkeys(details)]
            if lost := translator.losses.get(PUNCTUATION):
                rule.setdefault("note", "; ".join(lost))
            record.values["rules"].append(_as_text(rule))
    return losses


def _merge_labels(record: Record) -> None:
    """Give a label one spelling, as in a table of texts. Those that `start` lists stay as they are."""
    start = record.values.get("start", {})
    rules = [
        rule
        for rule in record.values["rules"]
        if isinstance(rule["label"], str) and rule["label"] not in start
    ]
    [table], notes = merge_spellings(
        [pd.DataFrame({"label": [rule["label"] for rule in rules]}, dtype=object)]
    )
    for rule, label in zip(rules, table.label, strict=True):
        rule["label"] = label
    for note in notes:
        record.warn("", note)
    labels = set(table.label)
    if joined := sorted(label for label in labels if labels & set(separate(label)) - {label}):
        record.warn("", f"each of these is one label: {quoted(joined)}. For several, give each its own row")


def _reads_otherwise(text: str, translator: Translator) -> bool:
    with suppress(RuleError):
        return canonical(parse(text)) != canonical(translator.scopus(text))
    return False


def _report(record: Record, losses: dict[str, list[tuple[str, str]]], syntax: str | None) -> None:
    if syntax == "scopus":
        record.warn(
            "", "Scopus also matches plurals and other spellings of a word, and these rules do not. Use *"
        )
    if fields := sorted({field for _, field in losses[FIELDS]}):
        record.warn("", f"rules search the whole text, so the fields are dropped: {', '.join(fields)}")
    losses[PUNCTUATION].sort(key=lambda loss: not set(loss[1]) & set("+#&%$@"))  # these change a word's sense
    for kind, problem in _REPORTS.items():
        if found := [f"{place} ({detail})" if detail else place for place, detail in losses[kind]]:
            most = len(found) if kind == ORDER else _N_LISTED
            more = f", and {len(found) - most:,} more" if len(found) > most else ""
            record.warn("", f"{problem}: {', '.join(found[:most])}{more}")


def _label_type(labels: list[Any]) -> str:
    if labels and all(isinstance(label, bool | np.bool_) for label in labels):
        return "boolean"
    return "integer" if labels and all(isinstance(x, Real) and x % 1 == 0 for x in labels) else "text"


def _as_text(value: Any) -> Any:
    """Write values as a file holds them."""
    if isinstance(value, Mapping):
        return {_as_text(key): _as_text(item) for key, item in value.items() if item is not None}
    if pd.api.types.is_list_like(value):
        return [_as_text(item) for item in items_of(value) if item is not None]
    return str(value).removesuffix(".0") if isinstance(value, Real) else str(value)
