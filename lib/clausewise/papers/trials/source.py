"""Digests of this package's source, so that a trial runs again when code that it depends on changes."""

import ast
import hashlib
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[2]
# Running, storing and showing the progress of a trial do not affect its outcome.
_NEUTRAL = ("clausewise.papers.trials", "clausewise._utils.progress")
# Read at import: after an edit, a running kernel still holds the earlier code.
_SOURCES = {
    ".".join(path.relative_to(_PACKAGE.parent).parts)[:-3].removesuffix(".__init__"): path.read_bytes()
    for path in _PACKAGE.rglob("[!.]*.py")
}
# Tables that a module reads by name, such as the tokeniser's, count as its source.
_TABLES = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in _PACKAGE.rglob("*.json")}


@cache
def source_digest(module: str | None) -> str:
    """Digest a module of this package and all that it imports from the package, directly or not.

    Comments, docstrings and formatting do not count. All modules outside the package share one digest.
    """
    return hashlib.sha256("".join(_parse(name)[0] for name in dependencies(module)).encode()).hexdigest()


def dependencies(module: str | None) -> list[str]:
    """Return the modules of this package that `module` reaches by imports, itself included."""
    found: set[str] = set()
    waiting = [module or ""]
    while waiting:
        name = waiting.pop()
        if name in _SOURCES and name not in found and not name.startswith(_NEUTRAL):
            found.add(name)
            waiting += _parse(name)[1]
    return sorted(found)


@cache
def _parse(module: str) -> tuple[str, list[str]]:
    """Return a module's code without docstrings, and the names that it imports, inside functions too."""
    tree, imported = ast.parse(_SOURCES[module]), []
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=names):
                imported += [alias.name for alias in names]
            case ast.ImportFrom(module=str(parent), names=names):
                imported += [parent, *(f"{parent}.{alias.name}" for alias in names)]
            case ast.Constant(value=str(name)) if name in _TABLES:
                node.value = _TABLES[name]
            case ast.Module() | ast.ClassDef() | ast.FunctionDef() if ast.get_docstring(node) is not None:
                del node.body[0]
    return ast.unparse(tree), imported
