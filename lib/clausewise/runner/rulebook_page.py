"""The page that `clausewise train` writes. It is one file, and its only script is the exported book."""

import base64
import hashlib
import io
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from clausewise._utils.files import replacing
from clausewise.experiments.own_data.scores import NO_LABEL
from clausewise.experiments.own_data.split import Split
from clausewise.rulebook.estimator import RuleBook

_LONGEST_TEXT = 300  # characters shown; the tables beside the page hold whole texts


def write_rulebook_page(
    path: Path,
    split: Split,
    book: RuleBook,
    findings: Sequence[str],
    size_figure: Figure,
    tables: Mapping[str, pd.DataFrame],
) -> None:
    """Write the page from notebook 06's tables, under the names that it saves them by."""
    templates = Environment(
        loader=PackageLoader("clausewise.runner"),
        autoescape=True,
        trim_blocks=True,
        undefined=StrictUndefined,
    )
    templates.filters |= {"percent": _percent, "number": "{:,}".format, "brief": _brief}
    script = book.export("javascript") + templates.get_template("rulebook.js").render()
    picture = io.BytesIO()
    size_figure.savefig(picture, format="png", dpi=200)
    page = templates.get_template("rulebook.html").render(
        split=split,
        book=book.book_,
        findings=findings,
        no_label=NO_LABEL,
        tables={name: table.reset_index().to_dict("records") for name, table in tables.items()},
        picture=_base64(picture.getvalue()),
        script=script,
        script_digest=_base64(hashlib.sha256(script.encode()).digest()),
    )
    with replacing(path) as scratch:
        scratch.write_bytes(page.encode())


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _percent(share: float, decimals: int = 1) -> str:
    return "–" if math.isnan(share) else f"{share:.{decimals}%}"


def _brief(value: Any) -> str:
    """Show a text, a label or a list of labels."""
    text = (", ".join(map(str, value)) or NO_LABEL) if isinstance(value, list) else str(value)
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"
