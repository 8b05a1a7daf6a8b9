"""Learns a lexicon from training text, leaving out whatever could be private."""

import logging
import re
import warnings
from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np

from tfsent.text.folding import is_letter
from tfsent.text.lexicon import LONGEST_WORD, Lexicon, count_units, fold, join_units, split_units
from tfsent.text.pairs import STEM_LETTERS, stem_of

SEVERAL_TEXTS = 3
"""An entry that is in no public word list must occur in this many distinct texts."""
_STUDIED_CHARACTERS = 8_000_000
# Phone, card and order numbers must not reach a model file; nor must broken characters.
_NEVER = re.compile(r"(?:\d\D*){3}|[\ud800-\udfff\ufffd]")
_LONGEST_UNIT = 24
_FEW_TEXTS = 200
_EMPTY = Lexicon({}, {}, {})


def learn_pairs(
    texts: Sequence[str],
    most_units: int,
    most_pairs: int,
    start: Lexicon = _EMPTY,
    public: Container[str] = (),
    least: int | None = None,
    studied: int = _STUDIED_CHARACTERS,
) -> Lexicon:
    """The units in most texts and the pairs that cohere best, or that many more than `start`."""
    distinct = _distinct(texts, studied)
    least = least or _least(distinct)
    names: dict[str, int] = {}
    rows = [
        np.array([names.setdefault(unit, len(names)) for unit in split_units(text)], np.int64)
        for text in distinct
    ]
    spelt = list(names)
    in_texts = np.bincount(np.concatenate([np.unique(row) for row in rows]))
    by_unit = Counter(dict(zip(spelt, in_texts.tolist(), strict=True)))
    fresh = _fresh(by_unit.most_common(), start.units, least, public.__contains__)
    units = start.units | dict(fresh[:most_units])
    units |= dict(_shared_stems(rows, spelt, units)[: most_units - len(fresh[:most_units])])

    keys = np.concatenate([np.unique(row[:-1] * len(spelt) + row[1:]) for row in rows])
    keys, counts = np.unique(keys, return_counts=True)
    first, second = np.divmod(keys, max(len(spelt), 1))
    is_known = np.array([unit in units for unit in spelt], bool)
    usable = np.flatnonzero(is_known[first] & is_known[second] & (counts >= least))
    # Frequency alone would fill the list with neighbours that make no word, such as "of a".
    surprise = np.log1p(counts * counts.sum() / (in_texts[first] * in_texts[second]))
    ranked = usable[np.argsort(-(counts * surprise)[usable], kind="stable")]
    pairs = (
        (join_units(spelt[first[at]], spelt[second[at]]), int(counts[at])) for at in ranked.tolist()
    )
    fresh = _fresh(pairs, start.words, least, public.__contains__)
    return Lexicon.of(units, start.words | dict(fresh[:most_pairs]))


def _shared_stems(
    rows: list[np.ndarray], spelt: list[str], units: dict[str, int]
) -> list[tuple[str, int]]:
    """Words that are each too rare may share a stem, which then stands for them all."""
    taken = set(map(stem_of, units))
    stems = [stem_of(unit) if unit.isalpha() and len(unit) > STEM_LETTERS else "" for unit in spelt]
    counts = Counter(
        stem for row in rows for stem in dict.fromkeys(stems[at] for at in row.tolist())
    )
    return _fresh(counts.most_common(), taken | {""}, SEVERAL_TEXTS, lambda _: False)


def learn_words(
    texts: Sequence[str],
    most_units: int,
    most_words: int,
    start: Lexicon = _EMPTY,
    public: Container[str] = (),
    stop_words: Iterable[str] = (),
) -> Lexicon:
    """The most frequent units and jieba words of `texts`, or that many more than `start` has."""
    distinct = _distinct(texts, _STUDIED_CHARACTERS)
    seen: Counter[str] = Counter()
    by_word: Counter[str] = Counter()
    by_unit: Counter[str] = Counter()
    for text in distinct:
        words = split_units(text) if text.isascii() else segmenter().lcut(text)
        seen.update(words)
        by_word.update(dict.fromkeys(words, 1))
        by_unit.update(dict.fromkeys(split_units(text), 1))
    # Frequencies of two corpora only compare as shares of their own totals.
    known = sum(start.units.values()) + sum(start.words.values())
    ratio, least = max(1.0, known / max(1, seen.total())), _least(distinct)

    def is_public(entry: str) -> bool:
        return entry in public or bool(segmenter().FREQ.get(entry))

    fresh = _fresh(by_unit.most_common(), start.units, least, is_public)
    units = start.units | {unit: round(ratio * seen[unit]) + 1 for unit, _ in fresh[:most_units]}
    candidates = (
        (word, count)
        for word, count in by_word.most_common()
        if 2 <= len(parts := split_units(word)) <= LONGEST_WORD
        and all(part in units for part in parts)
    )
    # A new word replaces characters that a trained model reads well, so it must be common.
    least = max(5, len(distinct) // 1000) if start.words else least
    fresh = _fresh(candidates, start.words, least, is_public)
    chosen = {word: round(ratio * seen[word]) for word, _ in fresh[:most_words]}
    return Lexicon.of(units, start.words | chosen, dict.fromkeys(map(fold, stop_words)))


def coverage(texts: Sequence[str], knows: Callable[[str], bool]) -> float:
    """The share of the texts' units, punctuation and numbers aside, that pass `knows`."""
    counts = count_units(texts[:: len(texts) // 2000 + 1])
    words = {unit: count for unit, count in counts.items() if unit.isalpha()}
    return sum(count for unit, count in words.items() if knows(unit)) / max(1, sum(words.values()))


@cache
def segmenter() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import jieba

    jieba.setLogLevel(logging.ERROR)
    tokenizer = jieba.Tokenizer()
    tokenizer.initialize()
    return tokenizer


def _distinct(texts: Sequence[str], characters: int) -> list[str]:
    """Folded, and evenly thinned to about that size. Case and spacing make no text new."""
    distinct = list({"".join(text.split()): text for text in map(fold, texts)}.values())
    return distinct[:: sum(map(len, distinct)) // characters + 1]


def _least(texts: Sequence[str]) -> int:
    return 1 if len(texts) < _FEW_TEXTS else 2


def _fresh(
    counts: Iterable[tuple[str, int]],
    known: Container[str],
    least: int,
    is_public: Callable[[str], bool],
) -> list[tuple[str, int]]:
    """Of entries and how many texts hold each, the new ones that may enter a lexicon."""
    return [
        (entry, count)
        for entry, count in counts
        if count >= least
        and entry not in known
        and len(entry) <= _LONGEST_UNIT
        and not _NEVER.search(entry)
        and (count >= SEVERAL_TEXTS or _is_one_sign(entry) or is_public(entry))
    ]


def _is_one_sign(entry: str) -> bool:
    return len(entry) == 1 and not is_letter(entry)
