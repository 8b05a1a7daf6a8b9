"""Describes models, runs and data."""

import zlib
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tfsent.data import Data, ReadOptions, describe, read_dataset
from tfsent.families.registry import load_run
from tfsent.reporting.anatomy import dissect
from tfsent.reporting.descriptions import Description, data_facts, size_text
from tfsent.reporting.labelled import bundled_polarity, paths_in
from tfsent.runs.folder import MANIFEST
from tfsent.runs.run import Run
from tfsent.runtime.classifier import Classifier, load
from tfsent.runtime.model_file import DAMAGE


def inspect(source: Data | None = None, *, read: ReadOptions | None = None) -> Description:
    """What a `.tflite`, a run folder or some data holds. By default, the bundled model."""
    if source is None:
        return _describe_model(load())
    for path in map(Path, paths_in([source])):
        if not is_data(path):
            return _describe_run(load_run(path)) if path.is_dir() else _describe_model(load(path))
    read = read or ReadOptions()
    summary = describe(read_dataset(source, read, polarity=bundled_polarity, need_labels=False))
    return Description({"kind": "data", **summary.as_dict()}, data_facts(summary))


def is_data(path: Path) -> bool:
    return path.suffix.lower() != ".tflite" and not (path / MANIFEST).is_file()


def _describe_model(model: Classifier) -> Description:
    try:
        info, anatomy = model.info, dissect(model.content)
        made = f"{info.recipe['arch']}, {info.recipe['preset']}, format {info.format}"
    except DAMAGE as error:
        raise model.damaged() from error
    layout = f"{info.layout}, {info.lengths[-1]} characters"
    size, compressed = len(model.content), len(zlib.compress(model.content, 9))
    facts = {
        "Model": made,
        "Task": info.task,
        "Labels, in order": ", ".join(info.labels),
        **({"Categories": ", ".join(info.categories)} if info.categories else {}),
        **({"Layout": layout} if info.layout != "signatures" else {}),
        "Size": f"{size_text(size)}, {size_text(compressed)} compressed",
        "Weights": ", ".join(f"{count:,} {kind}" for kind, count in anatomy.weights.items()),
        "Sparsity": f"{anatomy.sparsity:.0%}",
        "Minimum runtime": f"LiteRT or TensorFlow Lite {info.min_runtime}",
        "Signatures": ", ".join(anatomy.signatures),
        "Ops": ", ".join(sorted(anatomy.ops)),
    }
    sizes = {"size": size, "compressed_size": compressed}
    return Description({"kind": "model", **asdict(info), **sizes, **asdict(anatomy)}, facts)


def _dev_facts(metrics: dict[str, Any]) -> dict[str, str]:
    if "macro_f1" not in metrics:
        return {}
    weakest = (
        f"{label} (finds {of['recall']:.0%} of {of['support']:,}, precision {of['precision']:.0%})"
        for label, of in metrics["weakest"].items()
    )
    return {"Dev macro F1": f"{metrics['macro_f1']:.1%}", "Weakest classes": ", ".join(weakest)}


def _describe_run(run: Run) -> Description:
    facts = {
        "Run": f"{run.recipe.arch}, {run.recipe.preset}",
        "Task": run.recipe.task,
        "Labels, in order": ", ".join(run.labels),
        "Parameters": f"{run.parameters:,}",
        "Sparsity": f"{run.sparsity:.0%}",
        **{
            f"Dev {run.task.figure}, {k}": f"{v:.1%}"
            for k, v in run.metrics.get("stages", {}).items()
        },
        **_dev_facts(run.metrics),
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
