"""Which row of a grid is its header, and which rows above that are titles."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain, islice

from tfsent.data import cells, names
from tfsent.data.cells import Kind, Row, as_text, filled, mostly
from tfsent.data.formats.table import SAMPLE_ROWS, Table, column
from tfsent.data.names import name_key
from tfsent.data.options import ReadOptions
from tfsent.errors import TfsentError


def table_of(rows: Iterable[Row], options: ReadOptions) -> Table:
    rows = iter(rows)
    head = list(islice(rows, SAMPLE_ROWS))
    at, sure = find_header(head, options)
    if at is None:
        return Table(None, chain(head, rows))
    if not sure:
        raise TfsentError(
            f"its first row, {_shown(head[at])}, could be a header or data. "
            "Say which with --header or --no-header."
        )
    body, above = head[at + 1 :], [row for row in head[:at] if filled(row)]
    kinds = _kinds(body, len(head[at])) if above else []
    data = [row for row in above if _is_data(row, kinds)]
    notes = {}
    if titles := [row for row in above if row not in data]:
        notes["titles"] = f"Passed over {len(titles)} title row(s), from {_shown(titles[0])}."
    if data:
        notes["header"] = f"Read the {len(data)} row(s) above the header as data."
    header = [as_text(cell).strip().lstrip("\ufeff") for cell in head[at]]
    return Table(header, chain(data, body, rows), notes=notes)


def known_names(row: Row, options: ReadOptions, usual: set[str] = names.KNOWN) -> int:
    """How many of the cells are column names that are usual, or that the user gave."""
    given = {name_key(name) for name in options.columns() if name and not name.isdecimal()}
    return sum(key in usual or key in given for key in set(map(name_key, row)) - {""})


def find_header(head: list[Row], options: ReadOptions) -> tuple[int | None, bool]:
    """The index of the header, and whether that is beyond doubt."""
    top = [(at, row) for at, row in enumerate(head) if filled(row)]
    if not top or options.header is False:
        return None, True
    usual = Counter(len(filled(row)) for _, row in top).most_common(1)[0][0]
    first = next((at for at, row in top if len(filled(row)) >= min(max(usual - 1, 2), 3)), None)
    for at, row in top:
        if known_names(row, options) >= 2:
            others = [other for _, other in top if other != row]
            if at == first or not _is_data(row, _kinds(others, len(row))):
                return at, True
    lone = next((at for at, _ in top[:6] if _lone_name(head, at, options)), None)
    if lone is None and options.header:
        return top[0][0] if first is None else first, True
    if first is None:
        return lone, True
    verdict = _heads(head[first], head[first + 1 :], options, named_only=lone is not None)
    return (lone, True) if verdict is False else (first, bool(verdict))


def _shown(row: Row) -> str:
    return repr(", ".join(filled(row))[:60])


def _kinds(rows: list[Row], width: int) -> list[Kind]:
    return [Kind(column(rows, index)) for index in range(width)]


def _is_data(row: Row, kinds: list[Kind]) -> bool:
    """Whether the row spans the table, and has a label, an id or a date where the others do."""
    fits = any(cell in kind for cell, kind in zip(row, kinds, strict=False))
    return fits and len(filled(row)) >= max(sum(bool(kind.values) for kind in kinds) / 2, 2)


def _lone_name(head: list[Row], at: int, options: ReadOptions) -> bool:
    """Whether the row is the header of one column: first, or below a gap or a comment."""
    above = filled(head[at - 1]) if at else []
    is_name = len(filled(head[at])) == 1 and bool(known_names(head[at], options, names.TEXT))
    return is_name and (not above or above[0].startswith(("#", "```")))


def _heads(row: Row, below: list[Row], options: ReadOptions, named_only: bool) -> bool | None:
    """Whether the row is unlike the rows below it, as a header is. None if it may be either."""
    words = filled(row)
    if words == [str(number) for number in range(len(words))]:
        return True  # how pandas saves unnamed columns
    pairs = [(name, column(below, at)) for at, name in enumerate(row) if cells.spelling(name)]
    recurs = any(as_text(name).strip() in values for name, values in pairs)
    # One label beside a name may be data; several are the names of probability columns.
    marks = sum(cells.is_polar(word) or cells.is_number(word) for word in words)
    if known_names(row, options) and (marks > 1 or not (marks or recurs)):
        return True
    if named_only or recurs or any(name in Kind(values) for name, values in pairs):
        return False
    if any(len(word) > 40 or cells.is_number(word) or word[-1] in "。！!" for word in words):
        return False
    named = any(names.is_usual(word) for word in words)
    chatty = any(len(word.split()) > 3 or "，" in word or word[-1] == "." for word in words)
    if any(mostly(cells.is_number, v) or mostly(cells.is_polar, v) for _, v in pairs):
        return True if named or not chatty else None
    if named and not chatty:
        return True
    apart = any(len(values) >= 10 and min(Counter(values).values()) > 1 for _, values in pairs)
    return None if apart and not chatty else False
