"""Code points to units, as builtin ops. Model files and training both run this graph.

A tensor here is a flat vector of `length` positions for `rows` texts, position by position,
so moving one position on is always moving `rows` entries on.
"""

from dataclasses import dataclass

import numpy as np

from tfsent.graph import ops
from tfsent.graph.builder import Tensor
from tfsent.text.lexicon import UNKNOWN
from tfsent.text.tables import OTHER, Tables


@dataclass(frozen=True)
class Layout:
    length: int
    rows: int = 1

    @property
    def size(self) -> int:
        return self.length * self.rows

    def running_total(self, x: Tensor) -> Tensor:
        """Each text's own running total, counted in entries rather than positions."""
        if self.rows == 1:
            return ops.cumsum(x)
        totals = ops.cumsum(ops.reshape(x * self.rows, -1, self.rows))
        return ops.reshape(totals + np.arange(self.rows), -1)

    def spread(self, values: Tensor, slots: Tensor, spare: int = 0) -> Tensor:
        """Add the values into their slots, which count from 1, and leave `spare` positions."""
        return ops.scatter_add(slots, values, self.size + (1 + spare) * self.rows)

    def compact(self, values: Tensor, slots: Tensor, spare: int = 0) -> Tensor:
        """The same, without the empty position before the first slot."""
        return ops.take(self.spread(values, slots, spare), self.rows, self.size + spare * self.rows)

    def ahead(self, x: Tensor, positions: int) -> Tensor:
        return ops.take(x, positions * self.rows, self.size)


@dataclass(frozen=True)
class Units:
    """All but `ids` have an entry for each code point."""

    ids: Tensor
    """Unit ids, with the spare positions of padding that were asked for."""
    slots: Tensor
    """One position past the unit that the code point belongs to."""
    steps: Tensor
    """Its class and the class before, as an index of the flattened tables."""
    starts: Tensor
    """1 if it begins a unit."""
    parts: Tensor
    """What it adds to its unit's key."""


def read_units(
    codepoints: Tensor, tables: Tables, layout: Layout, spare: int, lead: bool = False
) -> Units:
    """Fold, drop spaces and invisible characters, and join each run of letters.

    With `lead`, one position of padding comes before the first unit.
    """
    codepoints = ops.reshape(codepoints, -1)
    classes = ops.lookup(tables.classes, codepoints) + OTHER
    visible = ops.minimum(classes, 1)
    slots = layout.running_total(visible)
    in_order = ops.scatter_add(slots, classes * len(tables.hashes), layout.size + layout.rows)
    step_back = visible if layout.rows == 1 else visible * layout.rows
    steps = ops.gather(in_order, slots - step_back) + classes

    stands_alone = ops.equal(classes, OTHER)
    parts = ops.select(stands_alone, codepoints, ops.gather(tables.hashes.ravel(), steps))
    starts = ops.gather(tables.starts_unit.ravel(), steps)
    slots = layout.running_total(starts)
    keys = layout.spread(parts, slots, spare) if lead else layout.compact(parts, slots, spare)
    return Units(ops.lookup(tables.units, keys) + UNKNOWN, slots, steps, starts, parts)
