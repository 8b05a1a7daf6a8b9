"""Unlabelled texts and their groups, from any source, in flat memory."""

import os
import pickle
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from tfsent.console import say
from tfsent.data.cells import as_text
from tfsent.data.columns import Columns
from tfsent.data.dataset import Dataset
from tfsent.data.formats.streams import blamed_on, source_name
from tfsent.data.formats.table import SAMPLE_ROWS, Table
from tfsent.data.months import Month, is_day_first, month_of
from tfsent.data.options import ReadOptions
from tfsent.data.sources import Part, names_a_file, parts_of
from tfsent.errors import TfsentError

MOST_GROUPS = 10_000
NO_GROUP = "(blank)"
_CHUNK_ROWS, _CHUNK_CHARACTERS, _BYTES_IN_MEMORY = 2048, 300_000, 4 << 20

type Review = tuple[str, str | Month | None]


class Reviews:
    """Read to the end before any is used, and kept in a scratch file meanwhile.

    So a bad row is refused before the slow work, and a pipe's length is known to the progress bar.
    """

    def __init__(self, reviews: Iterable[Review], by: str | None, scratch: IO[bytes]) -> None:
        self.chunk_count = self.blank = 0
        self._scratch = scratch
        groups: set[str | Month | None] = set()
        for chunk in self._chunked(reviews):
            groups.update(group for _, group in chunk)
            if len(groups) > MOST_GROUPS:
                raise TfsentError(
                    f"The column {by!r} has over {MOST_GROUPS:,} different values."
                    " Give --by a column of products, shops or dates."
                )
            pickle.dump(chunk, scratch)
            self.chunk_count += 1
        if not self.chunk_count:
            raise TfsentError("The data holds no text. Check the file, or give --text-column.")
        months = {group for group in groups if isinstance(group, Month)}
        day_first = is_day_first(months, by or "")
        self._names = {x: x.name(day_first) if isinstance(x, Month) else x for x in groups}
        self.by_month = bool(months)

    def chunks(self) -> Iterator[tuple[list[str], list[str | None]]]:
        """Texts, and the group of each."""
        self._scratch.seek(0)
        for _ in range(self.chunk_count):
            chunk = pickle.load(self._scratch)
            yield [text for text, _ in chunk], [self._names[group] for _, group in chunk]

    def _chunked(self, reviews: Iterable[Review]) -> Iterator[list[Review]]:
        chunk, characters = [], 0
        for review in reviews:
            if not review[0].strip():
                self.blank += 1
                continue
            chunk.append(review)
            characters += len(review[0])
            if len(chunk) >= _CHUNK_ROWS or characters >= _CHUNK_CHARACTERS:
                yield chunk
                chunk, characters = [], 0
        if chunk:
            yield chunk


@contextmanager
def open_reviews(parts: Iterable[Part], options: ReadOptions, by: str | None) -> Iterator[Reviews]:
    with SpooledTemporaryFile(_BYTES_IN_MEMORY) as scratch:
        rows = chain.from_iterable(_reviews(name, table, options, by) for name, table, _ in parts)
        yield Reviews(rows, by, scratch)


def review_parts(data: Any, options: ReadOptions) -> tuple[Iterable[Part], list[str]]:
    """The tables in `data`, which may also be bare texts, and the paths that it names."""
    if isinstance(data, Dataset):
        data = data.texts
    if isinstance(data, str | os.PathLike):
        data = paths = [os.fspath(data)]
    elif hasattr(data, "itertuples"):
        paths = []
    elif isinstance(data, Iterable) and not isinstance(data, bytes | dict):
        items = iter(data)
        head = list(islice(items, SAMPLE_ROWS))
        data = chain(head, items)
        if head and all(map(_is_path, head)):
            data = paths = list(map(os.fspath, data))
        elif any(isinstance(item, dict | list | tuple) for item in head):
            paths = []
        else:
            return [("the texts", Table(["text"], ([_text(item)] for item in data)), None)], []
    else:
        raise TfsentError("Give reviews as a path, a DataFrame, or a list of texts or of dicts.")
    return parts_of(data, options, labelled=False), paths


def _is_path(item: Any) -> bool:
    if isinstance(item, str):
        return names_a_file(item) or os.path.isdir(item)  # noqa: PTH112
    return isinstance(item, os.PathLike)


def _text(item: Any) -> str:
    if isinstance(item, str):
        return item
    if isinstance(item, os.PathLike | dict | list | tuple):
        raise TfsentError(f"{item!r:.40} is no text. Give texts alone, or paths alone.")
    return "" if (text := as_text(item)) == "<NA>" else text


def _reviews(name: object, table: Table, options: ReadOptions, by: str | None) -> Iterator[Review]:
    with blamed_on(name):
        columns = Columns(table, options, by)
        at = columns.given.get("by")
        columns.report(name, groups=at)
        row_per_aspect, last = columns.aspect is not None, None
        for row in columns.rows():
            review = row[columns.text], None if at is None else _group(row[at], columns.names[at])
            if row_per_aspect and review == last:
                table.notes["repeats"] = "A text with a row for each aspect counts once."
            else:
                yield review
            last = review
    for note in table.notes.values():
        say(f"{source_name(name)}: {note}")


def _group(cell: Any, column: str) -> str | Month:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return month_of(cell, column) or as_text(cell).strip() or NO_GROUP
