"""Spark labels each row where it lies, with functions of arrays. A join would move the texts."""

import fnmatch
import json
import re
import unicodedata
import zlib
from collections import defaultdict
from functools import cache
from typing import Any

from clausewise.data.grammar import grammar
from clausewise.rulebook.export.sql import UNSAFE, Dialect
from clausewise.rulebook.export.tables import Row, Tables
from clausewise.rulebook.language import Word

_KEY_SIZE = 4
_JAMO_AFTER_FIRST = "\u1161-\u1175\u11a8-\u11c2"  # Hangul composes by arithmetic, which the query does


class Spark(Dialect):
    name = "Spark"
    quote = "`"
    double = "DOUBLE"

    def escaped(self, text: str) -> str:
        return f"CAST(X'{text.encode().hex()}' AS STRING)"  # what a backslash means is a setting

    def identifier(self, name: str) -> str:
        if "${" in name:
            raise ValueError(f"Spark reads the ${{ of {name!r} as a variable, even in quotes. Rename it.")
        return super().identifier(name)

    def identity(self, name: str) -> str:
        return name.lower()

    def values(self, tables: Tables) -> dict[str, Any]:
        terms = defaultdict(list)
        for term, tags in tables.terms:
            row = {"words": list(map(_word, term.words)), "hit": {"tags": tags, "size": len(term.words)}}
            terms[term.words[0].lead[:_KEY_SIZE]].append(row)
        starts = {term.words[0] for term, _ in tables.terms}
        sizes = {len(word.lead[:_KEY_SIZE]) if word.wild or word.prefix else _KEY_SIZE for word in starts}
        lookups = {
            "terms": _hashed(terms),
            "steps": _by_tag(tables.steps, "cue", tables.n_tags),
            "gates": _by_tag(tables.gates, "cue", tables.n_tags),
            "rules": _by_tag(tables.rules, "tag", tables.n_tags),
            "characters": _hashed(grammar().character_map),
        }
        return {"lookups": lookups, "key_sizes": sorted(sizes), "json": _json, "nfc": _normal_form()}


def _word(word: Word) -> Row:
    """Describe a word. Spark compiles a pattern at each use, so its longest literal `text` is tried first."""
    if not word.wild:
        return word._asdict()
    return {"text": max(re.split("[*?]", word.text), key=len), "pattern": "^" + fnmatch.translate(str(word))}


def _by_tag(rows: list[Row], field: str, n_tags: int) -> list[list[Row]]:
    found: list[list[Row]] = [[] for _ in range(n_tags)]
    for row in rows:
        found[row[field]].append(row)
    return found


def _hashed(mapping: dict[str, Any]) -> list[dict[str, Any]]:
    """Split a map by the CRC-32 of its keys, since Spark searches a map from end to end."""
    buckets: list[dict[str, Any]] = [{} for _ in range(len(mapping) // 4 + 1)]
    for key, value in mapping.items():
        buckets[zlib.crc32(key.encode()) % len(buckets)][key] = value
    return buckets


def _json(value: Any) -> str:
    """Write data as JSON, with the signs in its strings escaped. ~ stands for a backslash."""

    def escape(sign: re.Match[str]) -> str:
        return "~" if sign[0] == "\\" else f"~u{ord(sign[0]):04x}"

    written = json.dumps(value, separators=(",", ": ")).replace("~", r"\u007e")
    written = re.sub(r'"(?:[^"\\]|\\.)*"', lambda string: UNSAFE.sub(escape, string[0]), written)
    return f"replace('{written}', '~', chr(92))"


@cache
def _normal_form() -> dict[str, Any]:
    """Return the data of NFC, for which Spark has no function. `followers` may change what they follow."""
    parts, pairs, classes, followers = {}, {}, {}, set()
    for character in map(chr, range(0x20000)):
        if unicodedata.combining(character):
            classes[character] = unicodedata.combining(character)
        if unicodedata.decomposition(character)[:1].isalnum() and unicodedata.is_normalized("NFC", character):
            first, second = (chr(int(code, 16)) for code in unicodedata.decomposition(character).split())
            parts[character], pairs[first + second] = unicodedata.normalize("NFD", character), character
            followers.add(second)
    runs: list[list[int]] = []
    for code in sorted(map(ord, followers | classes.keys())):
        runs[-1:] = [[runs[-1][0], code]] if runs and runs[-1][1] == code - 1 else [*runs[-1:], [code, code]]
    ranges = "".join(f"{chr(first)}-{chr(last)}" for first, last in runs) + _JAMO_AFTER_FIRST
    return {
        "parts": _hashed(parts),
        "pairs": _hashed(pairs),
        "classes": _hashed(classes),
        "followers": ranges,
    }


write = Spark().write
