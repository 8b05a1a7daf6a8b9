"""The default sentence model as builtin ops, from code points to probabilities."""

import numpy as np

from tfsent.converters.linear import LinearGraph
from tfsent.graph import ops
from tfsent.graph.builder import Tensor
from tfsent.graph.weights import convolve, embed
from tfsent.layers.scan import PHRASE, REACH, SUM_SCALE
from tfsent.layers.weights import EMBEDDINGS
from tfsent.reporting.anatomy import STAGE_PREFIX
from tfsent.text.unit_ops import Layout, Units


class FastGgruGraph(LinearGraph):
    has_gates = True

    def logits(self, codepoints: Tensor, layout: Layout) -> Tensor:
        graph = codepoints.graph
        units, words = self._read(codepoints, layout)
        known = self.is_known(units.ids, self.run.lexicon.first_content, layout)
        phrases = self._phrases(units, words, layout)
        gates, final = self._gates(phrases)
        summed = ops.reduce("SUM", ops.reshape(gates, *phrases.shape) * phrases, axis=2)
        gated = graph.named(ops.tanh(summed * SUM_SCALE), STAGE_PREFIX + "recurrence and gate")
        peaks = [
            ops.reduce("REDUCE_MAX", self._convolve(phrases, f"conv_{width}"), axis=2)
            for width in self.recipe.widths
        ]
        graph.named(peaks[-1], STAGE_PREFIX + "character CNN")
        features = self.dense(ops.concat([*peaks, gated, final], axis=2), "hidden", relu=True)
        if self.recipe.fades:
            known = ops.minimum(self.dense(features, "readable", 1, relu=True), known)
        linear = self.linear_sums(codepoints, units, words, layout) if self.recipe.linear else None
        return self.classify(features, known, linear)

    def gates(self, codepoints: Tensor, layout: Layout) -> Tensor:
        """The share of the phrase around each unit that is let through."""
        units, words = self._read(codepoints, layout)
        phrases = self._phrases(units, words, layout)
        gates = self._gates(phrases)[0]
        phrases = ops.reshape(phrases, *gates.shape)
        passed, whole = (ops.reduce("SUM", x, axis=2) for x in (gates * phrases, phrases))
        shares = ops.reshape(ops.divide(passed, whole + 1e-6), -1)
        return ops.gather(ops.pad(shares, 1, 0), units.slots)

    def _read(self, codepoints: Tensor, layout: Layout) -> tuple[Units, Tensor]:
        return self.reader.read(codepoints, layout, spare=PHRASE + max(self.recipe.widths) - 2)

    def _phrases(self, units: Units, words: Tensor, layout: Layout) -> Tensor:
        """[rows, 1, positions, filters]."""
        by_text = (
            ops.transpose(ops.reshape(ids, -1, 1, layout.rows), 2, 1, 0) if layout.rows > 1 else ids
            for ids in (units.ids, words)
        )
        first, second = (embed(self.tables[EMBEDDINGS], ids) for ids in by_text)
        vectors = ops.reshape(first + second, layout.rows, 1, -1, self.recipe.embedding)
        return self._convolve(vectors, "phrases")

    def _gates(self, phrases: Tensor) -> tuple[Tensor, Tensor]:
        """The `Scan` layer and the global gate: [rows, positions, filters], and the final state."""
        rows, _, positions, _ = phrases.shape
        both = ops.reshape(self.dense(phrases, "recurrence"), rows, positions, -1)
        forget, update = ops.split(both, 2, axis=2)
        forget = ops.unary("RELU", forget)
        growth = ops.unary("EXP", ops.minimum(ops.cumsum(forget, 1) - REACH, REACH))
        states = ops.tanh(ops.divide(ops.cumsum(growth * update, 1), growth))
        final = ops.take(states, positions - 1, 1, axis=1)
        local = ops.reshape(self.dense(states, "gate"), rows, positions, -1)
        return ops.sigmoid(local + ops.reshape(self.dense(final, "query"), rows, 1, -1)), final

    def _convolve(self, x: Tensor, layer: str) -> Tensor:
        return convolve(x, self.matrices[layer], np.zeros(self.recipe.filters))
