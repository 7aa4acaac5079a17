"""Read the studies' result tables, and write them as Markdown."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd


class Tables:
    """The result tables under a folder. A subclass's public methods give the parts of a page."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def read(self, study: str, table: str, index: int | list[int] = 0) -> pd.DataFrame:
        return pd.read_csv(self.folder / study / f"{table}.csv", index_col=index)


def markdown(table: pd.DataFrame) -> str:
    """Write a table of strings, its index first."""
    table = table.fillna("").reset_index()
    rows = [list(table.columns), ["---"] * table.shape[1], *table.itertuples(index=False)]
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in rows)


def cells(
    table: pd.DataFrame, value: str, ends: Iterable[str] = ("low", "high"), times: int = 1, sign: str = ""
) -> pd.Series:
    """Give "76.1 (75.0 to 77.2)" for each row. With `sign="+"`, positive numbers show their sign."""

    def cell(row: pd.Series) -> str:
        numbers = [f"{number:{sign}.1f}" for number in row.dropna()]
        return "{} ({} to {})".format(*numbers) if len(numbers) == 3 else numbers[0]

    numbers = times * table[[value, *ends]].dropna(subset=value)
    return pd.Series([cell(row) for _, row in numbers.iterrows()], numbers.index, dtype=object)


def beside(ours: pd.Series, published: pd.Series) -> pd.Series:
    """Add the published figure to each cell that has one."""
    return ours + published.reindex(ours.index).map(" *[{:.1f}]*".format, na_action="ignore").fillna("")
