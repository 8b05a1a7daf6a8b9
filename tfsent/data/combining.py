"""Datasets on common class names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tfsent.data.cells import NOT_MENTIONED
from tfsent.data.dataset import Dataset
from tfsent.data.labels import in_order
from tfsent.errors import TfsentError


def align(dataset: Dataset, labels: Sequence[str]) -> Dataset:
    """The same examples, with a column of `targets` for each of `labels`."""
    labels = tuple(labels)
    if labels == dataset.labels:
        return dataset
    targets = np.zeros((len(dataset), len(labels)), dtype=np.float32)
    for name, values in zip(dataset.labels, dataset.targets.T, strict=True):
        if name in labels:
            targets[:, labels.index(name)] = values
        elif values.any():
            spelt = next((k for k, v in dataset.label_map.items() if v == name), name)
            raise TfsentError(
                f"The data has the class {name!r}, which is not one of {list(labels)}. "
                f"Say which it is with --labels {spelt!r}=CLASS, or leave its rows out with "
                f"--labels {spelt!r}=."
            )
    spans = dataset.spans and [
        tuple((start, end, labels.index(dataset.labels[at])) for start, end, at in terms)
        for terms in dataset.spans
    ]
    return replace(dataset, labels=labels, targets=targets, spans=spans)


def concatenate(datasets: Sequence[Dataset]) -> Dataset:
    """All the examples, in order, on all the classes."""
    if len(datasets) == 1:
        return datasets[0]
    if not datasets:
        raise TfsentError("There are no examples. Give at least one file that holds some.")
    if len({dataset.spans is None for dataset in datasets}) > 1:
        raise TfsentError("Only some of the data is read as spans. Give --spans or --no-spans.")
    if len({dataset.aspects is None for dataset in datasets}) > 1:
        raise TfsentError("Only some of the data has aspects. Give files of one kind.")
    if len({dataset.multi_label for dataset in datasets}) > 1:
        raise TfsentError("Only some of the data has several labels a text. Read all of it alike.")
    labels = in_order(name for dataset in datasets for name in dataset.labels)
    aligned = [align(dataset, labels) for dataset in datasets]
    spans = [terms for dataset in aligned for terms in dataset.spans or ()]
    aspects = [aspect for dataset in datasets for aspect in dataset.aspects or ()]
    kinds = {dataset.aspect_kind for dataset in datasets}
    weights = [np.ones(len(d), np.float32) if d.weights is None else d.weights for d in datasets]
    return Dataset(
        texts=[text for dataset in datasets for text in dataset.texts],
        labels=labels,
        targets=np.concatenate([dataset.targets for dataset in aligned]),
        spans=None if datasets[0].spans is None else spans,
        aspects=None if datasets[0].aspects is None else aspects,
        aspect_kind="term" if "term" in kinds else kinds.pop(),
        weights=np.concatenate(weights) if any(d.weights is not None for d in datasets) else None,
        multi_label=datasets[0].multi_label,
        weight_column=next(filter(None, (d.weight_column for d in datasets)), None),
        label_map={k: v for dataset in reversed(datasets) for k, v in dataset.label_map.items()},
        skipped=dict(sum((Counter(dataset.skipped) for dataset in datasets), Counter())),
        notes=tuple(dict.fromkeys(note for dataset in datasets for note in dataset.notes)),
    )


def without_aspects(dataset: Dataset) -> Dataset:
    """Each text once, if the aspects that it mentions agree on its class."""
    if dataset.aspects is None or not dataset.labels:
        return replace(dataset, aspects=None, aspect_kind=None)
    labels = tuple(name for name in dataset.labels if name != NOT_MENTIONED)
    rows: dict[str, dict[str, int]] = {text: {} for text in dataset.texts}
    for row, (text, index) in enumerate(zip(dataset.texts, dataset.classes, strict=True)):
        if dataset.labels[index] in labels:
            rows[text].setdefault(dataset.labels[index], row)
    agreed = [row for found in rows.values() if len(found) == 1 for row in found.values()]
    skipped = Counter(dataset.skipped) + Counter({"aspects disagree": len(rows) - len(agreed)})
    plain = replace(dataset.take(agreed), aspects=None, aspect_kind=None, skipped=dict(skipped))
    targets = plain.targets[:, [dataset.labels.index(name) for name in labels]]
    return replace(plain, labels=labels, targets=targets / targets.sum(axis=1, keepdims=True))
