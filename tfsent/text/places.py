"""Where each unit lies in the text as given, before any folding."""

import numpy as np

from tfsent.graph import ops
from tfsent.graph.builder import Tensor
from tfsent.text.tokenizer import PairTokenizer
from tfsent.text.unit_ops import Layout, Units

_BLOCK, _ACCENTS = 128, 0x300


class PlaceTokenizer(PairTokenizer):
    """Gives each unit's `starts` and `ends` too."""

    def read_placed(self, codepoints: Tensor, layout: Layout) -> dict[str, Tensor]:
        units, words = self.read(codepoints, layout, spare=0)
        ids = layout.ahead(units.ids, 1)
        positions = np.arange(layout.size) // layout.rows
        ends = _ends(ops.reshape(codepoints, -1), units, positions, layout)
        return {
            "units": ids,
            "words": layout.ahead(words, 1),
            "starts": layout.compact(units.starts * positions, units.slots),
            "ends": ends * ops.minimum(ids, 1),
        }

    def _ids(self, codepoints: Tensor, layout: Layout) -> dict[str, tuple[Tensor, Tensor]]:
        named = self.read_placed(codepoints, layout)
        return {name: (each, named["units"]) for name, each in named.items()}


def _ends(codepoints: Tensor, units: Units, positions: np.ndarray, layout: Layout) -> Tensor:
    """A unit takes in a combining accent after it, but no other invisible character."""
    is_accent = ops.flag(ops.equal(ops.floor_divide(codepoints, _BLOCK), _ACCENTS // _BLOCK))
    counts = ops.minimum(units.parts + is_accent, 1)
    by_rank = layout.spread(counts * (positions + 1), layout.running_total(counts))
    last = layout.running_total(layout.spread(counts, units.slots))
    return ops.gather(by_rank, layout.ahead(last, 1))
