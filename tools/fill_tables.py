"""Fill the manual's tables of results from the CSV files of outputs/report.

Usage: python tools/fill_tables.py [PAGE ...]. A page marks a table's place with two lines,
`<!-- table: benchmarks/NAME.csv -->` and `<!-- end -->`.
"""

import csv
import re
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
PLACE = re.compile(r"^(<!-- table: (\S+) -->\n).*?^(<!-- end -->)", re.MULTILINE | re.DOTALL)


def markdown_table(name: str) -> str:
    """Return a CSV file of the report as a Markdown table, with its values unchanged."""
    with (ROOT / "outputs/report" / name).open(encoding="utf-8-sig", newline="") as file:
        header, *rows = ([cell.replace("|", r"\|") for cell in row] for row in csv.reader(file))
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def filled(page: str) -> str:
    """Return the text of a page with every marked table up to date."""
    return PLACE.sub(lambda place: f"{place[1]}\n{markdown_table(place[2])}\n{place[3]}", page)


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or [ROOT / "README.md", *ROOT.glob("docs/*.md")]):
        path.write_text(filled(path.read_text(encoding="utf-8")), encoding="utf-8")
