"""Checks a model file against the run that it was made from."""

from typing import cast

from tfsent.api.convert import parity_on_dev, written
from tfsent.converters.flat import Flat
from tfsent.data import Data, ReadOptions, align
from tfsent.errors import TfsentError
from tfsent.extras import require_training
from tfsent.families.registry import load_run
from tfsent.files import PathLike
from tfsent.graph.weights import Precision
from tfsent.reporting.labelled import read_cases
from tfsent.reporting.parity import Parity, parity_of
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
    source = run if isinstance(run, Run) else load_run(run)
    file = model if isinstance(model, Classifier) else load(model)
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
    source = written(source, cast(Precision, info.precision), budget, language, Flat.of(info))[0]
    if data is None:
        return parity_on_dev(source, file)
    texts, aspects, labelled = read_cases(data, read, file)
    truth = None
    if labelled is not None and set(labelled.labels) <= set(source.labels):
        truth = align(labelled, source.labels)
    return parity_of(source, file, texts, aspects, truth)
