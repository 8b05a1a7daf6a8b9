"""Rows under a header: the one shape that every format is read into."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, Literal

from tfsent.data import cells
from tfsent.data.cells import Row, as_text, filled, name_key, share
from tfsent.data.options import ReadOptions

SAMPLE_ROWS = 500
TITLE_ROWS = 30


@dataclass
class Table:
    names: list[str] | None
    """The header, if there is one."""
    rows: Iterator[Row]
    """Every row below the header. They may be ragged."""
    separator: str | None = None
    """What rejoins a text that was split for want of quotes."""
    aspect_kind: Literal["term", "category"] | None = None
    notes: list[str] = field(default_factory=list)
    width: int = 0
    sample: list[Row] = field(init=False)
    """The first rows that hold anything. `rows` still yields them."""

    def __post_init__(self) -> None:
        head = list(islice(self.rows, SAMPLE_ROWS))
        self.rows = chain(head, self.rows)
        self.sample = [row for row in head if filled(row)]
        self.width = self.width or len(self.names or max(head, key=len, default=[""])) or 1


def column(rows: Iterable[Row], index: int) -> list[Any]:
    return [row[index] for row in rows if index < len(row)]


def table_of(rows: Iterable[Row], options: ReadOptions) -> Table:
    """Find the header of a grid, and drop the title above it."""
    rows = iter(rows)
    head = list(islice(rows, SAMPLE_ROWS))
    at = find_header(head, options)
    if at is None:
        return Table(None, chain(head, rows))
    titles = sum(bool(filled(row)) for row in head[:at])
    return Table(
        [as_text(cell).strip().lstrip("\ufeff") for cell in head[at]],
        chain(head[at + 1 :], rows),
        notes=[f"Passed over {titles} title row(s) above the header."] if titles else [],
    )


def known_names(row: Row, options: ReadOptions) -> int:
    """How many of the cells are column names that are usual, or that the user gave."""
    given = (options.text_column, options.label_column, options.aspect_column)
    known = cells.KNOWN_NAMES | {name_key(n) for n in given if n and not str(n).isdecimal()}
    return len({name_key(cell) for cell in filled(row)} & known - {""})


def find_header(head: list[Row], options: ReadOptions) -> int | None:
    """The index of the header. In doubt a row is data, so that no text is lost."""
    top = [(at, row) for at, row in enumerate(head) if filled(row)][:TITLE_ROWS]
    if not top:
        return None
    usual = Counter(len(filled(row)) for row in head if filled(row)).most_common(1)[0][0]
    full = [(at, row) for at, row in top if len(filled(row)) >= min(max(usual - 1, 2), 3)]
    for at, row in top:
        if known_names(row, options) >= 2:
            return at
        if sum(any(map(cells.is_polar, above)) for above in head[: at + 1]) >= 2:
            break
    lone = next((at for at, row in top[:6] if _lone_name(head, at, options)), None)
    if full and _heads(full[0][1], head[full[0][0] + 1 :], options, named_only=lone is not None):
        return full[0][0]
    return lone


def _lone_name(head: list[Row], at: int, options: ReadOptions) -> bool:
    """Whether the row is the header of one column: first, or below a gap or a comment."""
    above = filled(head[at - 1]) if at else []
    is_name = len(filled(head[at])) == 1 and bool(known_names(head[at], options))
    return is_name and (not above or above[0].startswith(("#", "```")))


def _heads(row: Row, below: list[Row], options: ReadOptions, named_only: bool) -> bool:
    """Whether the row is unlike the rows below it, as a header is."""
    names = filled(row)
    if names == [str(number) for number in range(len(names))]:
        return True  # how pandas saves unnamed columns
    # One label beside a name may be data; several are the names of probability columns.
    if (
        known_names(row, options)
        and sum(cells.is_polar(n) or cells.is_number(n) for n in names) != 1
    ):
        return True
    if named_only or any(len(n) > 40 or cells.is_number(n) or n[-1] in "。！!" for n in names):
        return False
    for index, name in enumerate(row):
        values = filled(column(below, index))
        if not values or not filled([name]) or not cells.spelling(name):
            continue
        if share([cells.is_number(value) for value in values]) > 0.9:
            return True
        if cells.is_polar(name) or as_text(name).strip() in values:
            return False
        if share([cells.is_polar(value) for value in values]) > 0.9:
            return True
        if len(values) >= 10 and min(Counter(values).values()) > 1:
            return True
    return False
