"""A run as the bytes of a model file."""

from typing import Any

import numpy as np

from tfsent.converters.albert_bigru import add_albert_signatures
from tfsent.converters.light_bigru import add_light_signatures
from tfsent.converters.mc_ggru import add_sentence_signatures
from tfsent.graph import ops
from tfsent.graph.builder import ModelBuilder
from tfsent.graph.weights import Precision
from tfsent.runtime.contract import ModelInfo
from tfsent.runs.run import Run

MIN_RUNTIME = "2.14"
"""Found by loading files of every architecture and precision in it."""
_WRITERS = {"albert-bigru": add_albert_signatures, "light-bigru": add_light_signatures}


def export(run: Run, precision: Precision, lean: bool = False) -> bytes:
    """`lean` leaves out the signatures that only add speed or explanations."""
    model = ModelBuilder()
    described = _WRITERS.get(run.recipe.arch, add_sentence_signatures)(model, run, precision, lean)
    shared: dict[str, Any] = {
        "task": run.recipe.task,
        "labels": list(run.labels),
        "precision": precision,
        "min_runtime": MIN_RUNTIME,
        "categories": list(run.categories),
        "label_map": run.label_map,
        "recipe": run.recipe.as_dict(),
    }
    _add_info(model, ModelInfo(**shared | described))
    return model.serialize()


def _add_info(model: ModelBuilder, info: ModelInfo) -> None:
    graph = model.signature("info")
    # Java refuses a call with no input, and the C API never writes an output that is constant.
    unused = graph.input("unused", [1], np.int32)
    content = np.frombuffer(info.to_json(), np.uint8)[None]
    graph.output("json", ops.reshape(ops.gather(content, unused * 0), -1))
