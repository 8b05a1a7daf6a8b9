"""Stream the rows of a file to be predicted."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tfsent.data.cells import Row, as_text
from tfsent.data.columns import Columns
from tfsent.data.formats import open_table
from tfsent.data.formats.streams import blamed_on
from tfsent.data.formats.table import texts_once
from tfsent.data.nested_terms import terms_column, unnested
from tfsent.data.options import DEFAULTS, ReadOptions
from tfsent.data.places import MarkedRow, alone, stated_place
from tfsent.files import PathLike


@dataclass(frozen=True)
class Rows:
    """Iterate once. A row is a list as long as `columns`; its text and aspect are strings."""

    columns: list[str]
    text_index: int
    aspect_index: int | None
    notes: dict[str, str]
    """By topic. Reading the rows may add to them."""
    _rows: Iterator[Row]

    def __iter__(self) -> Iterator[Row]:
        return self._rows


@contextmanager
def open_rows(
    path: PathLike, options: ReadOptions = DEFAULTS, once: bool = False
) -> Iterator[Rows]:
    """Every row of a file, or of standard input (`-`), in order. Empty texts are rows too.

    With `once`, a format of aspects gives each of its texts, and nothing else.
    """
    path = Path(path)
    with ExitStack() as stack:
        with blamed_on(path):
            table = open_table(path, options, stack, labelled=False)
            table = texts_once(table) if once else table
            if not options.ignore_aspects and (nested := terms_column(table, options)) is not None:
                table, options = unnested(table, nested, options)
            columns = Columns(table, options)
        aspect = None if options.ignore_aspects else columns.aspect
        columns.report(path, aspects=aspect)
        roles = {columns.text: "text", aspect: "aspect"}
        names = [name or roles.get(i, f"column_{i + 1}") for i, name in enumerate(columns.names)]
        yield Rows(names, columns.text, aspect, table.notes, _rows(path, columns, aspect))


def _rows(path: Path, columns: Columns, aspect: int | None) -> Iterator[Row]:
    with blamed_on(path):
        if aspect is None:
            yield from columns.rows()
            return
        for row in columns.rows():
            row[aspect] = as_text(row[aspect])
            yield MarkedRow(row, columns.mark(row))


def text_at_place(row: Row, text_index: int, aspect_index: int) -> str:
    """What a model should read of a row that may point to one of its aspect's mentions."""
    text, term = row[text_index], row[aspect_index].strip()
    return (
        alone(text, term, stated_place(text, term, row.mark))
        if isinstance(row, MarkedRow)
        else text
    )
