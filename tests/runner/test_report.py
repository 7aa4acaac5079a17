"""`clausewise run`, on small notebooks in real kernels."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import papermill
import pytest

from clausewise._utils.outputs import RECORD, checksum
from clausewise.cli import main
from clausewise.pages.study import index_page
from clausewise.runner.report import run_notebook
from clausewise.runner.results import check_before_run

WRITE = "from pathlib import Path\n_ = Path(output_dir, table).write_text(f'{table} {n}')"
PARAMETERS = "table: str = 'a.csv'\nn: int = 1  # how <many>"
OWN_PAGE = """
from pathlib import Path
Path(output_dir, "index.html").write_text(table)
Path(output_dir, "rules.yaml").write_text(str(n));
"""
FIND = "from clausewise.runner.notebook import finding\nfinding({!r})"
SWEEP = """
import os, time
from clausewise.papers.trials.running import Outcome, Trial, run_trials

def square(n):
    open(f"ran-{n}-{os.getpid()}", "w").close()
    print("noise")
    while n == 2 and os.path.exists("hold"):
        time.sleep(0.05)
    return Outcome({"square": n * n})

outcomes = run_trials([Trial(square, {"n": n}) for n in range(3)], n_jobs=1)
print([outcome.scores["square"] for outcome in outcomes])
"""


def contents(folder="outputs/mine"):
    paths = (path for path in Path(folder).iterdir() if path.name != RECORD)
    return {path.name: path.read_text(encoding="utf-8") for path in paths}


def test_a_report_has_offline_pages_without_code_paths_or_noise(write_study, tmp_path, capsys):
    Path("reviews.csv").write_text("<script>alert(1)</script> for $5 and $6")
    show = "import warnings\nwarnings.warn('look out')\nprint(open(dataset).read(), other, output_dir)"
    write_study("a", f"{PARAMETERS}\ndataset: str = ''\nother: str = ''", WRITE, show)
    elsewhere = tmp_path.parent / "private" / "vectors.txt"
    assert main(["run", "--set", "dataset=reviews.csv", f"other={elsewhere}", "--set", "n=7", "mine"]) == 0

    files = contents()
    assert set(files) == {"index.html", "a.html", "a.ipynb", "a.csv"}
    assert files["a.csv"] == "a.csv 7"
    for text in ('href="a.html"', 'href="a.csv"', "Title of a", "What a is for.", "reviews.csv"):
        assert text in files["index.html"]
    assert "&lt;script&gt;alert(1)&lt;/script&gt; for $5 and $6 vectors.txt" in files["a.html"]
    assert "how &lt;many&gt;" in files["a.html"]
    for text in ("<script", "://", "write_text", "look out"):
        assert text not in files["a.html"] + files["index.html"]
    for text in (str(tmp_path.parent), "/tmp", sys.prefix):
        assert text not in "".join(files.values())
    error = capsys.readouterr().err
    assert "Warning: look out\n" in error and "warnings.warn" not in error and "ipykernel" not in error
    nbformat.validate(nbformat.reads(files["a.ipynb"], 4))


def test_notebooks_are_skipped_with_their_reasons(write_study, capsys):
    write_study("a", "", "from clausewise.runner.notebook import skip\nskip('It has <5> classes.')", "1 / 0")
    write_study(
        "b", "", "from clausewise._utils.extras import Unavailable\nraise Unavailable('It needs an extra.')"
    )
    assert main(["run", "mine"]) == 0
    assert "a: skipped. It has <5> classes." in capsys.readouterr().out
    files = contents()
    assert "It has &lt;5&gt; classes." in files["index.html"]
    assert "It needs an extra." in files["index.html"]
    assert "Traceback" not in files["a.html"] + files["b.html"]


def test_a_notebook_that_ends_without_a_reason_is_not_called_skipped(write_study, capsys):
    write_study("a", "", "from clausewise.runner.notebook import skip\nprint('So far'); skip()", "1 / 0")
    assert main(["run", "mine"]) == 0
    assert "a: done" in capsys.readouterr().out
    assert "So far" in contents()["a.html"]
    assert "Skipped" not in contents()["a.html"] + contents()["index.html"]


def test_earlier_results_outlast_failures_and_other_notebooks_stay_listed(write_study, capsys, monkeypatch):
    faults = "import os\nif n == 2: raise ValueError('n is too large')\nif n == 3: os._exit(1)"
    write_study("a", PARAMETERS, WRITE, faults)
    write_study("b", PARAMETERS, WRITE, values="table: b.csv")
    assert main(["run", "mine"]) == 0
    before = contents()

    def fails_with(message, *settings):
        assert main(["run", "mine", "--set", *settings]) == 1
        error = capsys.readouterr().err
        assert message in error
        assert len(error.splitlines()) <= 2
        assert {name: text for name, text in contents().items() if name != "a.failed.ipynb"} == before

    def fill_disk(source, target, copy=shutil.copyfile):
        if source.suffix == ".ipynb":
            raise OSError(errno.ENOSPC, "No space left on device")
        copy(source, target)

    fails_with("clausewise: a failed: n is too large", "n=2")
    assert "n is too large" in contents()["a.failed.ipynb"]
    fails_with("its kernel died", "n=3")
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "copyfile", fill_disk)
        fails_with("No space left", "n=4")

    assert main(["run", "params/mine/a.yaml", "--set", "table=new.csv"]) == 0
    files = contents()
    assert set(files) == set(before) - {"a.csv"} | {"new.csv"}
    assert 'href="b.csv"' in files["index.html"]


def test_results_replace_neither_notebooks_nor_inputs(write_study, capsys):
    write_study("a", PARAMETERS, WRITE, values="table: a.csv")
    Path("a.csv").write_text("precious")
    assert main(["run", "mine", "--output", "notebooks"]) == 1
    assert main(["run", "mine", "--output", "."]) == 1
    assert capsys.readouterr().err.count("Choose another --output") == 2
    assert Path("a.csv").read_text() == "precious"


def test_a_fault_in_the_last_file_stops_the_run_before_it_starts(write_study, capsys):
    write_study("a", "", "open('started', 'w')")
    write_study("b", "epochs: int = 1", values="epoch: 2")
    assert main(["run", "mine"]) == 1
    assert "Did you mean 'epochs'?" in capsys.readouterr().err
    assert not Path("started").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_keeps_finished_trials_and_the_run_resumes(write_study, empty_cache, monkeypatch, capsys):
    write_study("a", "", SWEEP)
    Path("hold").touch()
    command = [Path(sys.executable).with_name("clausewise"), "run", "mine"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        try:
            while not list(Path().glob("ran-2-*")):
                assert run.poll() is None
                time.sleep(0.05)
            run.send_signal(signal.SIGINT)
            assert run.wait(60) == 130
        finally:
            Path("hold").unlink()
        assert (
            run.stderr.read().splitlines()[-1].startswith("clausewise: stopped. Finished trials are stored")
        )

    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert main(["run", "mine"]) == 0
    assert [len(list(Path().glob(f"ran-{n}-*"))) for n in range(3)] == [1, 1, 2]
    assert "| 2/3, " in capsys.readouterr().err
    outputs = nbformat.read("outputs/mine/a.ipynb", 4).cells[-1].outputs
    assert [output.text for output in outputs] == ["[0, 1, 4]\n"]


def test_papermill_runs_the_notebook_and_leaves_no_warning_or_timing(write_study, monkeypatch, caplog):
    calls, execute = [], papermill.execute_notebook
    monkeypatch.setattr(papermill, "execute_notebook", lambda *a, **k: calls.append(a) or execute(*a, **k))
    long = Path("t" * 110).resolve()
    long.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(long))  # too long a path for a Unix socket
    write_study("a", "text: str | None = None", "print(text)", values="text: '~nobody {x} \"q\" é'")
    assert main(["run", "mine"]) == 0
    assert len(calls) == 1
    assert not caplog.records
    notebook = nbformat.read("outputs/mine/a.ipynb", 4)
    assert notebook.cells[-1].outputs[0].text == '~nobody {x} "q" é\n'
    assert "papermill" not in contents()["a.ipynb"]


def test_the_index_opens_with_findings_and_an_own_page_gets_a_subfolder(write_study, capsys):
    write_study("a", PARAMETERS, WRITE, FIND.format("<b> leads by $5"))
    write_study("b", PARAMETERS, OWN_PAGE, FIND.format("Ten rules suffice."))
    assert main(["run", "mine"]) == 0
    assert "  <b> leads by $5\n" in capsys.readouterr().out
    assert contents("outputs/mine/b").keys() == {"index.html", "rules.yaml", "b.ipynb"}
    index = Path("outputs/mine/index.html").read_text(encoding="utf-8")
    order = [
        "&lt;b&gt; leads by $5",
        'href="b/index.html"',
        "Ten rules",
        "What a is for",
        'href="b/rules.yaml"',
    ]
    assert sorted(order, key=index.index) == order

    Path("outputs/mine/b/rules.yaml").write_text("edited")
    assert main(["run", "mine"]) == 1
    printed = capsys.readouterr()
    assert "rules.yaml has been edited" in printed.err
    assert "running" not in printed.out


def test_one_notebook_keeps_its_own_page_and_never_replaces_an_edited_rule_file(write_study, capsys):
    write_study("b", PARAMETERS, OWN_PAGE, "if n == 9:\n    open('out/rules.yaml', 'w').write('edited')")
    folder, rules = Path("out"), Path("out/rules.yaml")
    assert run_notebook("b", {"table": Path("x.csv"), "n": 5}, [], folder) == folder / "index.html"
    assert contents(folder)["index.html"] == "x.csv"
    with pytest.raises(ValueError, match="would replace the input"):
        run_notebook("b", {"table": rules}, [], folder)
    with pytest.raises(ValueError, match=r"b has no parameter 'tabel'\. Did you mean 'table'"):
        run_notebook("b", {}, ["tabel=3"], folder)
    run_notebook("b", {"n": 5}, ["n=6"], folder)
    assert rules.read_text() == "6"

    with pytest.raises(ValueError, match="has been edited"):  # while the notebook ran
        run_notebook("b", {"n": 9}, [], folder)
    assert rules.read_text() == "edited"


@pytest.mark.parametrize("edited", [None, "index.html", "held_out.csv", "rules.yaml"])
def test_the_results_of_an_earlier_release_are_replaced_unless_they_were_edited(tmp_path, edited):
    files = ["index.html", "held_out.csv", "rules.yaml"]
    for file in files:
        (tmp_path / file).write_text("written")
    listed = {"files": files, "digests": {"rules.yaml": checksum(tmp_path / "rules.yaml")}}
    nbformat.write(nbformat.v4.new_notebook(metadata={"clausewise": listed}), tmp_path / "a.ipynb")
    for path in tmp_path.iterdir():
        os.utime(path, (1e9, 1e9))
    if edited:
        (tmp_path / edited).write_text("edited")
        with pytest.raises(ValueError, match=edited):
            check_before_run("a", tmp_path, [])
    else:
        check_before_run("a", tmp_path, [])


def test_a_page_of_the_users_own_stops_the_run_before_it_starts(write_study, capsys):
    write_study("a", "", "open('started', 'w')")
    Path("index.html").write_text("mine")
    assert main(["run", "mine", "--output", "."]) == 1
    assert "index.html is not from an earlier run" in capsys.readouterr().err
    assert not Path("started").exists()


def test_one_notebook_that_is_skipped_is_an_error(write_study):
    write_study("a", "", "from clausewise._utils.extras import Unavailable\nraise Unavailable('No extra.')")
    with pytest.raises(ValueError, match=r"^No extra\.$"):
        run_notebook("a", {}, [], Path("out"))
    assert not contents("out")


def test_a_folder_that_cannot_take_results_is_refused_before_the_run(write_study, capsys):
    write_study("a", "", "open('started', 'w')")
    Path("taken").touch()
    assert main(["run", "mine", "--output", "taken/x"]) == 1
    assert "Cannot write to taken/x" in capsys.readouterr().err
    assert not Path("started").exists()


def test_a_link_to_another_notebook_leads_to_its_entry():
    cell = nbformat.v4.new_markdown_cell("# A\n\nSee [b](b.ipynb#part).")
    notebook = nbformat.v4.new_notebook(
        cells=[cell], metadata={"clausewise": {"files": [], "parameters": []}}
    )
    page = index_page("mine", {Path("a.ipynb"): notebook, Path("b/b.ipynb"): notebook})
    assert 'href="index.html#b"' in page
    assert '<section id="b">' in page
