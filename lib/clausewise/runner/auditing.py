"""`clausewise audit`: notebook 07 on a user's model and table, with an exit status for CI."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from clausewise._utils.checks import check_number
from clausewise.runner.report import run_notebook

_NOTEBOOK = "07_audit"


def audit_table_file(
    model: str,
    table: str | Path,
    *,
    settings: Iterable[str] = (),
    output: Path | None = None,
    fail_under: float | None = None,
    **table_options: Any,
) -> int:
    """Audit a model and write its page. Return 1 if a test's pass rate is below `fail_under`, else 0."""
    if fail_under is not None:
        check_number("--fail-under", fail_under, 0, 1)
    folder = output or Path("outputs", "audit")
    page = run_notebook(_NOTEBOOK, {"model": model, "dataset": str(table), **table_options}, settings, folder)
    print(f"Report: {page}", flush=True)
    if fail_under is None:
        return 0
    # The notebook ran in a process of its own, so this file is the one way back for its figures.
    tests = json.loads((folder / "audit.json").read_text(encoding="utf-8"))["tests"]
    rated = {name: test for name, test in tests.items() if test["pass_rate"] is not None}
    if not rated:  # a gate that tests nothing must not pass
        print("clausewise: --fail-under has nothing to check, because no test has a case.", file=sys.stderr)
        return 1
    failed = [
        f"{name} ({test['pass_rate']:.3f} of {test['cases']:,} cases)"
        for name, test in rated.items()
        if test["pass_rate"] < fail_under
    ]
    if failed:
        print(f"clausewise: the pass rate is below {fail_under:g} in {', '.join(failed)}.", file=sys.stderr)
    return 1 if failed else 0
