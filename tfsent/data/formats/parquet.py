"""Parquet, a batch of rows at a time."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tfsent.data.cells import Row
from tfsent.data.formats.table import Table
from tfsent.errors import TfsentError

SIGNATURES = (b"PAR1\x15", b"PAR1\x26", b"PAR1\x29")
_DAMAGED = "it is a Parquet file, but damaged or cut short. Copy it again, or save it as CSV."


def read(source: Path | bytes) -> Table:
    from arro3.io import read_parquet

    with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
        file.seek(-4, io.SEEK_END)
        if file.read() != b"PAR1":
            raise TfsentError(_DAMAGED)
    with _explained():
        batches = read_parquet(source if isinstance(source, Path) else io.BytesIO(source))
    return Table(batches.schema.names, _rows(batches))


def _rows(batches: Any) -> Iterator[Row]:
    with _explained():
        for batch in batches:
            yield from map(list, zip(*(cells.to_pylist() for cells in batch.columns), strict=True))


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, GeneratorExit, SystemExit, MemoryError):
        raise
    except BaseException as error:  # A Rust panic is no Exception, and its class has no home.
        raise TfsentError(_DAMAGED) from error
