"""How a notebook begins, keeps its tables, states its findings and ends early."""

import os
import warnings
from pathlib import Path
from typing import NoReturn

import pandas as pd
from IPython.display import display

from clausewise._utils.markup import as_html
from clausewise._utils.spreadsheet import save_csv
from clausewise.pages import FINDING, SKIPPED
from clausewise.pages.study import versions
from clausewise.pages.style import use_style

_MATH = str.maketrans({"φ": r"$\varphi$", "<": "$<$", ">": "$>$", "|": "$|$"})  # pdfLaTeX's text lacks these


def start(output_dir: str | os.PathLike[str] | None = None) -> Path | None:
    """Set the style of figures and tables, and return the folder for results. None writes nothing."""
    use_style()
    warnings.filterwarnings("ignore", "IProgress not found")  # from importing transformers without ipywidgets
    if output_dir is None:
        return None
    folder = Path(output_dir).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def save_table(
    frame: pd.DataFrame | pd.Series,
    output_dir: str | os.PathLike[str] | None,
    name: str,
    *,
    latex: bool = False,
) -> None:
    """Write a table as `name`.csv in `output_dir`, unless that is None. Mere row numbers are left out.

    `latex` also writes `name`.tex, a booktabs table to one decimal, and the packages' `versions.txt`.
    """
    if output_dir is None:
        return
    table = pd.DataFrame(frame)
    if isinstance(table.columns, pd.MultiIndex):
        table.columns = [" ".join(map(str, levels)).strip() for levels in table.columns]
    numbered = table.index.names == [None] and pd.api.types.is_integer_dtype(table.index)
    path = Path(output_dir) / f"{name.removesuffix('.csv')}.csv"
    table = table.reset_index(drop=numbered, allow_duplicates=True)
    save_csv(table, path)
    if latex:
        cells = table.style.hide().format(precision=1, na_rep="", escape="latex")
        text = cells.format_index(escape="latex", axis=1).to_latex(hrules=True)
        path.with_suffix(".tex").write_text(text.translate(_MATH), encoding="utf-8")
        path.with_name("versions.txt").write_text("\n".join([*versions(), ""]), encoding="utf-8")


def finding(text: str) -> None:
    """Show one sentence as a finding. The study's index page opens with them, and the command prints them."""
    shown = {"text/plain": text, "text/html": f"<p><strong>Finding.</strong> {as_html(text)}</p>"}
    display(shown, raw=True, metadata={FINDING: True})


def skip(reason: str = "") -> NoReturn:
    """End a notebook here, as a success. With a `reason`, the report marks it as skipped and says why."""
    shown = f"Skipped: {reason}" if reason else "The notebook ends here."
    display({"text/plain": shown}, raw=True, metadata={SKIPPED: reason})
    warnings.filterwarnings("ignore", "To exit: use")  # IPython's advice on leaving a terminal
    raise SystemExit(0)  # the one exception at which papermill stops without failing
