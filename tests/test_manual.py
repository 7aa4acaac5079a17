"""The README and docs/: their examples run, their links lead somewhere, and they list what is public."""

import re
import runpy
import shutil
from pathlib import Path

import nbformat
import pytest

from clausewise import load_corpus
from clausewise.runner.parameters import declared

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def text(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLE.search(text(page))], ids=lambda p: p.name)
def test_its_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    load_corpus("sample").pooled[["text", "label"]].to_csv("reviews.csv", index=False)
    names = {"__name__": "__main__"}  # an example may build on the page's earlier ones
    for example in EXAMPLE.findall(text(page)):
        exec(example, names)
    assert any(getattr(value, "__module__", "").startswith("clausewise") for value in names.values())


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_its_tables_are_the_measured_ones(page):
    assert runpy.run_path(str(ROOT / "tools/fill_tables.py"))["filled"](text(page)) == text(page)


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "outputs/report/README.md"], ids=lambda p: str(p.relative_to(ROOT))
)
def test_its_links_lead_somewhere(page):
    for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if heading:
            titles = re.findall(r"^#+ (.*)", text(target), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


def test_the_reference_is_what_the_docstrings_give():
    page = text(ROOT / "docs/python.md")
    assert runpy.run_path(str(ROOT / "tools/fill_reference.py"))["filled"](page) == page


def test_the_manual_can_be_read_in_an_hour():
    assert sum(len(text(page).split()) for page in PAGES) < 20_000


def test_the_files_that_a_new_case_needs_exist():
    rows = text(ROOT / "docs/contributing.md").partition("## What a new case needs")[2].partition("##")[0]
    ours = [
        path.as_posix() for top in ("lib", "tests", "tools", "docs") for path in (ROOT / top).rglob("*.*")
    ]
    for name in re.findall(r"`([a-z_/]+\.(?:py|md))`", rows):
        assert any(path.endswith(f"/{name}") for path in ours), name


def test_every_notebook_parameter_is_listed():
    listed = set(re.findall(r"`(\w+)`", text(ROOT / "docs/parameters.md")))
    for path in ROOT.glob("notebooks/*.ipynb"):
        assert set(declared(nbformat.read(path, as_version=4))) <= listed


def test_the_reports_front_page_is_what_its_tables_give(tmp_path):
    write_front_page = runpy.run_path(str(ROOT / "tools/report/front_page.py"))["write_front_page"]

    report = shutil.copytree(ROOT / "outputs/report", tmp_path / "report")
    (report / "README.md").unlink()
    write_front_page(report)
    assert text(report / "README.md") == text(ROOT / "outputs/report/README.md")
