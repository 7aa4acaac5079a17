"""Build `characters.json`, the Unicode data of tokeniser 2, from the Unicode Character Database 15.0.0.

    python tools/build_characters.py /usr/share/unicode    # Debian 12's unicode-data

Saved models depend on that file, so it must never change. Newer Unicode data needs a new tokeniser version.
"""

import json
import sys
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

# Python 3.11 and PostgreSQL 15 normalise with Unicode 14, and NFC is stable only for characters they know.
NEWEST_AGE = 14.0
UNSPACED_SCRIPTS = ("Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar")
IDEOGRAPHIC_PLANES = range(0x20000, 0x40000)
PROLONGED_SOUND_MARK, KEYCAP, JOINER, TATWEEL = 0x30FC, 0x20E3, 0x200D, 0x640
FLAG_TAGS = range(0xE0020, 0xE0080)

# What Unicode's case folding and ignorable characters lack.
APOSTROPHES = dict.fromkeys("’‘‛ʼ´′\x92", "'")  # U+0092 is ’ from Windows-1252, read as Latin-1
RESPELLINGS = {"İ": "i", "ı": "i", "ٱ": "ا"} | APOSTROPHES
HEBREW_AND_ARABIC = range(0x590, 0x700)  # their marks are optional vowels and reading aids
MADDA_AND_HAMZAS = {0x653, 0x654, 0x655}  # but these are parts of letters
# Signs such as ☆, ✓ and ✗ read as emoji, though Unicode counts only some of their neighbours as such.
SYMBOLS_AND_DINGBATS = range(0x2600, 0x27C0)


def records(path: Path) -> Iterator[tuple[range, list[str]]]:
    """Yield the code points and the other fields of each line of a database file."""
    for line in path.read_text(encoding="utf-8").splitlines():
        if data := line.partition("#")[0].strip():
            codes, *fields = (field.strip() for field in data.split(";"))
            first, _, last = codes.partition("..")
            yield range(int(first, 16), int(last or first, 16) + 1), fields


def having(path: Path, *values: str) -> set[int]:
    """Return the code points to which a database file gives one of the values."""
    return {code for codes, fields in records(path) if fields[0] in values for code in codes}


def as_ranges(codes: set[int]) -> str:
    """Write code points as hexadecimal ranges, such as "30-39 5f-5f"."""
    runs = groupby(enumerate(sorted(codes)), key=lambda pair: pair[1] - pair[0])
    return " ".join(f"{run[0][1]:x}-{run[-1][1]:x}" for run in (list(pairs) for _, pairs in runs))


def build(folder: Path) -> dict[str, dict[str, str]]:
    """Return the character classes and the character map."""
    categories, emoji = folder / "extracted/DerivedGeneralCategory.txt", folder / "emoji/emoji-data.txt"
    ages = records(folder / "DerivedAge.txt")
    known = {code for codes, (age,) in ages if float(age) <= NEWEST_AGE for code in codes}
    pictographs = having(emoji, "Extended_Pictographic", "Emoji_Modifier")
    pictographs |= having(categories, "So") & {*SYMBOLS_AND_DINGBATS}
    invisible = having(folder / "DerivedCoreProperties.txt", "Default_Ignorable_Code_Point")
    marks = (having(categories, "Mn", "Mc", "Me") & known) - {KEYCAP}
    letters = (having(categories, "Lu", "Ll", "Lt", "Lm", "Lo", "Nd", "Nl", "Pc") & known) - pictographs
    unspaced = letters & having(folder / "Scripts.txt", *UNSPACED_SCRIPTS)
    unspaced |= {PROLONGED_SOUND_MARK, *IDEOGRAPHIC_PLANES}
    ignored = (invisible - {JOINER, *FLAG_TAGS}) | {TATWEEL}
    ignored |= (marks & {*HEBREW_AND_ARABIC}) - MADDA_AND_HAMZAS

    fractions = having(folder / "extracted/DerivedDecompositionType.txt", "Fraction")
    mapping = {}
    for codes, (name, *values) in records(folder / "DerivedNormalizationProps.txt"):
        if name == "NFKC_CF" and values[0]:
            folded = "".join(chr(int(code, 16)) for code in values[0].split())
            folded = folded.translate(str.maketrans(RESPELLINGS))
            for code in (known & {*codes}) - pictographs:
                mapping[chr(code)] = " " + folded if code in fractions else folded  # "5½" is not "51/2"
    classes = {
        "letter": letters - unspaced,
        "mark": marks,
        "word": (letters - unspaced) | marks,
        "unspaced": unspaced,
        "pictograph": pictographs,
        "ignored": ignored,
    }
    return {
        "classes": {name: as_ranges(codes) for name, codes in classes.items()},
        "map": dict(sorted((mapping | RESPELLINGS).items())),
    }


if __name__ == "__main__":
    table = json.dumps(build(Path(sys.argv[1])), indent=0)
    (Path(__file__).parents[1] / "lib/clausewise/data/characters.json").write_text(
        table + "\n", encoding="ascii"
    )
