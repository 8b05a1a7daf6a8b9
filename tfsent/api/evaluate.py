"""Scores a model on labelled data. Only scoring a run needs TensorFlow."""

from collections.abc import Sequence
from copy import replace
from pathlib import Path

import numpy as np

from tfsent.console import say
from tfsent.data import Data, Dataset, ReadOptions, describe
from tfsent.errors import TfsentError
from tfsent.extras import require_training
from tfsent.files import PathLike, refuse_to_overwrite
from tfsent.reporting.descriptions import data_facts
from tfsent.reporting.labelled import paths_in, read_for_model, spelt_as
from tfsent.reporting.report import write_report
from tfsent.reporting.report_spans import write_span_report
from tfsent.runs.run import Run
from tfsent.runtime.classifier import Classifier, check_categories, load, unmentioned
from tfsent.runtime.contract import NOT_MENTIONED
from tfsent.runtime.decoding import Decoder, decoder_for
from tfsent.tasks import TASKS, Task, task_for
from tfsent.tasks.metrics import Evaluation
from tfsent.tasks.span_metrics import SpanEvaluation


def evaluate(
    data: Data,
    model: Classifier | Run | PathLike | None = None,
    *,
    report: PathLike | None = None,
    read: ReadOptions | None = None,
    spans: bool | None = None,
) -> Evaluation | SpanEvaluation:
    """Score what `predict` or `find` would answer, with a `.tflite`, a run, or a bundled model."""
    if report is not None:
        refuse_to_overwrite(report, paths_in(data) + paths_in(model), "--report")
    names = {"Model": _name_of(model), "Data": ", ".join(paths_in(data)) or "given in Python"}
    read = read or ReadOptions()
    read = read if spans is None else replace(read, spans=spans)
    if model is None:
        model, task, dataset = _for_bundled(data, read)
    else:
        model, task, dataset = _for_model(model, data, read)
    for note in dataset.notes:
        say(note)
    if dataset.skipped:
        say(f"Skipped rows: {data_facts(describe(dataset))['Skipped rows']}")
    categories = (model if isinstance(model, Run) else model.info).categories
    check_categories(categories, dataset.aspects)
    dataset, decoder = spelt_as(dataset, model.labels), model.decoder
    answers = task.answers(model, dataset)
    if task.per_aspect:
        decoder, answers = _with_unmentioned(decoder, answers, dataset, categories)
    evaluation = task.evaluate(dataset, decoder, answers)
    if report is not None and task.finds_terms:
        write_span_report(report, names, evaluation, dataset, answers)
    elif report is not None:
        explain = _as_file(model).influences
        write_report(report, names, evaluation, dataset, decoder, answers, explain)
    return evaluation


def _name_of(model: Classifier | Run | PathLike | None) -> str:
    if isinstance(model, Run):
        return str(model.path or "an unsaved run")
    return model.name if isinstance(model, Classifier) else str(model or "the bundled model")


def _for_bundled(data: Data, read: ReadOptions) -> tuple[Classifier, Task, Dataset]:
    """The aspect model if the data has terms, and else the sentence model."""
    model, task = load(), TASKS["sentence"]
    dataset = read_for_model(data, read, model.info.label_map, task, any_terms=True)
    if dataset.spans is None and dataset.aspect_kind != "term":
        return model, task, dataset
    return load(task="aspects"), task_for(dataset), dataset


def _for_model(
    model: Classifier | Run | PathLike, data: Data, read: ReadOptions
) -> tuple[Classifier | Run, Task, Dataset]:
    from tfsent.families.registry import load_run

    if not isinstance(model, Classifier | Run):
        model = load_run(model) if Path(model).is_dir() else load(model)
    if isinstance(model, Run):
        require_training("Evaluating a run, unlike a .tflite,")
    task = model.task if isinstance(model, Run) else TASKS[model.info.task]
    if task.finds_terms and read.spans is False:  # It is then told each term, and judges it.
        model, task = _as_file(model), TASKS["aspect"]
    label_map = (model if isinstance(model, Run) else model.info).label_map
    dataset = read_for_model(data, read, label_map, task)
    if task.finds_terms != (dataset.spans is not None):
        raise TfsentError(f"The data does not suit this model, whose task is {task.name}.")
    return model, task, dataset


def _with_unmentioned(
    decoder: Decoder, scores: np.ndarray, dataset: Dataset, categories: Sequence[str]
) -> tuple[Decoder, np.ndarray]:
    """`not mentioned` as a class of its own, certain where the text lacks the term."""
    absent = unmentioned(categories, dataset.texts, dataset.aspects)
    if not absent.any():
        return decoder, scores
    say(f"{absent.sum():,} row(s) name a term that is not in their text: {NOT_MENTIONED}.")
    labels = tuple(dict.fromkeys([*decoder.labels, NOT_MENTIONED]))
    scores = np.pad(scores, ((0, 0), (0, len(labels) - len(decoder.labels))))
    scores[absent] = np.array(labels) == NOT_MENTIONED
    return decoder_for(labels), scores


def _as_file(model: Classifier | Run) -> Classifier:
    if isinstance(model, Classifier):
        return model
    from tfsent.converters.export import export

    return Classifier(export(model, "float32"))
