"""The units and words that a model knows, with their frequencies.

A *unit* is one character, or one run of letters and digits. A *word* is one to four units.
They share one range of ids: padding, unknown, the units, then the longer words.
"""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property
from itertools import takewhile

from tfsent.text.folding import fold_table, is_letter, is_punctuation

PADDING, UNKNOWN, FIRST_ID = 0, 1, 2
LONGEST_WORD = 4
_ASCII_LETTERS = "0123456789abcdefghijklmnopqrstuvwxyz"


@dataclass(frozen=True)
class Lexicon:
    units: dict[str, int]
    """Each unit and its frequency: for a route, how often it was a word by itself."""
    words: dict[str, int]
    """Each word of two or more units, and how often it was seen."""
    folds: dict[str, str]
    """The part of the fold table that matters here, kept so that a run never changes."""
    stop_words: tuple[str, ...] = ()
    gram_length: int = 0
    gram_buckets: int = 0
    """If the linear path also reads hashed runs of characters."""

    @classmethod
    def of(
        cls, units: dict[str, int], words: dict[str, int], stop_words: Iterable[str] = ()
    ) -> "Lexicon":
        units = dict(sorted(units.items(), key=lambda item: not is_punctuation(item[0])))
        return cls(units, words, fold_table(), tuple(stop_words)).keeping({*units, *words})

    @classmethod
    def from_json(cls, content: bytes) -> "Lexicon":
        fields = json.loads(content)
        return cls(**fields | {"stop_words": tuple(fields["stop_words"])})

    def to_json(self) -> bytes:
        return json.dumps(asdict(self), ensure_ascii=False, separators=(",", ":")).encode()

    @cached_property
    def entries(self) -> list[str]:
        """The text of each id."""
        return ["", "\N{REPLACEMENT CHARACTER}", *self.units, *self.words]

    @cached_property
    def ids(self) -> dict[str, int]:
        return {entry: index for index, entry in enumerate(self.entries) if index >= FIRST_ID}

    @cached_property
    def alphabet(self) -> str:
        return "".join(sorted({*_ASCII_LETTERS, *filter(is_letter, "".join(self.units))}))

    @property
    def first_word(self) -> int:
        return FIRST_ID + len(self.units)

    @cached_property
    def first_content(self) -> int:
        """The ids below this one say nothing: padding, unknown, and leading punctuation."""
        return FIRST_ID + len(list(takewhile(is_punctuation, self.units)))

    def __len__(self) -> int:
        return FIRST_ID + len(self.units) + len(self.words)

    def keeping(self, entries: Collection[str]) -> "Lexicon":
        """Only these entries, less the words that lose one of their units."""
        units = {unit: count for unit, count in self.units.items() if unit in entries}
        words = {
            word: count
            for word, count in self.words.items()
            if word in entries and all(unit in units for unit in split_units(word))
        }
        stop_words = tuple(word for word in self.stop_words if word in units or word in words)
        targets = {"", " ", *_ASCII_LETTERS, *"".join(units)}
        folds = {char: target for char, target in self.folds.items() if target in targets}
        return replace(self, units=units, words=words, folds=folds, stop_words=stop_words)


def fold(text: str) -> str:
    return text.translate(_translation())


def split_units(folded: str) -> list[str]:
    return _unit_pattern().findall(folded)


def join_units(first: str, second: str) -> str:
    return first + " " * (is_letter(first[-1]) and is_letter(second[0])) + second


def count_units(texts: Sequence[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for start in range(0, len(texts), 1000):
        counts.update(split_units(fold(" ".join(texts[start : start + 1000]))))
    return counts


@cache
def _translation() -> dict[int, str]:
    return {ord(char): target for char, target in fold_table().items()}


@cache
def _unit_pattern() -> re.Pattern[str]:
    letters = "".join(filter(is_letter, map(chr, range(0x2E00))))
    return re.compile(f"[{letters}]+|[^ ]")
