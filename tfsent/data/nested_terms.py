"""A text a row with its terms in a list, as JSON Lines and labelling tools have them."""

import ast
import json
from collections.abc import Iterator
from contextlib import suppress
from copy import replace
from typing import Any

from tfsent.data.cells import Row, as_text, filled
from tfsent.data.formats.table import Table
from tfsent.data.options import ReadOptions
from tfsent.data.places import Mark, MarkedRow
from tfsent.errors import TfsentError

_TERM = ("term", "aspect", "target", "text")
_START, _END = ("start", "from", "start_offset"), ("end", "to", "end_offset")
_LABEL = ("label", "labels", "polarity", "sentiment")
_MOST_CHARACTERS = 100_000


def terms_column(table: Table, options: ReadOptions) -> int | None:
    """The first column that lists labelled terms, unless the flags ask for other labels."""
    if (options.label_column or options.multi_label) and not options.spans:
        return None
    for index in range(table.width):
        lists = (_listed(row[index]) for row in table.sample if index < len(row))
        if any(_entry(entries[0]) for entries in lists if entries):
            return index
    return None


def unnested(table: Table, index: int, options: ReadOptions) -> tuple[Table, ReadOptions]:
    """A row a term, or one with no term for a text that has none, and how to read them."""
    width, names = table.width, table.names or [""] * table.width

    def rows() -> Iterator[Row]:
        for number, row in enumerate(table.rows, 1):
            row = [*row, *[""] * (width - len(row))]
            entries = _listed(row[index]) if filled([row[index]]) else []
            terms = [term for entry in entries or () if (term := _entry(entry))]
            if entries is None or len(terms) < len(entries) or len(row) > width:
                raise TfsentError(
                    f"record {number} has {as_text(row[index])[:80]} for its terms. Give a list"
                    ' such as [{"term": "fan", "start": 4, "end": 7, "label": "negative"}].'
                )
            for term, start, end, label in terms or [("", None, None, "")]:
                cells = [*row[:index], term, *row[index + 1 :], label]
                yield MarkedRow(cells, Mark.of(start, end, number))

    flat = [*names[:index], "aspect", *names[index + 1 :], "label"]
    columns = {"aspect_column": str(index + 1), "label_column": str(width + 1)}
    return Table(flat, rows(), "term", table.notes, table.skipped), replace(options, **columns)


def _listed(cell: Any) -> list[Any] | None:
    """In a CSV file the list is text, as JSON or as pandas writes it."""
    if isinstance(cell, str) and cell.lstrip()[:1] == "[" and len(cell) < _MOST_CHARACTERS:
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return _listed(parse(cell.strip()))
    cell = cell.tolist() if hasattr(cell, "tolist") else cell
    return list(cell) if isinstance(cell, list | tuple) else None


def _entry(entry: Any) -> tuple[str, Any, Any, Any] | None:
    """Its term, start, end and label. It may lack the term or the place."""
    if isinstance(entry, list | tuple) and len(entry) == 3:
        entry = dict(zip(("start", "end", "label"), entry, strict=True))
        if not (
            type(entry["start"]) is type(entry["end"]) is int and entry["start"] < entry["end"]
        ):
            return None
    if not isinstance(entry, dict) or entry.keys().isdisjoint(_LABEL):
        return None
    term, start, end, label = (
        next((entry[key] for key in keys if key in entry), None)
        for keys in (_TERM, _START, _END, _LABEL)
    )
    return (as_text(term), start, end, label) if term or None not in (start, end) else None
