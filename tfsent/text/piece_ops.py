"""ALBERT's tokenizer, as builtin ops. Model files and training both run this graph."""

from dataclasses import dataclass

import numpy as np

from tfsent.graph import ops
from tfsent.graph.builder import Tensor
from tfsent.text.subword_ops import Subwords, compact, counting, numbers, route, spelt
from tfsent.text.trie import Edges, walk

NOTHING, UNKNOWN, SPACE, FIRST_CHARACTER = range(4)
"""Symbols: the alphabet in which pieces are spelt."""
IMPOSSIBLE = -(2**29)


@dataclass(frozen=True)
class PieceTables:
    form_of: tuple[np.ndarray, np.ndarray]
    """Code point to row of `forms`. Row 0 is an unknown character."""
    forms: np.ndarray
    symbol_count: int
    edges: Edges
    """A piece's node is its id."""
    roots: np.ndarray
    """The node of each symbol alone."""
    scores: np.ndarray
    """By node. The last entry stands for every node beyond it, which is no piece."""
    emitted: np.ndarray
    """By node: the one or two ids that ALBERT writes for it."""
    longest: int


def read_pieces(codepoints: Tensor, tables: PieceTables) -> Subwords:
    """The most probable pieces."""
    spaced = ops.concat([numbers(codepoints, [ord(" ")]), codepoints])
    symbols, sources = spelt(ops.gather(tables.forms, ops.lookup(tables.form_of, spaced)))
    symbols, sources = compact(_is_no_repeat(symbols), [symbols, sources])
    size = symbols.shape[0]
    roots = ops.gather(tables.roots, symbols)
    nodes = walk(roots, symbols, tables.edges, tables.symbol_count, tables.longest)
    nodes = ops.minimum(nodes, len(tables.scores) - 1)

    # No piece runs on into a space, so each word is a search of its own.
    continues = np.array([0, 1, 0, 1], np.int32)
    inside = ops.gather(continues, ops.minimum(ops.pad(symbols, 0, tables.longest), SPACE + 1))
    extra = ops.argmax(_route_scores(ops.gather(tables.scores, nodes), inside), axis=0)

    positions, met = counting(symbols), route(extra + 1)
    chosen = ops.gather(ops.reshape(nodes, -1), extra * size + positions)
    ids = ops.cast(ops.gather(tables.emitted, ops.gather(ops.pad(chosen, 0, 1), met)), np.int32)
    # `sources` counts from the space that was put first.
    padded = ops.pad(sources, 0, 1)
    starts = ops.gather(padded, positions + ops.flag(ops.equal(symbols, SPACE))) - 1
    ends = ops.maximum(ops.gather(padded, positions + extra), starts)
    keep = ops.minimum(ids, 1)
    places = (keep * ops.reshape(ops.gather(ops.pad(x, 0, 1), met), -1, 1) for x in (starts, ends))
    columns = [ops.reshape(x, -1) for x in (ids, keep, *places)]
    return Subwords(*compact(columns[1], columns, size))


def _is_no_repeat(symbols: Tensor) -> Tensor:
    """A run of spaces, or of unknown characters, counts once; trailing spaces not at all."""
    kinds = ops.minimum(symbols, FIRST_CHARACTER)
    following = ops.take(ops.pad(kinds, 0, 1), 1, symbols.shape[0])
    keeps = np.ones((FIRST_CHARACTER + 1,) * 2, np.int32)
    keeps[NOTHING] = keeps[UNKNOWN, UNKNOWN] = keeps[SPACE, SPACE] = keeps[SPACE, NOTHING] = 0
    return ops.gather(keeps.ravel(), kinds * len(keeps) + following)


def _route_scores(scores: Tensor, inside: Tensor) -> Tensor:
    """By piece length and position: the best score from there to the end of the word.

    Each turn lets every position's route grow by one piece, so the loop ends after as many
    turns as the hardest word has pieces: a handful, where a scan would take one per character.
    """
    longest, size = scores.shape

    def totals(scores: Tensor, best: Tensor) -> Tensor:
        later = [ops.take(best, length, size) for length in range(1, longest + 1)]
        return scores + ops.reshape(ops.concat(later), longest, size)

    def improve(_: Tensor, best: Tensor, scores: Tensor, inside: Tensor) -> list[Tensor]:
        highest = ops.reduce("REDUCE_MAX", totals(scores, best), axis=0)
        better = ops.maximum(ops.pad(highest, 0, longest) * inside, best)
        return [ops.reduce("REDUCE_MAX", better - best, axis=0, keep=True), better, scores, inside]

    state = [scores.graph.constant([1], np.int32), inside * IMPOSSIBLE, scores, inside]
    best = ops.while_loop(lambda gain, *_: ops.less(gain * -1, 0), improve, state)[1]
    return totals(scores, best)
