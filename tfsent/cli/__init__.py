"""The `tfsent` command. Each verb imports its work late, so that `predict` starts quickly."""

import os
import signal
import sys
from typing import Annotated

import typer

import tfsent
from tfsent.cli import (
    aspects,
    convert,
    evaluate,
    inspect,
    predict,
    profile,
    summarize,
    train,
    verify,
)
from tfsent.console import say
from tfsent.errors import TfsentError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for verb in (
    predict.predict,
    aspects.aspects,
    summarize.summarize,
    train.train,
    convert.convert,
    evaluate.evaluate,
    verify.verify,
    profile.profile,
    inspect.inspect,
):
    app.command()(verb)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"tfsent {tfsent.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """From labelled text to one small .tflite text model, with its tokenizer inside."""


def main() -> None:
    # Unwinding removes the scratch files, which dying at once would leave.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        try:
            app(prog_name="tfsent")
        finally:
            sys.stdout.flush()
    except (TfsentError, OSError, MemoryError) as error:
        if not isinstance(error, BrokenPipeError):
            say(f"Error: {str(error) or 'Out of memory. Use less data or a smaller --batch-size.'}")
        # Python would report an unwritable standard output again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
