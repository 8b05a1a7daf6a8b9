"""Reads labelled data the way that a model's own training data was read."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import cycle, islice
from typing import Any

import numpy as np

from tfsent.console import say
from tfsent.data import Data, Dataset, ReadOptions, read_dataset, read_texts
from tfsent.data.cells import folded, sentiment_of
from tfsent.errors import TfsentError
from tfsent.runtime.classifier import Classifier, load
from tfsent.runtime.contract import NEGATIVE, POSITIVE
from tfsent.tasks import TASKS, Task


def paths_in(source: Any) -> list[str]:
    """The paths among whatever was given as data."""
    given = source if isinstance(source, list | tuple) else [source]
    return [os.fspath(each) for each in given if isinstance(each, str | os.PathLike)]


def bundled_polarity(texts: Sequence[str]) -> np.ndarray:
    """The bundled model's P(positive), against negative alone; NaN where it cannot read."""
    model = load()
    scores = model.probabilities(texts)
    negative, positive = (scores[:, model.labels.index(x)] + 1e-9 for x in (NEGATIVE, POSITIVE))
    return np.where(model.unread(scores), np.nan, positive / (positive + negative))


def read_for_model(
    data: Data,
    read: ReadOptions | None,
    label_map: Mapping[str, str],
    task: Task,
    any_terms: bool = False,
) -> Dataset:
    """With `any_terms`, the data and the flags say whether it is read as spans, not the task."""
    read = read or ReadOptions()
    if read.multi_label not in (None, task.multi_label):
        flag = "--multi-label" if read.multi_label else "--no-multi-label"
        raise TfsentError(
            f"{flag} does not suit this model, whose task is {task.name}. Leave it out."
        )
    if read.spans and not (task.finds_terms or any_terms):
        raise TfsentError(
            f"--spans does not suit this model, whose task is {task.name}. Leave it out."
        )
    if task.finds_terms and read.ignore_aspects:
        raise TfsentError("This model finds aspects. Leave out --ignore-aspects.")
    # A class that only looks like several labels was let through when the model was trained.
    read = replace(
        read, multi_label=task.multi_label, spans=read.spans if any_terms else task.finds_terms
    )
    return read_dataset(data, read, known=label_map, polarity=bundled_polarity)


def spelt_as(dataset: Dataset, labels: Sequence[str]) -> Dataset:
    """An encoder's own labels may be `NEGATIVE` where the data's are `negative`."""
    spellings = {sentiment_of(label) or folded(label): label for label in labels}
    names = tuple(x if x in labels else spellings.get(folded(x), x) for x in dataset.labels)
    return replace(dataset, labels=names) if len(set(names)) == len(names) else dataset


def read_cases(
    data: Data, read: ReadOptions | None, model: Classifier
) -> tuple[list[str], list[str] | None, Dataset | None]:
    """Texts and aspects to run `model` on, and the same as a data set if they have labels."""
    task = TASKS[model.info.task]
    options = replace(read or ReadOptions(), ignore_aspects=not model.info.takes_aspects)
    try:
        labelled = read_for_model(data, options, model.info.label_map, task)
    except TfsentError:
        if task.per_aspect and not model.info.categories:
            raise
        texts = read_texts(data, options)
        return texts, list(islice(cycle(model.info.categories), len(texts))) or None, None
    for note in labelled.notes if options.announce else ():
        say(note)
    return labelled.texts, labelled.aspects, spelt_as(labelled, model.labels)
