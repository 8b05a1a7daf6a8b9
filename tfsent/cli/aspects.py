from pathlib import Path
from typing import Annotated, Any

import typer

from tfsent.cli.flags import Input, Json, Output, Typed, reads_data


@reads_data
def aspects(
    texts: Typed = None,
    model: Annotated[
        Path | None, typer.Option("--model", "-m", help="A .tflite trained with --spans.")
    ] = None,
    source: Input = None,
    output: Output = None,
    as_json: Json = False,
    read: Any = None,
) -> None:
    """Find what texts praise and complain of: each aspect term, its place and its sentiment."""
    from tfsent.cli.findings import Findings
    from tfsent.cli.source import checked_path, open_source
    from tfsent.runtime.classifier import load

    path = checked_path("aspects", texts, source, output, model)
    finder = load(model, task="aspects")
    with open_source(texts, path, read, with_aspects=False, once=True) as rows:
        findings = Findings(finder, rows)
        if output:
            findings.write(output)
        elif as_json:
            findings.print_json()
        else:
            findings.print_lines()
