"""Optional dependencies."""

from importlib.util import find_spec

_MODULES = {
    "cluster": ["distributed"],
    "editor": ["voila"],
    "neural": ["torch", "transformers", "h5py"],
    "reference": ["pyTsetlinMachine"],
}


class Unavailable(ImportError):
    """An extra or a set of weights is missing. The message says what to supply."""


def require(extra: str, purpose: str) -> None:
    """Raise `Unavailable`, naming the extra to install, unless all its packages are there."""
    if not all(find_spec(module) for module in _MODULES[extra]):
        raise Unavailable(f"{purpose} needs the '{extra}' extra: in the repository, pip install '.[{extra}]'")
