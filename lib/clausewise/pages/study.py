"""A report's pages. Each is one file that needs no network and runs no script."""

import logging
import platform
import re
from contextlib import suppress
from html import escape
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from clausewise._utils.templates import render
from clausewise.pages import FINDING, PAGE, SKIPPED

_PACKAGES = "clausewise numpy scipy pandas scikit-learn numba gensim torch transformers matplotlib"
_NO_DESCRIPTION = 'alt="No description has been provided for this image"'  # as nbconvert writes it


def notebook_page(name: str, notebook: NotebookNode) -> str:
    """Return an executed notebook's prose and results, without its code."""
    from nbconvert import HTMLExporter  # slow to import, and not needed if a notebook writes its own page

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
    body, _ = exporter.from_notebook_node(_without_skipped(notebook))
    body = _link_pages(_name_charts(body))
    return render("pages/notebook.html", **_describe(name, notebook), body=body, versions=versions())


def index_page(study: str, notebooks: dict[Path, NotebookNode]) -> str:
    """Return the page that opens with the findings, then links each notebook's page and files.

    `notebooks` has each executed notebook under its path from the study's folder.
    """
    entries = []
    for path, notebook in notebooks.items():
        entry = _describe(path.stem, notebook)
        page = PAGE if PAGE in entry["files"] else f"{path.stem}.html"
        files = [path.name, *(file for file in entry["files"] if file != PAGE)]
        links = {file: (path.parent / file).as_posix() for file in files}
        entries.append(entry | {"page": (path.parent / page).as_posix(), "links": links})
    return render("pages/index.html", title=f"Study: {study}", entries=entries)


def markdown_page(title: str, text: str) -> str:
    """Return a page of our own Markdown."""
    return render("pages/base.html", title=title, body=_from_markdown(text))


def findings(notebook: NotebookNode) -> list[str]:
    """Return the sentences that an executed notebook gave to `finding`."""
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", ()))
    return [output.data["text/plain"] for output in outputs if FINDING in output.get("metadata", ())]


def versions() -> list[str]:
    """Name Python and the installed packages on which results depend, each with its version."""
    found = [f"python {platform.python_version()}"]
    for package in _PACKAGES.split():
        with suppress(PackageNotFoundError):
            found.append(f"{package} {version(package)}")
    return found


def _without_skipped(notebook: NotebookNode) -> NotebookNode:
    """Cut each section that did not run down to its heading and a line that says so.

    Such a section lies past the cell at which the notebook ended, or its code printed only "Skipped: ...".
    """
    sections: list[list[NotebookNode]] = []
    for cell in notebook.cells:
        if not sections or (cell.cell_type == "markdown" and cell.source.startswith("#")):
            sections.append([])
        sections[-1].append(cell)
    kept, ended = [], False
    for first, *rest in sections:
        outputs = [output for cell in (first, *rest) for output in cell.get("outputs", ())]
        ends = [output for output in outputs if SKIPPED in output.get("metadata", ())]
        said = "".join(output.get("text", "?") for output in outputs if output not in ends).strip()
        if first.cell_type == "markdown" and (ended or re.fullmatch(r"Skipped: .*", said)):
            note = escape(said.removeprefix("Skipped: ")) or "The notebook ended before this section."
            heading = first.source.partition("\n")[0]
            kept.append(new_markdown_cell(f'{heading}\n\n<p class="skipped"><b>Skipped.</b> {note}</p>'))
        else:
            kept += [first, *rest]
        ended |= bool(ends)
    return NotebookNode(notebook | {"cells": kept})


def _name_charts(html: str) -> str:
    """Give each chart the heading above it as its alternative text."""
    parts = re.split(r"(<h[1-6][^>]*>.*?</h[1-6]>)", html)
    for place in range(2, len(parts), 2):
        heading = re.sub(r"<[^>]*>", "", parts[place - 1]).replace('"', "&quot;")
        parts[place] = parts[place].replace(_NO_DESCRIPTION, f'alt="Chart: {heading}"')
    return "".join(parts)


def _from_markdown(text: str) -> str:
    from nbconvert.filters import markdown2html

    return markdown2html(text).replace("&#182;", "")


def _describe(name: str, notebook: NotebookNode) -> dict[str, Any]:
    prose = "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    opening = re.search(r"^# (.+)\n*((?:[^#\n].*\n?)*)", prose, re.MULTILINE)
    title, summary = opening.groups() if opening else (name, "")
    return notebook.metadata.clausewise | {
        "name": name,
        "title": title,
        "summary": _link_pages(_from_markdown(summary)),
        "findings": findings(notebook),
        "skipped": notebook.metadata.get(SKIPPED),
    }


def _link_pages(html: str) -> str:
    """Point a link to another notebook at its entry in the index. The study may have no page for it."""
    return re.sub(r'<a href="([\w-]+)\.ipynb[^"]*', rf'<a href="{PAGE}#\1', html)
