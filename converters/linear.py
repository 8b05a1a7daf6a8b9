"""The linear path as builtin ops, and the model that is nothing else."""

import numpy as np

from tfsent.converters.sentence import SentenceGraph
from tfsent.graph import ops
from tfsent.graph.builder import Tensor
from tfsent.graph.weights import embed
from tfsent.layers.weights import LINEAR, LINEAR_BIAS
from tfsent.runtime.contract import WINDOW
from tfsent.text.tokenizer import PairTokenizer
from tfsent.text.unit_ops import Layout, Units


class LinearGraph(SentenceGraph):
    lengths = [16, 24, 40, 64, 96, 144, 256, WINDOW]
    batches = {24: 16, 48: 16, 96: 8}
    has_gates = False

    def logits(self, codepoints: Tensor, layout: Layout) -> Tensor:
        units, words = self.read(codepoints, layout, spare=0)
        known = self.is_known(units.ids, self.run.lexicon.first_content, layout)
        unread = self.run.unread_logits
        sums = self.linear_sums(units.ids, words, layout)
        return (sums + (self.weights[LINEAR_BIAS] - unread)) * known + unread

    def read(self, codepoints: Tensor, layout: Layout, spare: int) -> tuple[Units, Tensor]:
        assert isinstance(reader := self.run.encoder, PairTokenizer)
        return reader.read(codepoints, layout, spare)

    def linear_sums(self, units: Tensor, words: Tensor, layout: Layout) -> Tensor:
        """[rows, labels]: the `LinearSum` layer, less its bias."""
        rows = embed(self.tables[LINEAR], ops.concat([units, words]))
        present = ops.reshape(ops.cast(ops.minimum(units, 1), np.float32), -1, layout.rows, 1)
        count = ops.maximum(ops.reduce("SUM", present, axis=0), 1)
        sums = ops.reduce("SUM", ops.reshape(rows, -1, layout.rows, rows.shape[1]), axis=0)
        return sums * ops.unary("RSQRT", count)
