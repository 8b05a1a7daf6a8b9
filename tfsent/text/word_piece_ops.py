"""BERT's tokenizer, as builtin ops. Model files and training both run this graph."""

import sys
from dataclasses import dataclass

import numpy as np

from tfsent.graph import ops
from tfsent.graph.builder import Tensor
from tfsent.text.subword_ops import Subwords, compact, counting, route, spelt
from tfsent.text.trie import Edges, walk

NOTHING, SPACE, OTHER_LETTER, FIRST_LETTER = range(4)
"""Symbols. After the letters come the characters that are a word alone."""
PAGE = 256
ID_RANGE = 2**21


@dataclass(frozen=True)
class WordPieceTables:
    page_of: np.ndarray
    pages: np.ndarray
    forms: np.ndarray
    first_alone: int
    roots: np.ndarray
    """The node of each symbol at the start of a word, and then of each inside one."""
    edges: Edges
    matches: np.ndarray
    """By node: its token's length times `ID_RANGE`, plus its id; or 0."""
    longest: int
    longest_word: int
    unknown: int


def read_word_pieces(codepoints: Tensor, tables: WordPieceTables) -> Subwords:
    symbols, sources = spelt(_forms(codepoints, tables))
    size = symbols.shape[0]
    in_word = ops.flag(ops.greater(symbols, SPACE))
    is_letter = in_word * ops.flag(ops.less(symbols, tables.first_alone))
    goes_on = is_letter * ops.take(ops.pad(is_letter, 1, 0), 0, size)
    begins = in_word - goes_on

    roots = ops.gather(tables.roots, symbols + goes_on * (len(tables.roots) // 2))
    nodes = walk(roots, symbols * goes_on, tables.edges, tables.first_alone, tables.longest)
    longest = ops.reduce("REDUCE_MAX", ops.gather(tables.matches, nodes), axis=0)
    lengths = ops.floor_divide(longest, ID_RANGE)
    met = route(ops.maximum(lengths, 1))
    chosen = ops.take(ops.scatter_add(met, met * 0 + 1, size + 1), 0, size) * in_word

    # A word is one unknown token if it is too long, or if no token starts where the last ended.
    words = ops.cumsum(begins) * in_word

    def by_word(values: Tensor) -> Tensor:
        return ops.gather(ops.scatter_add(words, values, size + 1), words)

    word_lengths = by_word(in_word)
    gaps = by_word(chosen * ops.flag(ops.equal(lengths, 0)))
    fails = ops.greater(gaps + ops.flag(ops.greater(word_lengths, tables.longest_word)), 0)
    keep = ops.select(fails, begins, chosen)
    ids = ops.select(fails, begins * tables.unknown, longest - lengths * ID_RANGE)
    lasts = counting(symbols) + (ops.select(fails, word_lengths, lengths) - 1) * keep
    return Subwords(*compact(keep, [ids, keep, sources, ops.gather(sources, lasts) + 1]))


def _forms(codepoints: Tensor, tables: WordPieceTables) -> Tensor:
    codepoints = ops.minimum(ops.maximum(codepoints, 0), sys.maxunicode)
    page = ops.floor_divide(codepoints, PAGE)
    moved = ops.cast(ops.gather(tables.page_of, page), np.int32) - page
    rows = ops.cast(ops.gather(tables.pages, codepoints + moved * PAGE), np.int32)
    return ops.gather(tables.forms, rows)
