from pathlib import Path
from typing import Annotated, Any

import typer

from tfsent.cli.flags import Input, Json, Output, Typed, reads_data
from tfsent.console import say


@reads_data
def predict(
    texts: Typed = None,
    model: Annotated[Path | None, typer.Option("--model", "-m", help="A .tflite file.")] = None,
    source: Input = None,
    aspects: Annotated[
        list[str] | None, typer.Option("--aspect", help="Judge this aspect alone. Repeat for more.")
    ] = None,
    output: Output = None,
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
    from tfsent.cli.answers import Answers
    from tfsent.cli.source import checked_path, open_source
    from tfsent.runtime.classifier import load

    source = checked_path("predict", texts, source, output, model)
    asks = bool(aspects or read.aspect_column)
    classifier = load(task="aspects") if asks and model is None else load(model)
    with_aspects = bool(read.aspect_column or (classifier.info.takes_aspects and not aspects))
    with open_source(texts, source, read, with_aspects) as rows:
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
