"""Open a file as a table. Its content tells the format; its name is only a hint."""

from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from tfsent.data.cells import filled
from tfsent.data.formats import (
    aste,
    atepc,
    delimited,
    fasttext,
    json_records,
    parquet,
    semeval,
    three_lines,
    workbook,
)
from tfsent.data.formats.decoding import Text
from tfsent.data.formats.streams import open_bytes
from tfsent.data.formats.table import Table
from tfsent.data.options import ReadOptions


def bare_name(path: Path) -> Path:
    """The file's name without `.gz` or `.xz`."""
    return Path(path.stem if path.suffix.lower() in (".gz", ".xz") else path.name)


def open_table(path: Path, options: ReadOptions, stack: ExitStack, labelled: bool) -> Table:
    """Unless `labelled`, a line is split only on clear signs of a table."""
    data, suffix = open_bytes(path, stack), bare_name(path).suffix.lower()
    if data.head.startswith(workbook.SIGNATURES):
        return workbook.read(data.readall(), options)
    if data.head.startswith(parquet.SIGNATURES):
        return parquet.read(path if path.is_file() and not data.packed else data.readall())
    text = Text(data, options.encoding)
    first_lines = filled(list(islice(text.lines([text.head]), 50)))
    by_line = [r for r in (aste, atepc, three_lines, fasttext) if r.recognises(first_lines)]
    if semeval.recognises(text.head, suffix):
        table = semeval.read(text.read(), options)
    elif json_records.recognises(text.head, suffix):
        again = Text(open_bytes(path, stack), options.encoding) if path.is_file() else None
        table = json_records.read(text, again, options)
    elif by_line:
        table = by_line[0].read(text.lines())
    else:
        table = delimited.read(text, suffix, options, labelled)
    text.notes |= table.notes
    table.notes = text.notes  # Decoding adds to them as it goes.
    return table
