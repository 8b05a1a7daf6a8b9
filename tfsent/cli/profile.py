from pathlib import Path
from typing import Annotated, Any

import typer

import tfsent
from tfsent.cli.flags import Json, Texts, reads_data
from tfsent.cli.output import show


@reads_data
def profile(
    model: Annotated[Path | None, typer.Argument(help="Default: the bundled model.")] = None,
    data: Texts = None,
    as_json: Json = False,
    read: Any = None,
) -> None:
    """Measure a .tflite's load time, memory and latency on this machine."""
    result = tfsent.profile(model, data, read=read)
    show(result.as_dict(), result.facts(), as_json)
