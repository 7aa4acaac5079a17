"""The figure that sets several models' pass rates side by side."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

from clausewise.auditing.report import AuditReport
from clausewise.auditing.verdict import share
from clausewise.figures.style import PALETTE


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
