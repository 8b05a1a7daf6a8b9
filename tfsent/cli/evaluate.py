from pathlib import Path
from typing import Annotated, Any

import typer

import tfsent
from tfsent.cli.flags import Data, Json, reads_data
from tfsent.cli.output import print_table, show


@reads_data
def evaluate(
    data: Data,
    model: Annotated[Path | None, typer.Option("--model", "-m", help="A .tflite or a run.")] = None,
    report: Annotated[Path | None, typer.Option(help="Also write this HTML page.")] = None,
    as_json: Json = False,
    read: Any = None,
) -> None:
    """Score a model on labelled data."""
    result = tfsent.evaluate(data, model, report=report, read=read)
    show(result.as_dict(), result.headline(), as_json)
    if not as_json:
        for header, *rows in result.tables():
            print()
            print_table(rows, header)
