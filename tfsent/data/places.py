"""Where in its text a file says that a term is."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from tfsent.data.cells import as_number

type Place = tuple[int, int]
"""A start and an exclusive end, in code points."""


class Mark(NamedTuple):
    """What a file says of a term's place, right or wrong."""

    start: int | None = None
    end: int | None = None
    record: int | None = None
    """Which text of the file it is in. Without this, rows with the same text are of one."""

    @classmethod
    def of(cls, start: Any, end: Any, record: int | None = None) -> "Mark":
        numbers = as_number(start), as_number(end)
        first, last = (int(x) if x.is_integer() and x >= 0 else None for x in numbers)
        return cls(first, last, record)


class MarkedRow(list[Any]):
    """A row of a format that gives places. They are no column, so no output gains one."""

    def __init__(self, cells: Iterable[Any], mark: Mark) -> None:
        super().__init__(cells)
        self.mark = mark


def stated_place(text: str, term: str, mark: Mark) -> Place | None:
    """Where the mark points, if the term is there. Tools count code points, UTF-16 or bytes."""
    if mark.start is None:
        return None
    if not term:
        inside = text[mark.start : mark.end] if (mark.end or 0) <= len(text) else ""
        start = mark.start + len(inside) - len(inside.lstrip())
        return (start, start + len(inside.strip())) if mark.end and inside.strip() else None
    for start in _readings(text, mark.start):
        while text[start : start + 1].isspace():
            start += 1
        if text[start : start + len(term)].lower() == term.lower():
            return start, start + len(term)
    return None


def _readings(text: str, offset: int) -> Iterator[int]:
    yield offset
    for encoding, size in (("utf-16-le", 2), ("utf-8", 1)):
        yield len(text.encode(encoding, "replace")[: size * offset].decode(encoding, "ignore"))


def occurrences(text: str, term: str) -> list[Place]:
    """In any case and spacing. As whole words, if any are."""
    pattern = r"\s*".join(map(re.escape, term.split()))
    places = [found.span() for found in re.finditer(pattern, text, re.I)] if pattern else []
    return [(a, b) for a, b in places if not (_splits(text, a) or _splits(text, b))] or places


def _splits(text: str, at: int) -> bool:
    pair = text[max(at - 1, 0) : at + 1]
    return len(pair) == 2 and pair.isalnum() and max(pair) < "\u2e00"
