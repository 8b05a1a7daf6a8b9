"""MC-GGRU and its halves as builtin ops, from code points to probabilities."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tfsent.converters.gru_loop import GruWeights, run_gru
from tfsent.reporting.anatomy import STAGE_PREFIX
from tfsent.graph import ops
from tfsent.graph.builder import ModelBuilder, Tensor
from tfsent.graph.weights import Matrix, Precision, convolve, dense, embed
from tfsent.layers.sequences import abstaining_logits
from tfsent.runs.recipe import Recipe
from tfsent.layers.weights import Weights, is_matrix
from tfsent.runtime.contract import WINDOW
from tfsent.text.lexicon import LONGEST_WORD, PADDING, UNKNOWN, Lexicon
from tfsent.text.tables import Tables
from tfsent.text.unit_ops import Layout, read_units, read_words
from tfsent.runs.run import Run
from tfsent.families.starts import lexicon_of

_LENGTHS = [12, 20, 32, 48, 64, 96, 128, 192, 320, WINDOW]
_LEAN_LENGTHS = [32, 128, WINDOW]
_BATCHES = {12: 16, 24: 16, 48: 16, 80: 16, 128: 8, 192: 8, 320: 4, WINDOW: 4}
"""Rows by length. More rows of long text fall out of the processor's cache."""


class McGgruGraph:
    def __init__(
        self,
        weights: Weights,
        recipe: Recipe,
        lexicon: Lexicon,
        labels: Sequence[str],
        precision: Precision,
    ) -> None:
        self.weights, self.recipe, self.labels = weights, recipe, labels
        self.tables = Tables.of(lexicon)
        self.matrices = {
            name.split("/")[0]: Matrix.store(
                name, values.reshape(-1, values.shape[-1]).T, precision
            )
            for name, values in weights.items()
            if is_matrix(name)
        }
        self.table = Matrix.store("embedding", weights["embedding/embeddings"], precision)
        self.table.values[PADDING] = 0  # Stands in for Keras's masks.
        self.gru = GruWeights.of(weights, "gru", precision) if "gru/bias" in weights else None

    def add_classifier(self, model: ModelBuilder, name: str, layout: Layout) -> None:
        graph = model.signature(name)
        batch = [layout.rows] if layout.rows > 1 else []
        codepoints = graph.input("codepoints", [*batch, layout.length], np.int32)
        by_position = ops.transpose(codepoints, 1, 0) if batch else codepoints
        units = read_units(by_position, self.tables, layout).ids

        halves = []
        if self.gru:
            words = read_words(units, self.tables, layout).ids
            gated = self._word_dense(self._gated_sum(words, layout)[0])
            halves.append(graph.named(gated, STAGE_PREFIX + "word GRU"))
        if self.recipe.arch != "ggru":
            peaks = self._dense(self._peaks(units, layout), "char_dense")
            halves.append(graph.named(peaks, STAGE_PREFIX + "character CNN"))
        logits = self._dense(ops.concat(halves, axis=1), "classifier")
        logits = abstain(logits, units, self.labels, layout)
        graph.output("probabilities", ops.softmax(ops.reshape(logits, *batch, -1)))

    def add_explainer(self, model: ModelBuilder, layout: Layout) -> None:
        """The `explain` signature: the gate of the word that holds each code point."""
        graph = model.signature("explain")
        units = read_units(
            graph.input("codepoints", [layout.length], np.int32), self.tables, layout
        )
        words = read_words(units.ids, self.tables, layout)
        gates = ops.reshape(self._gated_sum(words.ids, layout)[1], -1)
        graph.output("gates", ops.gather(ops.pad(gates, 1, 0), words.slots_of(units, layout)))

    def _dense(self, x: Tensor, layer: str) -> Tensor:
        return dense(x, self.matrices[layer], self.weights.get(f"{layer}/bias"))

    def _word_dense(self, sums: Tensor) -> Tensor:
        """The states' sum dwarfs the embeddings', so each gets its own row and int8 range."""
        rows, size = sums.shape
        is_state = np.arange(size) < self.recipe.hidden
        apart = ops.reshape(sums, rows, 1, size) * np.stack([is_state, ~is_state])
        parts = dense(apart, self.matrices["word_dense"], self.weights["word_dense/bias"] / 2)
        return ops.maximum(ops.reduce("SUM", ops.reshape(parts, rows, 2, -1), axis=1), 0)

    def _gated_sum(self, words: Tensor, layout: Layout) -> tuple[Tensor, Tensor]:
        """Equation 3, and the gates."""
        assert self.gru
        alone = layout.rows == 1  # One text needs no axis for rows, which spares reshapes.
        grid = (layout.length,) if alone else (layout.length, layout.rows)
        is_word = ops.reshape(ops.minimum(words, 1), *grid)
        counts = ops.maximum(ops.reduce("SUM", is_word, axis=0, keep=alone), 1)
        steps = counts if alone else ops.reduce("REDUCE_MAX", counts, 0, keep=True)
        embedded = embed(self.table, words)
        states = run_gru(self.gru, self.gru.project(embedded), steps, layout)

        last = (counts if alone else counts * layout.rows) + np.arange(-layout.rows, 0)
        query = self._dense(ops.gather(states, last), "gate")
        mask = ops.reshape(ops.cast(is_word, np.float32), *grid, 1)
        states = ops.reshape(states, *grid, -1) * mask
        gates = ops.sigmoid(ops.reduce("SUM", states * query, axis=-1, keep=True))
        gated = ops.reshape(embedded, *grid, -1) * gates
        sums = [ops.reduce("SUM", x, axis=0, keep=alone) for x in (states, gated)]
        scale = ops.unary("RSQRT", ops.reshape(ops.cast(counts, np.float32), -1, 1))
        return ops.concat(sums, axis=1) * scale, gates

    def _peaks(self, units: Tensor, layout: Layout) -> Tensor:
        """Equations 5 to 7."""
        by_text = ops.transpose(ops.reshape(units, -1, 1, layout.rows), 2, 1, 0)
        if (beyond := max(self.recipe.widths) - LONGEST_WORD) > 0:
            by_text = ops.pad(by_text, 0, beyond, axis=2)
        embedded = embed(self.table, by_text)
        is_unit = ops.cast(ops.minimum(ops.take(by_text, 0, layout.length, axis=2), 1), np.float32)
        mask, peaks = ops.reshape(is_unit, *is_unit.shape, 1), []
        for width in self.recipe.widths:
            layer, read = f"conv_{width}", ops.take(embedded, 0, layout.length + width - 1, axis=2)
            features = convolve(read, self.matrices[layer], self.weights[f"{layer}/bias"])
            peaks.append(ops.reduce("REDUCE_MAX", features * mask, axis=2))
        return ops.concat(peaks, axis=2)


def abstain(logits: Tensor, units: Tensor, labels: Sequence[str], layout: Layout) -> Tensor:
    """The `Abstain` layer, on logits [rows, labels]. A select would split XNNPACK's part in two."""
    highest = ops.reduce("REDUCE_MAX", ops.reshape(units, -1, layout.rows, 1), axis=0)
    unknown = ops.cast(ops.less(highest, UNKNOWN + 1), np.float32)
    return logits - logits * unknown + unknown * abstaining_logits(labels)


def add_sentence_signatures(
    model: ModelBuilder, run: Run, precision: Precision, lean: bool
) -> dict[str, Any]:
    """Add every signature but `info`, and return the fields of `ModelInfo` that describe them."""
    graph = McGgruGraph(run.weights, run.recipe, lexicon_of(run), run.labels, precision)
    lengths, batches = (_LEAN_LENGTHS, {}) if lean else (_LENGTHS, _BATCHES)
    for length in reversed(lengths):
        graph.add_classifier(model, f"text_{length}", Layout(length))
    for length, rows in batches.items():
        graph.add_classifier(model, f"batch_{length}", Layout(length, rows))
    if graph.gru and not lean:
        graph.add_explainer(model, Layout(WINDOW))
    return {"lengths": lengths, "batches": {str(n): rows for n, rows in batches.items()}}
