"""Stream the rows of a file to be predicted."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tfsent.data.cells import Row, as_text
from tfsent.data.columns import Columns
from tfsent.data.formats import open_table
from tfsent.data.options import DEFAULTS, ReadOptions
from tfsent.data.streams import blamed_on
from tfsent.files import PathLike


@dataclass(frozen=True)
class Rows:
    """Iterate once. A row is a list as long as `columns`; its text and aspect are strings."""

    columns: list[str]
    text_index: int
    aspect_index: int | None
    notes: tuple[str, ...]
    _rows: Iterator[Row]

    def __iter__(self) -> Iterator[Row]:
        return self._rows


@contextmanager
def open_rows(path: PathLike, options: ReadOptions = DEFAULTS) -> Iterator[Rows]:
    """Every row of a file, or of standard input (`-`), in order. Empty texts are rows too."""
    path = Path(path)
    with ExitStack() as stack:
        with blamed_on(path):
            table = open_table(path, options, stack, labelled=False)
            if table.separator and table.width > 1:
                table.rows = filter([""].__ne__, table.rows)  # a blank line is no row of a table
            columns = Columns(table, options)
        aspect = None if options.ignore_aspects else columns.aspect
        roles = {columns.text: "text", aspect: "aspect"}
        names = [name or roles.get(i, f"column_{i + 1}") for i, name in enumerate(columns.names)]
        yield Rows(names, columns.text, aspect, tuple(table.notes), _rows(path, columns, aspect))


def _rows(path: Path, columns: Columns, aspect: int | None) -> Iterator[Row]:
    with blamed_on(path):
        for row in columns.rows():
            if aspect is not None:
                row[aspect] = as_text(row[aspect])
            yield row
