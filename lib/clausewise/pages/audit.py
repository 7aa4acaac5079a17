"""What notebook 07 writes: the page, and the same figures as JSON."""

import base64
import io
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from clausewise._utils.markup import paint
from clausewise._utils.spreadsheet import save_csv
from clausewise._utils.statistics import share
from clausewise._utils.templates import render
from clausewise.adapters.models import Adapted
from clausewise.auditing.check import Check
from clausewise.auditing.examples import show_examples
from clausewise.auditing.report import AuditReport
from clausewise.auditing.sentences import describe_skipped
from clausewise.auditing.shortcuts import describe_triggers
from clausewise.auditing.tables import in_percent, percent, readable
from clausewise.auditing.texts import AuditTexts
from clausewise.pages import PAGE
from clausewise.pages.style import PALETTE

_TESTS = ("contrast", "built", "negation")
_TEXT_COLUMNS = ["example", "source"]


def write_audit(
    folder: Path | None,
    data: AuditTexts,
    models: Mapping[str, Adapted],
    reports: Mapping[str, AuditReport],
    triggers: Mapping[str, pd.DataFrame],
    trigger_controls: pd.DataFrame,
    *,
    n_examples: int,
) -> None:
    """Write the page and audit.json, unless `folder` is None. The first model is the audited one.

    With examples, each of its cases goes to a CSV file too. Without, no file holds a text of the data.
    """
    if folder is None:
        return
    first, *others = (_figures(name, reports[name], triggers[name]) for name in models)
    figures = {
        "format": 1,
        "data": {"name": data.name, "texts": len(data.texts), "labelled": data.labels is not None},
        **first,
        "shortcut_controls": _plain(trigger_controls, "index"),
        "compared": others,
    }
    text = json.dumps(figures, indent=1, ensure_ascii=False, allow_nan=False)
    (folder / "audit.json").write_text(f"{text}\n", encoding="utf-8")
    if n_examples:
        for test, check in zip(_TESTS, reports[first["model"]].checks, strict=True):
            if len(check.cases):
                save_csv(
                    check.cases.reset_index(drop=test != "contrast", names="row"), folder / f"{test}.csv"
                )

    page = render(
        "pages/audit.html",
        {"readable": readable, "in_percent": in_percent},
        describe_skipped=describe_skipped,
        describe_triggers=describe_triggers,
        paint=paint,
        pass_rate=lambda check: percent(*share(check.cases.passes)),
        percent=percent,
        show_examples=show_examples,
        title=f"Audit of {first['model']}",
        data=data,
        models=models,
        reports=reports,
        triggers=triggers,
        trigger_controls=trigger_controls,
        n_examples=n_examples,
        picture=_picture(reports) if others else None,
    )
    (folder / PAGE).write_text(page, encoding="utf-8")


def _figures(name: str, report: AuditReport, triggers: pd.DataFrame) -> dict[str, Any]:
    tests = {test: _test_figures(check) for test, check in zip(_TESTS, report.checks, strict=True)}
    tests["contrast"] |= {
        "summary": _plain(report.summary, "index"),
        "skipped": report.skipped,
    }
    tests["shortcuts"] = {
        "verdict": describe_triggers(triggers),
        "pass_rate": None,
        **triggers.attrs,
        "triggers": _plain(triggers.drop(columns=_TEXT_COLUMNS), "records"),
    }
    return {"model": name, "tests": tests, "notes": report.notes}


def _test_figures(check: Check) -> dict[str, Any]:
    rates = pd.Series(share(check.cases.passes), index=["pass_rate", "pass_rate_low", "pass_rate_high"])
    return {
        "verdict": check.verdict,
        "outcome": check.outcome,
        "cases": len(check.cases),
        **_plain(rates, "index"),
        "summary": _plain(check.summary, "index"),
        "by_marker": _plain(check.by_marker, "index"),
    }


def _plain(table: pd.DataFrame | pd.Series, orient: Any) -> Any:
    """Return a table as plain values, with None for NaN."""
    return json.loads(table.to_json(orient=orient))


def _picture(reports: Mapping[str, AuditReport]) -> str:
    figure, file = plot_checks(reports), io.BytesIO()
    figure.savefig(file, format="png", dpi=160)
    plt.close(figure)
    return base64.b64encode(file.getvalue()).decode()


def plot_checks(reports: Mapping[str, AuditReport]) -> Figure:
    """Draw each test's pass rate with its 95% interval, with a row for each model."""
    figure, axes = plt.subplots(1, 3, sharex=True, sharey=True, figsize=(10, 1.2 + 0.36 * len(reports)))
    for panel, *checks in zip(axes, *(report.checks for report in reports.values()), strict=True):
        rate, low, high = 100 * np.transpose([share(check.cases.passes) for check in checks])
        reach = np.abs([rate - low, high - rate])
        panel.errorbar(rate, range(len(checks)), xerr=reach, fmt="o", color=PALETTE[0], clip_on=False)
        panel.set(title=checks[0].name, xlim=(0, 100), ylim=(len(checks) - 0.5, -0.5))
    axes[0].set_yticks(range(len(reports)), [name.rsplit("/", 1)[-1] for name in reports])
    axes[1].set_xlabel("Pass rate (%), with 95% interval")
    return figure
