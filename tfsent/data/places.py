"""Where in its text a file says that a term is."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from tfsent.data.cells import as_number, unspaced
from tfsent.runtime.mentions import Place, mentions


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


def spaced_row(text: str, start: int | None, term: str, label: Any) -> MarkedRow:
    """Of a benchmark's text, in which spaces part the tokens and `term` is at `start`."""
    plain, term = unspaced(text, term)
    mark = Mark(respaced(start, text, plain)) if start is not None and term else Mark()
    return MarkedRow([plain, term, label], mark)


def respaced(at: int, text: str, other: str) -> int:
    """Where the character `text[at]` is in a text that differs only in its spaces."""
    if other == text:
        return at
    visible = [index for index, char in enumerate(other) if not char.isspace()]
    return visible[len("".join(text[:at].split()))]


def start_of(words: Sequence[str], index: int) -> int:
    """In the words joined by spaces."""
    return sum(map(len, words[:index])) + index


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


def alone(text: str, term: str, place: Place | None) -> str:
    """The text with the term's other mentions blanked, since a model reads all that it is given."""
    found = mentions(text, term) if place else []
    others = [(a, b) for a, b in found if place and (b <= place[0] or a >= place[1])]
    if len(others) in (
        0,
        len(found),
    ):  # A place inside a word is no mention, so it could not stand.
        return text
    chars = list(text)
    for start, end in others:
        chars[start:end] = " " * (end - start)
    return "".join(chars)
