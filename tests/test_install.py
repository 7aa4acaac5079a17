"""The metadata, the Makefile and the manual agree on what can be installed."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXTRAS = [PROJECT["optional-dependencies"][name] for name in ("cluster", "editor", "neural", "reference")]
NEEDED = {canonicalize_name(r.name): r for r in map(Requirement, sum(EXTRAS, PROJECT["dependencies"]))}
SOURCES = {path: path.read_text(encoding="utf-8") for path in ROOT.glob("lib/**/*.py")}


@pytest.mark.parametrize("file", ["Makefile", "README.md", "docs/install.md"])
def test_the_same_pythons_are_named(file):
    supported = list(SpecifierSet(PROJECT["requires-python"]).filter(f"3.{minor}" for minor in range(30)))
    named = re.search(r"Python (3\.\d+)(?:, 3\.\d+)* (?:to|or) (3\.\d+)", (ROOT / file).read_text("utf-8"))
    assert named.groups() == (supported[0], supported[-1])


def test_every_dependency_has_a_lower_bound_that_admits_its_pin():
    pins = re.findall(r"^(\S+)==([^;\s]+)", (ROOT / "requirements.txt").read_text("utf-8"), re.MULTILINE)
    pinned = {canonicalize_name(name): version for name, version in pins}
    for name, requirement in NEEDED.items():
        assert ">=" in str(requirement.specifier), name
        assert pinned[name] in requirement.specifier, name


def test_every_imported_package_is_declared():
    modules = set()
    for node in (node for source in SOURCES.values() for node in ast.walk(ast.parse(source))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            modules.add(getattr(node, "module", node.names[0].name).split(".")[0])
    # These are part of the interfaces of dask, transformers, numba, Jinja and anywidget.
    modules -= {"distributed", "huggingface_hub", "llvmlite", "markupsafe", "traitlets"}
    modules -= {"clausewise", *sys.stdlib_module_names}
    owners = packages_distributions()
    for module in modules & owners.keys():
        assert NEEDED.keys() & map(canonicalize_name, owners[module]), module


def test_no_kernel_insists_on_a_cache():
    """numba's `cache=True` fails at import on a read-only machine. `cached_njit` does not."""
    insist = [path.name for path, source in SOURCES.items() if re.search(r"jit\([^)]*cache=True", source)]
    assert insist == ["compiling.py"]
