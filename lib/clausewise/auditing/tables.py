"""The audit's tables as people read them: percentages, each followed by its interval."""

import numpy as np
import pandas as pd

_TITLES = {
    "percy": "PERCY",
    "percy_when_correct": "when correct",
    "percy_by_sum": "by sum",
    "last_wins": "last part wins",
    "with_and": 'with "and"',
}
_PERCY_COLUMNS = r"^(accuracy|percy|swap_changes|last_wins|verdict)"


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
            if column.dtype.kind == "f":
                rows = table.filter([name, f"{name}_low", f"{name}_high"]).to_numpy(dtype=float)
                columns[title] = [percent(*row) for row in rows]
            else:
                columns[title] = list(column)
    return pd.DataFrame(columns, index=table.index).rename_axis([None] * table.index.nlevels)


def in_percent(summary: pd.DataFrame) -> pd.DataFrame:
    """Return the rates and verdicts of `AuditReport.summary` for reading."""
    return readable(summary.filter(regex=_PERCY_COLUMNS))
