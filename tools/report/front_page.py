"""Write the report's front page, its figures and the summary tables that the manual quotes.

Usage: python tools/report/front_page.py outputs/report. Everything is read from the studies' result tables.
"""

import re
import sys
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from clausewise.pages.study import markdown_page
from clausewise.pages.style import use_style

sys.path.insert(0, str(Path(__file__).parent))
from expansion_tables import ExpansionTables
from markdown_tables import markdown
from model_tables import ModelTables
from sentiment_tables import SentimentTables


def write_front_page(folder: Path) -> None:
    """Write README.md, which links the notebooks, index.html, which links their pages, and summary/."""
    models, expansion, sentiment = ModelTables(folder), ExpansionTables(folder), SentimentTables(folder)
    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), undefined=StrictUndefined)
    text = templates.get_template("front_page.md.j2").render(
        models=models,
        expansion=expansion,
        sentiment=sentiment,
        studies=_studies(folder),
        markdown=markdown,
    )
    (folder / "README.md").write_text(text + "\n", encoding="utf-8")
    pages = re.sub(r"[\w/-]+\.ipynb", lambda link: _page_of(Path(link[0]), folder), text)
    page = markdown_page("Results", pages)
    (folder / "index.html").write_text(page, encoding="utf-8")

    (folder / "summary").mkdir(exist_ok=True)
    quoted = {
        "headline": models.headline(),
        "example_rules": models.example(),
        "yadav": expansion.summary(),
        "gupta": sentiment.summary(),
        "paper_cost": expansion.cost(),
    }
    for name, table in quoted.items():
        table.to_csv(folder / "summary" / f"{name}.csv")

    use_style()
    figures = {"accuracy": models.figure(), "terms": models.terms_figure(), "curves": expansion.figure()}
    for name, figure in figures.items():
        figure.savefig(folder / f"{name}.png", dpi=110)


def _page_of(notebook: Path, folder: Path) -> str:
    """Give a notebook's rendering or, for one that writes its own page, that page."""
    rendered = notebook.with_suffix(".html")
    return (rendered if (folder / rendered).exists() else notebook.with_name("index.html")).as_posix()


def _studies(folder: Path) -> dict[str, str]:
    """Link each study's notebooks or, if it keeps none, its tables."""
    links = {}
    for study in sorted(path for path in folder.iterdir() if path.is_dir()):
        files = sorted(study.rglob("*.ipynb")) or sorted(study.glob("*.csv"))
        if files and study.name not in ("benchmarks", "summary"):
            links[study.name] = ", ".join(
                f"[{file.stem}]({file.relative_to(folder).as_posix()})" for file in files
            )
    return links


if __name__ == "__main__":
    write_front_page(Path(sys.argv[1]))
