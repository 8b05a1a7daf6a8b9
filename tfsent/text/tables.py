"""A lexicon as the look-up tables that the tokenizer's ops read."""

import hashlib
from dataclasses import dataclass

import numpy as np

from tfsent.graph.ops import sorted_table
from tfsent.text.lexicon import FIRST_ID, LONGEST_WORD, PADDING, UNKNOWN, Lexicon, split_units

INVISIBLE, OTHER, SPACE, FIRST_LETTER = range(4)
"""The classes of code points. Each letter of the alphabet has a class of its own."""

STEPS_PER_NAT = 256
"""Log probabilities are whole numbers, so that their sums are exact in any order."""
_NOT_A_WORD = -(2**15)
_MOST_LETTERS = 72
# Above every code point, and low enough that no word in a lexicon overflows.
_HASH_RANGE = (2**21, 2**26)

Mapping = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Tables:
    """A miss in a look-up gives 0, so the first two store one less than they mean."""

    classes: Mapping
    """Code point to class."""
    units: Mapping
    """Code point, or hash of a run of letters, to unit id."""
    class_count: int
    starts_unit: np.ndarray
    """By previous class times `class_count` plus class: 1 where a unit begins."""
    hashes: np.ndarray
    """By the same pair: what a letter adds to its run's hash."""
    unit_count: int
    edges: list[Mapping]
    """The trie, by depth: node times `unit_count` plus unit, to node. A word's node is its id."""
    scores: np.ndarray
    """The log probability of each node."""
    keeps_word: np.ndarray | None
    """By id: 0 for padding and stop words."""

    @classmethod
    def of(cls, lexicon: Lexicon) -> "Tables":
        letters = {
            letter: FIRST_LETTER + index % _MOST_LETTERS
            for index, letter in enumerate(lexicon.alphabet)
        }
        classes = {"": INVISIBLE, " ": SPACE, **letters}
        count = max(classes.values()) + 1
        starts_unit, hashes = _pair_tables(count)
        unit_count = FIRST_ID + len(lexicon.units)
        edges, nodes = _trie(lexicon, unit_count)
        keeps_word = np.ones(len(lexicon), np.int16)
        keeps_word[[PADDING, *(lexicon.ids[word] for word in lexicon.stop_words)]] = 0
        return cls(
            classes=sorted_table(
                {code: kind - OTHER for code, kind in _with_variants(classes, lexicon).items()}
            ),
            units=sorted_table(
                {key: unit - UNKNOWN for key, unit in _unit_keys(lexicon, letters, hashes).items()}
            ),
            class_count=count,
            starts_unit=starts_unit.ravel(),
            hashes=hashes.ravel(),
            unit_count=unit_count,
            edges=list(map(sorted_table, edges)),
            scores=np.pad(log_probabilities(lexicon), (0, nodes), constant_values=_NOT_A_WORD),
            keeps_word=keeps_word if lexicon.stop_words else None,
        )


def log_probabilities(lexicon: Lexicon) -> np.ndarray:
    """As in jieba, an unknown character counts as seen once."""
    counts = np.array([1, 1, *lexicon.units.values(), *lexicon.words.values()], np.float64)
    scores = np.rint(STEPS_PER_NAT * np.log(counts / max(1, counts[FIRST_ID:].sum())))
    scores[PADDING] = _NOT_A_WORD
    return scores.astype(np.int16)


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
            classes = [SPACE, *(letters[letter] for letter in unit)]
            # Should two words ever share a hash, the more frequent keeps it.
            keys.setdefault(int(hashes[classes[:-1], classes[1:]].sum()), lexicon.ids[unit])
    return keys


def _trie(lexicon: Lexicon, unit_count: int) -> tuple[list[dict[int, int]], int]:
    """The edges, and how many nodes are only the beginning of a word."""
    nodes = dict(lexicon.ids)
    edges: list[dict[int, int]] = [{} for _ in range(1, LONGEST_WORD)]
    for word in lexicon.words:
        prefix, *rest = split_units(word)
        for depth, unit in enumerate(rest):
            key = nodes[prefix] * unit_count + nodes[unit]
            prefix += unit
            edges[depth][key] = nodes.setdefault(prefix, FIRST_ID + len(nodes))
    return edges, len(nodes) - len(lexicon.ids)
