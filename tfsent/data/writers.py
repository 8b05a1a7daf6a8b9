"""Write rows as CSV, TSV, JSON, JSON Lines or xlsx."""

import csv
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from tfsent.data.cells import as_text
from tfsent.data.xlsx_writer import write_xlsx
from tfsent.errors import TfsentError
from tfsent.files import PathLike, atomic_write

Write = Callable[[Iterable[Sequence[Any]]], None]

# Excel also starts a formula at the full-width forms, and skips white space before them.
_FORMULA = re.compile(r"(?![-+](\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\Z)([\t\r]|\s*[-=+@＝＋－＠])")


@dataclass(frozen=True)
class Writer:
    columns: list[str]
    """As they are written: a name that repeats gets `_2`, `_3` and so on."""
    write: Write
    """Takes any number of rows, each as long as `columns`."""


@contextmanager
def open_writer(path: PathLike, columns: Sequence[str]) -> Iterator[Writer]:
    """The suffix picks the format. The file appears only when the block has finished."""
    formats: dict[str, Any] = {
        ".csv": partial(_write_delimited, separator=","),
        ".tsv": partial(_write_delimited, separator="\t"),
        ".jsonl": partial(_write_json, array=False),
        ".json": partial(_write_json, array=True),
        ".xlsx": write_xlsx,
    }
    if (suffix := Path(path).suffix.lower()) not in formats:
        raise TfsentError(f"Cannot write {path}. End its name with one of {', '.join(formats)}.")
    names = _distinct(columns)
    with atomic_write(path) as scratch, formats[suffix](scratch, names) as write:
        yield Writer(names, write)


def _distinct(columns: Sequence[str]) -> list[str]:
    names: list[str] = []
    for column in columns:
        name, number = column, 1
        while name in names or (number > 1 and name in columns):
            name = f"{column}_{(number := number + 1)}"
        names.append(name)
    return names


def _inert(cell: Any) -> str:
    text = (cell if isinstance(cell, str) else as_text(cell)).replace("\0", "\\x00")
    return "'" + text if _FORMULA.match(text) else text


@contextmanager
def _write_delimited(path: Path, columns: list[str], separator: str) -> Iterator[Write]:
    # Without the BOM, Excel reads UTF-8 in the system's code page.
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file, delimiter=separator)

        def write(rows: Iterable[Sequence[Any]]) -> None:
            writer.writerows([c if type(c) is float else _inert(c) for c in row] for row in rows)

        write([columns])
        yield write


@contextmanager
def _write_json(path: Path, columns: list[str], array: bool) -> Iterator[Write]:
    encode = json.JSONEncoder(ensure_ascii=False, default=_jsonable).encode
    between = ""
    # A lone surrogate is written as its JSON escape.
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:

        def write(rows: Iterable[Sequence[Any]]) -> None:
            nonlocal between
            for row in rows:
                cells = [None if type(c) is float and not math.isfinite(c) else c for c in row]
                line = encode(dict(zip(columns, cells, strict=True)))
                for line_end in "\x85\u2028\u2029":
                    if line_end in line:
                        line = line.replace(line_end, f"\\u{ord(line_end):04x}")
                file.write(between + line)
                between = ",\n" if array else "\n"

        file.write("[\n" if array else "")
        yield write
        file.write("\n]\n" if array else between)


def _jsonable(cell: Any) -> Any:
    return cell.tolist() if hasattr(cell, "tolist") else str(cell)
