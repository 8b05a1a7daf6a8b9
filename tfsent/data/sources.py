"""Where examples come from: files, folders, DataFrames and tuples."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Protocol

from tfsent.data.cells import sentiment_of
from tfsent.data.dataset import Dataset
from tfsent.data.formats import bare_name, open_table
from tfsent.data.formats.documents import read_documents
from tfsent.data.formats.json_records import keys_of, read_records
from tfsent.data.formats.streams import blamed_on
from tfsent.data.formats.table import Table
from tfsent.data.options import ReadOptions
from tfsent.errors import TfsentError
from tfsent.files import PathLike


class Frame(Protocol):
    """A pandas DataFrame, which need not be installed."""

    def itertuples(self) -> Iterable[Any]: ...


type Data = PathLike | Dataset | Frame | Iterable[PathLike] | Iterable[Sequence[Any]]
"""Files or folders, a DataFrame, or tuples of (text, [aspect,] label)."""
type Part = tuple[object, Table, str | None]
"""What to call a table in messages, the table, and the class that its place implies."""

SPLIT_NAMES = {"train", "training", "dev", "val", "valid", "validation", "test", "testing"}
DEGREES = {"very", "not", "non", "strong", "strongly", "weak", "weakly", "slightly", "somewhat"}
TABLES = {".csv", ".tsv", ".json", ".jsonl", ".xls", ".xlsx", ".xml", ".seg", ".parquet", ".ods"}
CLUTTER = re.compile(r"[._~].*|readme.*|licen[cs]e.*|thumbs\.db|desktop\.ini|unsup", re.I)
_FILE_NAME = re.compile(r"\S+\.(csv|tsv|txt|jsonl?|xlsx?|xml|parquet)(\.gz|\.xz)?|-", re.I)


def names_a_file(text: str) -> bool:
    """A plain word is a text, even if some file here is called so."""
    if "://" not in text and text.isascii() and _FILE_NAME.fullmatch(text):
        return True
    return bool(re.search(r"[./\\]", text)) and os.path.isfile(text)  # noqa: PTH113


def parts_of(source: Any, options: ReadOptions, labelled: bool) -> Iterator[Part]:
    """Each table is open until the next is asked for."""
    if hasattr(source, "columns") and hasattr(source, "itertuples"):
        frame = source.astype(object).where(source.notna(), None)
        rows = map(list, frame.itertuples(index=False, name=None))
        numbered = list(source.columns) == list(range(len(source.columns)))
        yield "the DataFrame", Table(None if numbered else [*map(str, frame.columns)], rows), None
        return
    if not isinstance(source, str | os.PathLike | Iterable):
        raise TfsentError("Give data as a path, a DataFrame or a list of (text, label) pairs.")
    items = [source] if isinstance(source, str | os.PathLike) else list(source)
    if items and all(isinstance(item, str | os.PathLike) for item in items):
        yield from _paths([Path(item) for item in items], options, labelled)
    else:
        yield "the examples", _tuples(items, options), None


def _tuples(items: list[Any], options: ReadOptions) -> Table:
    if items and all(isinstance(item, dict) for item in items):
        return read_records(iter(items), options, keys_of(items))
    rows = [list(i) if isinstance(i, Iterable) and not isinstance(i, str) else [] for i in items]
    widths = {len(row) for row in rows}
    if widths not in ({2}, {3}):
        raise TfsentError("Give examples as all (text, label) or all (text, aspect, label).")
    return Table(["text", "label"] if widths == {2} else ["text", "aspect", "label"], iter(rows))


def _paths(paths: list[Path], options: ReadOptions, labelled: bool) -> Iterator[Part]:
    for path in paths:
        if path.is_dir():
            yield from _folder(path, options, labelled, one_of_several=len(paths) > 1)
        else:
            name = _sentiment_in(bare_name(path).name)
            stem = bare_name(path).stem
            is_class = len(paths) > 1 and not _tokens(stem) & SPLIT_NAMES
            yield from _file(path, options, labelled, name or (stem if is_class else None))


def _file(path: Path, options: ReadOptions, labelled: bool, name: str | None) -> Iterator[Part]:
    with ExitStack() as stack:
        with blamed_on(path):
            table = open_table(
                path, options, stack, labelled and not sentiment_of(name or "", True)
            )
        yield path, table, name


def _tokens(name: str) -> set[str]:
    return set(re.split(r"[\W_\d]+", name.casefold()))


def _sentiment_in(name: str) -> str | None:
    """The one sentiment in a name such as `train_pos.txt`, but not `good_data` or `very_pos`."""
    tokens = _tokens(name)
    found = [token for token in tokens if sentiment_of(token, loosely=token == Path(name).stem)]
    return found[0] if len(found) == 1 and not tokens & DEGREES else None


def _entries(folder: Path) -> list[Path]:
    with blamed_on(folder):
        return sorted(path for path in folder.iterdir() if not CLUTTER.fullmatch(path.name))


def _folder(
    folder: Path, options: ReadOptions, labelled: bool, one_of_several: bool
) -> Iterator[Part]:
    entries = _entries(folder)
    classes = [entry for entry in entries if entry.is_dir()]
    splits = {token for e in classes or entries for token in _tokens(e.name) & SPLIT_NAMES}
    if labelled and len(splits) > 1:
        raise TfsentError(f"{folder} holds the splits {sorted(splits)}. Give one of them.")
    if not entries:
        raise TfsentError(f"{folder} is empty. Give a folder with a folder or file per class.")
    if not classes and (one_of_several or _sentiment_in(folder.name) or not labelled):
        classes = [folder]
    if not classes:
        yield from _paths(entries, options, labelled)
    for place in classes:
        yield from _class_folder(place, options, labelled)


def _class_folder(folder: Path, options: ReadOptions, labelled: bool) -> Iterator[Part]:
    """A text a file. A table, or a file on its own, holds a text a row."""
    entries = _entries(folder)
    if any(entry.is_dir() for entry in entries):
        raise TfsentError(f"{folder} holds folders, not texts. Give the folder of the classes.")
    name = _sentiment_in(folder.absolute().name) or folder.absolute().name
    tables = [e for e in entries if len(entries) == 1 or bare_name(e).suffix.lower() in TABLES]
    for path in tables:
        yield from _file(path, options, labelled, name)
    if documents := [entry for entry in entries if entry not in tables]:
        yield folder, read_documents(folder, documents, options.encoding), name
