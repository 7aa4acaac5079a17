import subprocess
from pathlib import Path

import pytest


@pytest.mark.parametrize("target", ["report", "test", "lab"])
def test_a_target_gives_valid_shell_commands_without_an_environment(target, tmp_path):
    make = ["make", "--dry-run", "--no-print-directory", target, f"VENV={tmp_path / 'venv'}"]
    commands = subprocess.check_output(make, cwd=Path(__file__).parents[1], text=True)
    assert "neural]'" in commands
    subprocess.run(["sh", "-n"], input=commands, text=True, check=True)
