"""A report's pages. Each is one file that needs no network and runs no script."""

import logging
import re
from typing import Any

from jinja2 import Environment, PackageLoader
from nbconvert import HTMLExporter
from nbconvert.filters import markdown2html
from nbformat import NotebookNode

from clausewise.runner import SKIPPED

_TEMPLATES = Environment(loader=PackageLoader("clausewise.runner"), autoescape=True, trim_blocks=True)


def notebook_page(name: str, notebook: NotebookNode) -> str:
    """Return an executed notebook's prose and results, without its code."""
    log = logging.getLogger(__name__)
    log.setLevel(logging.ERROR)
    exporter = HTMLExporter(
        template_name="basic",
        exclude_input=True,
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        exclude_anchor_links=True,
        log=log,
    )
    body, _ = exporter.from_notebook_node(notebook)
    return _TEMPLATES.get_template("notebook.html").render(_describe(name, notebook), body=_link_pages(body))


def index_page(study: str, notebooks: dict[str, NotebookNode]) -> str:
    """Return the page that links each notebook's page, tables and other files."""
    entries = [_describe(name, notebook) for name, notebook in notebooks.items()]
    return _TEMPLATES.get_template("index.html").render(title=f"Study: {study}", entries=entries)


def markdown_page(title: str, text: str) -> str:
    """Return a page of our own Markdown."""
    body = markdown2html(text).replace("&#182;", "")
    return _TEMPLATES.get_template("base.html").render(title=title, body=body)


def _describe(name: str, notebook: NotebookNode) -> dict[str, Any]:
    prose = "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    opening = re.search(r"^# (.+)\n*((?:[^#\n].*\n?)*)", prose, re.MULTILINE)
    title, summary = opening.groups() if opening else (name, "")
    return notebook.metadata.clausewise | {
        "name": name,
        "title": title,
        "summary": _link_pages(markdown2html(summary)),
        "skipped": notebook.metadata.get(SKIPPED),
    }


def _link_pages(html: str) -> str:
    """Turn a link to another notebook into a link to its page."""
    return re.sub(r'(<a href="[\w-]+)\.ipynb', r"\1.html", html)
