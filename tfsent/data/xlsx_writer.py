"""Write a workbook in constant memory, within Excel's limits."""

import datetime
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from tfsent.data.cells import as_text
from tfsent.errors import TfsentError

SHEET_ROWS, SHEET_COLUMNS = 1_048_576, 16_384
CELL_UNITS = 32_767
"""UTF-16 units, of which a character takes one or two."""
EXACT_NUMBERS = 1e15
TIME_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


class _Sheets:
    """A table that goes on in a new sheet when one is full."""

    def __init__(self, book: Any, name: str, header: Sequence[str]) -> None:
        self.book, self.name, self.header = book, name, header
        self.count, self.row = 0, SHEET_ROWS
        self.sheet: Any = None
        self.formats = {
            kind: book.add_format({"num_format": f}) for kind, f in TIME_FORMATS.items()
        }
        self.overflow: _Sheets | None = None

    def start_sheet(self) -> None:
        self.count += 1
        self.sheet = self.book.add_worksheet(f"{self.name} {self.count}".removesuffix(" 1"))
        self.row, self.widened = 0, set[int]()
        self.write([self.header])

    def write(self, rows: Iterable[Sequence[Any]]) -> None:
        for cells in rows:
            if self.row == SHEET_ROWS:
                self.start_sheet()
            for column, cell in enumerate(cells):
                if type(cell) is str and cell:
                    self._write_text(column, cell)
                elif isinstance(cell, bool):
                    self.sheet.write_boolean(self.row, column, cell)
                elif _is_exact_number(cell):
                    self.sheet.write_number(self.row, column, cell)
                elif type(cell) in TIME_FORMATS and getattr(cell, "year", 1900) >= 1900:
                    self._write_time(column, cell)
                elif text := as_text(cell):
                    self._write_text(column, text)
            self.row += 1

    def _write_time(self, column: int, time: Any) -> None:
        if column not in self.widened:  # Excel shows a date that does not fit as ####.
            self.widened.add(column)
            self.sheet.set_column(column, column, 19)
        self.sheet.write_datetime(self.row, column, time, self.formats[type(time)])

    def _write_text(self, column: int, text: str) -> None:
        text, size = text.encode(errors="backslashreplace").decode(), CELL_UNITS // 2
        if len(text) > size and len(text.encode("utf-16-le")) > 2 * CELL_UNITS:
            if self.overflow is None:
                self.overflow = _Sheets(self.book, "Long cells", ["sheet", "row", "column", "rest"])
            place = [self.sheet.name, self.row + 1, column + 1]
            self.overflow.write([*place, text[i : i + size]] for i in range(size, len(text), size))
            text = text[:size]
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would copy this into the file as markup.
            self.sheet.write_rich_string(self.row, column, "<", "r", text[2:])
        else:
            self.sheet.write_string(self.row, column, text)


def _listed(column: Any) -> Any:
    """Float32 holds seven digits; the rest would only be noise."""
    return column.astype(float).round(8).tolist() if isinstance(column, np.ndarray) else column


def _is_exact_number(cell: Any) -> bool:
    if isinstance(cell, float | np.floating):
        return math.isfinite(cell)
    return isinstance(cell, int | np.integer | Decimal) and abs(int(cell)) < EXACT_NUMBERS


@contextmanager
def write_xlsx(path: Path, columns: Sequence[str]) -> Iterator[Callable[[Sequence[Any]], None]]:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    if len(columns) > SHEET_COLUMNS:
        raise TfsentError(f"Excel holds {SHEET_COLUMNS:,} columns at most. Write .csv instead.")
    with TemporaryDirectory(ignore_cleanup_errors=True) as spool:
        settings = dict.fromkeys(("constant_memory", "use_zip64", "remove_timezone"), True)
        book = Workbook(path, {"tmpdir": spool, **settings})
        try:
            sheets = _Sheets(book, "Rows", columns)
            sheets.start_sheet()
            yield lambda cells: sheets.write(zip(*map(_listed, cells), strict=True))
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError, which atomic_write explains
        finally:
            for sheet in book.worksheets():
                with suppress(OSError):
                    sheet.row_data_fh.close()
