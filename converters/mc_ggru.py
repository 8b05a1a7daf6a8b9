"""MC-GGRU and its halves as builtin ops, from code points to probabilities."""

import numpy as np

from tfsent.converters.gru_loop import GruWeights, run_gru
from tfsent.converters.sentence import SentenceGraph
from tfsent.graph import ops
from tfsent.graph.builder import Tensor
from tfsent.graph.weights import Precision, convolve, dense, embed
from tfsent.layers.weights import EMBEDDINGS
from tfsent.reporting.anatomy import STAGE_PREFIX
from tfsent.runs.run import Run
from tfsent.runtime.contract import WINDOW
from tfsent.text.lexicon import FIRST_ID, LONGEST_WORD
from tfsent.text.tokenizer import RouteTokenizer
from tfsent.text.unit_ops import Layout


class McGgruGraph(SentenceGraph):
    lengths = [12, 20, 32, 48, 64, 96, 128, 192, 320, WINDOW]
    batches = {12: 16, 24: 16, 48: 16, 80: 16, 128: 8, 192: 8, 320: 4, WINDOW: 4}

    def __init__(self, run: Run, precision: Precision) -> None:
        super().__init__(run, precision)
        assert isinstance(run.encoder, RouteTokenizer)
        self.reader, self.has_gates = run.encoder, "gru/bias" in run.weights
        self.gru = GruWeights.of(run.weights, "gru", precision) if self.has_gates else None

    def logits(self, codepoints: Tensor, layout: Layout) -> Tensor:
        graph, (units, words) = codepoints.graph, self.reader.read(codepoints, layout)
        halves = []
        if self.gru:
            gated = self._word_dense(self._gated_sum(words.ids, layout)[0])
            halves.append(graph.named(gated, STAGE_PREFIX + "word GRU"))
        if self.recipe.arch != "ggru":
            peaks = self.dense(self._peaks(units.ids, layout), "char_dense")
            halves.append(graph.named(peaks, STAGE_PREFIX + "character CNN"))
        known = self.is_known(units.ids, FIRST_ID, layout)
        return self.classify(ops.concat(halves, axis=1), known)

    def gates(self, codepoints: Tensor, layout: Layout) -> Tensor:
        units, words = self.reader.read(codepoints, layout)
        gates = ops.reshape(self._gated_sum(words.ids, layout)[1], -1)
        return ops.gather(ops.pad(gates, 1, 0), words.slots_of(units, layout))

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
        embedded = embed(self.tables[EMBEDDINGS], words)
        states = run_gru(self.gru, self.gru.project(embedded), steps, layout)

        last = (counts if alone else counts * layout.rows) + np.arange(-layout.rows, 0)
        query = self.dense(ops.gather(states, last), "gate")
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
        embedded = embed(self.tables[EMBEDDINGS], by_text)
        is_unit = ops.cast(ops.minimum(ops.take(by_text, 0, layout.length, axis=2), 1), np.float32)
        mask, peaks = ops.reshape(is_unit, *is_unit.shape, 1), []
        for width in self.recipe.widths:
            layer, read = f"conv_{width}", ops.take(embedded, 0, layout.length + width - 1, axis=2)
            features = convolve(read, self.matrices[layer], self.weights[f"{layer}/bias"])
            peaks.append(ops.reduce("REDUCE_MAX", features * mask, axis=2))
        return ops.concat(peaks, axis=2)
