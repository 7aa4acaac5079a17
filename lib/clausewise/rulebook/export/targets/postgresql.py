"""PostgreSQL labels row by row, with a subquery."""

from typing import Any

from clausewise.rulebook.export.sql import UNSAFE, Dialect, like, unicode_escape
from clausewise.rulebook.export.tables import WINDOW, Tables

_KEY_SIZE = 4
_NAME_BYTES = 63  # it cuts a longer name


class PostgreSQL(Dialect):
    name = "PostgreSQL"
    ascii_comments = True  # the server converts comments too from the client's encoding, and may fail

    def escaped(self, text: str) -> str:
        if "\0" in text:
            raise ValueError(f"PostgreSQL cannot store the NUL character in {text!r:.60}. Remove it.")
        # In an E string, a backslash means the same whatever the server's settings.
        return f"E'{UNSAFE.sub(unicode_escape, text)}'"

    def identifier(self, name: str) -> str:
        if not UNSAFE.search(name):
            return super().identifier(name)
        return "U&" + super().identifier(UNSAFE.sub(lambda match: f"\\+{ord(match[0]):06x}", name))

    def identity(self, name: str) -> str:
        return name.encode()[:_NAME_BYTES].decode(errors="ignore")

    def values(self, tables: Tables) -> dict[str, Any]:
        terms = []
        for term, tags in tables.terms:
            first, *others = term.words
            key, initial = first.lead[:_KEY_SIZE], others[0].lead[:1] if others else ""
            terms.append(
                {
                    "key": f"{key} {initial}" if initial else key,
                    "key_size": len(key) if first.wild or first.prefix else _KEY_SIZE,
                    "pattern": " ".join([*map(like, term.words), *"%" * WINDOW][:WINDOW]),
                    "size": len(term.words),
                    "tags": tags,
                }
            )
        return {"terms": terms}


write = PostgreSQL().write
