"""Where a text speaks of a term, in whatever case, width, script or number."""

import json
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any

type Place = tuple[int, int]
"""A start and an exclusive end, in code points."""

VARIANTS = Path(__file__).parents[1] / "bundled" / "variants.json"
_INVISIBLE = re.compile("[\u0300-\u036f\xad\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff]")
_LETTER = "[a-z\xdf-\xf6\xf8-\u02af\u0370-\u058f]"
_UNIT = re.compile(rf"['’]s(?!{_LETTER})|[\0- '’_\-\u2010-\u2013]|({_LETTER}+|[0-9]+|.)")
"""Its group is a word, a number or any other sign. What else it matches only separates them."""
_HAN = re.compile("[\u4e00-\u9fff]+")
_ENDINGS = [
    (re.compile(ending), singular)
    for ending, singular in [
        ("(.[^s])s$", r"\1"),
        ("(ss|[cs]h|x|z|...o)e$", r"\1"),
        ("ie$", "y"),
    ]
]
"""In order. They apply to singulars too, so that `movie` and `movies` meet at `movy`."""


def term_key(term: str) -> str:
    """The same for every variant of a term."""
    return "".join(stem for stem, _, _ in _units(term))


def mentions(text: str, term: str) -> list[Place]:
    """In order and apart. Each begins and ends where a word does."""
    key, (stems, starts, ends) = term_key(term), _index(text)
    found, at = [], stems.find(key) if key else -1
    while at >= 0:
        is_whole = at in starts and at + len(key) in ends
        if is_whole:
            found.append((starts[at], ends[at + len(key)]))
        at = stems.find(key, at + (len(key) if is_whole else 1))
    return found


def is_mentioned(text: str, term: str) -> bool:
    # Chinese has no word's edge to check, so the usual case needs no folding.
    return (term in text and bool(_HAN.fullmatch(term))) or bool(mentions(text, term))


@lru_cache(maxsize=4)  # A text is usually asked about several aspects in a row.
def _index(text: str) -> tuple[str, dict[int, int], dict[int, int]]:
    """The text's stems joined, and by offset in that, where a unit starts or ends in the text."""
    units = list(_units(text))
    offsets = [0, *accumulate(len(stem) for stem, _, _ in units)]
    starts = {at: start for at, (_, start, _) in zip(offsets, units, strict=False)}
    ends = {at: end for at, (_, _, end) in zip(offsets[1:], units, strict=True)}
    return "".join(stem for stem, _, _ in units), starts, ends


def _units(text: str) -> Iterator[tuple[str, int, int]]:
    folded = list(map(_fold, text))
    origins = [at for at, piece in enumerate(folded) for _ in piece]
    for unit in _UNIT.finditer("".join(folded)):
        if word := unit[1]:
            stem = _singular(word) if len(word) > 2 else word
            yield stem, origins[unit.start()], origins[unit.end() - 1] + 1


@lru_cache(maxsize=1 << 14)
def _fold(char: str) -> str:
    plain = _INVISIBLE.sub("", unicodedata.normalize("NFKD", char).lower())
    return plain.replace("ς", "σ").translate(_simplified())


@lru_cache(maxsize=1 << 14)
def _singular(word: str) -> str:
    if irregular := _variants()["singulars"].get(word):
        return irregular
    for ending, singular in _ENDINGS:
        word = ending.sub(singular, word)
    return word


@cache
def _simplified() -> dict[int, int]:
    return str.maketrans(_variants()["traditional"], _variants()["simplified"])


@cache
def _variants() -> dict[str, Any]:
    return json.loads(VARIANTS.read_bytes())
