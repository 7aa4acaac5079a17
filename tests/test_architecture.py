"""The layers that docs/contributing.md draws: what may import what, and what stays private."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "lib/clausewise"
# Each part may import only from those before it.
ORDER = [
    *("_utils", "data", "features", "tsetlin", "rules", "rulebook", "adapters", "teaching", "auditing"),
    *("evaluation", "workbench", "pages", "runner", "papers", "lab", "cli"),
]
TREES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_text(encoding="utf-8")
    )
    for path in sorted(PACKAGE.rglob("*.py"))
    if path != PACKAGE / "__init__.py"
}
PARTS = sorted({module.split(".")[0] for module in TREES})


def allowed(part):
    return {"_utils", "tsetlin"} if part == "tsetlin" else set(ORDER[: ORDER.index(part) + 1])


def imports(module):
    """Yield (module, name) for each import from the package, those inside functions included."""
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            paths = [(alias.name, "") for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            paths = [(node.module, alias.name) for alias in node.names]
        else:
            continue
        for path, name in paths:
            if path.split(".")[0] == "clausewise":
                source = path.removeprefix("clausewise").removeprefix(".")
                yield (f"{source}.{name}", "") if f"{source}.{name}" in TREES else (source, name)


def modules_of(part):
    return [module for module in TREES if module.split(".")[0] == part]


def test_only_the_entry_points_lie_at_the_top():
    assert {path.stem for path in PACKAGE.glob("*.py")} == {"__init__", "cli", "lab"}


@pytest.mark.parametrize("part", PARTS)
def test_a_part_imports_only_the_parts_below_it(part):
    used = [(module, source) for module in modules_of(part) for source, _ in imports(module)]
    assert [(module, source) for module, source in used if source.split(".")[0] not in allowed(part)] == []


def test_only_lab_imports_the_papers():
    users = {module.split(".")[0] for module in TREES for source, _ in imports(module) if "papers" in source}
    assert users == {"papers", "lab"}


def test_there_is_no_import_cycle():
    graph = {module: {source for source, _ in imports(module)} for module in TREES}
    assert set(TopologicalSorter(graph).static_order()) >= set(TREES)


def private_names_defined(tree):
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store):
            names.add(node.id if isinstance(node, ast.Name) else node.attr)
    return names


@pytest.mark.parametrize("part", PARTS)
def test_no_module_reads_the_private_names_of_another(part):
    found = []
    for module in modules_of(part):
        own = private_names_defined(TREES[module]) | {"_asdict", "_fields", "_replace"}  # of named tuples
        read = {node.attr for node in ast.walk(TREES[module]) if isinstance(node, ast.Attribute)} - own
        read |= {name for _, name in imports(module)}
        found += [f"{module}: {name}" for name in read if name.startswith("_") and not name.endswith("_")]
    assert found == []
