"""What the writers of sentence models share: their signatures, matrices and last ops."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np

from tfsent.graph import ops
from tfsent.graph.builder import ModelBuilder, Tensor
from tfsent.graph.weights import Matrix, Precision, dense
from tfsent.layers.weights import EMBEDDINGS, GRAMS, LINEAR, LINEAR_BIAS
from tfsent.runs.run import Run
from tfsent.runtime.contract import WINDOW
from tfsent.text.lexicon import PADDING
from tfsent.text.unit_ops import Layout

_LEAN_LENGTHS = [32, 128, WINDOW]


class SentenceGraph(ABC):
    lengths: ClassVar[list[int]]
    batches: ClassVar[dict[int, int]]
    """Rows by length. More rows of long text fall out of the processor's cache."""
    has_gates = True

    def __init__(self, run: Run, precision: Precision) -> None:
        self.run, self.recipe, self.weights = run, run.recipe, run.weights
        self.matrices = {
            name.split("/")[0]: Matrix.store(name, each.reshape(-1, each.shape[-1]).T, precision)
            for name, each in run.weights.items()
            if name.endswith("/kernel")
        }
        self.tables = {
            name: Matrix.store(name.split("/")[0], run.weights[name], precision)
            for name in run.weights.keys() & {EMBEDDINGS, LINEAR, GRAMS}
        }
        for table in self.tables.values():
            table.values[PADDING] = 0  # Stands in for Keras's masks.

    @abstractmethod
    def logits(self, codepoints: Tensor, layout: Layout) -> Tensor:
        """[rows, labels], from code points in order of position."""

    def gates(self, codepoints: Tensor, layout: Layout) -> Tensor:
        """How far the global gate opens, at each code point of one text."""
        raise NotImplementedError

    def outputs(self, codepoints: Tensor) -> dict[str, Tensor]:
        """Of a signature, from int32[length] or int32[rows, length]."""
        *batch, length = codepoints.shape
        by_position = ops.transpose(codepoints, 1, 0) if batch else codepoints
        logits = self.logits(by_position, Layout(length, *batch))
        return {"probabilities": self.run.head.write(ops.reshape(logits, *batch, -1))}

    def add_signatures(self, model: ModelBuilder, lean: bool) -> dict[str, Any]:
        lengths, batches = (_LEAN_LENGTHS, {}) if lean else (self.lengths, self.batches)
        for length in reversed(lengths):
            self._add_classifier(model, f"text_{length}", Layout(length))
        for length, rows in batches.items():
            self._add_classifier(model, f"batch_{length}", Layout(length, rows))
        if self.has_gates and not lean:
            graph = model.signature("explain")
            codepoints = graph.input("codepoints", [WINDOW], np.int32)
            graph.output("gates", self.gates(codepoints, Layout(WINDOW)))
        return {"lengths": lengths, "batches": {str(n): rows for n, rows in batches.items()}}

    def dense(self, x: Tensor, layer: str, shift: Any = 0, relu: bool = False) -> Tensor:
        matrix = self.matrices[layer]
        bias = self.weights.get(f"{layer}/bias", np.zeros(len(matrix.values)))
        return dense(x, matrix, bias + shift, relu)

    def is_known(self, units: Tensor, first_content: int, layout: Layout) -> Tensor:
        """float32[rows, 1]: whether a text has a unit that says something."""
        grid = units if layout.rows == 1 else ops.reshape(units, -1, layout.rows, 1)
        highest = ops.reduce("REDUCE_MAX", grid, axis=0, keep=layout.rows == 1)
        return ops.cast(ops.greater(highest, first_content - 1), np.float32)

    def classify(self, features: Tensor, share: Tensor, linear: Tensor | None = None) -> Tensor:
        """The classifier and the `Abstain` layer. A select would split XNNPACK's part in two."""
        unread = self.run.unread_logits
        logits = self.dense(features, "classifier", self.weights.get(LINEAR_BIAS, 0) - unread)
        return (logits if linear is None else logits + linear) * share + unread

    def _add_classifier(self, model: ModelBuilder, name: str, layout: Layout) -> None:
        graph = model.signature(name)
        batch = [layout.rows] if layout.rows > 1 else []
        codepoints = graph.input("codepoints", [*batch, layout.length], np.int32)
        for output, tensor in self.outputs(codepoints).items():
            graph.output(output, tensor)
