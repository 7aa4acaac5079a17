"""Record the public surface of the installed clausewise, for tests/test_released.py to hold later ones to.

Usage, in a checkout of the release: python tools/freeze_release.py tests/fixtures/release-COMMIT
"""

import argparse
import inspect
import json
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
import numpy as np

import clausewise
from clausewise import lab
from clausewise.cli import _parser


def signature(function: Any) -> str:
    """Return the arguments' names and kinds. A default is shown as ..., since a better one is no break."""
    bare = [
        p.replace(annotation=p.empty, default=p.empty if p.default is p.empty else ...)
        for p in inspect.signature(function).parameters.values()
    ]
    return str(inspect.Signature(bare)).replace("Ellipsis", "...")


def signatures() -> Iterator[str]:
    """Yield a line for each public name, and for each method that this package gives a public class."""
    for module in (clausewise, lab):
        for name in module.__all__:
            value = getattr(module, name)
            yield f"{module.__name__}:{name}{signature(value)}"
            for member, method in inspect.getmembers(value, inspect.isfunction):
                ours = method.__module__.startswith("clausewise") and not member.startswith("_")
                if inspect.isclass(value) and ours:
                    yield f"{module.__name__}:{name}.{member}{signature(method)}"


def commands() -> dict[str, list[str]]:
    """Return each command's arguments and flags, as its help names them."""
    [group] = (action for action in _parser()._actions if isinstance(action, argparse._SubParsersAction))
    return {
        name: [str(word) for action in command._actions for word in action.option_strings or [action.metavar]]
        for name, command in group.choices.items()
    }


def notebook(path: Path) -> dict[str, Any]:
    """Return a notebook's code."""
    cells = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
    [tagged] = (n for n, cell in enumerate(cells) if "parameters" in cell.metadata.get("tags", ()))
    return {"parameters_cell": tagged, "cells": [cell.source.split("\n") for cell in cells]}


def audit_json() -> Any:
    """Audit the committed rule file on the bundled sample."""
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "reviews.csv")
        clausewise.load_corpus("sample").pooled[["text", "label"]].to_csv(table, index=False)
        rows = clausewise.load_corpus("sample").train
        clausewise.RuleBook(40).fit(rows.text, rows.label).save(Path(folder, "rules.yaml"))
        command = ["audit", "rules.yaml", table.name, "--output", "out", "--set", "show_texts=false"]
        subprocess.run([Path(sys.executable).with_name("clausewise"), *command], cwd=folder, check=True)
        return json.loads(Path(folder, "out/audit.json").read_bytes())


def models() -> dict[str, Any]:
    """Return small fitted models, each with its inputs and the class sums that it gave them."""
    corpus = clausewise.load_corpus("sample")
    texts, labels, unseen = corpus.train.text[:200], corpus.train.label[:200], list(corpus.test.text[:30])
    bits = np.random.default_rng(0).random((60, 8)) < 0.5
    fitted = {
        "RuleBook": (clausewise.RuleBook(30).fit(texts, labels), unseen),
        "RuleClassifier": (clausewise.RuleClassifier(n_clauses=8, random_state=0).fit(texts, labels), unseen),
        "TsetlinClassifier": (clausewise.TsetlinClassifier(8, random_state=0).fit(bits, bits[:, 0]), bits),
    }
    return {name: (model, given, model.class_sums(given).tolist()) for name, (model, given) in fitted.items()}


if __name__ == "__main__":
    target = Path(sys.argv[1])
    target.mkdir(parents=True)
    studies = sorted(Path("params").rglob("*.yaml"))
    records = {
        "commands": commands(),
        "notebooks": {path.stem: notebook(path) for path in sorted(Path("notebooks").glob("*.ipynb"))},
        "params": {path.relative_to("params").as_posix(): path.read_text("utf-8") for path in studies},
        "audit": audit_json(),
    }
    for name, record in records.items():
        (target / f"{name}.json").write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")
    (target / "signatures.txt").write_text("\n".join(signatures()) + "\n", encoding="utf-8")
    (target / "models.pickle").write_bytes(pickle.dumps(models()))
