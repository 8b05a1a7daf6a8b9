"""Learns a lexicon from training text, with jieba as the segmenter."""

import logging
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from tfsent.text.lexicon import LONGEST_WORD, Lexicon, count_units, fold, split_units

_SEGMENTED_CHARACTERS = 8_000_000
# Phone, card and order numbers must not reach a model file; nor must broken characters.
_PRIVATE = re.compile(r"(?:\d\D*){5}|[\ud800-\udfff\ufffd]")
_LONGEST_UNIT = 24
_FEW_TEXTS = 200


def learn_lexicon(
    texts: Sequence[str],
    most_units: int,
    most_words: int,
    start: Lexicon | None = None,
    stop_words: Iterable[str] = (),
) -> Lexicon:
    """The most frequent units and words of `texts`, or that many more than `start` has."""
    start = start or Lexicon({}, {}, {})
    least = 1 if len(texts) < _FEW_TEXTS else 2
    seen_words = _count_words(texts)
    # Frequencies of two corpora only compare as shares of their own totals.
    known = sum(start.units.values()) + sum(start.words.values())
    ratio = max(1.0, known / max(1, seen_words.total()))

    fresh_units = [
        unit
        for unit, count in count_units(texts).most_common()
        if count >= least
        and unit not in start.units
        and len(unit) <= _LONGEST_UNIT
        and not _PRIVATE.search(unit)
    ]
    units = start.units | {
        unit: round(ratio * seen_words[unit]) + 1 for unit in fresh_units[:most_units]
    }
    fresh_words = [
        word
        for word, count in seen_words.most_common()
        if count >= (_least_to_split_known_text(len(texts)) if start.words else least)
        and word not in start.words
        and 2 <= len(parts := split_units(word)) <= LONGEST_WORD
        and all(part in units for part in parts)
        and not _PRIVATE.search(word)
    ]
    words = start.words | {
        word: round(ratio * seen_words[word]) for word in fresh_words[:most_words]
    }
    return Lexicon.of(units, words, dict.fromkeys(map(fold, stop_words)))


def han_coverage(lexicon: Lexicon, texts: Sequence[str]) -> float:
    """The share of the texts' units, punctuation aside, that are Chinese characters it knows."""
    counts = count_units(texts[:: len(texts) // 2000 + 1])
    total = sum(count for unit, count in counts.items() if unit.isalpha())
    known = sum(n for unit, n in counts.items() if unit in lexicon.units and _is_han(unit))
    return known / max(1, total)


@cache
def segmenter() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import jieba

    jieba.setLogLevel(logging.ERROR)
    return jieba.Tokenizer()


def _is_han(unit: str) -> bool:
    return "\u3400" <= unit <= "\u9fff"


def _least_to_split_known_text(examples: int) -> int:
    """A new word replaces characters that a trained model reads well, so it must be common."""
    return max(5, examples // 1000)


def _count_words(texts: Sequence[str]) -> Counter[str]:
    stride = sum(map(len, texts)) // _SEGMENTED_CHARACTERS + 1
    counts: Counter[str] = Counter()
    for text in map(fold, texts[::stride]):
        counts.update(split_units(text) if text.isascii() else segmenter().cut(text))
    return counts
