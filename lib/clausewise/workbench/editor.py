"""The editor: a widget that answers the requests of static/editor.js. Its stored state holds no text."""

import os
import threading
import warnings
from dataclasses import replace
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import anywidget
import pandas as pd
import traitlets

from clausewise._utils.files import replacing
from clausewise.evaluation.split import as_classes
from clausewise.rulebook.book import Rejected, Rule
from clausewise.rulebook.language import Condition
from clausewise.rulebook.matching import failing_examples
from clausewise.rulebook.words import RuleError, separate
from clausewise.workbench import PAGE, panels
from clausewise.workbench.desk import Desk, Drafts
from clausewise.workbench.panels import Json
from clausewise.workbench.results import in_words
from clausewise.workbench.versions import Version, with_labels
from clausewise.workbench.writing import (
    NEW,
    as_condition,
    as_label,
    joined,
    listed_terms,
    with_written,
    without,
    written_terms,
)

_STATIC = files("clausewise.workbench") / "static"
_PAUSE = 0.3  # seconds from an edit to its draft, in which the view gets its answers first
_AS_IN_PYTHON = {"accept", "change", "reject", "remove", "refit", "fill_gaps", "remove_example"}


class Editor(anywidget.AnyWidget):
    """Passes each request to `Actions`, and after any edit sends the new state to every view."""

    _esm = (_STATIC / "editor.js").read_text(encoding="utf-8")
    _css = (_STATIC / "editor.css").read_text(encoding="utf-8")
    page = traitlets.Bool(False).tag(sync=True)  # whether it fills the window

    def __init__(self, bench: Any, desk: Desk) -> None:
        super().__init__(page=PAGE in os.environ)
        self.actions = Actions(bench, desk)
        self.drafting = threading.Timer(_PAUSE, self._keep)
        self.on_msg(self._answer)
        desk.listeners.append(self._refresh)

    def _refresh(self) -> None:
        self.send({"state": self.actions.state()})
        self.drafting.cancel()
        self.drafting = threading.Timer(_PAUSE, self._keep)
        self.drafting.daemon = False  # a kernel that is shut down waits for it
        self.drafting.start()

    def _keep(self) -> None:
        try:
            self.actions.drafts.keep()
        except (OSError, ValueError) as error:
            self.send({"notice": f"No draft is being kept, so save soon. {error}"})

    def _answer(self, _: Any, request: Json, __: Any) -> None:
        reply: Json = {"error": "Something failed in Python. Your edits are still here."}
        try:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", UserWarning)
                result = self.actions.do(request["action"], request["values"])
            said = dict.fromkeys(str(each.message) for each in caught if each.category is UserWarning)
            reply = {"result": result, "warning": " ".join(said)}
        except (ValueError, OSError) as error:
            reply = {"error": str(error)}
        finally:
            self.send(reply | {"id": request["id"]})


class Actions:
    """The view's requests: each method that starts with `on_`, and some of the workbench's own."""

    def __init__(self, bench: Any, desk: Desk) -> None:
        self._bench, self._desk, self.drafts = bench, desk, Drafts(desk)
        self._sent: dict[int, Rule] = {}
        self._written: set[Path] = set()
        self._panel = lru_cache(4)(self._draw)

    def do(self, action: str, values: Json) -> Json:
        """Answer a request. After an edit, say what it was and what it did."""
        desk, before, n_edits = self._desk, self._desk.current, len(self._desk.edits)
        if action in _AS_IN_PYTHON:
            getattr(self._bench, action)(**values)
        result = {} if action in _AS_IN_PYTHON else getattr(self, f"on_{action}")(**values) or {}
        said = result.get("message") or _cut(
            desk.edits[-1].description if desk.edits[n_edits:] else "Nothing changed"
        )
        sizes = {name: len(rows) for name, rows in desk.current.differences(before).items()}
        effect = " ({fixed:,} fixed, {broken:,} broken)" if before.has_labels else " ({changed:,} changed)"
        return result | {"message": said + effect.format(**sizes) * bool(sizes["changed"])}

    def state(self) -> Json:
        """Give the header, and the rules that the views have not yet been sent."""
        now, changed = self._desk.current, []
        for number, rule, rows in zip(now.numbers, now.book.rules, now.columns, strict=True):
            if self._sent.get(number) is not rule:
                self._sent[number] = rule
                changed.append(panels.rule_row(now, number, rule, rows))
        failing = len(failing_examples(now.book))
        return panels.header(self._desk) | {"changed": changed, "failing": failing}

    def _label(self, text: str) -> Any:
        now = self._desk.current
        known = {str(label): label for label in (*now.sample.rows_of, *now.book.labels)}
        return (
            known[text] if text in known else as_classes(pd.Series([text.strip()]), self._bench.book).iloc[0]
        )

    def on_open(self) -> Json:
        self._sent.clear()
        return self.state() | {"draft": self.drafts.offer()}

    def on_search(self, query: str) -> Json:
        return {"rules": panels.search(self._desk.current, query)}

    def on_preview(self, form: Json, group: str, limit: int) -> Json:
        now, number, label = self._desk.current, form.pop("rule") or NEW, self._label(form.pop("label"))
        try:
            return panels.preview(now, with_written(now, number, label=label, **form), number, group, limit)
        except RuleError as error:
            return panels.error_in(form["when"], error)
        except ValueError as error:
            return {"error": str(error)}

    def on_panel(self, tab: str, kind: str | None, limit: int) -> Json:
        return self._panel(self._desk.current, tab, kind, limit)

    def _draw(self, now: Version, tab: str, kind: str | None, limit: int) -> Json:
        match tab:
            case "Mistakes":
                return panels.mistakes(now, kind, limit)
            case "Problems":
                problems = self._bench.problems()
                return {"problems": problems.head(limit).to_dict("records"), "total": len(problems)}
            case "Suggestions":
                found = (
                    self._bench.suggest().drop(columns="precision").to_dict("records")
                    if now.has_labels
                    else []
                )
                return {
                    "suggestions": [row | {"label": str(row["label"])} for row in found],
                    "gap": self._desk.gap,
                }
            case "Changes":
                return panels.changes(self._desk, limit)
        examples = self._bench.examples().to_dict("records")
        return {
            "otherwise": None if now.book.otherwise is None else str(now.book.otherwise),
            "lists": [[name, ", ".join(map(str, terms))] for name, terms in now.book.lists.items()],
            "examples": [row | {key: in_words(row[key]) for key in ("label", "answer")} for row in examples],
            "rejected": [[str(label), str(when)] for label, when in now.book.rejected],
        }

    def on_without(self, when: str, place: int) -> Json:
        return {"when": str(_struck(as_condition(self._desk.current, when), place))}

    def on_join(self, when: str, operator: str | None, words: str) -> Json:
        return {
            "when": str(joined(as_condition(self._desk.current, when) if operator else None, operator, words))
        }

    def on_apply(self, form: Json) -> Json:
        rule, when, label = form.pop("rule"), form.pop("when"), self._label(form.pop("label"))
        if rule is None:
            return {"rule": self._bench.add(when, label, **form)}
        form["points"] = with_written(self._desk.current, rule, when, label, form["points"]).rule(rule).points
        return {"rule": self._bench.change(rule, when=when, label=label, **form)}

    def on_strike(self, rule: int, place: int) -> None:
        """Strike a term out of a rule. The old wording counts as rejected, and is not learned again."""
        now, old = self._desk.current, self._desk.current.rule(rule)
        listed = dict(enumerate(listed_terms(now.book, old.when), len(written_terms(old.when))))
        if place in listed:
            name, term, rest = listed[place]
            book = now.book.with_lists({**now.book.lists, name: rest})
            self._desk.commit(now.moved(book, now.numbers), f"Struck {term} out of the list @{name}", rule)
            return
        rejected = (*now.book.rejected, Rejected(old.label, old.when))
        after = now.with_rule(rule, replace(old, when=_struck(old.when, place)), rejected=rejected)
        self._desk.commit(after, f"Struck {written_terms(old.when)[place]} out of rule {rule}", rule)

    def on_decline(self, label: str, when: str) -> None:
        now, own = self._desk.current, self._label(label)
        rejected = (*now.book.rejected, Rejected(own, as_condition(now, when)))
        book = replace(with_labels(now.book, [own]), rejected=rejected)
        self._desk.commit_book(book, f"Rejected the suggestion {when}")

    def on_undo(self) -> Json:
        edit = self._desk.undo()
        return {
            "message": _cut(f"Undone: {edit.description}"),
            "rule": edit.rule if edit.rule in edit.numbers else None,
        }

    def on_set_otherwise(self, label: str) -> None:
        self._bench.set_otherwise(self._label(label) if label.strip() else None)

    def on_set_list(self, name: str, terms: str | None) -> None:
        self._bench.set_list(name, None if terms is None else separate(terms))

    def on_add_label(self, label: str) -> None:
        now = self._desk.current
        self._desk.commit_book(
            with_labels(now.book, [as_label(now, self._label(label))]), f"Added the label {label}"
        )

    def on_add_example(self, text: str, label: str) -> None:
        parts = label.split(",") if self._desk.current.book.multilabel else [label]
        self._bench.add_example(text, [self._label(part) for part in parts if part.strip()])

    def on_score_aside(self) -> Json:
        return {"message": " ".join(repr(self._bench.score_aside()).splitlines())}

    def on_take_draft(self, restore: bool) -> Json:
        self.drafts.take(restore)
        return {"draft": self.drafts.offer(), "message": None if restore else "Discarded."}

    def on_save(self, path: str, approved_by: str | None = None) -> Json:
        """Save the book. A file that is replaced for the first time is kept beside it, comments and all."""
        target = (self._desk.path or Path("here")).parent / Path(path.strip()).expanduser()
        kept, said = target.with_stem(f"{target.stem}.original"), f"Saved {target.name}."
        is_first = target.is_file() and not kept.exists() and target.resolve() not in self._written
        earlier = target.read_bytes() if is_first else b""
        self._bench.save(target, approved_by)
        self._written.add(target.resolve())
        if earlier:
            with replacing(kept) as scratch:
                scratch.write_bytes(earlier)
        return {"message": f"{said} The file as it was is in {kept.name}." if earlier else said}


def _struck(condition: Condition, place: int) -> Condition:
    if place >= len(written_terms(condition)):
        raise ValueError(f"The condition has no term {place + 1} of its own.")
    if not (left := without(condition, place)):
        raise ValueError("Nothing would be left of the rule. Reject it instead.")
    return left


def _cut(text: str) -> str:
    return text if len(text) <= 64 else f"{text[:63]}…"
