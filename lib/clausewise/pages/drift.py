"""`clausewise monitor`: the page and JSON that say whether a book's texts have drifted."""

import json
from pathlib import Path
from typing import Any

from clausewise._utils.outputs import write_folder
from clausewise._utils.templates import render
from clausewise.adapters.loading import load_book
from clausewise.evaluation import drift
from clausewise.pages import PAGE

_JSON = "drift.json"


def monitor(rules: Path, before: Path, after: Path, folder: Path, **options: Any) -> drift.Drift:
    """Compare two tables of texts, and write the results. `options` say how to read both tables."""
    book, inputs = load_book(rules), [rules, before, after]
    periods = [drift.read_period(table, **options) for table in (before, after)]
    if before.name == after.name:
        periods = [each._replace(name=str(path)) for each, path in zip(periods, (before, after), strict=True)]
    report = drift.find_drift(book, *periods)
    figures = report.json()
    page = render(
        "pages/drift.html",
        title=f"From {report.before.name} to {report.after.name}",
        report=report,
        rules=rules.name,
        changes=figures["changes"],
        limits=drift,
    )
    write_folder(folder, "monitor", {PAGE: page, _JSON: json.dumps(figures, indent=1) + "\n"}, inputs)
    return report
