"""Read labelled examples, or just their texts, from any source."""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import numpy as np

from tfsent.console import say
from tfsent.data.cells import sentiment_of, share
from tfsent.data.columns import Columns
from tfsent.data.combining import concatenate, without_aspects
from tfsent.data.dataset import Dataset
from tfsent.data.examples import Examples, examples_of
from tfsent.data.formats.streams import blamed_on, source_name
from tfsent.data.labels import Polarity, doubt_sentiment, in_order, name_classes
from tfsent.data.multi_label import refuse_many_classes
from tfsent.data.options import DEFAULTS, ReadOptions
from tfsent.data.sources import Data, parts_of
from tfsent.data.spans import grouped
from tfsent.errors import TfsentError


def read_dataset(
    source: Data,
    options: ReadOptions = DEFAULTS,
    *,
    known: Mapping[str, str] | None = None,
    polarity: Polarity | None = None,
    need_labels: bool = True,
) -> Dataset:
    """Read a path, several paths, a DataFrame, or tuples of (text, [aspect,] label).

    `known` is the `label_map` of a model, to read its dev and test files as its training files
    were read. `polarity` checks that labels 0 and 1 are negative and positive. Unless
    `need_labels`, texts alone give a data set without classes.
    """
    if isinstance(source, Dataset):
        dataset = source
    else:
        dataset = _read(_parts(source, options, need_labels), options, known or {}, polarity)
    if options.ignore_aspects:
        dataset = without_aspects(dataset)
    if not len(dataset):
        raise TfsentError(f"No example is left: skipped {dataset.skipped}. Check the data.")
    return dataset


def read_texts(source: Data, options: ReadOptions = DEFAULTS) -> list[str]:
    """The texts that are not blank, with or without labels beside them."""
    if isinstance(source, Dataset):
        return list(source.texts)
    texts = []
    for name, table, _ in parts_of(source, options, labelled=False):
        with blamed_on(name):
            columns = Columns(table, options)
            texts += [text for row in columns.rows() if (text := row[columns.text].strip())]
        columns.report(name)
        for note in table.notes.values() if options.announce else ():
            say(f"{source_name(name)}: {note}")
    if not texts:
        raise TfsentError("The data holds no text. Check the file, or give --text-column.")
    return texts


def _read(
    parts: list[Examples], options: ReadOptions, known: Mapping[str, str], polarity: Polarity | None
) -> Dataset:
    datasets: dict[int, Dataset] = {}
    several = bool(options.multi_label)
    for group in _numbered_alike(parts):
        counts: Counter[str] = Counter()
        for part in group:
            counts.update(part.label_counts())
        refuse_many_classes(len(counts))
        has_aspects = any(part.aspects is not None for part in group)
        doubt = partial(_doubt, group, polarity, several)
        classes, notes = name_classes(counts, options.labels, known, has_aspects, doubt)
        datasets |= {id(part): _dataset(part, classes, notes, several) for part in group}
    return concatenate([datasets[id(part)] for part in parts])


def _parts(source: Data, options: ReadOptions, need_labels: bool) -> list[Examples]:
    parts, names, unlabelled = [], [], []
    for name, table, class_name in parts_of(source, options, labelled=True):
        with blamed_on(name):
            parts.append(part := examples_of(name, table, options, class_name, need_labels))
        names.append(Path(str(name)).name)
        if part.class_name:
            part.notes.append(f"Took the label {part.class_name!r} from its file or folder name.")
            if not sentiment_of(part.class_name, loosely=True):
                unlabelled.append(name)
        elif not part.labels:
            unlabelled.append(name)
    if unlabelled and any(part.labels and not part.class_name for part in parts):
        raise TfsentError(
            f"{unlabelled[0]} has no labels, unlike the other files. "
            "Leave it out, or give --label-column."
        )
    for name, part in zip(names, parts, strict=True) if len(parts) > 1 else ():
        part.notes = [f"{name}: {note}" for note in part.notes]
    return parts


def _doubt(group: list[Examples], polarity: Polarity | None, several: bool) -> str | None:
    if several:
        return "a text may have both"
    hard = [part for part in group if part.matrix is None and part.aspects is None]
    texts = [text for part in hard for text in part.texts]
    labels = [label for part in hard for label in part.labels]
    return doubt_sentiment(texts, labels, polarity) if polarity else None


def _numbered_alike(parts: list[Examples]) -> list[list[Examples]]:
    """Files share one reading of their numbers, except a 0/1 file beside a -1/0/1 file."""
    found = [set(part.labels) for part in parts]
    signed = any("-1" in labels for labels in found)
    apart = [signed and labels == {"0", "1"} for labels in found]
    groups = [[p for p, a in zip(parts, apart, strict=True) if a == side] for side in (False, True)]
    return [group for group in groups if group]


def _dataset(part: Examples, classes: dict[str, str], notes: list[str], several: bool) -> Dataset:
    labels = in_order(filter(None, classes.values()))
    for label in (label for label, name in classes.items() if not (name or several)):
        top = part.labels if part.matrix is None else np.array(part.labels)[part.matrix.argmax(1)]
        part.drop(f"label {label} left out", [found == label for found in top])
    rows = {label: row for row, label in enumerate(classes)}
    columns = [[name == label for label in labels] for name in classes.values()]
    targets = np.array(columns, np.float32).reshape(len(classes), len(labels))
    targets = targets[[rows[label] for label in part.labels]]
    if part.matrix is not None:
        shares = part.matrix @ targets
        targets = shares > 0 if several else shares / shares.sum(axis=1, keepdims=True)
    kind = part.aspect_kind
    if part.aspects is not None and kind is None:
        pairs = zip(part.aspects, part.texts, strict=True)
        kind = "term" if share([a.lower() in t.lower() for a, t in pairs]) > 0.5 else "category"
    rows_read = Dataset(
        texts=part.texts,
        labels=labels,
        targets=targets.astype(np.float32, copy=False),
        aspects=part.aspects,
        aspect_kind=kind,
        weights=None if part.weights is None else part.weights.astype(np.float32),
        weight_column=part.weight_column,
        multi_label=several,
        label_map=classes,
        skipped=dict(part.skipped),
        notes=(*part.notes, *notes),
    )
    return rows_read if part.places is None else grouped(rows_read, part)
