"""Reads and checks what `train` is given."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from tfsent.console import say
from tfsent.data import (
    Data,
    Dataset,
    ReadOptions,
    align,
    describe,
    read_dataset,
    split_dev,
)
from tfsent.data.reviews import open_reviews, review_parts
from tfsent.errors import TfsentError
from tfsent.reporting.descriptions import data_facts
from tfsent.reporting.labelled import bundled_polarity, read_for_model
from tfsent.runs.run import Run
from tfsent.runtime.classifier import check_categories, unknown_categories
from tfsent.training.options import TrainOptions

if TYPE_CHECKING:
    from tfsent.teaching.course import Course

LEAST_EXAMPLES = 10


def unlabelled_texts(
    source: Data | Iterable[str] | None, read: ReadOptions, alone: bool
) -> tuple[list[str], list[str]]:
    """Its texts, and its paths. Beside labelled data, the columns named are that data's."""
    if source is None:
        return [], []
    read = read if alone else ReadOptions(read.text_column, announce=read.announce)
    parts, paths = review_parts(source, read)
    with open_reviews(parts, read, None) as reviews:
        return [text for texts, _ in reviews.chunks() for text in texts], paths


def course_for(
    examples: Dataset | None,
    dev: Data | None,
    texts: list[str],
    read: ReadOptions,
    options: TrainOptions,
) -> "Course":
    from tfsent.teaching.course import Course, finished_teacher, teacher_for

    assert options.teacher
    if options.base:
        options.refuse(["teacher"], "the run that --base names")
    if examples:
        assert isinstance(dev, Dataset)
        return Course(teacher_for(options.teacher, examples), examples, dev, texts, options.seed)
    teacher = finished_teacher(options.teacher, read.labels)
    held_out = None if dev is None else read_for_model(dev, read, teacher.label_map, teacher.task)
    return Course(teacher, None, held_out and align(held_out, teacher.labels), texts, options.seed)


def categories_of(examples: Dataset, base: Run | None) -> tuple[str, ...]:
    named = examples.aspects or () if examples.aspect_kind == "category" else ()
    return tuple(sorted({*named, *(base.categories if base else ())}))


def labelled_data(
    data: Data, dev: Data | None, read: ReadOptions, options: TrainOptions
) -> tuple[Dataset, Dataset]:
    base = options.base
    if base and base.task.multi_label and read.multi_label is None:
        read = replace(read, multi_label=True)
    if base and read.spans is None:
        read = replace(read, spans=base.task.finds_terms)
    known = base.label_map if base else None
    examples = read_dataset(data, read, known=known, polarity=bundled_polarity)
    if base:
        examples = align(examples, tuple(dict.fromkeys([*base.labels, *examples.labels])))
    held_out = None
    if dev is not None:
        read = replace(read, spans=examples.spans is not None)
        held_out = align(read_dataset(dev, read, known=examples.label_map), examples.labels)
    for name, fact in data_facts(describe(examples, held_out)).items():
        say(f"{name}: {fact}")
    if not base and examples.spans is None and np.count_nonzero(examples.targets.any(axis=0)) < 2:
        raise TfsentError(
            f"Every example is {examples.labels[examples.classes[0]]!r}. Add examples of another"
            " class, or name the column of classes with --label-column."
        )
    if len(examples) < LEAST_EXAMPLES:
        raise TfsentError(
            f"{len(examples)} examples are too few. Give at least {LEAST_EXAMPLES};"
            " a few hundred make a useful model."
        )
    if held_out is None:
        examples, held_out = split_dev(examples, options.seed)
        say(f"Held out {len(held_out):,} examples as dev, to measure on.")
        # A text can take the only example of a rare category with it.
        if examples.aspect_kind == "category":
            rare = unknown_categories(categories_of(examples, base), held_out.aspects)
            held_out = held_out.take(
                [n for n, x in enumerate(held_out.aspects or ()) if x not in rare]
            )
    elif (held_out.aspects is None) != (examples.aspects is None):
        raise TfsentError("Only one of the training and dev data has aspects. Give like files.")
    check_categories(categories_of(examples, base), held_out.aspects)
    return examples, held_out
