"""Meets a size budget: first with fewer signatures, then with a smaller model."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from tfsent.compression.compress import compressed_at_once
from tfsent.compression.shrinking import by_usefulness
from tfsent.errors import TfsentError
from tfsent.reporting.descriptions import size_text
from tfsent.runs.run import Run

type Export = Callable[[Run, bool], bytes]
"""From a run, and whether to leave out the signatures that only add speed, to its file."""

_SHARES_OF_WIDTH = (1, 0.7, 0.5, 0.35, 0.25, 0.12)
_FEWEST_ROWS = 200
_SLACK = 256
"""Rounding changes the weights, and with them a few bytes of what is stored once."""
_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6, "ki": 2**10, "mi": 2**20}


def parse_size(size: int | str) -> int:
    found = re.fullmatch(r"(\d+(?:\.\d+)?) ?(ki|mi|k|m|)b?", str(size).strip().lower())
    if not found:
        raise TfsentError(f"--max-size takes a size such as 500KB or 1.2MB, not {size!r}.")
    return int(float(found[1]) * _MULTIPLES[found[2]])


def fit_budget(
    run: Run, export: Export, budget: int, advice: str = ""
) -> tuple[Run, bytes, dict[str, Any] | None]:
    """The run that fits, its file, and what was given up. The same inputs give the same run."""
    if len(content := export(run, False)) <= budget:
        return run, content, None
    if len(content := export(run, True)) <= budget:
        return run, content, {"summary": "met by leaving out signatures; answers are unchanged"}
    marked = replace(run, recipe=run.recipe.but(max_size=budget))
    narrower = [run.family.narrowed(marked, share) for share in _SHARES_OF_WIDTH[1:]]
    if None in narrower:
        raise TfsentError(
            f"This model takes {size_text(len(content))}, and only the small sentence models can"
            f" shrink. Raise --max-size{advice}."
        )
    ranked = by_usefulness(run)
    trimmed = [
        _trimmed(each, ranked, export, budget)
        for each in dict.fromkeys([marked, *narrower])
        if each
    ]
    if not (fitting := [small for small, size in trimmed if size <= budget]):
        floor = min(size for _, size in trimmed) + 1000
        raise TfsentError(
            f"This model cannot shrink below {size_text(floor)}. Raise --max-size{advice}."
        )
    assert run.dev
    wanted = run.probabilities(run.dev.texts)
    answers = {small: small.probabilities(run.dev.texts) for small in fitting}
    small = min(fitting, key=lambda each: round(float(np.abs(answers[each] - wanted).mean()), 4))
    return small, export(small, True), _cost(run, small, wanted, answers[small])


def _trimmed(run: Run, ranked: list[str], export: Export, budget: int) -> tuple[Run, int]:
    """With as many of the ranked entries as fit, or else with the fewest; and its size."""

    def first(rows: int) -> tuple[Run, int]:
        small = run.with_lexicon(run.lexicon.keeping(set(ranked[:rows])))
        return compressed_at_once(small), len(export(small, True)) + _SLACK

    fewest = min(len(ranked), _FEWEST_ROWS)
    least = first(fewest)
    if least[1] > budget:
        return least
    rows, (small, size) = len(ranked), first(len(ranked))
    # Size is nearly linear in rows, so a few steps along that line reach the budget.
    while size > budget:
        rows = fewest + int((rows - fewest) * (budget - least[1]) / (size - least[1]))
        small, size = first(rows)
    return small, size


def _cost(whole: Run, small: Run, *answers: np.ndarray) -> dict[str, Any]:
    assert whole.dev
    before, after = (whole.task.merit(whole.dev, each)[0] for each in answers)
    rows = [len(run.lexicon.ids) for run in (whole, small)]
    units = [run.recipe.embedding for run in (whole, small)]
    summary = (
        f"lexicon rows {rows[0]:,} to {rows[1]:,}, units {units[0]} to {units[1]};"
        f" dev {whole.task.figure} {before:.1%} to {after:.1%}"
    )
    return {"rows": rows, "units": units, "dev_accuracy": [before, after], "summary": summary}
