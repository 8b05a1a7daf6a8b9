"""Runs of characters, hashed. In a language with no start, they stand in for its rare words."""

from dataclasses import dataclass

import numpy as np

from tfsent.graph import ops
from tfsent.graph.builder import Tensor
from tfsent.text.lexicon import Lexicon
from tfsent.text.tables import INVISIBLE, SPACE, Mapping, Tables
from tfsent.text.unit_ops import Layout, Units

_SYMBOLS = 16_381
_MULTIPLIERS = (7919, 5233, 3571, 6661, 1237)
"""Small enough that no sum overflows."""


@dataclass(frozen=True)
class GramTables:
    length: int
    buckets: int
    folds: Mapping
    """What to add to a code point for its plain form. Every digit is read as 0."""
    is_read: np.ndarray
    """By the previous class and the class."""

    @classmethod
    def of(cls, lexicon: Lexicon, tables: Tables) -> "GramTables":
        folds = {digit: digit for digit in "123456789"} | lexicon.folds
        plain = {char: "0" if to.isdigit() else to for char, to in folds.items() if to.strip()}
        changes = ops.sorted_table({ord(char): ord(to) - ord(char) for char, to in plain.items()})
        is_read = ~np.isin(np.indices(tables.hashes.shape)[1], [INVISIBLE, SPACE])
        return cls(lexicon.gram_length, lexicon.gram_buckets, changes, is_read.astype(np.int32))


def read_grams(codepoints: Tensor, units: Units, tables: GramTables, layout: Layout) -> Tensor:
    """The bucket of the run that each character begins. Spaces show only as starts of units."""
    codepoints = ops.reshape(codepoints, -1)
    is_read = ops.gather(tables.is_read.ravel(), units.steps)
    plain = ops.remainder(codepoints + ops.lookup(tables.folds, codepoints), _SYMBOLS)
    symbols = (plain * 2 + units.starts) * is_read
    in_order = layout.spread(symbols, layout.running_total(is_read), tables.length)
    first, *others = (
        layout.ahead(in_order, 1 + at) * _MULTIPLIERS[at] for at in range(tables.length)
    )
    return ops.remainder(sum(others, first), tables.buckets)
