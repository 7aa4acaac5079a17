import os
import shutil
import signal
import tempfile
from pathlib import Path

import nbformat
import pytest
from hypothesis import settings
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=50)
settings.load_profile("seeded")


def pytest_configure(config):
    """Keep tests, and the kernels that nbval starts, away from the user's cache."""
    cache = tempfile.mkdtemp(prefix="clausewise-cache-")
    os.environ["CLAUSEWISE_CACHE"] = cache
    config.add_cleanup(lambda: shutil.rmtree(cache, ignore_errors=True))
    # A shell starts its background jobs with SIGINT ignored, and the tests of Ctrl-C would then never end.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # On a new machine this import builds a font cache and may say so, which nbval would see as a change.
    import matplotlib.font_manager  # noqa: F401


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """A cache of the test's own."""
    monkeypatch.setenv("CLAUSEWISE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def real_data():
    """The folder that holds the real corpora and vectors."""
    folder = os.environ.get("CLAUSEWISE_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("the real corpora are not at hand: point CLAUSEWISE_DATA at their folder")
    return Path(folder)


@pytest.fixture
def write_study(tmp_path, monkeypatch):
    """Work in an empty folder, and add a notebook with its parameter file to the study `params/mine`."""
    monkeypatch.chdir(tmp_path)

    def write(name, parameters, *cells, values=""):
        opening = [
            new_markdown_cell(f"# Title of {name}\n\nWhat {name} is for."),
            new_code_cell(f"output_dir: str | None = None\n{parameters}", metadata={"tags": ["parameters"]}),
        ]
        for folder in ("notebooks", "params/mine"):
            Path(folder).mkdir(parents=True, exist_ok=True)
        nbformat.write(new_notebook(cells=[*opening, *map(new_code_cell, cells)]), f"notebooks/{name}.ipynb")
        Path(f"params/mine/{name}.yaml").write_bytes(values if isinstance(values, bytes) else values.encode())

    return write
