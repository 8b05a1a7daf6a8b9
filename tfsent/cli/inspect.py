from pathlib import Path
from typing import Annotated, Any

import typer

import tfsent
from tfsent.cli.flags import Json, reads_data
from tfsent.cli.output import show


@reads_data
def inspect(
    paths: Annotated[list[Path] | None, typer.Argument(help="Default: the bundled model.")] = None,
    as_json: Json = False,
    read: Any = None,
) -> None:
    """Describe models, runs or data. Data files are read together, as `train` reads them."""
    from tfsent.api.inspect import is_data

    data = [path for path in paths or () if is_data(path)]
    sources: list[Any] = [path for path in paths or () if path not in data]
    for source in [*sources, *[data] * bool(data)] or [None]:
        description = tfsent.inspect(source, read=read)
        show(description.as_dict(), description.facts(), as_json)
