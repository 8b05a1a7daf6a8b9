"""Excel workbooks."""

import datetime
import io
import re
import warnings
import zipfile
import zlib
from itertools import chain
from typing import Any

from tfsent.data.cells import TEXT_NAMES, filled, name_key, sentiment_of
from tfsent.data.options import ReadOptions
from tfsent.data.streams import HEAD_BYTES, refuse_swelling
from tfsent.data.table import Table, table_of
from tfsent.errors import TfsentError

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MOST_CELLS = 100_000_000


def read_workbook(data: bytes, options: ReadOptions) -> Table:
    """Sheets named after sentiments are classes; else sheets like the main one continue it."""
    sheets = {name: rows for name, rows in _sheets(data).items() if rows}
    tables = {
        name: table_of(([_plain(cell) for cell in row] for row in rows), options)
        for name, rows in sheets.items()
    }
    if not tables:
        return Table(None, iter([]))

    def promise(name: str) -> tuple[bool, int]:
        keys = {name_key(column) for column in tables[name].names or ()}
        return any(keys & group for group in TEXT_NAMES), len(sheets[name])

    main = tables[max(tables, key=promise)]
    alike = {n: t for n, t in tables.items() if (t.names, t.width) == (main.names, main.width)}
    if len(alike) > 1 and main.width == 1 and all(sentiment_of(name, True) for name in alike):
        rows = ([*row, name] for name, table in alike.items() for row in table.rows)
        return Table(["text", "label"], rows)
    notes = main.notes
    if len(tables) > 1:
        notes.append(f"Of the sheets {list(tables)}, read {list(alike)}.")
    return Table(main.names, chain(*(table.rows for table in alike.values())), notes=notes)


def _sheets(data: bytes) -> dict[str, list[list[Any]]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if data.startswith(ZIP):
            _refuse_oversized(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        with warnings.catch_warnings():
            # It asks for an argument that its last release for Python 3.10 does not have.
            warnings.filterwarnings("ignore", ".*load_merged_cells")
            return {name: _grid(book.get_sheet_by_name(name)) for name in shown}
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise TfsentError(
            "it is damaged, locked, or an archive and not a workbook. Unpack it or save it again."
        ) from error


def _grid(sheet: Any) -> list[list[Any]]:
    """A cell that is merged down a column, as a shared label is, counts for each of its rows."""
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in getattr(sheet, "merged_cell_ranges", None) or ():
        for row in rows[top + 1 : bottom + 1] if left == right else ():
            if left < len(row) and filled(row):
                row[left] = rows[top][left]
    return rows


def _refuse_oversized(data: bytes) -> None:
    """A sheet is loaded as a full grid, so one far-off cell could take all memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        refuse_swelling(len(data), sum(member.file_size for member in archive.infolist()))
        for name in (name for name in archive.namelist() if "worksheets/" in name):
            width = height = 1
            with archive.open(name) as sheet:
                while block := sheet.read(HEAD_BYTES):
                    for letters in set(re.findall(rb' r="([A-Z]{2,3})\d+"[^>/]*>', block)):
                        width = max(
                            width, sum((c - 64) * 26**i for i, c in enumerate(letters[::-1]))
                        )
                    numbers = re.findall(rb'row r="(\d{1,9})"[^>/]*>', block)
                    height = max([height, *map(int, numbers)])
            if width * height > MOST_CELLS:
                raise TfsentError(
                    f"a sheet spans over {MOST_CELLS:,} cells. Clear the cells far from the table."
                )


def _plain(cell: Any) -> Any:
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() else cell
    return (
        str(cell) if isinstance(cell, datetime.date | datetime.time | datetime.timedelta) else cell
    )
