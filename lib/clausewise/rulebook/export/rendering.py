"""What the exports share: their templates, and the character map in a compact form."""

from collections.abc import Callable
from functools import cache
from typing import Any

from clausewise._utils import templates
from clausewise.data.grammar import grammar
from clausewise.rulebook.book import Book


def render(template: str, book: Book, filters: dict[str, Callable[..., str]], **values: Any) -> str:
    """Fill a file of `templates/`. Users' text must pass through a filter that quotes it for the target."""
    return templates.render(
        f"rulebook/export/{template}",
        filters,
        book=book,
        grammar=grammar(),
        character_runs=character_runs(),
        **values,
    )


@cache
def character_runs() -> str:
    """Return the character map as a JSON array of runs, each [first code point, length, *replacement].

    Within a run, the code point and its replacement go up by one at each step: A to Z is [65,26,97].
    """
    runs: list[list[int]] = []
    for character, replacement in sorted(grammar().character_map.items()):
        code, codes = ord(character), list(map(ord, replacement))
        first, length, *start = runs[-1] if runs else (0, 0)
        if code == first + length and codes == [point + length for point in start]:
            runs[-1][1] += 1
        else:
            runs.append([code, 1, *codes])
    return str(runs).replace(" ", "")
