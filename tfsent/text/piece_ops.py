"""ALBERT's tokenizer, as builtin ops. Model files and training both run this graph."""

from dataclasses import dataclass

import numpy as np

from tfsent.graph import ops
from tfsent.graph.builder import Tensor
from tfsent.runtime.contract import ASPECT_LENGTH, WINDOW
from tfsent.text import roles
from tfsent.text.pieces import (
    IMPOSSIBLE,
    SEPARATOR,
    SPACE,
    START,
    UNKNOWN,
    WIDEST_FORM,
    PieceTables,
)

_MARKS = 5
SLOTS = {
    **{length: length // 5 + 8 for length in (48, 64, 80, 96, 128, 192, 320)},
    # Room for the smallest window that callers try, 64 code points, whatever it holds.
    WINDOW: 64 * WIDEST_FORM + ASPECT_LENGTH + _MARKS,
}
"""Token slots by signature length. Time follows slots, and memory the number of signatures."""


@dataclass(frozen=True)
class Pair:
    ids: Tensor
    """`[CLS] text [SEP] aspect [SEP]`, zero-padded."""
    roles: Tensor
    fits: Tensor
    """int32[1]: 0 if the pair has more tokens than slots."""


def read_pair(codepoints: Tensor, aspect: Tensor, tables: PieceTables, slots: int) -> Pair:
    def spelt(text: Tensor) -> Tensor:
        return ops.reshape(ops.gather(tables.forms, ops.lookup(tables.form_of, text)), -1)

    def fixed(*symbols: int) -> Tensor:
        return codepoints.graph.constant(symbols, np.int32)

    topic, _ = _compact(spelt(aspect), aspect.shape[0])
    parts = [fixed(START, SPACE), spelt(codepoints), fixed(SEPARATOR, SPACE), topic]
    size = codepoints.shape[0] + aspect.shape[0] + _MARKS
    symbols, symbols_fit = _compact(ops.concat([*parts, fixed(SEPARATOR)]), size)
    symbols, _ = _compact(_without_repeats(symbols), size)
    ids, ids_fit = _compact(_best_pieces(symbols, tables), slots)
    return Pair(ids, _roles(ids, tables.separator), symbols_fit * ids_fit)


def _flag(condition: Tensor) -> Tensor:
    return ops.cast(condition, np.int32)


def _compact(values: Tensor, size: int) -> tuple[Tensor, Tensor]:
    """The first `size` values that are not zero, and whether that is all of them."""
    count = values.shape[0]
    places = ops.cumsum(ops.minimum(values, 1))
    packed = ops.take(ops.scatter_add(places, values, max(count, size) + 1), 1, size)
    return packed, _flag(ops.less(ops.take(places, count - 1, 1), size + 1))


def _without_repeats(symbols: Tensor) -> Tensor:
    """A run of spaces, or of unknown characters, counts once; trailing spaces not at all."""
    following = ops.take(ops.pad(symbols, 0, 1), 1, symbols.shape[0])
    pairs = ops.minimum(symbols, SEPARATOR + 1) * (SEPARATOR + 2) + ops.minimum(
        following, SEPARATOR + 1
    )
    keeps = np.ones((SEPARATOR + 2, SEPARATOR + 2), np.int32)
    keeps[UNKNOWN, UNKNOWN] = keeps[SPACE, SPACE] = keeps[SPACE, SEPARATOR] = 0
    return symbols * ops.gather(keeps.ravel(), pairs)


def _best_pieces(symbols: Tensor, tables: PieceTables) -> Tensor:
    """The ids of the most probable pieces, with zeros among them."""
    size = symbols.shape[0]
    padded = ops.pad(symbols, 0, tables.longest)
    nodes = [ops.gather(tables.roots, symbols)]
    for depth in range(1, tables.longest):
        keys = nodes[-1] * tables.symbol_count + ops.take(padded, depth, size)
        nodes.append(ops.lookup(tables.edges, keys))
    candidates = ops.minimum(ops.concat(nodes), len(tables.scores) - 1)
    scores = ops.reshape(ops.gather(tables.scores, candidates), -1, size)

    # No piece runs on into a space or a marker, so each word is a search of its own.
    continues = np.ones(SEPARATOR + 2, np.int32)
    continues[[0, SPACE, START, SEPARATOR]] = 0
    inside = ops.gather(continues, ops.minimum(padded, SEPARATOR + 1))
    extra = ops.argmax(_route_scores(scores, inside), axis=0)

    positions = np.arange(size)
    chosen = ops.gather(candidates, extra * size + positions)
    links = ops.minimum(ops.pad(extra, 0, 1) + np.arange(1, size + 2), size)
    starts = symbols.graph.constant([0], np.int32)
    while starts.shape[0] < size:
        starts = ops.concat([starts, ops.gather(links, starts)])
        links = ops.gather(links, links) if starts.shape[0] < size else links
    route = ops.gather(ops.pad(chosen, 0, 1), ops.take(starts, 0, size))
    return ops.cast(ops.reshape(ops.gather(tables.emitted, route), -1), np.int32)


def _route_scores(scores: Tensor, inside: Tensor) -> Tensor:
    """By piece length and position: the best score from there to the end of the word.

    Each turn lets every position's route grow by one piece, so the loop ends after as many
    turns as the hardest word has pieces: a handful, where a scan would take one per character.
    """
    longest, size = scores.shape

    def totals(scores: Tensor, best: Tensor) -> Tensor:
        lengths = scores.graph.constant(np.arange(1, longest + 1)[:, None], np.int32)
        return scores + ops.gather(best, lengths + np.arange(size))

    def improve(_: Tensor, best: Tensor, scores: Tensor, inside: Tensor) -> list[Tensor]:
        highest = ops.reduce("REDUCE_MAX", totals(scores, best), axis=0)
        better = ops.maximum(ops.pad(highest, 0, longest) * inside, best)
        return [ops.reduce("REDUCE_MAX", better - best, axis=0, keep=True), better, scores, inside]

    state = [scores.graph.constant([1], np.int32), inside * IMPOSSIBLE, scores, inside]
    best = ops.while_loop(lambda gain, *_: ops.less(gain * -1, 0), improve, state)[1]
    return totals(scores, best)


def _roles(ids: Tensor, separator: int) -> Tensor:
    size = ids.shape[0]
    is_separator = _flag(ops.equal(ids, separator))
    # 0 in the text, 2 in the aspect and 4 in the padding; odd at the separator that ends each.
    stage = ops.cumsum(is_separator) * 2 - is_separator
    in_order = [roles.TEXT, roles.MARKER, roles.ASPECT, roles.END, roles.PADDING]
    plain = ops.gather(np.array(in_order, np.int32), stage)
    plain = ops.concat([ids.graph.constant([roles.MARKER], np.int32), ops.take(plain, 1, size - 1)])
    wanted = ids * _flag(ops.equal(plain, roles.ASPECT))
    same = _flag(ops.equal(ops.reshape(wanted, size, 1), ids))
    mentions = ops.reduce("REDUCE_MAX", same, axis=0) * _flag(ops.equal(plain, roles.TEXT))
    return plain + mentions * (roles.MENTION - roles.TEXT)
