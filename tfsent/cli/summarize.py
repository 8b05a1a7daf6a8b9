from pathlib import Path
from typing import Annotated, Any

import typer

import tfsent
from tfsent.cli.flags import Json, reads_data
from tfsent.cli.output import print_table, show
from tfsent.console import say

_QUOTED_ASPECTS = 5


@reads_data
def summarize(
    data: Annotated[
        list[Path],
        typer.Argument(
            help="Files or folders of reviews; - is standard input.", show_default=False
        ),
    ],
    model: Annotated[
        Path | None, typer.Option("--model", "-m", help="A .tflite that finds aspects.")
    ] = None,
    by: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Compare this column's values. Dates go by month."),
    ] = None,
    report: Annotated[Path | None, typer.Option(help="Also write this HTML page.")] = None,
    top: Annotated[int, typer.Option(min=1, help="Rows in a table. JSON has them all.")] = 20,
    as_json: Json = False,
    read: Any = None,
) -> None:
    """Say what a pile of reviews praises and complains of."""
    from tfsent.cli.source import refuse_redirection
    from tfsent.reporting.summary import most

    for path in data:
        refuse_redirection(path, report)
    summary = tfsent.summarize(data, model, by=by, report=report, read=read)
    if report:
        say(f"Wrote {report}.")
    show(summary.as_dict() if as_json else {}, summary.facts(), as_json)
    if as_json:
        return
    for header, *rows in (summary.aspect_rows(top), summary.group_rows(top)):
        if rows:
            print()
            print_table(rows, header)
    if len(summary.groups) > top:
        print(f"{top:,} of {len(summary.groups):,} groups. --top shows more.")
    for label, title in summary.sides().items():
        aspects = most(summary.aspects, label, min(top, _QUOTED_ASPECTS))
        if rows := [[x.term, "".join(x.quotes(label)[0].pieces())] for x in aspects]:
            print()
            print_table([[title, ""], *rows])
