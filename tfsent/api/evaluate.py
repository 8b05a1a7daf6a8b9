"""Scores a model on labelled data. Only scoring a run needs TensorFlow."""

from pathlib import Path

from tfsent.console import say
from tfsent.data import Data, ReadOptions, describe
from tfsent.extras import require_training
from tfsent.files import PathLike, refuse_to_overwrite
from tfsent.reporting.descriptions import data_facts
from tfsent.reporting.labelled import paths_in, read_for_model
from tfsent.reporting.report import write_report
from tfsent.runs.run import Run
from tfsent.runtime.classifier import Classifier, check_categories, load
from tfsent.tasks import TASKS
from tfsent.tasks.metrics import Evaluation


def evaluate(
    data: Data,
    model: Classifier | Run | PathLike | None = None,
    *,
    report: PathLike | None = None,
    read: ReadOptions | None = None,
) -> Evaluation:
    """Score what `predict` would answer, with a `.tflite`, a run, or the bundled model."""
    from tfsent.families.registry import load_run

    if report is not None:
        refuse_to_overwrite(report, paths_in(data) + paths_in(model), "--report")
    names = {"Model": ", ".join(paths_in(model)), "Data": ", ".join(paths_in(data))}
    if not isinstance(model, Classifier | Run):
        names["Model"] = names["Model"] or "the bundled model"
        model = load_run(model) if model is not None and Path(model).is_dir() else load(model)
    if isinstance(model, Run):
        require_training("Evaluating a run, unlike a .tflite,")
    described = model if isinstance(model, Run) else model.info
    task = model.task if isinstance(model, Run) else TASKS[model.info.task]
    dataset = read_for_model(data, read, described.label_map, task)
    for note in dataset.notes:
        say(note)
    if dataset.skipped:
        say(f"Skipped rows: {data_facts(describe(dataset))['Skipped rows']}")
    check_categories(described.categories, dataset.aspects)
    probabilities = task.answers(model, dataset)
    evaluation = task.evaluate(dataset, model.decoder, probabilities)
    if report is not None:
        file = _as_file(model)
        write_report(
            report, names, evaluation, dataset, file.decoder, probabilities, file.influences
        )
    return evaluation


def _as_file(model: Classifier | Run) -> Classifier:
    if isinstance(model, Classifier):
        return model
    from tfsent.converters.export import export

    return Classifier(export(model, "float32"))
