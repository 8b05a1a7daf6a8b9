"""A lexicon's units as the look-up tables that the tokenizer's ops read."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from tfsent.graph.ops import sorted_table
from tfsent.text.lexicon import PADDING, UNKNOWN, Lexicon

INVISIBLE, OTHER, SPACE, FIRST_LETTER = range(4)
"""The classes of code points. Each letter of the alphabet has a class of its own."""

_MOST_LETTERS = 72
# Above every code point, and low enough that no word in a lexicon overflows.
_HASH_RANGE = (2**21, 2**26)

type Mapping = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Tables:
    """A miss in a look-up gives 0, so the first two store one less than they mean."""

    classes: Mapping
    """Code point to class."""
    units: Mapping
    """Code point, or hash of a run of letters, to unit id."""
    letters: dict[str, int]
    """The class of each letter."""
    starts_unit: np.ndarray
    """By the previous class and the class: 1 where a unit begins."""
    hashes: np.ndarray
    """By the same two: what a letter adds to its run's hash."""

    @classmethod
    def of(cls, lexicon: Lexicon) -> "Tables":
        letters = {
            letter: FIRST_LETTER + index % _MOST_LETTERS
            for index, letter in enumerate(lexicon.alphabet)
        }
        classes = {"": INVISIBLE, " ": SPACE, **letters}
        starts_unit, hashes = _pair_tables(max(classes.values()) + 1)
        return cls(
            classes=sorted_table(
                {code: kind - OTHER for code, kind in _with_variants(classes, lexicon).items()}
            ),
            units=sorted_table(
                {key: unit - UNKNOWN for key, unit in _unit_keys(lexicon, letters, hashes).items()}
            ),
            letters=letters,
            starts_unit=starts_unit,
            hashes=hashes,
        )


def hash_of(run: Iterable[int], hashes: np.ndarray) -> int:
    """Of a run of letters, given by their classes."""
    classes = [SPACE, *run]
    return int(hashes[classes[:-1], classes[1:]].sum())


def _with_variants(values: dict[str, int], lexicon: Lexicon) -> dict[int, int]:
    """By code point, with every character that folds to one of the keys."""
    direct = {ord(char): value for char, value in values.items() if len(char) == 1}
    return direct | {ord(char): values[to] for char, to in lexicon.folds.items() if to in values}


def _pair_tables(count: int) -> tuple[np.ndarray, np.ndarray]:
    previous, current = np.indices((count, count))
    is_letter = current >= FIRST_LETTER
    starts_unit = (current == OTHER) | (is_letter & (previous < FIRST_LETTER))
    # SHAKE gives the same numbers on every platform and NumPy version.
    noise = np.frombuffer(hashlib.shake_128(b"tfsent").digest(4 * count**2), "<u4")
    low, high = _HASH_RANGE
    hashes = (low + noise % (high - low)).reshape(count, count) * is_letter
    hashes[:FIRST_LETTER] = hashes[SPACE]
    return starts_unit.astype(np.int32), hashes.astype(np.int32)


def _unit_keys(lexicon: Lexicon, letters: dict[str, int], hashes: np.ndarray) -> dict[int, int]:
    lone = {unit: lexicon.ids[unit] for unit in lexicon.units if unit[0] not in letters}
    keys = {0: PADDING, **_with_variants(lone, lexicon)}
    for unit in lexicon.units:
        if unit not in lone:
            # Should two words ever share a hash, the more frequent keeps it.
            keys.setdefault(hash_of(map(letters.__getitem__, unit), hashes), lexicon.ids[unit])
    return keys
