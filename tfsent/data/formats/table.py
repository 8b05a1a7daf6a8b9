"""Rows under a header: the one shape that every format is read into."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, groupby, islice
from typing import Any, Literal

from tfsent.data.cells import Row, filled

SAMPLE_ROWS = 500
ASPECT_COLUMNS = ["text", "aspect", "label"]


class Overfull(list[Any]):
    """A line with more cells than its table has columns."""

    line: int
    separator: str


@dataclass
class Table:
    names: list[str] | None
    """The header, if there is one."""
    rows: Iterator[Row]
    """Every row but the header. They may be ragged."""
    aspect_kind: Literal["term", "category"] | None = None
    notes: dict[str, str] = field(default_factory=dict)
    """By topic. A reader may add to them until its last row is read."""
    skipped: Counter[str] = field(default_factory=Counter)
    width: int = 0
    sample: list[Row] = field(init=False)
    """The first rows that hold anything. `rows` still yields them."""

    def __post_init__(self) -> None:
        head = list(islice(self.rows, SAMPLE_ROWS))
        self.rows = chain(head, self.rows)
        self.sample = [row for row in head if filled(row)]
        self.width = self.width or len(self.names or max(head, key=len, default=[""])) or 1


def texts_once(table: Table) -> Table:
    """A format of aspects has a row for each of a text's, which a reader of texts does not want."""
    if table.aspect_kind is None:
        return table
    rows = ([text] for text, _ in groupby(row[0] for row in table.rows))
    return Table(["text"], rows, notes=table.notes, skipped=table.skipped)


def column(rows: Iterable[Row], index: int) -> list[str]:
    """The cells that hold anything."""
    return filled([row[index] for row in rows if index < len(row)])
