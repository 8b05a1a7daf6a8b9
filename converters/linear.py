"""The linear path as builtin ops, and the model that is nothing else."""

import numpy as np

from tfsent.converters.sentence import SentenceGraph
from tfsent.graph import ops
from tfsent.graph.builder import Tensor
from tfsent.graph.weights import embed
from tfsent.layers.weights import GRAMS, LINEAR, LINEAR_BIAS
from tfsent.runtime.contract import WINDOW
from tfsent.text.tokenizer import PairTokenizer
from tfsent.text.unit_ops import Layout, Units


class LinearGraph(SentenceGraph):
    lengths = [16, 24, 40, 64, 96, 144, 256, WINDOW]
    batches = {16: 16, 32: 16}
    has_gates = False

    def logits(self, codepoints: Tensor, layout: Layout) -> Tensor:
        units, words = self.reader.read(codepoints, layout, spare=0)
        known = self.is_known(units.ids, self.run.lexicon.first_content, layout)
        unread = self.run.unread_logits
        sums = self.linear_sums(codepoints, units, words, layout)
        return (sums + (self.weights[LINEAR_BIAS] - unread)) * known + unread

    @property
    def reader(self) -> PairTokenizer:
        assert isinstance(self.run.encoder, PairTokenizer)
        return self.run.encoder

    def linear_sums(
        self, codepoints: Tensor, units: Units, words: Tensor, layout: Layout
    ) -> Tensor:
        """[rows, labels]: the `LinearSum` layer, less its bias."""

        def total(values: Tensor) -> Tensor:
            return ops.reduce(
                "SUM", ops.reshape(values, -1, layout.rows, *values.shape[1:] or [1]), axis=0
            )

        sums = total(embed(self.tables[LINEAR], ops.concat([units.ids, words])))
        if GRAMS in self.tables:
            sums += total(
                embed(self.tables[GRAMS], self.reader.read_grams(codepoints, units, layout))
            )
        count = total(ops.cast(ops.minimum(units.ids, 1), np.float32))
        return sums * ops.unary("RSQRT", ops.maximum(count, 1))
