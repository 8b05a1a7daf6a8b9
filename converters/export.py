"""A run as the bytes of a model file."""

from typing import Any

import numpy as np

from tfsent.converters.description import describe
from tfsent.converters.flat import Flat
from tfsent.graph import ops
from tfsent.graph.builder import ModelBuilder
from tfsent.graph.weights import Precision
from tfsent.runs.run import Run
from tfsent.runtime.contract import ModelInfo

MIN_RUNTIME = "2.12"
"""Found by loading files of every architecture and precision in it."""


def export(run: Run, precision: Precision, lean: bool = False, flat: Flat | None = None) -> bytes:
    """`lean` leaves out the signatures that only add speed or explanations."""
    model, vocabulary = ModelBuilder(flat is not None), None
    if flat:
        vocabulary = flat.write(model, run, precision)
        described: dict[str, Any] = {"lengths": [flat.length], "layout": flat.layout}
    else:
        described = run.family.write(model, run, precision, lean)
    shared: dict[str, Any] = {
        "task": run.recipe.task,
        "labels": list(run.labels),
        "precision": precision,
        "min_runtime": MIN_RUNTIME,
        "categories": list(run.categories),
        "thresholds": list(run.thresholds or run.task.thresholds(run.labels)),
        "least_verdict": run.recipe.least_verdict,
        "label_map": run.label_map,
        "recipe": run.recipe.as_dict(),
    }
    info = ModelInfo(**shared | described)
    if not flat:
        _add_info(model, info)
    metadata = describe(model, info, vocabulary)
    return metadata.attach_to(model.serialize(metadata.pack()))


def _add_info(model: ModelBuilder, info: ModelInfo) -> None:
    graph = model.signature("info")
    # Java refuses a call with no input, and the C API never writes an output that is constant.
    unused = graph.input("unused", [1], np.int32)
    content = np.frombuffer(info.to_json(), np.uint8)[None]
    graph.output("json", ops.reshape(ops.gather(content, unused * 0), -1))
