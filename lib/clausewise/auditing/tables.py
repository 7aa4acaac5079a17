"""The audit's tables of shares and intervals: for people, in percent, and for JSON."""

import json
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from clausewise._utils.statistics import share

_TITLES = {
    "percy": "PERCY",
    "percy_when_correct": "when correct",
    "percy_by_sum": "by sum",
    "last_wins": "last part wins",
    "with_and": 'with "and"',
}
_PERCY_COLUMNS = r"^(accuracy|percy|swap_changes|last_wins|verdict)"


def with_interval(name: str, outcomes: ArrayLike) -> dict[str, float]:
    """Return a share and its interval as the columns `name`, `name_low` and `name_high`."""
    return dict(zip((name, f"{name}_low", f"{name}_high"), share(outcomes), strict=True))


def plain(table: pd.DataFrame | pd.Series, orient: Any = "index") -> Any:
    """Return a table as JSON's values, with None for NaN."""
    return json.loads(table.to_json(orient=orient))


def percent(rate: float, low: float = np.nan, high: float = np.nan) -> str:
    """Write a share and its interval in percent."""
    if np.isnan(rate):
        return "–"
    # Neither the space nor the hyphen lets a browser break the line.
    return f"{100 * rate:.1f}" + ("" if np.isnan(low) else f"\xa0({100 * low:.0f}\u2011{100 * high:.0f})")


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """Return a table with each column of shares, and its `_low` and `_high` columns, as one of text."""
    columns = {}
    for name, column in table.items():
        if not str(name).endswith(("_low", "_high")):
            title = _TITLES.get(str(name), str(name).replace("_", " "))
            if name == "p_value":
                columns[title] = [
                    "–" if np.isnan(p) else "< 0.001" if p < 0.001 else f"{p:.3f}" for p in column
                ]
            elif column.dtype.kind == "f":
                rows = table.filter([name, f"{name}_low", f"{name}_high"]).to_numpy(dtype=float)
                columns[title] = [percent(*row) for row in rows]
            else:
                columns[title] = list(column)
    return pd.DataFrame(columns, index=table.index).rename_axis([None] * table.index.nlevels)


def in_percent(summary: pd.DataFrame) -> pd.DataFrame:
    """Return the rates and verdicts of `AuditReport.summary` for reading."""
    return readable(summary.filter(regex=_PERCY_COLUMNS))
