"""Open a file as a table. Its content tells the format; its name is only a hint."""

from contextlib import ExitStack
from pathlib import Path

from tfsent.data import aspect_formats, delimited, json_records, workbooks
from tfsent.data.decoding import decode, lines_of
from tfsent.data.options import ReadOptions
from tfsent.data.streams import open_bytes
from tfsent.data.table import Table


def bare_name(path: Path) -> Path:
    """The file's name without `.gz` or `.xz`."""
    return Path(path.stem if path.suffix.lower() in (".gz", ".xz") else path.name)


def open_table(path: Path, options: ReadOptions, stack: ExitStack, labelled: bool) -> Table:
    """Unless `labelled`, a line is split only on clear signs of a table."""
    data = open_bytes(path, stack)
    if data.head.startswith((workbooks.ZIP, workbooks.OLE)):
        return workbooks.read_workbook(data.readall(), options)
    head, stream = decode(data, options.encoding)
    suffix = bare_name(path).suffix.lower()
    if aspect_formats.is_xml(head, suffix):
        return aspect_formats.read_semeval(stream, options.categories)
    if json_records.is_json(head, suffix):
        names = None
        if path.is_file():  # any record may bring a new key
            again = decode(open_bytes(path, stack), options.encoding)
            names = json_records.keys_of(json_records.records_of(*again))
        return json_records.read_records(json_records.records_of(head, stream), options, names)
    if aspect_formats.is_three_line(head):
        return aspect_formats.read_three_line(lines_of(stream))
    if delimited.is_fasttext(head):
        return delimited.read_fasttext(lines_of(stream))
    return delimited.read_delimited(head, lines_of(stream), suffix, options, labelled)
