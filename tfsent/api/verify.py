"""Checks a model file against the run that it was made from."""

from typing import cast

from tfsent.api.checking import parity_on, source_run
from tfsent.api.convert import written
from tfsent.converters.flat import Flat
from tfsent.data import Data, ReadOptions
from tfsent.errors import TfsentError
from tfsent.extras import require_training
from tfsent.families.registry import run_or_encoder
from tfsent.files import PathLike
from tfsent.graph.weights import Precision
from tfsent.reporting.parity import Parity
from tfsent.runs.run import Run
from tfsent.runtime.classifier import Classifier, load


def verify(
    run: Run | PathLike | None,
    model: Classifier | PathLike | None,
    data: Data | None = None,
    *,
    read: ReadOptions | None = None,
) -> Parity:
    """`convert`'s parity check, on any text or on the run's dev sample."""
    require_training("Verifying")
    file = model if isinstance(model, Classifier) else load(model)
    source = run_or_encoder(run)
    source = source_run(source, None if isinstance(source, Run) else file.labels, data, read)
    info = file.info
    if (file.labels, info.task) != (source.labels, source.recipe.task):
        raise TfsentError(
            f"The model answers {list(file.labels)} per {info.task} and the run"
            f" {list(source.labels)} per {source.recipe.task}. Give the run that it was made from."
        )
    budget, language = (info.recipe.get(key) or None for key in ("max_size", "language"))
    if budget and info.format == 1:
        raise TfsentError(
            "This file was shrunk by an earlier tfsent, which trained it further, so the run does"
            " not hold its weights. It still answers. For one that can be verified, convert again."
        )
    if budget or language:
        precision = cast(Precision, info.precision)
        source = written(source, precision, budget, language, Flat.of(info))[0]
    return parity_on(source, file, data, read)
