"""Excel and OpenDocument workbooks. Cells keep their types."""

import io
import re
import zipfile
import zlib
from itertools import chain
from typing import Any

from tfsent.data import names
from tfsent.data.cells import filled, sentiment_of
from tfsent.data.formats.header import table_of
from tfsent.data.formats.streams import refuse_swelling
from tfsent.data.formats.table import Table
from tfsent.data.options import ReadOptions
from tfsent.errors import TfsentError

ZIP, OLE = SIGNATURES = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
FREE_CELLS, SPARSENESS = 5_000_000, 20
"""A sheet may span this many cells, or this many times the cells that it fills."""


def read(data: bytes, options: ReadOptions) -> Table:
    """Sheets named after sentiments are classes; else sheets like the main one continue it."""
    sheets = {name: rows for name, rows in _sheets(data).items() if rows}
    tables = {
        name: table_of(([_plain(cell) for cell in row] for row in rows), options)
        for name, rows in sheets.items()
    }
    if not tables:
        return Table(None, iter([]))

    def promise(name: str) -> tuple[bool, int]:
        keys = {names.name_key(column) for column in tables[name].names or ()}
        return bool(keys & names.TEXT), len(sheets[name])

    main = tables[max(tables, key=promise)]
    alike = {n: t for n, t in tables.items() if (t.names, t.width) == (main.names, main.width)}
    if len(alike) > 1 and main.width == 1 and all(sentiment_of(name, True) for name in alike):
        rows = ([*row, name] for name, table in alike.items() for row in table.rows)
        return Table(["text", "label"], rows)
    notes = main.notes
    if len(tables) > 1:
        notes["sheets"] = f"Of the sheets {list(tables)}, read {list(alike)}."
    return Table(main.names, chain(*(table.rows for table in alike.values())), notes=notes)


def _sheets(data: bytes) -> dict[str, list[list[Any]]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if data.startswith(ZIP):
            _refuse_oversized(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        merges = b"opendocument" not in data[:100]
        return {
            n: _grid(book.get_sheet_by_name(n, load_merged_cells=merges), merges) for n in shown
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise TfsentError(
            "it is damaged, locked, or an archive and not a workbook. Unpack it or save it again."
        ) from error


def _grid(sheet: Any, merges: bool) -> list[list[Any]]:
    """A cell that is merged down a column, as a shared label is, counts for each of its rows."""
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges if merges else ():
        for row in rows[top + 1 : bottom + 1] if left == right else ():
            if left < len(row) and filled(row):
                row[left] = rows[top][left]
    return rows


def _refuse_oversized(data: bytes) -> None:
    """A sheet is loaded as a full grid, so one far-off cell could take all memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        refuse_swelling(len(data), sum(member.file_size for member in archive.infolist()))
        for sheet in (archive.read(name) for name in archive.namelist() if "worksheets/" in name):
            letters = re.findall(rb' r="([A-Z]{1,3})\d+"[^>/]*>', sheet)
            last = max(set(letters), key=lambda name: (len(name), name), default=b"A")
            width = sum((letter - 64) * 26**place for place, letter in enumerate(last[::-1]))
            rows = re.findall(rb' r="[A-Z]{1,3}(\d{1,9})"[^>/]*>', sheet)
            height = max(map(int, set(rows)), default=1)
            if width * height > max(FREE_CELLS, SPARSENESS * len(letters)):
                raise TfsentError(
                    f"a sheet has {len(letters):,} cells, spread as far as column {last.decode()}"
                    f" and row {height}. Clear the cells far from the table."
                )


def _plain(cell: Any) -> Any:
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15 else cell
