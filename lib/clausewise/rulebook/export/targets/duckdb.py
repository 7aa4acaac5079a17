"""DuckDB labels a whole table at once, with joins."""

from typing import Any

from clausewise.rulebook.export.sql import UNSAFE, Dialect, like
from clausewise.rulebook.export.tables import WINDOW, Tables


class DuckDB(Dialect):
    name = "DuckDB"

    def escaped(self, text: str) -> str:
        # Its strings have no escapes, but its blobs do.
        blob = UNSAFE.sub(lambda match: "".join(f"\\x{byte:02x}" for byte in match[0].encode()), text)
        return f"decode('{blob}')"

    def identity(self, name: str) -> str:
        return name.encode().lower().decode()  # it ignores the case of ASCII letters, even in quotes

    def values(self, tables: Tables) -> dict[str, Any]:
        terms = []
        for term, tags in tables.terms:
            first, patterns = term.words[0], dict(enumerate(map(like, term.words)))
            row = {"head": first.lead, "whole": not (first.wild or first.prefix), "size": len(patterns)}
            terms.append(row | {f"word_{n + 1}": patterns.get(n, "") for n in range(WINDOW)} | {"tags": tags})
        return {"terms": terms}


write = DuckDB().write
