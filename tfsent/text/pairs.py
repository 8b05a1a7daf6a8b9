"""Words with no search: each unit gets the known pair that it begins.

An unknown run of letters gets, instead, the most frequent unit with the same stem. A stem is the
first few letters with repeats left out, so it survives most endings, typos and "sooooo".
"""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from tfsent.graph import ops
from tfsent.graph.builder import Tensor
from tfsent.text.lexicon import UNKNOWN, Lexicon, split_units
from tfsent.text.tables import FIRST_LETTER, Mapping, Tables, hash_of
from tfsent.text.unit_ops import Layout, Units

STEM_LETTERS = 6
MOST_ENTRIES = 45_000
"""Keys must differ by less than 2³¹, since the look-up compares them by subtraction."""


@dataclass(frozen=True)
class PairTables:
    unit_count: int
    words: Mapping
    """First unit times `unit_count` plus second, to the pair; minus a stem's hash, to its unit."""
    is_fresh: np.ndarray
    """By the previous class and the class: 1 for a letter that repeats no letter."""

    @classmethod
    def of(cls, lexicon: Lexicon, tables: Tables) -> "PairTables":
        assert len(lexicon.units) <= MOST_ENTRIES
        keys: dict[int, int] = {}
        for unit in filter(str.isalpha, lexicon.units):
            if unit[0] in tables.letters:
                keys.setdefault(_stem_key(unit, tables), lexicon.ids[unit])
        for word in lexicon.words:
            first, second = (lexicon.ids[unit] for unit in split_units(word))
            keys[first * lexicon.first_word + second] = lexicon.ids[word]
        previous, current = np.indices(tables.hashes.shape)
        is_fresh = (current >= FIRST_LETTER) & (current != previous)
        return cls(lexicon.first_word, ops.sorted_table(keys), is_fresh.astype(np.int32))

    def alias(self, unit: str, tables: Tables) -> int:
        """The id of the unit with the same stem, or 0."""
        keys, ids = self.words
        if not set(unit) <= tables.letters.keys():
            return 0
        at = min(int(np.searchsorted(keys, key := _stem_key(unit, tables))), len(keys) - 1)
        return int(ids[at]) if keys[at] == key else 0


def stem_of(unit: str) -> str:
    return "".join(letter for letter, _ in groupby(unit))[:STEM_LETTERS]


def _stem_key(unit: str, tables: Tables) -> int:
    return -hash_of(map(tables.letters.__getitem__, stem_of(unit)), tables.hashes)


def read_pairs(units: Units, tables: PairTables, layout: Layout) -> Tensor:
    """The word at each entry of `units.ids`, or 0. The units must have been read with a lead."""
    ids, rows = units.ids, layout.rows
    following = ops.pad(ops.take(ids, rows, ids.shape[0] - rows), 0, rows)

    is_fresh = ops.gather(tables.is_fresh.ravel(), units.steps)
    fresh_so_far = layout.running_total(is_fresh)
    at_start = ops.gather(layout.spread(units.starts * fresh_so_far, units.slots), units.slots)
    in_stem = ops.less(fresh_so_far - at_start, STEM_LETTERS * rows)
    # A lone character is never fresh, so its stem is 0, which is no key.
    parts = ops.select(in_stem, units.parts * is_fresh, 0) * -1
    stems = ops.scatter_add(units.slots, parts, ids.shape[0])

    keys = ops.select(ops.equal(ids, UNKNOWN), stems, ids * tables.unit_count + following)
    return ops.lookup(tables.words, keys)
