from typing import NamedTuple


class Options(NamedTuple):
    table: str
    column: str
    output_column: str
    reasons: bool
