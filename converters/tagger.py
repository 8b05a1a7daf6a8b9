"""The tagger as builtin ops, from code points to terms."""

from typing import Any

import numpy as np
from ai_edge_litert import schema_py_generated as schema

from tfsent.converters.linear import LinearGraph
from tfsent.converters.spans import span_outputs
from tfsent.graph import ops
from tfsent.graph.builder import Graph, ModelBuilder, Tensor, options
from tfsent.graph.weights import Matrix, Precision, dense, embed, to_float
from tfsent.layers.mixing import PRIOR_UNITS, TAPS, reads_whole_text, spacing
from tfsent.layers.weights import EMBEDDINGS
from tfsent.runs.run import Run
from tfsent.runtime.contract import WINDOW
from tfsent.text.lexicon import PADDING
from tfsent.text.places import PlaceTokenizer
from tfsent.text.unit_ops import Layout

_LEAN_LENGTHS = [32, 128, WINDOW]


class _Widened(Matrix):
    """Multiplied in float32, since quantizing rows this short costs more time than it saves."""

    def operand(self, graph: Graph) -> Tensor:
        return to_float(self.tensor(graph))


class TaggerGraph:
    def __init__(self, run: Run, precision: Precision) -> None:
        assert isinstance(run.encoder, PlaceTokenizer)
        self.reader, self.recipe, self.weights = run.encoder, run.recipe, run.weights
        self.matrices = {
            name.split("/")[0]: _Widened.store(name, each.T, precision)
            for name, each in run.weights.items()
            if name.endswith("/kernel")
        }
        self.table = Matrix.store("embedding", run.weights[EMBEDDINGS], precision)
        self.table.values[PADDING] = 0  # Stands in for Keras's mask.

    def add_signatures(self, model: ModelBuilder, lean: bool) -> dict[str, Any]:
        lengths = _LEAN_LENGTHS if lean else LinearGraph.lengths
        for length in reversed(lengths):
            graph = model.signature(f"text_{length}")
            for name, tensor in self.outputs(graph.input("codepoints", [length], np.int32)).items():
                graph.output(name, tensor)
        return {"lengths": lengths}

    def outputs(self, codepoints: Tensor) -> dict[str, Tensor]:
        (length,) = codepoints.shape
        read = self.reader.read_placed(codepoints, Layout(length))
        logits = self._logits(read["units"], read["words"])
        return span_outputs(logits, read["starts"], read["ends"], length)

    def _logits(self, units: Tensor, words: Tensor) -> Tensor:
        mask = ops.reshape(ops.cast(ops.minimum(units, 1), np.float32), -1, 1)
        states = self._dense(embed(self.table, units) + embed(self.table, words), "entry")
        for layer in range(self.recipe.passes):
            values = self._dense(states, f"values_{layer}", relu=True) * mask
            if reads_whole_text(layer):
                total, count = (ops.total(x) for x in (values, mask))
                states += self._dense(ops.divide(total, count + PRIOR_UNITS), "whole")
            gates = ops.sigmoid(self._dense(states, f"gates_{layer}"))
            states += self._dense(self._mix(values, layer) * gates, f"update_{layer}")
        return self._dense(self._dense(states, "hidden", relu=True), "classifier")

    def _dense(self, x: Tensor, layer: str, relu: bool = False) -> Tensor:
        return dense(x, self.matrices[layer], self.weights[f"{layer}/bias"], relu)

    def _mix(self, values: Tensor, layer: int) -> Tensor:
        graph, (positions, size) = values.graph, values.shape
        table = options(
            "DepthwiseConv2D",
            padding=schema.Padding.SAME,
            strideW=1,
            strideH=1,
            dilationHFactor=spacing(layer),
            depthMultiplier=1,
            fusedActivationFunction=schema.ActivationFunctionType.RELU,
        )
        grid = ops.reshape(values, 1, positions, 1, size)
        taps = graph.constant(self.weights[f"mix_{layer}/taps"].reshape(1, TAPS, 1, size))
        inputs = [grid, taps, graph.constant(self.weights[f"mix_{layer}/bias"])]
        mixed = graph.op("DEPTHWISE_CONV_2D", inputs, grid.shape, np.float32, table, version=2)
        return ops.reshape(mixed, positions, size)
