"""JSON and JSON Lines, a record at a time."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, TextIO

from tfsent.data.cells import KNOWN_NAMES, Row, name_key
from tfsent.data.decoding import MOST_CHARACTERS
from tfsent.data.options import ReadOptions
from tfsent.data.streams import HEAD_BYTES
from tfsent.data.table import SAMPLE_ROWS, Table, table_of
from tfsent.errors import TfsentError

_BETWEEN = re.compile(r"[\s,\]\ufeff]*")
_DECODER = json.JSONDecoder(strict=False)


def is_json(head: str, suffix: str) -> bool:
    """Plain lines may open with a bracket too, as Weibo's `[哈哈]` does."""
    if suffix in (".json", ".jsonl", ".ndjson"):
        return True
    return bool(re.match(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[?\s*"[^"\n]*"\s*,', head))


def records_of(head: str, stream: TextIO) -> Iterator[Any]:
    values = _values(stream, in_array=_is_one_array(head))
    first = list(islice(values, 2))
    if len(first) == 1 and isinstance(first[0], dict):
        return iter(_unwrap(first[0]))
    return chain(first, values)


def _is_one_array(head: str) -> bool:
    """Rather than JSON Lines with an array on each line."""
    return head.lstrip().startswith("[") and not re.match(r"\s*\[[^\n]*\]\s*\n\s*\[", head)


def _values(stream: TextIO, in_array: bool) -> Iterator[Any]:
    text, lines_before, ended = stream.read(HEAD_BYTES), 0, False
    at = text.index("[") + 1 if in_array else 0
    while True:
        at = gap.end() if (gap := _BETWEEN.match(text, at)) else at
        try:
            value, end = _DECODER.raw_decode(text, at)
            if end < len(text) or ended:
                yield value
                at = end
                continue
        except (ValueError, RecursionError) as error:
            if ended and at == len(text) and (not in_array or text.rstrip().endswith("]")):
                return
            if ended or len(text) - at > MOST_CHARACTERS:
                line = lines_before + text.count("\n", 0, getattr(error, "pos", at)) + 1
                size = "" if ended else f", or a record of over {MOST_CHARACTERS:,} characters"
                raise TfsentError(
                    f"the JSON at line {line} is broken{size}. Mend it, or save a record a line."
                ) from error
        more = stream.read(max(HEAD_BYTES, len(text) - at))
        if not (ended := not more):
            lines_before += text.count("\n", 0, at)
            text, at = text[at:] + more, 0


def _unwrap(document: dict[str, Any]) -> Iterable[Any]:
    """The records of a file that is one object, in the layouts of pandas and of web APIs."""
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return [document["columns"], *document["data"]]
    parts = {
        key: list(value.values()) if isinstance(value, dict) else value
        for key, value in document.items()
        if isinstance(value, list | dict) and value
    }
    nested = [key for key, part in parts.items() if isinstance(part[0], list | dict)]
    if len(parts) == len(document) and not nested:
        if any(name_key(key) in KNOWN_NAMES for key in parts):
            if len({len(part) for part in parts.values()}) > 1:
                raise TfsentError("its columns differ in length. Save a record a line.")
            return (dict(zip(parts, r, strict=True)) for r in zip(*parts.values(), strict=True))
        if all(isinstance(value, dict) for value in document.values()):
            return document.values()
        return ({"text": text, "label": key} for key, part in parts.items() for text in part)
    lists = [key for key in nested if isinstance(document[key], list)]
    if len(lists) > 1:
        raise TfsentError(f"it holds several lists, {lists}. Save the one to read on its own.")
    if lists:
        return document[lists[0]]
    inner = [value for value in document.values() if isinstance(value, dict)]
    if inner and not any(name_key(key) in KNOWN_NAMES for key in document):
        return _unwrap(max(inner, key=lambda value: len(str(value))))
    return [document]


def keys_of(records: Iterable[Any]) -> list[str]:
    return list(dict.fromkeys(key for r in records if isinstance(r, dict) for key in r))


def read_records(
    records: Iterator[Any], options: ReadOptions, names: list[str] | None = None
) -> Table:
    """`names` are the keys of all records, if the caller could look ahead for them."""
    head = list(islice(records, 20 * SAMPLE_ROWS))
    records = chain(head, records)
    if not any(isinstance(record, dict) for record in head):
        if any(isinstance(record, list) for record in head):
            return table_of((r if isinstance(r, list) else [r] for r in records), options)
        return Table(["text"], ([record] for record in records))
    keys = names or keys_of(head)
    expected = set(keys)

    def rows() -> Iterator[Row]:
        for number, record in enumerate(records, 1):
            record = {} if record is None else record
            if not isinstance(record, dict):
                raise TfsentError(f"record {number} is not a JSON object like the rest. Mend it.")
            if not record.keys() <= expected:
                raise TfsentError(f"record {number} has a new key. Give a file, not a pipe.")
            yield [record.get(key) for key in keys]

    return Table(keys, rows())
