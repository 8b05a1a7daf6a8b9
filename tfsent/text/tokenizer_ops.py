"""The tokenizer, as builtin ops. Model files and training both run this graph.

A tensor here is a flat vector of `length` positions for `rows` texts, position by position,
so moving one position on is always moving `rows` entries on.
"""

from dataclasses import dataclass

import numpy as np

from tfsent.graph import ops
from tfsent.graph.builder import Tensor
from tfsent.text.lexicon import LONGEST_WORD, UNKNOWN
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

    def compact(self, values: Tensor, slots: Tensor, spare: int = 0) -> Tensor:
        """Add the values into their slots, which count from 1, and leave `spare` positions."""
        gathered = ops.scatter_add(slots, values, self.size + (1 + spare) * self.rows)
        return ops.take(gathered, self.rows, self.size + spare * self.rows)

    def ahead(self, x: Tensor, positions: int) -> Tensor:
        return ops.take(x, positions * self.rows, self.size)


@dataclass(frozen=True)
class Units:
    ids: Tensor
    """Unit ids, with `LONGEST_WORD - 1` spare positions of padding."""
    slots: Tensor
    """For each code point, one position past the unit that it belongs to."""


@dataclass(frozen=True)
class Words:
    ids: Tensor
    starts: Tensor
    """For each word, the entry of its first unit. Stop words still count here."""
    slots: Tensor | None = None
    """If stop words were dropped: for each of `starts`, one past its place in `ids`, or 0."""

    def slots_of(self, units: Units, layout: Layout) -> Tensor:
        """For each code point of one text, one past the place of its word in `ids`, or 0."""
        ones = self.starts.graph.constant(np.ones(layout.size), np.int32)
        begins = ops.scatter_add(self.starts, ones, layout.size + 1)
        slots = ops.gather(ops.pad(ops.cumsum(layout.ahead(begins, 0)), 1, 0), units.slots)
        return slots if self.slots is None else ops.gather(ops.pad(self.slots, 1, 0), slots)


def read_units(codepoints: Tensor, tables: Tables, layout: Layout) -> Units:
    """Fold, drop spaces and invisible characters, and join each run of letters."""
    classes = ops.lookup(tables.classes, ops.reshape(codepoints, -1)) + OTHER
    visible = ops.minimum(classes, 1)
    slots = layout.running_total(visible)
    in_order = ops.scatter_add(slots, classes * tables.class_count, layout.size + layout.rows)
    step_back = visible if layout.rows == 1 else visible * layout.rows
    pairs = ops.gather(in_order, slots - step_back) + classes

    stands_alone = ops.equal(classes, OTHER)
    parts = ops.select(stands_alone, ops.reshape(codepoints, -1), ops.gather(tables.hashes, pairs))
    slots = layout.running_total(ops.gather(tables.starts_unit, pairs))
    keys = layout.compact(parts, slots, spare=LONGEST_WORD - 1)
    return Units(ops.lookup(tables.units, keys) + UNKNOWN, slots)


def read_words(units: Tensor, tables: Tables, layout: Layout) -> Words:
    """Cut units into words along jieba's most probable route."""
    nodes = [layout.ahead(units, 0)]
    for depth, edges in enumerate(tables.edges, 1):
        keys = nodes[-1] * tables.unit_count + layout.ahead(units, depth)
        nodes.append(ops.lookup(edges, keys))
    # Longest first, since jieba gives a tie to the longer word and argmax to the first.
    candidates = ops.concat(nodes[::-1])
    scores = ops.reshape(
        ops.cast(ops.gather(tables.scores, candidates), np.float32), -1, layout.size
    )
    is_text = ops.cast(ops.minimum(nodes[0], 1), np.float32)
    choice = _best_choices(scores * is_text, layout)

    entries = np.arange(layout.size)
    chosen = ops.gather(candidates, choice * layout.size + entries)
    following = (choice - LONGEST_WORD) * -layout.rows + entries
    starts = _follow(ops.minimum(following, layout.size), layout)
    ids = ops.gather(ops.pad(chosen, 0, 1), starts)
    if tables.keeps_word is None:
        return Words(ids, starts)
    keep = ops.cast(ops.gather(tables.keeps_word, ids), np.int32)
    slots = layout.running_total(keep)
    return Words(layout.compact(ids * keep, slots), starts, slots * keep)


def _best_choices(scores: Tensor, layout: Layout) -> Tensor:
    """The row of `scores` that starts the best route from each position.

    With best[i] = max(score[l, i] + best[i + l]), the next four values of `best` follow from
    the four after them by a max-plus matrix product. Products associate, so doubling the span
    of each position's matrix reaches the end of the text in log2(length) steps.
    """
    width, size = LONGEST_WORD, layout.size
    # Both axes run from far to near, as `scores` does: the last row chooses, the others shift.
    chooses = (np.arange(width) == width - 1)[:, None, None]
    shifts = np.where(np.eye(width, k=1)[..., None] + chooses, 0, -(2.0**22))
    spans = scores * chooses + shifts
    for doubling in range((layout.length - 1).bit_length()):
        step = layout.rows << doubling
        further = ops.pad(ops.take(spans, step, size - step, axis=2), 0, step, axis=2)
        sums = ops.reshape(spans, width, width, 1, size) + further
        spans = ops.reduce("REDUCE_MAX", sums, axis=1)
    best = ops.reduce("REDUCE_MAX", spans, axis=1)
    after = ops.pad(ops.take(best, layout.rows, size - layout.rows, axis=1), 0, layout.rows, axis=1)
    return ops.argmax(scores + after, axis=0)


def _follow(following: Tensor, layout: Layout) -> Tensor:
    """The entries met by following the links from each text's start; `size` past the end."""
    graph = following.graph
    links = ops.concat([following, graph.constant([layout.size], np.int32)])
    path = graph.constant(np.arange(layout.rows), np.int32)
    while True:
        path = ops.concat([path, ops.gather(links, path)])
        if path.shape[0] >= layout.size:
            return ops.take(path, 0, layout.size)
        links = ops.gather(links, links)
