"""JSON and JSON Lines, a record at a time."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from tfsent.data.cells import Row
from tfsent.data.formats import label_studio
from tfsent.data.formats.decoding import BLOCK, MOST_CHARACTERS, Text
from tfsent.data.formats.header import table_of
from tfsent.data.formats.table import SAMPLE_ROWS, Table
from tfsent.data.names import KNOWN, name_key
from tfsent.data.options import ReadOptions
from tfsent.errors import TfsentError

LOADED_WHOLE = 4_000_000
"""Characters. Unlike ijson, `json` takes the NaN and the lone surrogates that Python writes."""
_parse = json.JSONDecoder(strict=False).raw_decode


def recognises(head: str, suffix: str) -> bool:
    """Plain lines may open with a bracket too, as Weibo's `[哈哈]` does."""
    if suffix in (".json", ".jsonl", ".ndjson"):
        return True
    return bool(re.match(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[?\s*"[^"\n]*"\s*,', head))


def read(text: Text, again: Text | None, options: ReadOptions) -> Table:
    """Any record may bring a new key, so a file that can be read `again` is read twice."""
    return read_records(_records(text), options, keys_of(_records(again)) if again else None)


def _records(text: Text) -> Iterator[Any]:
    by_line = re.match(
        r'\s*(\{[^\n]*\},?\s*\n\s*\{|\[[^\n]*\],?\s*\n\s*\[|"[^\n]*"\s*\n)', text.head
    )
    values = _lines(text) if by_line else _document(text)
    first = list(islice(values, 2))
    if len(first) == 1 and isinstance(first[0], dict) and not label_studio.is_task(first[0]):
        values = iter(_unwrap(first[0]))
        first = list(islice(values, 1))
    values = chain(first, values)
    if first and label_studio.is_task(first[0]):
        return label_studio.records(values)
    return values


def _broken(place: str, error: Exception) -> TfsentError:
    cause = getattr(error, "msg", None) or str(error).partition("\n")[0][:60].rstrip(".")
    return TfsentError(f"the JSON {place} is broken ({cause}). Mend it, or save a record a line.")


def _lines(text: Text) -> Iterator[Any]:
    for number, line in enumerate(text.lines(), 1):
        while line := line.strip(", \t\r\n\x1a"):
            try:
                value, end = _parse(line)
            except (ValueError, RecursionError) as error:
                raise _broken(f"at line {number}", error) from error
            yield value
            line = line[end:]


def _document(text: Text) -> Iterator[Any]:
    """The items of an array, or else each value at the top."""
    start = text.read(LOADED_WHOLE)
    is_all, start = len(start) < LOADED_WHOLE, start.lstrip("\ufeff")
    is_array = start.lstrip().startswith("[")
    if is_all and start.strip():
        try:
            value = json.loads(start, strict=False)
            return iter(value if is_array else [value])
        except (ValueError, RecursionError) as error:
            if getattr(error, "msg", "") != "Extra data":
                raise _broken(f"at line {getattr(error, 'lineno', 1)}", error) from error
    blocks = (start[at : at + BLOCK] for at in range(0, len(start), BLOCK))
    blocks_after = iter(lambda: text.read(BLOCK), "")
    return _streamed(chain(blocks, blocks_after), is_array) if start.strip() else iter(())


def _streamed(blocks: Iterable[str], is_array: bool) -> Iterator[Any]:
    import ijson

    values, count, pending = ijson.sendable_list(), 0, 0
    parser = ijson.items_coro(values, "item" * is_array, use_float=True, multiple_values=True)
    try:
        for block in blocks:
            parser.send(block.encode())
            count, pending = count + len(values), 0 if values else pending + len(block)
            if pending > MOST_CHARACTERS:
                raise TfsentError(
                    f"a JSON record has over {MOST_CHARACTERS:,} characters. Save a record a line."
                )
            yield from values
            values.clear()
        parser.close()
    except (ijson.JSONError, UnicodeDecodeError) as error:
        raise _broken(f"in record {count + len(values) + 1:,}", error) from error
    yield from values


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
        if any(name_key(key) in KNOWN for key in parts):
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
    if inner and not any(name_key(key) in KNOWN for key in document):
        return _unwrap(max(inner, key=lambda value: len(str(value))))
    return [document]


def keys_of(records: Iterable[Any]) -> list[str]:
    keys: dict[str, Any] = {}
    for record in records:
        if isinstance(record, dict):
            keys |= record
    return list(keys)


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
            yield list(map(record.get, keys))

    return Table(keys, rows())
