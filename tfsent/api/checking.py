"""What `convert` and `verify` share: the run that they were given, and the text to check it on."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from tfsent.console import say
from tfsent.data import Data, Dataset, ReadOptions, align, read_texts
from tfsent.errors import TfsentError
from tfsent.families.registry import run_or_encoder
from tfsent.files import PathLike
from tfsent.reporting.labelled import read_cases
from tfsent.reporting.parity import LEAST_AGREEMENT, Parity, parity_of
from tfsent.runs.run import Run
from tfsent.runtime.classifier import Classifier

if TYPE_CHECKING:
    from tfsent.families.transformer.importing import Names

ENCODER_AGREEMENT = 0.98
"""An encoder's activations lose more to int8 than a small model's."""
_MOST_TEXTS = 1000


def source_run(
    given: Run | PathLike | None,
    labels: "Names | None",
    data: Data | None,
    read: ReadOptions | None,
) -> Run:
    """A Hugging Face classifier has no dev text, so it takes some of `data`, or bundled text."""
    source = run_or_encoder(given)
    if isinstance(source, Run):
        if labels:
            raise TfsentError("--labels names the outputs of a Hugging Face model. Leave it out.")
        if not source.dev:
            raise TfsentError("This run holds no dev text to check against. Train it again.")
        return source

    from tfsent.converters.huggingface import load_pretrained
    from tfsent.families.transformer.importing import as_classifier, bundled_texts

    run = as_classifier(load_pretrained(source), labels)
    texts = bundled_texts(run) if data is None else read_texts(data, read or ReadOptions())
    dev = _sampled(Dataset(texts, run.labels, np.zeros((len(texts), len(run.labels)), "f")))
    return replace(run, dev=dev, metrics={"learnt_dev": True})


def parity_on(
    run: Run, model: Classifier, data: Data | None, read: ReadOptions | None, whole: bool = True
) -> Parity:
    """On `data`, or else on the run's dev text, whose labels count only if it never learnt them."""
    assert run.dev
    texts, aspects = run.dev.texts, run.dev.aspects
    labelled = None if run.metrics.get("learnt_dev") else run.dev
    if data is not None:
        texts, aspects, labelled = read_cases(data, read, model)
        is_known = labelled is not None and set(labelled.labels) <= set(run.labels)
        labelled = align(labelled, run.labels) if labelled and is_known else None
    if not whole and len(texts) > _MOST_TEXTS:
        say(f"Checking on {_MOST_TEXTS:,} of the texts. `tfsent verify --data` checks them all.")
        sample = _sampled(labelled or Dataset(texts, (), np.zeros((len(texts), 0)), aspects))
        texts, aspects, labelled = sample.texts, sample.aspects, labelled and sample
    is_encoder = run.recipe.arch == "encoder"
    least = ENCODER_AGREEMENT if is_encoder else LEAST_AGREEMENT
    return parity_of(run, model, texts, aspects, labelled, least)


def _sampled(data: Dataset) -> Dataset:
    return data.take(np.sort(np.random.default_rng(0).permutation(len(data))[:_MOST_TEXTS]))
