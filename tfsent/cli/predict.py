import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from tfsent.cli.flags import Json, reads_data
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
    as_json: Json = False,
    read: Any = None,
) -> None:
    """Give the sentiment of texts, with the bundled Chinese model or your own."""
    if texts and source:
        raise TfsentError("Give either texts or --input, not both.")
    if not texts and not source:
        if sys.stdin.isatty():
            raise TfsentError('Give some text, as in `tfsent predict "很好"`, or --input FILE.')
        source = Path("-")

    from tfsent.cli.answers import Answers, open_source
    from tfsent.files import refuse_to_overwrite
    from tfsent.runtime.classifier import load

    if output:
        refuse_to_overwrite(output, [path for path in (source, model) if path])
    classifier = load(model)
    with open_source(texts, source, read, classifier) as rows:
        answers = Answers(classifier, rows, aspects)
        if output:
            answers.write(output)
        elif as_json:
            answers.print_json()
        else:
            answers.print_lines()
