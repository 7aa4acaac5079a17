import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from clausewise._utils.files import cache_dir, replacing
from clausewise.data.downloads import find

posix = pytest.mark.skipif(os.name != "posix", reason="needs modes, links and signals")


@posix
def test_the_mode_and_the_link_stay(tmp_path):
    target, link = tmp_path / "model", tmp_path / "latest"
    target.touch(0o600)
    link.symlink_to("model")
    with replacing(link) as scratch:
        assert scratch.stat().st_mode & 0o777 == 0o600
        scratch.write_text("new")
    assert link.is_symlink()
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o600)
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


@posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with replacing(tmp_path / "pipe") as scratch:
        assert scratch == tmp_path / "pipe"
    assert scratch.is_fifo()


@posix
def test_sigterm_leaves_only_the_earlier_file(tmp_path):
    (tmp_path / "a").write_text("earlier")
    script = """
import signal
from clausewise._utils.files import replacing
with replacing("a") as a, replacing("b"):
    a.write_text("half")
    signal.raise_signal(signal.SIGTERM)
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == -signal.SIGTERM
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a": "earlier"}


def test_an_error_names_the_file_as_it_was_typed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(OSError, match=r"^Cannot write out\.csv: No space"), replacing("out.csv"):
        raise OSError(errno.ENOSPC, "No space left on device")
    assert not list(tmp_path.iterdir())
    Path("out.csv").touch()
    monkeypatch.setattr(os, "access", lambda *_: False)  # permission bits would not stop root
    with pytest.raises(PermissionError, match=r"^Cannot write out\.csv: .*read-only"), replacing("out.csv"):
        pass


def test_a_tilde_in_the_cache_is_the_home_folder(tmp_path, monkeypatch):
    for name, value in {"HOME": tmp_path, "USERPROFILE": tmp_path, "CLAUSEWISE_CACHE": "~/kept"}.items():
        monkeypatch.setenv(name, str(value))
    assert cache_dir("vectors") == tmp_path / "kept/vectors"


def test_a_read_only_cache_is_read_and_new_files_go_elsewhere(empty_cache, monkeypatch, caplog):
    (cache_dir("data") / "rows.txt").touch()
    monkeypatch.setattr(os, "access", lambda path, _: not Path(path).is_relative_to(empty_cache))
    assert find("rows.txt") == empty_cache / "data/rows.txt"
    assert cache_dir("trials") == cache_dir("trials") != empty_cache / "trials"
    assert caplog.text.count("Set CLAUSEWISE_CACHE") == 1
