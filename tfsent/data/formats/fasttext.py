"""fastText's lines: a text, with `__label__` before each of its labels."""

import re
from collections.abc import Iterator

from tfsent.data.cells import Row, share
from tfsent.data.formats.table import Table

_LABEL = re.compile(r"(?<![^\s,])__label__([^\s,]+)(?:\s*,(?=\s))?")
_FIRST_OR_LAST = re.compile(r"^__label__[^\s,]+\s|\s__label__\S+$")


def recognises(lines: list[str]) -> bool:
    marked = share([bool(_FIRST_OR_LAST.search(line)) for line in lines]) > 0.5
    return marked and ("__label__" in lines[0] or "\t" not in lines[0])


def read(lines: Iterator[str]) -> Table:
    return Table(["text", "label"], map(_row, lines))


def _row(line: str) -> Row:
    labels = sorted(set(_LABEL.findall(line)))
    return [_LABEL.sub("", line).strip(), labels if len(labels) > 1 else "".join(labels)]
