"""Scores and describes models, runs and data. Only scoring a run needs TensorFlow."""

import zlib
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tfsent.console import say
from tfsent.data import ReadOptions, describe, read_dataset
from tfsent.reporting.anatomy import dissect
from tfsent.reporting.descriptions import Description, data_facts, size_text
from tfsent.reporting.labelled import bundled_polarity, paths_in, read_for_model
from tfsent.tasks.metrics import Evaluation, score
from tfsent.reporting.report import write_report
from tfsent.extras import require_training
from tfsent.files import PathLike, refuse_to_overwrite
from tfsent.runtime.classifier import Classifier, load
from tfsent.runs.run import Run
from tfsent.runs.folder import MANIFEST, load_run


def evaluate(
    data: Any,
    model: Classifier | Run | PathLike | None = None,
    *,
    report: PathLike | None = None,
    read: ReadOptions | None = None,
) -> Evaluation:
    """Score what `predict` would answer, with a `.tflite`, a run, or the bundled model."""
    if report is not None:
        refuse_to_overwrite(report, paths_in(data) + paths_in(model))
    if not isinstance(model, Classifier | Run):
        model = load_run(model) if model is not None and Path(model).is_dir() else load(model)
    if isinstance(model, Run):
        require_training("Evaluating a run, unlike a .tflite,")
    described = model if isinstance(model, Run) else model.info
    dataset = read_for_model(data, read, described.label_map)
    for note in dataset.notes:
        say(note)
    if dataset.skipped:
        say(f"Skipped rows: {data_facts(describe(dataset))['Skipped rows']}")
    probabilities = model.probabilities(dataset.texts, dataset.aspects)
    evaluation = score(dataset, model.labels, probabilities)
    if report is not None:
        write_report(report, dataset, model.labels, probabilities, _as_file(model).explain)
    return evaluation


def inspect(source: Any = None, *, read: ReadOptions | None = None) -> Description:
    """What a `.tflite`, a run folder or some data holds. By default, the bundled model."""
    if source is None or (paths_in([source]) and not is_data(Path(source))):
        is_run = source is not None and Path(source).is_dir()
        return _describe_run(load_run(source)) if is_run else _describe_model(load(source))
    read = read or ReadOptions()
    summary = describe(read_dataset(source, read, polarity=bundled_polarity, need_labels=False))
    return Description({"kind": "data", **summary.as_dict()}, data_facts(summary))


def is_data(path: Path) -> bool:
    return path.suffix.lower() != ".tflite" and not (path / MANIFEST).is_file()


def _as_file(model: Classifier | Run) -> Classifier:
    if isinstance(model, Classifier):
        return model
    from tfsent.converters.export import export

    return Classifier(export(model, "float32"))


def _describe_model(model: Classifier) -> Description:
    info, anatomy = model.info, dissect(model.content)
    size, compressed = len(model.content), len(zlib.compress(model.content, 9))
    facts = {
        "Model": f"{info.recipe['arch']}, {info.recipe['preset']}, format {info.format}",
        "Labels, in order": ", ".join(info.labels),
        **({"Categories": ", ".join(info.categories)} if info.categories else {}),
        "Size": f"{size_text(size)}, {size_text(compressed)} compressed",
        "Weights": ", ".join(f"{count:,} {kind}" for kind, count in anatomy.weights.items()),
        "Sparsity": f"{anatomy.sparsity:.0%}",
        "Minimum runtime": f"LiteRT or TensorFlow Lite {info.min_runtime}",
        "Signatures": ", ".join(anatomy.signatures),
        "Ops": ", ".join(sorted(anatomy.ops)),
    }
    sizes = {"size": size, "compressed_size": compressed}
    return Description({"kind": "model", **asdict(info), **sizes, **asdict(anatomy)}, facts)


def _describe_run(run: Run) -> Description:
    facts = {
        "Run": f"{run.recipe.arch}, {run.recipe.preset}",
        "Labels, in order": ", ".join(run.labels),
        "Parameters": f"{run.parameters:,}",
        "Sparsity": f"{run.sparsity:.0%}",
        **{f"Dev accuracy, {k}": f"{v:.1%}" for k, v in run.metrics.get("stages", {}).items()},
        "Dev texts stored": f"{len(run.dev or ()):,}",
    }
    fields = {
        "kind": "run",
        "task": run.recipe.task,
        "labels": list(run.labels),
        "label_map": run.label_map,
        "categories": list(run.categories),
        "parameters": run.parameters,
        "sparsity": run.sparsity,
        "recipe": run.recipe.as_dict(),
        "metrics": run.metrics,
    }
    return Description(fields, facts)
