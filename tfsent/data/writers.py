"""Write tables as CSV, TSV, JSON, JSON Lines or xlsx."""

import csv
import io
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import batched
from json.encoder import encode_basestring
from pathlib import Path
from typing import Any

import numpy as np

from tfsent.console import escaped_for_json
from tfsent.data.cells import as_text
from tfsent.data.xlsx_writer import write_xlsx
from tfsent.errors import TfsentError
from tfsent.files import PathLike, atomic_write

type Column = Sequence[Any] | np.ndarray | dict[str, np.ndarray]
"""Any cells, or probabilities; for JSON also probabilities by name, which become objects."""
type Write = Callable[[Sequence[Column]], None]

# Excel also starts a formula at the full-width forms, and skips white space before them.
_FORMULA = re.compile(r"(?![-+](\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\Z)([\t\r]|\s*[-=+@＝＋－＠])")
_MAYBE_FORMULA = re.compile(r"\0[\s\-=+@＝＋－＠]")


@dataclass(frozen=True)
class Writer:
    columns: list[str]
    """As they are written: a name that repeats gets `_2`, `_3` and so on."""
    write_columns: Write
    """Takes some rows as a list of their columns, which is several times as fast as `write`."""

    def write(self, rows: Iterable[Sequence[Any]]) -> None:
        for batch in batched(rows, 4096, strict=False):
            self.write_columns(list(zip(*batch, strict=True)))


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


def decimals(probabilities: np.ndarray, places: int = 8) -> list[str]:
    """Python takes longer to print three probabilities than to read and write the rest of a row."""
    if not ((probabilities >= 0) & (probabilities <= 1)).all():
        raise TfsentError("The model gave scores that are not probabilities. Convert it again.")
    scaled = np.rint(probabilities.astype(float) * 10**places).astype(np.uint32)
    digits = scaled[:, None] // 10 ** np.arange(places, -1, -1, dtype=np.uint32) % 10 + ord("0")
    return np.insert(digits, 1, ord("."), axis=1).view(f"U{places + 2}").ravel().tolist()


def _are_strings(column: Any) -> bool:
    return set(map(type, column)) <= {str}


def _inert(column: Any) -> Sequence[Any]:
    """Cells that a spreadsheet will not take for formulas."""
    if isinstance(column, np.ndarray):
        return decimals(column)
    texts = column if _are_strings(column) else list(map(as_text, column))
    joined = "\0" + "\0".join(texts)
    if joined.count("\0") > len(texts):
        texts = [text.replace("\0", "\\x00") for text in texts]
    if not _MAYBE_FORMULA.search(joined):
        return texts
    return ["'" + text if _FORMULA.match(text) else text for text in texts]


@contextmanager
def _write_delimited(path: Path, names: list[str], separator: str) -> Iterator[Write]:
    with path.open("wb") as file:

        def write(columns: Sequence[Column]) -> None:
            rows = zip(*map(_inert, columns), strict=True)
            csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
            file.write(text.getvalue().encode(errors="backslashreplace"))

        file.write("\ufeff".encode())  # Without it, Excel reads UTF-8 in the system's code page.
        write([[name] for name in names])
        yield write


def json_objects(names: Iterable[str], columns: Iterable[Column]) -> list[str]:
    """Each row as a JSON object on one line, with nothing in it that a terminal would act on."""
    keys = (escaped_for_json(encode_basestring(name)).replace("%", "%%") for name in names)
    template = "{" + ", ".join(f"{key}: %s" for key in keys) + "}"
    return [template % row for row in zip(*map(_json_values, columns), strict=True)]


def _json_values(column: Column) -> list[str]:
    if isinstance(column, dict):
        return json_objects(column, column.values())
    if isinstance(column, np.ndarray):
        return decimals(column)
    values = map(encode_basestring if _are_strings(column) else _json_value, column)
    return [value if value.isprintable() else escaped_for_json(value) for value in values]


_encode = json.JSONEncoder(
    ensure_ascii=False,
    default=lambda cell: cell.tolist() if hasattr(cell, "tolist") else as_text(cell),
).encode


def _json_value(cell: Any) -> str:
    if type(cell) is int:
        return str(cell)
    return "null" if type(cell) is float and not math.isfinite(cell) else _encode(cell)


@contextmanager
def _write_json(path: Path, names: list[str], array: bool) -> Iterator[Write]:
    between, before = ",\n" if array else "\n", ""
    with path.open("w", encoding="utf-8", newline="") as file:

        def write(columns: Sequence[Column]) -> None:
            nonlocal before
            if objects := json_objects(names, columns):
                file.write(before + between.join(objects))
                before = between

        file.write("[\n" if array else "")
        yield write
        file.write("\n]\n" if array else before)
