"""Write the tables of docs/python.md from the docstrings. Usage: python tools/fill_reference.py."""

import inspect
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import clausewise
from clausewise import RuleBook, RuleClassifier, lab

PAGE = Path(__file__).parents[1] / "docs/python.md"
MARK = "<!-- fill_reference.py writes the rest of this page. -->\n"
METHODS = {
    "Both text models": (RuleBook, ["decide", "set_precision"]),
    "`RuleBook`": (RuleBook, ["from_rules", "update", "rules", "explain", "save", "export"]),
    "`RuleClassifier`": (RuleClassifier, ["rules", "explain", "token_weights", "save"]),
}


def table(title: str, owner: Any, names: Iterable[str]) -> str:
    """List each name with the first sentence of its docstring."""
    summaries = {name: (inspect.getdoc(getattr(owner, name)) or "").partition("\n")[0] for name in names}
    rows = "".join(f"| `{name}` | {text.split('. ')[0].rstrip('.')} |\n" for name, text in summaries.items())
    return f"| {title} | |\n|---|---|\n{rows}"


def filled(page: str) -> str:
    """Return the page up to date."""
    return "\n".join(
        [
            page.partition(MARK)[0] + MARK,
            table("`clausewise`", clausewise, clausewise.__all__),
            *(table(title, *members) for title, members in METHODS.items()),
            "`clausewise.lab` holds what the notebooks import, and so what your copies of them can rely on:",
            ", ".join(f"`{name}`" for name in lab.__all__) + ".\n",
        ]
    )


if __name__ == "__main__":
    PAGE.write_text(filled(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
