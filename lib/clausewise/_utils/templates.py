"""The one Jinja environment. HTML templates escape every value; any other must quote users' text itself."""

from collections.abc import Callable, Mapping
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from markupsafe import Markup, escape

NO_LABEL = "(none)"
_LONGEST_TEXT = 300  # characters shown; the files beside a page hold whole texts


def render(template: str, filters: Mapping[str, Callable] | None = None, /, **values: Any) -> str:
    """Fill a template, named as in "pages/audit.html": a file in that package's `templates` folder."""
    package, _, name = template.rpartition("/")
    environment = Environment(
        loader=PackageLoader(f"clausewise.{package.replace('/', '.')}"),
        autoescape=select_autoescape(["html"]),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=StrictUndefined,
    )
    environment.filters.update(
        {"number": "{:,}".format, "percent": percent, "brief": brief, "label": _label, **(filters or {})}
    )
    environment.globals.update(values)  # imported macros see them too
    return environment.get_template(name).render()


def percent(share: float | None, decimals: int = 1) -> str:
    """Show a share, or a dash if it is missing."""
    return "–" if share is None or share != share else f"{share:.{decimals}%}"


def brief(value: Any) -> str:
    """Show a text, a label or a list of labels."""
    text = (", ".join(map(str, value)) or NO_LABEL) if isinstance(value, list) else str(value)
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"


def _label(value: Any) -> Markup:
    """Let a name such as card_arrival break between its words."""
    return escape(brief(value)).replace("_", Markup("_<wbr>"))
