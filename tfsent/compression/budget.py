"""Meets a size budget: first with fewer signatures, then with a smaller model."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from tfsent.compression.compress import compressed_at_once
from tfsent.compression.recovery import recovered, training_texts
from tfsent.compression.shrinking import by_usefulness, narrowed, with_entries
from tfsent.converters.export import export
from tfsent.errors import TfsentError
from tfsent.reporting.descriptions import size_text
from tfsent.graph.weights import Precision
from tfsent.runs.run import Run
from tfsent.families.starts import lexicon_of

_SHARES_OF_UNITS = (1, 0.75, 0.5, 0.35, 0.25, 0.17, 0.12)
_ENOUGH_ROWS, _FEWEST_ROWS = 2500, 200
_SLACK = 512
"""Recovery changes the weights, and with them a few bytes of what is stored once."""
_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6, "ki": 2**10, "mi": 2**20}


def parse_size(size: int | str) -> int:
    found = re.fullmatch(r"(\d+(?:\.\d+)?) ?(ki|mi|k|m|)b?", str(size).strip().lower())
    if not found:
        raise TfsentError(f"--max-size takes a size such as 500KB or 1.2MB, not {size!r}.")
    return int(float(found[1]) * _MULTIPLES[found[2]])


def fit_budget(
    run: Run, precision: Precision, budget: int
) -> tuple[Run, bytes, dict[str, Any] | None]:
    """The run that fits, its file, and what was given up. The same inputs give the same run."""
    if len(content := export(run, precision)) <= budget:
        return run, content, None
    if len(content := export(run, precision, lean=True)) <= budget:
        return run, content, {"summary": "met by leaving out signatures; answers are unchanged"}
    if run.recipe.task != "sentence":
        raise TfsentError(
            f"This aspect model takes {size_text(len(content))}, and only sentence models can"
            " shrink. Raise --max-size, or use --int8."
        )
    small = _shrunk(replace(run, recipe=run.recipe.but(max_size=budget)), precision, budget)
    texts = training_texts(run)
    small = recovered(small, run, texts) if texts else compressed_at_once(small)
    return small, export(small, precision, lean=True), _cost(run, small, bool(texts))


def _shrunk(run: Run, precision: Precision, budget: int) -> Run:
    ranked = by_usefulness(run)
    for share in _SHARES_OF_UNITS:
        narrow = narrowed(run, share)
        wanted = min(len(ranked), _FEWEST_ROWS if share == _SHARES_OF_UNITS[-1] else _ENOUGH_ROWS)

        def size(rows: int, narrow: Run = narrow) -> int:
            return len(export(with_entries(narrow, ranked[:rows]), precision, lean=True))

        least = size(wanted)
        if least + _SLACK > budget:
            continue
        # Size is nearly linear in rows, so a few steps along that line reach the budget.
        rows, per_row = len(ranked), (size(len(ranked)) - least) / max(1, len(ranked) - wanted)
        while (excess := size(rows) + _SLACK - budget) > 0:
            rows = max(wanted, rows - int(excess / per_row) - 1)
        return with_entries(narrow, ranked[:rows])
    raise TfsentError(
        f"This model cannot shrink below {size_text(least + 1000)}. Raise --max-size"
        + ("." if precision == "int8" else ", or use --int8.")
    )


def _cost(whole: Run, small: Run, had_data: bool) -> dict[str, Any]:
    assert whole.dev
    before, after = (
        float(np.mean(run.probabilities(whole.dev.texts).argmax(axis=1) == whole.dev.classes))
        for run in (whole, small)
    )
    rows = [len(lexicon_of(run).ids) for run in (whole, small)]
    units = [run.recipe.hidden for run in (whole, small)]
    summary = (
        f"lexicon rows {rows[0]:,} to {rows[1]:,}, units {units[0]} to {units[1]},"
        f" {'recovered on the training text' if had_data else 'no training text to recover on'};"
        f" dev accuracy {before:.1%} to {after:.1%}"
    )
    return {"rows": rows, "units": units, "dev_accuracy": [before, after], "summary": summary}
