"""Reads labelled data the way that a model's own training data was read."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import cycle, islice
from typing import Any

import numpy as np

from tfsent.console import say
from tfsent.data import Dataset, ReadOptions, read_dataset, read_texts
from tfsent.errors import TfsentError
from tfsent.runtime.classifier import Classifier, load
from tfsent.runtime.contract import NEGATIVE, POSITIVE


def paths_in(source: Any) -> list[str]:
    """The paths among whatever was given as data."""
    given = source if isinstance(source, list | tuple) else [source]
    return [os.fspath(each) for each in given if isinstance(each, str | os.PathLike)]


def is_chinese(text: str) -> bool:
    return 4 * sum("\u3400" <= char <= "\u9fff" for char in text) > len(text)


def bundled_polarity(texts: Sequence[str]) -> np.ndarray:
    """The bundled model's P(positive), against negative alone; NaN unless mostly Chinese."""
    model = load()
    scores = model.probabilities(texts) + 1e-9
    negative, positive = (scores[:, model.labels.index(label)] for label in (NEGATIVE, POSITIVE))
    return np.where(list(map(is_chinese, texts)), positive / (positive + negative), np.nan)


def read_for_model(data: Any, read: ReadOptions | None, label_map: Mapping[str, str]) -> Dataset:
    return read_dataset(data, read or ReadOptions(), known=label_map, polarity=bundled_polarity)


def read_cases(
    data: Any, read: ReadOptions | None, model: Classifier
) -> tuple[list[str], list[str] | None, Dataset | None]:
    """Texts and aspects to run `model` on, and the same as a data set if they have labels."""
    options = replace(read or ReadOptions(), ignore_aspects=model.info.task != "aspect")
    try:
        labelled = read_for_model(data, options, model.info.label_map)
    except TfsentError:
        if model.info.task == "aspect" and not model.info.categories:
            raise
        texts = read_texts(data, options)
        return texts, list(islice(cycle(model.info.categories), len(texts))) or None, None
    for note in labelled.notes if options.announce else ():
        say(note)
    return labelled.texts, labelled.aspects, labelled
