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

_READING: dict[str, tuple[Any, str]] = {
    "text_column": (str | None, "The column of texts, by name or number."),
    "label_column": (str | None, "The column of labels, by name or number."),
    "aspect_column": (str | None, "The column of aspects, by name or number."),
    "encoding": (str | None, "The file's encoding, such as gbk."),
    "labels": (str | None, "What the file's labels mean, such as 0=ham,1=spam."),
    "categories": (bool, "Read aspect categories rather than terms."),
    "ignore_aspects": (bool, "Read an aspect file as plain sentences."),
}


def reads_data(verb: Callable[..., None]) -> Callable[..., None]:
    """Offer the flags of `ReadOptions`, and hand them to the verb as `read` if any is given."""

    @functools.wraps(verb)
    def command(**arguments: Any) -> None:
        given = {name: value for name in _READING if (value := arguments.pop(name))}
        if not given:
            return verb(**arguments)
        from tfsent.data import ReadOptions, parse_labels

        given["labels"] = parse_labels(given.get("labels"))
        return verb(**arguments, read=ReadOptions(**given))

    flags = []
    for name, (kind, meaning) in _READING.items():
        flag = typer.Option("--" + name.replace("_", "-"), help=meaning, rich_help_panel="Reading")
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
