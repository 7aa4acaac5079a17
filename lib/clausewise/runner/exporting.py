"""`clausewise export`: a rule file as SQL or JavaScript."""

import sys
from pathlib import Path

from clausewise._utils.files import replacing
from clausewise.adapters.loading import load_book


def export_file(rules: Path, target: str, output: Path | None, **names: str) -> None:
    """Write the export in UTF-8, to a file or to standard output. `names` are those of `RuleBook.export`."""
    if output and output.suffix.lower() in (".yaml", ".yml", ".xlsx", ".clausewise"):
        raise ValueError(f"--output {output} names a model. Choose a .sql or .mjs file.")
    content = load_book(rules).export(target, **names).encode()
    if output is None:
        sys.stdout.buffer.write(content)
    else:
        with replacing(output) as scratch:
            scratch.write_bytes(content)
