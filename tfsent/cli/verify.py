from pathlib import Path
from typing import Annotated, Any

import typer

import tfsent
from tfsent.cli.flags import Json, Texts, reads_data
from tfsent.cli.output import show
from tfsent.errors import TfsentError


@reads_data
def verify(
    run: Annotated[str, typer.Argument(help="The run folder, or the Hugging Face classifier.")],
    model: Annotated[Path, typer.Argument(help="The .tflite made from it.")],
    data: Texts = None,
    as_json: Json = False,
    read: Any = None,
) -> None:
    """Check that a .tflite answers as its run does in Keras."""
    from tfsent.reporting.descriptions import parity_facts

    parity = tfsent.verify(run, model, data, read=read)
    show(parity.as_dict(), parity_facts(parity), as_json)
    if not parity.passed:
        raise TfsentError(
            f"{model} does not answer as {run} does: {'; '.join(parity.failures)}."
            " Convert the run again."
        )
