"""Several labels to a text."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from tfsent.data.cells import as_text, folded, spelling
from tfsent.errors import TfsentError

MOST_CLASSES = 1000
_SEPARATORS = "[,;|，；、\n]"
_WEAK_SEPARATORS = (r"[/+]", r"\s")
"""Names hold these too, so they separate only labels that also occur alone."""
_MARKS = {"1": 1, "true": 1, "0": 0, "false": 0}


def refusal(sign: str) -> TfsentError:
    return TfsentError(
        f"it seems to have several labels to a text: {sign}. Give --multi-label to read it so,"
        " or --no-multi-label for one class a text."
    )


def refuse_combinations(labels: Iterable[str]) -> None:
    """A comma in a class's name is no sign by itself; the same part in another label is."""
    parts = _parts_of(set(labels))
    uses = Counter(part for found in parts.values() for part in set(map(folded, found)))
    for label, found in parts.items():
        if len(found) > 1 and (label[0] == "[" or any(uses[folded(part)] > 1 for part in found)):
            raise refusal(f"{label[:60]!r} combines labels")


def refuse_many_classes(count: int) -> None:
    if count > MOST_CLASSES:
        raise TfsentError(
            f"The data has {count:,} different labels; the limit is {MOST_CLASSES:,}. "
            "Name the column of classes with --label-column."
        )


def matrix_of(cells: Sequence[Any]) -> tuple[list[str], np.ndarray]:
    """Every label that the cells hold, and [cells, labels] of 0 and 1."""
    texts = list(map(as_text, cells))
    parts = _parts_of(set(texts))
    labels = sorted({part for found in parts.values() for part in found})
    refuse_many_classes(len(labels))
    position = {label: index for index, label in enumerate(labels)}
    matrix = np.zeros((len(texts), len(labels)), np.float32)
    for row, text in enumerate(texts):
        matrix[row, [position[part] for part in parts[text]]] = 1
    return labels, matrix


def mark(cell: Any) -> float:
    """What a cell of a column per label says: 1, 0, or NaN if neither. A blank is 0."""
    return _MARKS.get(spelling(cell).casefold() or "0", np.nan)


def _parts_of(cells: set[str]) -> dict[str, list[str]]:
    separators, alone = _SEPARATORS, {cell.strip() for cell in cells} - {""}
    for weak in _WEAK_SEPARATORS:
        pieces = ([piece.strip() for piece in re.split(weak, cell)] for cell in alone)
        if any(len(found) > 1 and alone.issuperset(found) for found in pieces):
            separators += f"|{weak}"
    return {
        cell: list(filter(None, map(spelling, _split(cell, separators)))) for cell in sorted(cells)
    }


def _split(cell: str, separators: str) -> Iterable[Any]:
    if (cell := cell.strip()).startswith("[") and cell.endswith("]"):
        with suppress(ValueError, SyntaxError, TypeError):
            # NumPy prints a list without commas.
            return list(ast.literal_eval(re.sub(r"'\s+'", "','", cell)))
        return re.split(f"{separators}| ", cell[1:-1])
    return re.split(separators, cell)
