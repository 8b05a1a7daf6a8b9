"""Flags that several verbs share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

Json = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
Data = Annotated[list[Path], typer.Argument(help="Labelled files or folders.", show_default=False)]
Texts = Annotated[Path | None, typer.Option("--data", help="A file of texts, labelled or not.")]
Typed = Annotated[list[str] | None, typer.Argument(metavar="[TEXT]...")]
Input = Annotated[
    Path | None, typer.Option("--input", "-i", help="A file of texts; - is standard input.")
]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", help="A .csv, .tsv, .jsonl, .json or .xlsx.")
]

_READING: dict[str, tuple[Any, str]] = {
    "text_column": (str | None, "The column of texts, by name or number."),
    "label_column": (str | None, "The column of labels, by name or number."),
    "aspect_column": (str | None, "The column of aspects, by name or number."),
    "weight_column": (str | None, "The column of how much each example counts in training."),
    "header": (bool | None, "Whether the first row names the columns. Default: by its look."),
    "encoding": (str | None, "The file's encoding, such as gbk."),
    "labels": (str | None, "What the file's labels mean, such as 0=ham,1=spam. 3= drops 3."),
    "multi_label": (bool | None, "Whether a text may have several labels, or none."),
    "spans": (
        bool | None,
        "Whether to find the terms, not only judge those named. Default: by DATA.",
    ),
    "categories": (bool, "Read aspect categories rather than terms."),
    "ignore_aspects": (bool, "Read an aspect file as plain sentences."),
}


def reads_data(verb: Callable[..., None]) -> Callable[..., None]:
    """Offer the flags of `ReadOptions`, and hand them to the verb as `read`."""

    @functools.wraps(verb)
    def command(**arguments: Any) -> None:
        from tfsent.data import ReadOptions, parse_labels

        given = {name: arguments.pop(name) for name in _READING}
        given["labels"] = parse_labels(given["labels"])
        return verb(**arguments, read=ReadOptions(**given, announce=True))

    flags = []
    for name, (kind, meaning) in _READING.items():
        word = name.replace("_", "-")
        spelt = f"--{word}/--no-{word}" if kind == bool | None else f"--{word}"
        flag = typer.Option(spelt, help=meaning, rich_help_panel="Reading", show_default=False)
        default = False if kind is bool else None
        annotation: Any = Annotated[kind, flag]
        flags.append(
            inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
            )
        )
    own = [each for each in inspect.signature(verb).parameters.values() if each.name != "read"]
    command.__signature__ = inspect.Signature([*own, *flags])  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in [*own, *flags]}
    return command
