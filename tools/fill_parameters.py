"""Fill the tables of parameters.md from the notebooks' parameters cells and the studies' first comments.

Usage: python tools/fill_parameters.py
"""

import re
from collections.abc import Iterable
from pathlib import Path

import nbformat

from clausewise.runner.parameters import declared

PAGE = Path(__file__).parents[1] / "docs/parameters.md"
ROOT = PAGE.parents[1]
MARK = "<!-- fill_parameters.py writes the rest of this page. -->\n"


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = ([cell.replace("|", r"\|") for cell in row] for row in [header, ["---"] * len(header), *rows])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def study(folder: Path) -> list[str]:
    files = sorted(folder.glob("*.yaml"))
    comment = files[0].read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")
    return [f"`{folder.name}`", ", ".join(file.name[:2] for file in files), comment]


def filled(page: str) -> str:
    """Return the page up to date. A parameter that its opening table describes is not repeated."""
    opening = page.partition(MARK)[0]
    shared = re.findall(r"`(\w+)`", "".join(re.findall(r"^\|[^|]*", opening, re.MULTILINE)))
    sections = [opening + MARK]
    for path in sorted(ROOT.glob("notebooks/*.ipynb")):
        parameters = declared(nbformat.read(path, as_version=4)).values()
        rows = [[f"`{p.name}`", f"`{p.default}`", p.comment] for p in parameters if p.name not in shared]
        sections += [f"## {path.stem}\n", table(["Name", "Default", "Meaning"], rows)]
    studies = map(study, sorted({file.parent for file in ROOT.glob("params/*/*.yaml")}))
    return "\n".join([*sections, "## Studies\n", table(["Study", "Notebooks", "What it runs"], studies)])


if __name__ == "__main__":
    PAGE.write_text(filled(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
