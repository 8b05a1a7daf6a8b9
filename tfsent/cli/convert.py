from pathlib import Path
from typing import Annotated

import typer

import tfsent
from tfsent.cli.flags import Json, Texts
from tfsent.cli.output import show


def convert(
    run: Annotated[
        str | None,
        typer.Argument(help="A run, or a Hugging Face classifier. Default: the bundled run."),
    ] = None,
    int8: Annotated[bool, typer.Option("--int8", help="Smallest and fastest.")] = False,
    float16: Annotated[bool, typer.Option("--float16", help="Half of float32's size.")] = False,
    max_size: Annotated[
        str | None, typer.Option(help="A budget such as 500KB, met by dropping lexicon rows.")
    ] = None,
    language: Annotated[
        str | None, typer.Option(help="zh or en: leave the other language out.")
    ] = None,
    length: Annotated[
        int | None, typer.Option(help="One graph that reads this many characters, as for Flutter.")
    ] = None,
    mediapipe: Annotated[
        bool, typer.Option("--mediapipe", help="A file for MediaPipe's Text Classifier.")
    ] = False,
    labels: Annotated[
        str | None, typer.Option(help="Names for a Hugging Face model's outputs, as in ham,spam.")
    ] = None,
    data: Texts = None,
    text_column: Annotated[str | None, typer.Option(help="The column of texts in --data.")] = None,
    output: Annotated[Path, typer.Option("--output", "-o")] = Path("model.tflite"),
    as_json: Json = False,
) -> None:
    """Write a run as one .tflite, if that file answers as Keras does."""
    result = tfsent.convert(
        run,
        output,
        int8=int8,
        float16=float16,
        max_size=max_size,
        language=language,
        length=length,
        mediapipe=mediapipe,
        labels=labels,
        data=data,
        read=tfsent.ReadOptions(text_column, announce=True),
    )
    show(result.as_dict(), result.facts(), as_json)
