import gc
import os
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from tfsent.cli.flags import Json, reads_data
from tfsent.console import say
from tfsent.errors import TfsentError


@reads_data
def predict(
    texts: Annotated[list[str] | None, typer.Argument(metavar="[TEXT]...")] = None,
    model: Annotated[Path | None, typer.Option("--model", "-m", help="A .tflite file.")] = None,
    source: Annotated[
        Path | None, typer.Option("--input", "-i", help="A file of texts; - is standard input.")
    ] = None,
    aspects: Annotated[
        list[str] | None, typer.Option("--aspect", help="For aspect models. Repeat for more.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A .csv, .tsv, .jsonl, .json or .xlsx.")
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(help="Answer `unsure` below this probability.")
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the words that pushed each way.")
    ] = False,
    as_json: Json = False,
    read: Any = None,
) -> None:
    """Give the sentiment of texts, with the bundled Chinese and English model or your own."""
    from tfsent.data.sources import names_a_file

    if texts and source:
        raise TfsentError("Give either texts or --input, not both.")
    if name := next(filter(names_a_file, texts or ()), None):
        raise TfsentError(
            f"{name} looks like a file's name. To score what the file holds, give --input {name}."
            " To score the name itself, pipe it in."
        )
    if not texts and not source:
        if sys.stdin.isatty():
            raise TfsentError('Give some text, as in `tfsent predict "很好"`, or --input FILE.')
        source = Path("-")

    from tfsent.cli.answers import Answers, open_source
    from tfsent.files import refuse_to_overwrite
    from tfsent.runtime.classifier import load

    if output:
        refuse_to_overwrite(output, [path for path in (source, model) if path])
    if source:
        _refuse_redirection(source, output)
    classifier = load(model)
    gc.set_threshold(100_000)  # Rows hold no cycles, yet the collector would visit each chunk.
    with open_source(texts, source, read, classifier) as rows:
        answers = Answers(classifier, rows, aspects, threshold, explain)
        if output:
            answers.write(output)
        elif as_json:
            answers.print_json()
        else:
            answers.print_lines()
    if source and answers.unread:
        say(
            f"The model could not read {answers.unread:,} of the rows, and gave them no verdict:"
            " they are empty, or in words or a language that it does not know."
        )


def _refuse_redirection(source: Path, output: Path | None) -> None:
    """The shell can make input and output one file without naming it to the command."""
    with suppress(OSError):
        read = os.fstat(sys.stdin.fileno()) if source == Path("-") else source.stat()
        written = output.stat() if output else os.fstat(sys.stdout.fileno())
        if stat.S_ISREG(read.st_mode) and os.path.samestat(read, written):
            raise TfsentError(
                f"Writing {output or 'standard output'} would replace the input. Write elsewhere."
            )
