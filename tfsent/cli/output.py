"""Results on standard output."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tfsent.console import escaped_for_json, printable

_encode = json.JSONEncoder(ensure_ascii=False, default=str).encode


def json_line(fields: Mapping[str, Any]) -> str:
    return escaped_for_json(_encode(fields))


def show(fields: Mapping[str, Any], facts: Mapping[str, str], as_json: bool) -> None:
    if as_json:
        print(json_line(fields))
    else:
        print_table(facts.items())


def print_table(rows: Iterable[Sequence[str]], header: Sequence[str] = ()) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, show_header=bool(header), pad_edge=False)
    table.add_column(header[0] if header else "", style="bold", overflow="fold")
    for name in header[1:] or [""]:
        table.add_column(name, justify="right" if header else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console().print(table)
