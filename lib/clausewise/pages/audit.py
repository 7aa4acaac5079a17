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
from clausewise.auditing.check import TEMPLATE
from clausewise.auditing.examples import around, show_examples
from clausewise.auditing.report import AuditReport
from clausewise.auditing.shortcuts import describe_triggers, is_tag
from clausewise.auditing.tables import percent, plain, readable
from clausewise.auditing.texts import AuditTexts
from clausewise.pages import PAGE
from clausewise.pages.style import PALETTE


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
        "shortcut_controls": plain(trigger_controls),
        "compared": others,
    }
    text = json.dumps(figures, indent=1, ensure_ascii=False, allow_nan=False)
    (folder / "audit.json").write_text(f"{text}\n", encoding="utf-8")
    files = {}
    for check in reports[first["model"]].checks:
        if n_examples and len(check.cases):
            key, cases = check.question.key, check.cases
            files[key] = f"{key}.csv"
            # Only natural sentences are rows of the user's table.
            save_csv(cases.reset_index(drop=key != "contrast", names="row"), folder / files[key])

    helpers = (around, describe_triggers, is_tag, paint, percent, show_examples)
    body = render(
        TEMPLATE,
        **{helper.__name__: helper for helper in helpers},
        view="page",
        subject=first["model"],
        data=data,
        models=models,
        reports=reports,
        triggers=triggers,
        trigger_controls=readable(trigger_controls),
        n_examples=n_examples,
        files=files,
        picture=_picture(reports) if others else None,
    )
    page = render("pages/audit.html", title=f"Audit of {first['model']}", body=body)
    (folder / PAGE).write_text(page, encoding="utf-8")


def _figures(name: str, report: AuditReport, triggers: pd.DataFrame) -> dict[str, Any]:
    figures: dict[str, Any] = {"model": name, **report.to_dict()}
    figures["tests"]["shortcuts"] = {
        "verdict": describe_triggers(triggers),
        "pass_rate": None,
        **triggers.attrs,
        "triggers": plain(triggers.drop(columns=["example", "source"]), "records"),
    }
    return figures


def _picture(reports: Mapping[str, AuditReport]) -> str:
    figure, file = plot_checks(reports), io.BytesIO()
    figure.savefig(file, format="png", dpi=160)
    plt.close(figure)
    return base64.b64encode(file.getvalue()).decode()


def plot_checks(reports: Mapping[str, AuditReport]) -> Figure:
    """Draw each test's pass rate with its 95% interval, with a row for each model."""
    tests = list(zip(*(report.checks for report in reports.values()), strict=True))
    size = 6, 0.4 + len(tests) * (0.5 + 0.26 * len(reports))  # one column, which a phone can show
    figure, axes = plt.subplots(len(tests), sharex=True, squeeze=False, figsize=size, layout="constrained")
    for panel, checks in zip(axes.flat, tests, strict=True):
        rate, low, high = 100 * np.transpose([share(check.cases.passes) for check in checks])
        reach = np.abs([rate - low, high - rate])
        panel.errorbar(rate, range(len(checks)), xerr=reach, fmt="o", color=PALETTE[0], clip_on=False)
        panel.set(title=checks[0].name, xlim=(0, 100), ylim=(len(checks) - 0.5, -0.5))
        panel.set_yticks(range(len(reports)), [name.rsplit("/", 1)[-1] for name in reports], parse_math=False)
    panel.set_xlabel("Pass rate (%), with 95% interval")
    return figure
