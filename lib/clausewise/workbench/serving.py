"""`clausewise edit`: the editor as a plain page, served by Voilà on loopback with a token."""

import json
import logging
import os
import secrets
import tempfile
import threading
import webbrowser
from pathlib import Path
from typing import Any

import nbformat
import pandas as pd
from jupyter_client.kernelspec import KernelSpecManager
from traitlets.config import Config

from clausewise._utils.checks import check_number
from clausewise._utils.extras import require
from clausewise.adapters.loading import load_book
from clausewise.data.tables import read_examples
from clausewise.evaluation.split import as_classes
from clausewise.workbench import PAGE
from clausewise.workbench.bench import Workbench

_LONGEST_FOLDER = 35  # for a socket, whose path may have 103 bytes
_CELL = "from clausewise.workbench.serving import show\nshow()"


def serve(rules: Path, table: Path, *, port: int = 8866, browser: bool = True, **options: Any) -> None:
    """Serve the editor until Ctrl-C. `options` are those of `read_examples`."""
    require("editor", "clausewise edit")
    from voila.app import Voila

    check_number("--port", port, 1, 65535, whole=True)
    _, notes = _open(rules, table, **options)  # bad input is refused here, and not in the browser
    os.environ[PAGE] = json.dumps({"rules": str(rules.resolve()), "table": str(table.resolve()), **options})

    class Page(Voila):
        def launch_browser(self) -> None:
            link = f"{self.connection_url}?token={self.token}"
            print(
                *notes, f"The editor is at {link}", "Save in the page. Ctrl-C stops it.", sep="\n", flush=True
            )
            if browser:  # by way of a private file, since other users can read a browser's command line
                opener = Path(self.root_dir, "open.html")
                opener.write_text(f'<meta http-equiv="refresh" content="0;url={link}">', encoding="utf-8")
                threading.Thread(target=webbrowser.open, args=[opener.as_uri()], daemon=True).start()

    with tempfile.TemporaryDirectory(prefix="clausewise-") as folder:
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        cells, about = [nbformat.v4.new_code_cell(_CELL)], {"kernelspec": kernel, "title": rules.name}
        nbformat.write(
            nbformat.v4.new_notebook(cells=cells, metadata=about), notebook := f"{folder}/editor.ipynb"
        )
        settings = {
            "kernel_spec_manager_class": _OwnKernel,
            "extension_allowlist": [
                "anywidget",
                "@jupyter-widgets/jupyterlab-manager",
                "@voila-dashboards/widgets-manager8",
            ],
            "allow_template_override": "NO",
        }
        config = Config(VoilaConfiguration=settings)
        if os.name == "posix" and len(tempfile.gettempdir()) < _LONGEST_FOLDER:
            config.KernelManager.transport = "ipc"  # private to this user, unlike Jupyter's TCP ports
        logging.getLogger("tornado").setLevel(logging.ERROR)
        # No configuration file is read, so that none can move the page off loopback or drop its token.
        page = Page(config=config, config_file_paths=[folder], log_level="ERROR")
        page.ip, page.port, page.token = "127.0.0.1", port, secrets.token_hex(24)
        page.initialize([notebook])
        page.template_paths.insert(0, str(Path(__file__).with_name("templates") / "voila"))
        page.start()


class _OwnKernel(KernelSpecManager):
    """With no folders to search, "python3" is this interpreter, whatever kernels the user has installed."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings, kernel_dirs=[])


def show() -> Workbench | None:
    """In the page's kernel, open what `serve` was asked for. Each load of the page reads the files again."""
    try:
        return _open(**json.loads(os.environ[PAGE]))[0]
    except (ValueError, OSError) as error:
        print(error)
        return None


def _open(rules: Path | str, table: Path | str, **options: Any) -> tuple[Workbench, list[str]]:
    book, read = load_book(rules), read_examples(table, require_labels=False, **options)
    labelled = read.rows.assign(label=as_classes(read.rows.label, book))
    rows = pd.concat([labelled, read.unlabelled]).set_index("row").sort_index()
    return Workbench(rules, rows.text, rows.label), read.notes
