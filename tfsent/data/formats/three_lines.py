"""Three lines an example: a text with `$T$` in place of the aspect, the aspect, and the label."""

from collections.abc import Iterator
from itertools import batched

from tfsent.data.cells import Row
from tfsent.data.formats.table import ASPECT_COLUMNS, Table
from tfsent.data.places import spaced_row
from tfsent.errors import TfsentError


def recognises(lines: list[str]) -> bool:
    return len(lines) >= 3 and "$T$" in lines[0] and "$T$" not in lines[1] + lines[2]


def read(lines: Iterator[str]) -> Table:
    numbered = ((number, line.strip()) for number, line in enumerate(lines, 1) if line.strip())
    return Table(ASPECT_COLUMNS, map(_row, batched(numbered, 3, strict=False)), "term")


def _row(example: tuple[tuple[int, str], ...]) -> Row:
    text, *rest = (line for _, line in example)
    if len(rest) < 2 or "$T$" in "".join(rest):
        raise TfsentError(
            f"the example at line {example[0][0]} is not three lines. "
            "Give it a text with $T$, an aspect and a label."
        )
    start = text.index("$T$") if text.count("$T$") == 1 else None
    return spaced_row(text.replace("$T$", rest[0]), start, *rest)
