"""A text a row with its terms in a list, as JSON Lines and labelling tools have them."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from copy import replace
from typing import Any

from tfsent.data import names
from tfsent.data.cells import DISPUTED, UNANNOTATED, Row, as_text, filled
from tfsent.data.formats.table import Table
from tfsent.data.names import name_key
from tfsent.data.options import ReadOptions
from tfsent.data.places import Mark, MarkedRow
from tfsent.errors import TfsentError

_TERM = ("term", "aspect", "target", "text")
_START, _END = ("start", "from", "start_offset"), ("end", "to", "end_offset")
_LABEL = ("label", "labels", "polarity", "sentiment")
_LIST = re.compile(r"\s*\[\s*([\]{]|[\[(]\d)")
_MOST_CHARACTERS = 100_000


def terms_column(table: Table, options: ReadOptions) -> int | None:
    """The column that lists labelled terms, unless another has the labels that are meant."""
    keys = [name_key(name) for name in table.names or [""] * table.width]
    for index in sorted(range(table.width), key=lambda at: keys[at] not in names.ASPECT):
        lists = (_listed(row[index]) for row in table.sample if index < len(row))
        if any(_entry(entries[0]) for entries in lists if entries):
            others = set(keys[:index] + keys[index + 1 :]) & (
                names.LABEL | names.CLASS | names.RATING
            )
            is_named = keys[index] in names.ASPECT and not options.ignore_aspects
            has_rival = options.label_column or options.multi_label or (others and not is_named)
            return index if options.spans or not has_rival else None
    return None


def unnested(table: Table, index: int, options: ReadOptions) -> tuple[Table, ReadOptions]:
    """A row a term, or one with no term for a text that has none, and how to read them."""
    width, header = table.width, table.names or [""] * table.width

    def rows() -> Iterator[Row]:
        for number, row in enumerate(table.rows, 1):
            row = [*row, *[""] * (width - len(row))]
            if as_text(row[index]) in (DISPUTED, UNANNOTATED):
                table.skipped[row[index]] += 1
                continue
            entries = _listed(row[index]) if filled([row[index]]) else []
            terms = list(filter(None, map(_entry, entries or ())))
            if entries is None or len(terms) < len(entries) or len(row) > width:
                raise TfsentError(
                    f"record {number} has {as_text(row[index])[:80]} for its terms. Give a list"
                    ' such as [{"term": "fan", "start": 4, "end": 7, "label": "negative"}].'
                )
            for term, start, end, label in terms or [("", None, None, "")]:
                cells = [*row[:index], term, *row[index + 1 :], label]
                yield MarkedRow(cells, Mark.of(start, end, number))

    options = replace(options, aspect_column=str(index + 1), label_column=str(width + 1))
    return Table([*header, "label"], rows(), "term", table.notes, table.skipped), options


def _listed(cell: Any) -> list[Any] | None:
    """In a CSV file the list is text, as JSON or as pandas writes it."""
    if isinstance(cell, str) and _LIST.match(cell) and len(cell) < _MOST_CHARACTERS:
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
    says_which = None not in (start, end) or not entry.keys().isdisjoint(_TERM)
    return (as_text(term).strip(), start, end, label) if says_which else None
