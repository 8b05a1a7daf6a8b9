"""Results on standard output."""

import codecs
import io
import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tfsent.console import escaped_for_json, printable

_encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
# Python's own escapes, such as \xe9, are not JSON.
codecs.register_error(
    "tfsent.json",
    lambda error: (json.dumps(error.object[error.start : error.end])[1:-1], error.end),
)


def _escape_what_does_not_fit(as_json: bool) -> None:
    """A terminal or a pipe need not be UTF-8."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="tfsent.json" if as_json else "backslashreplace")


def print_lines(lines: Iterable[str], as_json: bool = False) -> None:
    _escape_what_does_not_fit(as_json)
    print("\n".join(lines))


def json_line(fields: Mapping[str, Any]) -> str:
    return escaped_for_json(_encode(fields))


def show(fields: Mapping[str, Any], facts: Mapping[str, str], as_json: bool) -> None:
    if as_json:
        print_lines([json_line(fields)], as_json=True)
    else:
        print_table(facts.items())


def print_table(rows: Iterable[Sequence[str]], header: Sequence[str] = ()) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    _escape_what_does_not_fit(as_json=False)
    table = Table(box=None, show_header=bool(header), pad_edge=False)
    first, *others = (Text(printable(name)) for name in header or ["", ""])
    table.add_column(first, style="bold", overflow="fold")
    for name in others:
        table.add_column(name, justify="right" if header else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console().print(table)
