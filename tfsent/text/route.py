"""Words along jieba's most probable route, as look-up tables and builtin ops."""

from dataclasses import dataclass

import numpy as np

from tfsent.graph import ops
from tfsent.graph.builder import Tensor
from tfsent.text.lexicon import FIRST_ID, LONGEST_WORD, PADDING, Lexicon, join_units, split_units
from tfsent.text.tables import Mapping
from tfsent.text.unit_ops import Layout, Units

STEPS_PER_NAT = 256
"""Log probabilities are whole numbers, so that their sums are exact in any order."""
SPARE = LONGEST_WORD - 1
"""The positions of padding that `read_words` needs after the units."""
_NOT_A_WORD = -(2**15)


@dataclass(frozen=True)
class RouteTables:
    unit_count: int
    edges: list[Mapping]
    """The trie, by depth: node times `unit_count` plus unit, to node. A word's node is its id."""
    scores: np.ndarray
    """The log probability of each node."""
    keeps_word: np.ndarray | None
    """By id: 0 for padding and stop words."""

    @classmethod
    def of(cls, lexicon: Lexicon) -> "RouteTables":
        edges, nodes = _trie(lexicon, lexicon.first_word)
        keeps_word = np.ones(len(lexicon), np.int16)
        keeps_word[[PADDING, *(lexicon.ids[word] for word in lexicon.stop_words)]] = 0
        return cls(
            unit_count=lexicon.first_word,
            edges=list(map(ops.sorted_table, edges)),
            scores=np.pad(log_probabilities(lexicon), (0, nodes), constant_values=_NOT_A_WORD),
            keeps_word=keeps_word if lexicon.stop_words else None,
        )


def log_probabilities(lexicon: Lexicon) -> np.ndarray:
    """As in jieba, an unknown character counts as seen once."""
    counts = np.array([1, 1, *lexicon.units.values(), *lexicon.words.values()], np.float64)
    scores = np.rint(STEPS_PER_NAT * np.log(counts / max(1, counts[FIRST_ID:].sum())))
    scores[PADDING] = _NOT_A_WORD
    return scores.astype(np.int16)


def _trie(lexicon: Lexicon, unit_count: int) -> tuple[list[dict[int, int]], int]:
    """The edges, and how many nodes are only the beginning of a word."""
    nodes = dict(lexicon.ids)
    edges: list[dict[int, int]] = [{} for _ in range(1, LONGEST_WORD)]
    for word in lexicon.words:
        prefix, *rest = split_units(word)
        for depth, unit in enumerate(rest):
            key = nodes[prefix] * unit_count + nodes[unit]
            prefix = join_units(prefix, unit)
            edges[depth][key] = nodes.setdefault(prefix, FIRST_ID + len(nodes))
    return edges, len(nodes) - len(lexicon.ids)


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


def read_words(units: Tensor, tables: RouteTables, layout: Layout) -> Words:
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
