"""Write a workbook in constant memory, within Excel's limits."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from tfsent.data.cells import as_text
from tfsent.errors import TfsentError

SHEET_ROWS, SHEET_COLUMNS = 1_048_576, 16_384
CELL_UNITS = 32_767
"""UTF-16 units, of which a character takes one or two."""
NUMBERS: tuple[Any, ...] = (float, int, np.number)
EXACT_NUMBERS = 1e15


class _Sheets:
    """A table that goes on in a new sheet when one is full."""

    def __init__(self, book: Any, name: str, header: Sequence[str]) -> None:
        self.book, self.name, self.header = book, name, header
        self.count, self.row = 0, SHEET_ROWS
        self.sheet: Any = None
        self.overflow: _Sheets | None = None

    def start_sheet(self) -> None:
        self.count += 1
        self.sheet = self.book.add_worksheet(f"{self.name} {self.count}".removesuffix(" 1"))
        self.row = 0
        self.write([self.header])

    def write(self, rows: Iterable[Sequence[Any]]) -> None:
        for cells in rows:
            if self.row == SHEET_ROWS:
                self.start_sheet()
            for column, cell in enumerate(cells):
                if isinstance(cell, bool):
                    self.sheet.write_boolean(self.row, column, cell)
                elif isinstance(cell, NUMBERS) and abs(cell) < EXACT_NUMBERS:
                    self.sheet.write_number(self.row, column, cell)
                elif text := as_text(cell):
                    self._write_text(column, text.encode(errors="backslashreplace").decode())
            self.row += 1

    def _write_text(self, column: int, text: str) -> None:
        size = CELL_UNITS // 2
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


@contextmanager
def write_xlsx(
    path: Path, columns: Sequence[str]
) -> Iterator[Callable[[Iterable[Sequence[Any]]], None]]:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    if len(columns) > SHEET_COLUMNS:
        raise TfsentError(f"Excel holds {SHEET_COLUMNS:,} columns at most. Write .csv instead.")
    with TemporaryDirectory(ignore_cleanup_errors=True) as spool:
        book = Workbook(path, {"constant_memory": True, "tmpdir": spool, "use_zip64": True})
        try:
            sheets = _Sheets(book, "Rows", columns)
            sheets.start_sheet()
            yield sheets.write
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError, which atomic_write explains
        finally:
            for sheet in book.worksheets():
                with suppress(OSError):
                    sheet.row_data_fh.close()
