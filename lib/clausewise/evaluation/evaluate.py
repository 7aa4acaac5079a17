"""Score a model on a labelled table, alone or against another."""

import hashlib
import os
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clausewise._utils.checks import check_number
from clausewise._utils.outputs import checksum
from clausewise._utils.statistics import paired_test, share
from clausewise.adapters.loading import load_book, load_model
from clausewise.data.headers import Layout
from clausewise.data.labels import all_labels, are_flags, fold, is_multilabel, quoted
from clausewise.data.splits import text_digests
from clausewise.data.tables import Table, read_examples
from clausewise.data.tokens import as_texts
from clausewise.evaluation.problems import find_problems
from clausewise.evaluation.report import Evaluation, Scored
from clausewise.evaluation.scores import f1_interval, is_right, label_sets, predictions_of, score_classes
from clausewise.evaluation.split import as_classes
from clausewise.rulebook.book import Book
from clausewise.rulebook.changes import compare_books
from clausewise.rulebook.estimator import RuleBook
from clausewise.rulebook.explanation import rule_table
from clausewise.rulebook.matching import failing_examples
from clausewise.rules.base import TextClassifier


def evaluate(
    model: Any,
    table: str | os.PathLike[str] | pd.DataFrame,
    *,
    against: Any = None,
    fail_under: float | None = None,
    **options: Any,
) -> Evaluation:
    """Score a model exactly as it is, and warn if it is known to have been fitted on some of the texts.

    Parameters
    ----------
    model, against
        A model file or a rule file, or a fitted classifier of texts. `against` is the one to compare with.
    table : path or DataFrame
        A file, read with the `options` of `load_corpus`, or a DataFrame with a `text` and a `label`.
    fail_under : float, optional
        An accuracy from 0 to 1, below which the report lists a failure.
    """
    if fail_under is not None:
        check_number("fail_under (--fail-under)", fail_under, 0, 1)
    is_frame = isinstance(table, pd.DataFrame)
    if is_frame and options:
        raise ValueError(
            f"evaluate takes {quoted(options)} only with a file. Name a DataFrame's columns text and label."
        )
    rows, data = _read_frame(table) if is_frame else _read_file(Path(table).expanduser(), options)
    data["n_texts"] = len(rows)
    name, other_name = _names(model, against)
    new = _score(model, name, rows, data["name"])
    texts, answers = rows.text.tolist(), new.answers
    found: dict[str, Any] = {"classes": score_classes(answers.label, answers.predicted, intervals=True)}
    if new.book:
        found |= _check_book(new.book, texts, answers.label.tolist())
    if against is not None:
        old = _score(against, other_name, rows, data["name"])
        theirs = score_classes(old.answers.label, old.answers.predicted)
        by_label = dict(zip(map(str, theirs.label), theirs.f1, strict=True))
        found["classes"]["other_f1"] = found["classes"].label.map(str).map(by_label)
        found |= {"against": old, "p": paired_test(answers.right, old.answers.right)}
        found["changed"] = _changed(rows, old.answers, answers)
        if new.book and old.book:
            found["differences"] = compare_books(old.book, new.book)
    return Evaluation(new, data, fail_under=fail_under, **found)


def _read_frame(table: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, Any]]:
    if table.empty or not {"text", "label"} <= set(table) or table.label.isna().any():
        raise ValueError("A DataFrame needs a text and a label in each row, in columns of those names.")
    labels = [list(cell) if pd.api.types.is_list_like(cell) else cell for cell in table.label]
    if are_flags(map(str, labels), None):
        raise ValueError("The labels are a flag for each position. Give each text a list of its labels.")
    rows = pd.DataFrame({"text": as_texts(table.text), "label": labels})
    digest = hashlib.sha256(rows.to_csv(index=False, lineterminator="\n").encode(errors="replace"))
    data = {"name": "the table", "sha256": digest.hexdigest(), "notes": []}
    return rows.assign(file=data["name"], row=list(table.index)), data


def _read_file(path: Path, options: dict[str, Any]) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Return each text with its label, and the `file` and `row` in which its owner will look for it."""
    read = read_examples(path, **options)
    layout = Layout(options.get("text_column"), options.get("label_column"), options.get("header", True))
    table, origins = Table(path, layout, options.get("encoding")), {}
    names = list(map(fold, table.columns))
    if {"file", "row"} <= set(names):  # as in the held_out.csv of `train`
        for n, cells in table.rows():
            file, row = (str(cells[names.index(name)] or "").strip() for name in ("file", "row"))
            if file and row.removesuffix(".0").isdecimal():
                origins[n] = file, int(row.removesuffix(".0"))
    places = pd.DataFrame([origins.get(n, (read.name, n)) for n in read.rows.row], columns=["file", "row"])
    data = {"name": read.name, "sha256": checksum(path), "notes": read.notes}
    return read.rows[["text", "label"]].join(places), data


def _names(*models: Any) -> list[str]:
    """Call two models by their files' names, or by their paths if the names are the same."""
    roles = zip(models, ["The model", "The other model"], strict=True)
    paths = [Path(model if isinstance(model, str | os.PathLike) else role) for model, role in roles]
    return [str(path) if paths[0].name == paths[1].name else path.name for path in paths]


def _score(model: Any, name: str, rows: pd.DataFrame, table: str) -> Scored:
    path = None
    if isinstance(model, str | os.PathLike):
        model = load_model(path := Path(model).expanduser())
    texts, ours = rows.text.tolist(), isinstance(model, TextClassifier)
    predicted = predictions_of(model, texts)
    labels = as_classes(rows.label, model)
    found, classes = all_labels(labels).unique().tolist(), model.classes_.tolist()
    unknown = [label for label in found if label not in classes]
    if len(unknown) == len(found):
        raise ValueError(
            f"No label of {table} ({quoted(found, 4)}) is a class of {name} ({quoted(classes, 4)}). "
            "Choose another --label-column or, for several labels in a cell, give --label-separator."
        )
    right = is_right(labels, predicted)
    unsure = np.asarray(model.is_unsure(texts)) if ours else np.zeros(len(texts), bool)
    has_threshold = ours and model.min_lead_ is not None
    fitted_on = _fitted_on(model, path, texts, table)

    scores = {"accuracy": share(right), "macro_f1": f1_interval(labels, predicted, "macro")}
    if is_multilabel(labels) or isinstance(predicted[0], list):
        scores["micro_f1"] = f1_interval(labels, predicted, "micro")
    if has_threshold or unsure.any():
        scores |= {"answered": share(~unsure), "precision": share(right[~unsure])}
    if fitted_on is not None and fitted_on.any():
        scores["unseen_accuracy"] = share(right[~fitted_on])
        warnings.warn(
            f"{name} was fitted on {fitted_on.sum():,} of the {len(texts):,} texts of {table}, so its scores "
            "there are too high. Use held-out texts, such as the held_out.csv that `train` writes.",
            stacklevel=3,
        )
    is_book = isinstance(model, RuleBook)
    return Scored(
        name=name,
        sha256=checksum(path) if path else None,
        book=model.book_ if is_book else None,
        scores={kind: bounds for kind, bounds in scores.items() if not np.isnan(bounds[0])},
        n_uncovered=int((~np.asarray(model.knows(texts))).sum()) if is_book else None,
        n_fitted_on=None if fitted_on is None else int(fitted_on.sum()),
        unknown_labels=unknown,
        has_threshold=has_threshold,
        answers=pd.DataFrame(
            {
                "label": labels,
                "predicted": pd.Series(predicted, dtype=object),
                "right": right,
                "unsure": unsure,
            }
        ),
    )


def _fitted_on(model: Any, path: Path | None, texts: list[str], table: str) -> NDArray[np.bool_] | None:
    """Tell which texts a model was fitted on, or return None if nothing records it.

    A rule file keeps no record, but the other files of its run of `train` do.
    """
    digests = text_digests(texts)
    if (known := getattr(model, "fitted_on_", None)) is not None:
        return np.isin(digests, known)
    for folder in _runs_of_train(model, path, table) if path else ():
        with suppress(OSError, ValueError):
            if (known := getattr(load_model(folder / "model.clausewise"), "fitted_on_", None)) is not None:
                return np.isin(digests, known)
        with suppress(OSError, ValueError):  # a table with every held-out text is the one that was split
            held = text_digests(read_examples(folder / "held_out.csv").rows.text)
            if np.isin(held, digests).all():
                return ~np.isin(digests, held)
    return None


def _runs_of_train(model: Any, path: Path, table: str) -> list[Path]:
    """Return the model's folder and, if most of a book's rules were learned there, the table's usual one."""
    beside, usual = path.resolve().parent, Path("outputs", Path(table).stem)
    folders = (
        [beside] if (beside / "06_rulebook.ipynb").exists() or (beside / "held_out.csv").exists() else []
    )
    if isinstance(model, RuleBook):
        with suppress(OSError, ValueError), warnings.catch_warnings(action="ignore"):
            books = (model, load_book(usual / "rules.yaml"))
            own, learned = ({(rule.label, rule.when) for rule in book.book_.rules} for book in books)
            folders += [usual] * (2 * len(own & learned) > len(own))
    return folders


def _check_book(book: Book, texts: list[str], labels: list[Any]) -> dict[str, pd.DataFrame]:
    codes, truth = (
        {label: n for n, label in enumerate(book.labels)},
        np.zeros((len(texts), len(book.labels)), bool),
    )
    for row, cell in enumerate(label_sets(labels)):
        truth[row, [codes[label] for label in cell if label in codes]] = True
    rules = rule_table(book, texts, truth)
    rules.insert(0, "number", range(1, len(rules) + 1))

    failing = dict(failing_examples(book))
    cells = [
        (*example, failing.get(example, example.label), example not in failing) for example in book.examples
    ]
    listed = [[list(cell) if isinstance(cell, tuple) else cell for cell in row] for row in cells]
    examples = pd.DataFrame(listed, columns=["text", "label", "predicted", "passed"]).astype({"passed": bool})
    return {"rules": rules, "problems": find_problems(book, texts, labels), "examples": examples}


def _changed(rows: pd.DataFrame, old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """List each text on which two models' answers differ, given their `answers`."""
    spelt = [
        [{str(label).casefold() for label in cell} for cell in label_sets(x.predicted)] for x in (old, new)
    ]
    kinds = {
        "fixed": new.right & ~old.right,
        "broken": old.right & ~new.right,
        "still wrong": ~new.right & np.array([a != b for a, b in zip(*spelt, strict=True)]),
        "now unsure": new.unsure & ~old.unsure,
        "now sure": old.unsure & ~new.unsure,
    }
    table = rows[["file", "row", "text"]].assign(
        label=new.label,
        change=np.select(list(kinds.values()), list(kinds), ""),
        before=old.predicted,
        after=new.predicted,
        was_unsure=old.unsure,
        is_unsure=new.unsure,
    )
    return table[table.change != ""].reset_index(drop=True)
