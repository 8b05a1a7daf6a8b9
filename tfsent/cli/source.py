"""The rows that a verb answers, a chunk at a time, so that any number of them fit in memory."""

import gc
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from copy import replace
from dataclasses import dataclass
from itertools import batched
from pathlib import Path

from tfsent.console import say
from tfsent.data import ReadOptions, open_rows
from tfsent.data.cells import Row
from tfsent.data.sources import names_a_file
from tfsent.errors import TfsentError
from tfsent.files import refuse_to_overwrite

_CHUNK_ROWS, _CHUNK_CHARACTERS, _ROWS_A_STEP = 8192, 2_000_000, 32


@dataclass(frozen=True)
class Source:
    columns: list[str]
    text_index: int
    aspect_index: int | None
    rows: Iterable[Row]

    def chunks(self) -> Iterator[list[Row]]:
        rows: list[Row] = []
        characters, text_index = 0, self.text_index
        for step in batched(self.rows, _ROWS_A_STEP, strict=False):
            rows += step
            characters += sum([len(row[text_index]) for row in step])
            if len(rows) >= _CHUNK_ROWS or characters > _CHUNK_CHARACTERS:
                yield rows
                rows, characters = [], 0
        if rows:
            yield rows

    def json_names(self, added: list[str]) -> list[str]:
        """`text`, `aspect` and the added names keep their meaning, so other columns give way."""
        ours = {self.text_index: "text", self.aspect_index: "aspect"}
        ours.pop(None, None)
        names = [*added, *ours.values()]
        renamed = []
        for index, name in enumerate(self.columns):
            while index not in ours and name in names:
                name = f"input_{name}"
            names.append(name)
            renamed.append(ours.get(index, name))
        return [*renamed, *added]


def checked_path(
    verb: str, texts: list[str] | None, path: Path | None, output: Path | None, model: Path | None
) -> Path | None:
    """The file to read, which is standard input if there are neither texts nor `--input`."""
    if texts and path:
        raise TfsentError("Give either texts or --input, not both.")
    if name := next(filter(names_a_file, texts or ()), None):
        raise TfsentError(
            f"{name} looks like a file's name. To score what the file holds, give --input {name}."
            " To score the name itself, pipe it in."
        )
    if not texts and not path:
        if sys.stdin.isatty():
            raise TfsentError(f'Give some text, as in `tfsent {verb} "房间很好"`, or --input FILE.')
        path = Path("-")
    if output:
        refuse_to_overwrite(output, [each for each in (path, model) if each])
    if path:
        refuse_redirection(path, output)
    return path


@contextmanager
def open_source(
    texts: list[str] | None,
    path: Path | None,
    read: ReadOptions,
    with_aspects: bool,
    once: bool = False,
) -> Iterator[Source]:
    if path is None:
        yield Source(["text"], 0, None, [[text] for text in texts or ()])
        return
    gc.set_threshold(100_000)  # Rows hold no cycles, yet the collector would visit each chunk.
    read = read if with_aspects else replace(read, ignore_aspects=True)
    with open_rows(path, read, once) as rows:
        yield Source(rows.columns, rows.text_index, rows.aspect_index, rows)
        for note in rows.notes.values():
            say(note)


def refuse_redirection(source: Path, output: Path | None) -> None:
    """The shell can make input and output one file without naming it to the command."""
    with suppress(OSError):
        read = os.fstat(sys.stdin.fileno()) if source == Path("-") else source.stat()
        written = output.stat() if output else os.fstat(sys.stdout.fileno())
        if stat.S_ISREG(read.st_mode) and os.path.samestat(read, written):
            raise TfsentError(
                f"Writing {output or 'standard output'} would replace the input. Write elsewhere."
            )
