"""Fill the lists of parameters.md from the notebooks' parameters cells.

Usage: python tools/fill_parameters.py
"""

import re
from pathlib import Path

import nbformat

from clausewise.runner.parameters import declared

PAGE = Path(__file__).parents[1] / "docs/parameters.md"
ROOT = PAGE.parents[1]
MARK = "<!-- fill_parameters.py writes the rest of this page. -->\n"


def filled(page: str) -> str:
    """Return the page up to date. A parameter that its opening describes is not repeated."""
    opening = page.partition(MARK)[0]
    shared = re.findall(r"`(\w+)`", "".join(re.findall(r"^\|[^|]*", opening, re.MULTILINE)))
    sections, seen = [opening + MARK], {}
    for path in sorted(ROOT.glob("notebooks/*.ipynb")):
        lines, repeated = [], {}
        for p in declared(nbformat.read(path, as_version=4)).values():
            first = seen.setdefault((p.name, p.default, p.comment), path.stem[:2])
            if p.name in shared:
                continue
            if first == path.stem[:2]:
                default = p.default if "'" in p.default else p.default.replace(" ", "")
                lines.append(f"- `{p.name}`=`{default}`: {p.comment}\n")
            else:
                repeated.setdefault(first, []).append(f"`{p.name}`")
        lines += [f"- As in {first}: {', '.join(names)}\n" for first, names in repeated.items()]
        sections += [f"## {path.stem}\n", "".join(lines)]
    return "\n".join(sections)


if __name__ == "__main__":
    PAGE.write_text(filled(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
