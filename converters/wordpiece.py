"""Undoes MediaPipe's tokenizer: a vocabulary of single characters, and ops back to the text."""

import string
import unicodedata
from collections.abc import Iterable
from itertools import chain

import numpy as np

from tfsent.graph import ops
from tfsent.graph.builder import Tensor
from tfsent.runtime.wordpiece import INSIDE, MARKS, SPACES, UNKNOWN, joins

_NEIGHBOURS = (
    range(0x1, 0x500),
    range(0x2000, 0x27C0),
    range(0x2B00, 0x2B60),
    range(0x3000, 0x3100),
    range(0xFF00, 0x10000),
    range(0x1F1E6, 0x1FB00),
)
"""European letters, signs, kana and emoji. Left out, one would take its whole word with it."""
_STAND_IN = 0x2A6D6
"""For an unknown word: a Han character, so that it stands alone, and too rare to mean anything."""
_APOSTROPHES = "'’‘`"
_ENDINGS = ("s", "t", "d", "m", "ll", "re", "ve")
_ELIDED = "cdjlnoy"
"""As in "o'clock" and "l'eau"."""
_ASCII = 128


class Vocabulary:
    """The marks, characters that stand alone, those that begin a word, and those inside one."""

    def __init__(self, known: Iterable[str]) -> None:
        nearby = (x for x in map(chr, chain(*_NEIGHBOURS)) if unicodedata.category(x) != "Cn")
        # MediaPipe drops these spaces and lowers these capitals before it looks anything up.
        chars = sorted({*known, *nearby} - {"\0", *SPACES, *string.ascii_uppercase})
        self.alone = [char for char in chars if not joins(char)]
        self.joining = [char for char in chars if joins(char)]

    def to_bytes(self) -> bytes:
        inside = (INSIDE + char for char in self.joining)
        return "\n".join([*MARKS, *self.alone, *self.joining, *inside]).encode()

    def codepoints(self, ids: Tensor) -> Tensor:
        """From int32[N + 2] to int32[N]: the text, with the spaces between its words put back."""
        table = np.array([*[0] * len(MARKS), *map(ord, self.alone + self.joining)], np.int32)
        table[UNKNOWN] = _STAND_IN
        in_word = _flag(ops.greater(ids, len(table) - len(self.joining) - 1))
        inside = _flag(ops.greater(ids, len(table) - 1))
        codes = ops.gather(table, ids - inside * len(self.joining))
        spaced = _shifted(in_word, -1) * (in_word - inside + _quotes(codes, in_word, inside))
        # The start mark lands in slot 1, so the text begins at 2.
        slots, size = ops.cumsum(spaced + 1), ids.shape[0]
        values = ops.concat([codes, spaced * ord(" ")])
        text = ops.scatter_add(ops.concat([slots, slots - 1]), values, 2 * size + 1)
        return ops.take(text, 2, size - 2)


def _quotes(codes: Tensor, in_word: Tensor, inside: Tensor) -> Tensor:
    """1 at each apostrophe that parts two words, rather than lying within one.

    Models drop apostrophes, and MediaPipe the spaces around them. With no guess, either "don't"
    would be two words or "a 'good' day" one.
    """
    letter, goes_on = ops.minimum(codes, _ASCII - 1), _shifted(inside, 2)
    two_more = (_shifted(letter, 2) + _shifted(inside, 3) * _ASCII) * goes_on
    endings = (sum(ord(x) * _ASCII**at for at, x in enumerate(each)) for each in _ENDINGS)
    is_ending = _among(_shifted(letter, 1) + two_more * _ASCII, endings)
    is_elision = _shifted(_among(letter + inside * _ASCII, map(ord, _ELIDED)), -1)
    is_apostrophe = _among(codes, map(ord, _APOSTROPHES))
    may_glue = is_apostrophe * _shifted(in_word + is_apostrophe, 1)
    return ops.maximum(may_glue - is_ending - is_elision, 0)


def _among(values: Tensor, members: Iterable[int]) -> Tensor:
    return ops.lookup(ops.sorted_table(dict.fromkeys(members, 1)), values)


def _flag(condition: Tensor) -> Tensor:
    return ops.cast(condition, np.int32)


def _shifted(x: Tensor, by: int) -> Tensor:
    """The entry `by` places on, or 0 past either end."""
    return ops.take(ops.pad(x, max(-by, 0), max(by, 0)), max(by, 0), x.shape[0])
