import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from clausewise._utils.outputs import RECORD, write_folder

OLD, NEW = ({name: f"{age} {name}" for name in ("a", "b", "c")} for age in ("old", "new"))
posix = pytest.mark.skipif(os.name != "posix", reason="sends signals")


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.name != RECORD}


@pytest.fixture
def folder(tmp_path):
    write_folder(tmp_path, "train", OLD)
    return tmp_path


def test_a_command_replaces_and_removes_only_its_own_unedited_files(folder):
    (folder / "c").write_text("edited")
    write_folder(folder, "train", {"a": b"new"}, stale=["b", "c"])
    assert contents(folder) == {"a": "new", "c": "edited"}


@pytest.mark.parametrize(
    ("command", "name", "message"),
    [
        ("train", "c", "c has been edited"),
        ("train", "mine", "mine is not from an earlier run"),
        ("evaluate", "b", "b is not from an earlier run of this command"),
        ("train", "a", "would replace the input"),
    ],
)
def test_a_refusal_writes_nothing(folder, command, name, message):
    for edited in ("c", "mine"):
        (folder / edited).write_text("by hand")
    before = contents(folder)
    with pytest.raises(ValueError, match=message):
        write_folder(folder, command, {"first": "new", name: "new"}, [folder / "a"])
    assert contents(folder) == before


def test_a_damaged_record_is_named(folder):
    (folder / RECORD).write_text(json.dumps(["a"]))
    with pytest.raises(ValueError, match="is damaged"):
        write_folder(folder, "train", NEW)


def test_ctrl_c_waits_until_every_file_is_new(folder, monkeypatch):
    replace = Path.replace
    monkeypatch.setattr(Path, "replace", lambda *paths: signal.raise_signal(signal.SIGINT) or replace(*paths))
    with pytest.raises(KeyboardInterrupt):
        write_folder(folder, "train", NEW)
    assert contents(folder) == NEW


@posix
def test_after_a_kill_between_two_renames_the_next_run_succeeds_and_tidies_up(folder):
    script = f"""
import signal
from pathlib import Path
from clausewise._utils.outputs import write_folder
replace = Path.replace
Path.replace = lambda old, new: signal.raise_signal(signal.SIGKILL) if new.name == "b" else replace(old, new)
write_folder(Path(), "train", {NEW})
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=folder).returncode == -signal.SIGKILL
    left = contents(folder)
    assert (left["a"], left["c"], len(left)) == ("old a", "new c", 5)
    write_folder(folder, "train", OLD)
    assert contents(folder) == OLD
