from pathlib import Path
from typing import Annotated, Any

import typer

import tfsent
from tfsent.cli.flags import Json, reads_data
from tfsent.cli.output import show
from tfsent.console import say
from tfsent.errors import TfsentError


def _tuning(meaning: str) -> Any:
    return typer.Option(help=meaning, rich_help_panel="Tuning", show_default=False)


@reads_data
def train(
    data: Annotated[
        list[Path] | None, typer.Argument(help="Labelled files or folders.", show_default=False)
    ] = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="The run folder.")] = Path("run"),
    dev: Annotated[Path | None, typer.Option(help="Dev data. Default: a tenth of DATA.")] = None,
    arch: Annotated[
        str | None,
        typer.Option(
            help="mc-ggru, linear, ggru, char-cnn, albert-bigru or light-bigru. Default: by DATA."
        ),
    ] = None,
    preset: Annotated[str, typer.Option(help="small or paper.")] = "small",
    base: Annotated[
        str | None, typer.Option(help="A run to go on from, or a Hugging Face encoder to tune.")
    ] = None,
    teacher: Annotated[
        str | None, typer.Option(help="A run or a Hugging Face encoder to learn from.")
    ] = None,
    unlabelled: Annotated[
        list[Path] | None, typer.Option(help="Text for the teacher to label. Repeatable.")
    ] = None,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Start from nothing that is bundled.")
    ] = False,
    vectors: Annotated[
        str | None, typer.Option(help="A word2vec text file, or a Hugging Face model.")
    ] = None,
    prune: Annotated[float | None, typer.Option(help="The share of weights set to zero.")] = None,
    qat: Annotated[bool, typer.Option(help="End with quantization-aware training.")] = True,
    seed: Annotated[int, typer.Option(help="The same seed gives the same model.")] = 0,
    epochs: Annotated[int | None, _tuning("Before pruning. The best on dev is kept.")] = None,
    batch_size: Annotated[int | None, _tuning("Examples per update.")] = None,
    learning_rate: Annotated[float | None, _tuning("Its peak.")] = None,
    l2: Annotated[float | None, _tuning("The weight of the L2 term.")] = None,
    widths: Annotated[str | None, _tuning("The CNN's filter widths, such as 2,3,4.")] = None,
    stop_words: Annotated[Path | None, _tuning("A file of words for the GRU to skip.")] = None,
    albert: Annotated[str | None, _tuning("An ALBERT folder or Hugging Face name.")] = None,
    as_json: Json = False,
    read: Any = None,
) -> None:
    """Train, prune and quantize a model. Repeat an interrupted command to resume it."""
    run = tfsent.train(
        data or None,
        output,
        dev=dev,
        read=read,
        arch=arch,
        preset=preset,
        base=base,
        from_scratch=from_scratch,
        vectors=vectors,
        prune=prune,
        qat=qat,
        seed=seed,
        epochs=epochs,
        batch_size=batch_size,
        learning_rate=learning_rate,
        l2=l2,
        widths=_parse_widths(widths),
        stop_words=stop_words,
        teacher=teacher,
        unlabelled=unlabelled or None,
        albert=albert,
    )
    if run.path:  # In a cluster, only the chief saves.
        description = tfsent.inspect(run.path)
        show(description.as_dict(), description.facts(), as_json)
        say(f"Next: tfsent convert {output} --int8")


def _parse_widths(listed: str | None) -> tuple[int, ...] | None:
    try:
        return None if listed is None else tuple(map(int, listed.split(",")))
    except ValueError:
        raise TfsentError(f"--widths takes numbers such as 2,3,4, not {listed!r}.") from None
