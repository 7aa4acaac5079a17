"""The editor in a real browser: as the page of `clausewise edit`, and in JupyterLab. Each has one server."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from importlib.util import find_spec
from urllib.parse import urlsplit

import nbformat
import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from clausewise import RuleBook, load_model

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
HOSTILE = "</script><img src=x onerror=document.title=1>"
LIGHT, DARK = "rgb(255, 255, 255)", "rgb(22, 25, 29)"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PATIENCE = 120  # seconds that anything is waited for

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
expect.set_options(timeout=1000 * PATIENCE)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def page(browser):
    """A page that must neither fail nor ask for anything beyond this machine."""
    page, faults = browser.new_page(viewport={"width": 1280, "height": 900}), []
    page.set_default_timeout(1000 * PATIENCE)
    page.on("pageerror", lambda error: "blob:" in str(error.stack) and faults.append(error))
    page.route(
        lambda url: url.startswith("http") and urlsplit(url).hostname != "127.0.0.1",
        lambda route: (faults.append(route.request.url), route.abort()),
    )
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def folder(tmp_path, table):
    rules = [("theft", "stolen OR charged", HOSTILE), ("theft", "my", ""), (HOSTILE, "refund", "")]
    rows = [{"label": label, "when": when, "note": note, "points": 2} for label, when, note in rules]
    RuleBook.from_rules(rows, otherwise="post").save(path := tmp_path / "rules.yaml")
    path.write_text(path.read_text().replace(", locked: true", ""))
    texts = table.assign(text=table.text + f" {HOSTILE}", label=table.label.replace("money", HOSTILE))
    texts.to_csv(tmp_path / "texts.csv", index=False)
    return tmp_path


def wait_until(is_ready):
    for _ in range(10 * PATIENCE):
        if is_ready():
            return
        time.sleep(0.1)
    pytest.fail("It never became ready.")


def drafted(folder):
    """List the conditions in the draft, which is written a moment after an edit."""
    books = map(load_model, folder.glob("cache/drafts/[!.]*.yaml"))
    return [str(rule.when) for book in books for rule in book.book_.rules]


@contextmanager
def running(folder, *command):
    """Run a server on a free port of loopback, and afterwards stop it and see that its kernels went too."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    homes = {
        name: str(folder / "jupyter") for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    }
    server = psutil.Popen(
        [sys.executable, *command, "--no-browser", f"--port={port}"],
        cwd=folder,
        env=os.environ | homes | {"CLAUSEWISE_CACHE": str(folder / "cache")},
        stdout=subprocess.PIPE,
        text=True,
    )
    try:
        yield server, port
    finally:
        family = [server, *server.children(recursive=True)]
        server.send_signal(signal.SIGTERM)
        _, left = psutil.wait_procs(family, PATIENCE)
        for process in left:
            process.kill()
        server.stdout.close()
    assert left == []


@pytest.mark.skipif(not find_spec("voila"), reason="needs the editor extra")
def test_a_reviewer_edits_and_signs_a_book_in_the_page(page, folder):
    command = ["-c", "from clausewise.cli import main; main()", "edit", "rules.yaml", "texts.csv"]
    with running(folder, *command) as (server, port):
        link = next(line.split()[-1] for line in server.stdout if "http://" in line)
        assert [each.laddr for each in server.net_connections() if each.status == "LISTEN"] == [
            ("127.0.0.1", port)
        ]
        assert "/login" in page.request.get(link.split("?")[0], max_redirects=0).headers["location"]
        page.goto(link)
        page.wait_for_selector(".cw-texts mark")
        expect(page.locator(".cw-list")).to_be_focused()

        page.keyboard.press("j")  # the hostile label sorts first
        page.keyboard.type("2ar")  # strike out a term, accept that rule, and reject the next
        expect(page.locator(".cw-status")).to_contain_text("Rejected rule 2")
        expect(page.locator(".cw-rule code")).to_have_text(["refund", "stolen"])
        page.keyboard.type("nrobbed card")
        expect(page.locator(".cw-wrong")).to_have_text("card")
        page.get_by_label("Condition").fill("was BEFORE/0 robbed")
        expect(page.locator(".cw-texts mark").first).to_have_text("was robbed")
        page.keyboard.press("Enter")
        expect(page.locator(".cw-status")).to_contain_text("Added rule 4")

        page.get_by_role("tab", name="Mistakes").click()
        page.locator(".cw-list .cw-words").first.dblclick(position={"x": 150, "y": 8})
        page.locator(".cw-popup").get_by_text("New rule").click()
        expect(page.get_by_label("Condition")).to_have_value("charged")
        expect(page.get_by_label("Label", exact=True)).to_have_value(HOSTILE)
        page.keyboard.press("Enter")
        expect(page.locator(".cw-status")).to_contain_text("Added rule 5")
        expect(page.locator(".cw-figure").first).to_have_text("100.0%")

        wait_until(lambda: "charged" in drafted(folder))
        page.reload()  # a new kernel
        page.get_by_text("Restore them").click()
        expect(page.locator(".cw-figure").first).to_have_text("100.0%")
        expect(page).to_have_title("rules.yaml")
        assert page.locator(".cw-editor img").count() == 0
        editor = page.locator(".cw-editor")
        expect(editor).to_have_css("background-color", LIGHT)
        page.emulate_media(color_scheme="dark")
        page.set_viewport_size({"width": 380, "height": 700})
        expect(editor).to_have_css("background-color", DARK)
        page.wait_for_function("document.querySelector('.cw-panes').scrollWidth <= 380")  # once laid out
        page.get_by_text("Sign off").click()
        page.get_by_label("Approved by").fill("Support lead")
        page.keyboard.press("Enter")
        expect(page.locator(".cw-approval")).to_contain_text("Approved by Support lead")
    book = load_model(folder / "rules.yaml")
    assert book.book_.approval.startswith("Approved by") and len(book.book_.rejected) == 2
    assert book.rules().query("locked").rule.tolist() == ["stolen"]


def run_cell(page, place):
    cell = page.locator(".jp-CodeCell").nth(place)
    cell.locator(".cm-content").click()
    expect(cell).to_contain_class("jp-mod-active")
    cell.locator(".cm-content").press("Control+Enter")


@pytest.mark.skipif(not find_spec("jupyterlab"), reason="needs JupyterLab")
def test_the_editor_and_python_share_one_book_in_jupyterlab(page, folder):
    cells = [
        "import sys, pandas as pd\nfrom clausewise import Workbench\ntable = pd.read_csv('texts.csv')\n"
        "bench = Workbench('rules.yaml', table.text, table.label)\nbench.remove(3)\n"
        "assert not {'anywidget', 'voila', 'numba'} & set(sys.modules)\nbench",
        "print('accepted:', bench.rules().query('locked').index.tolist())\nbench.add('robbed', 'theft')",
    ]
    about = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)), metadata=about)
    nbformat.write(notebook, folder / "edit.ipynb")
    settings = folder / "jupyter/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text(
        '{"fetchNews": "false", "checkForUpdates": false}'
    )
    (settings / "themes.jupyterlab-settings").write_text(json.dumps({"theme": "JupyterLab Dark"}))
    options = [
        *("--ip=127.0.0.1", "--IdentityProvider.token=test", "--allow-root", "--log-level=ERROR"),
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with running(folder, "-m", "jupyterlab", *options) as (server, port):
        wait_until(lambda: any(each.status == "LISTEN" for each in server.net_connections()))
        page.goto(f"http://127.0.0.1:{port}/lab/tree/edit.ipynb?token=test")
        page.get_by_text("| Idle").wait_for()
        run_cell(page, 0)
        page.locator(".cw-rule").first.click()
        expect(page.locator(".cw-list")).to_be_focused()
        page.keyboard.type("aru")  # keys that JupyterLab would take for its own
        expect(page.locator(".cw-status")).to_contain_text("Undone: Rejected rule 2")
        expect(page.locator(".jp-CodeCell")).to_have_count(2)
        expect(page.locator(".cw-editor")).to_have_css("background-color", DARK)
        run_cell(page, 1)
        expect(page.locator(".jp-OutputArea").last).to_contain_text("accepted: [1]")
        expect(page.locator(".cw-rule code")).to_have_text(["stolen OR charged", "my", "robbed"])
        assert page.locator(".cw-editor img").count() == 0

        (folder / "rules.yaml").write_text(theirs := "# changed meanwhile")
        page.get_by_role("button", name="Save", exact=True).click()
        expect(page.locator(".cw-status")).to_contain_text("was not replaced")
        page.keyboard.press("Enter")
        expect(page.locator(".cw-status")).to_contain_text("Saved rules-edited.yaml")
    assert (folder / "rules.yaml").read_text() == theirs
    assert len(load_model(folder / "rules-edited.yaml").rules()) == 3
