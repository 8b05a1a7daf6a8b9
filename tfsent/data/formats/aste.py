"""ASTE triplets: `The fan is loud .####[([1], [3], 'NEG')]`, with the places of words."""

import ast
import re
from collections.abc import Iterator

from tfsent.data.cells import Row
from tfsent.data.formats.table import ASPECT_COLUMNS, Table
from tfsent.data.places import spaced_row, start_of
from tfsent.errors import TfsentError


def recognises(lines: list[str]) -> bool:
    return any(re.search(r"####\s*\[\s*[(\[]\s*[(\[]\s*-?\d", line) for line in lines[:10])


def read(lines: Iterator[str]) -> Table:
    return Table(ASPECT_COLUMNS, _rows(lines), "term")


def _rows(lines: Iterator[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        text, _, triplets = line.strip().rpartition("####")
        words = text.split()
        try:
            # An aspect is listed once for each opinion of it. -1 stands for an implied one.
            found = {(at[0], at[-1], label): None for at, _, label in ast.literal_eval(triplets)}
            terms = [
                (
                    start_of(words, first) if first >= 0 else None,
                    " ".join(words[at] for at in range(max(first, 0), last + 1)),
                    label,
                )
                for first, last, label in found
            ]
        except (ValueError, SyntaxError, TypeError, LookupError) as error:
            raise TfsentError(
                f"line {number} does not end in triplets that point to its words,"
                " such as ####[([1], [3], 'POS')]. Mend it."
            ) from error
        for start, term, label in terms or [(None, "", "")]:
            yield spaced_row(" ".join(words), start, term, label)
