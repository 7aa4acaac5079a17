"""The one Jinja environment. HTML templates escape every value; any other must quote users' text itself."""

from collections.abc import Callable, Mapping
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape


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
    environment.filters.update({"number": "{:,}".format, **(filters or {})})
    environment.globals.update(values)  # imported macros see them too
    return environment.get_template(name).render()
