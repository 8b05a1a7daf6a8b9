"""The terms that a span model finds, and how those of a long text's windows are joined."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from tfsent.runtime.decoding import Decoder
from tfsent.runtime.mentions import mentions
from tfsent.runtime.windows import spaced

type Tags = tuple[np.ndarray, np.ndarray]
"""A window's `ends` and `probabilities`, with a row for each code point at least."""
type Tagger = Callable[[Sequence[str]], Sequence[Tags]]
"""Of texts that each fit one window."""

_OVERLAP_SHARE = 4
"""Windows share a quarter of their width, so that a term is read beside its verdict."""


@dataclass(frozen=True, slots=True)
class Term:
    term: str
    start: int
    end: int
    """In code points of the text as given, so that `text[start:end]` is the term."""
    label: str
    scores: dict[str, float]

    def as_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__}


def window_starts(length: int, width: int) -> list[int]:
    return spaced(length, width, width // _OVERLAP_SHARE)


def borders(starts: Sequence[int], width: int) -> list[int]:
    """The middle of each overlap, doubled: `start + end` of a term says which side it is on."""
    return [start + width + following for start, following in pairwise(starts)]


def find_in_windows(
    tag: Tagger, labels: Sequence[str], texts: Sequence[str], width: int
) -> list[list[Term]]:
    """The terms of texts of any length, each text's in order."""
    starts = [window_starts(len(text), width) for text in texts]
    pieces = [text[at : at + width] for text, own in zip(texts, starts, strict=True) for at in own]
    tagged = iter(tag(pieces))
    found = []
    for text, own in zip(texts, starts, strict=True):
        terms: list[Term] = []
        limits = pairwise([0, *borders(own, width), 2 * len(text)])
        for offset, (low, high) in zip(own, limits, strict=True):
            ends, probabilities = next(tagged)
            for at in ends[: len(text) - offset].nonzero()[0].tolist():
                start, end = offset + at, offset + ends.item(at)
                if low <= start + end < high and not (terms and start < terms[-1].end):
                    row = probabilities[at].tolist()
                    scores = dict(zip(labels, row, strict=True))
                    label = labels[row.index(max(row))]
                    terms.append(Term(text[start:end], start, end, label, scores))
        found.append(terms)
    return found


def judge_mentions(text: str, aspect: str, tags: Tags, decoder: Decoder) -> np.ndarray:
    """A named aspect's scores in one window. They are equal if it is not there."""
    ends, probabilities = tags
    tagged = ends[: len(text)].nonzero()[0].tolist()
    rows = [
        next((at for at in tagged if at < end and start < ends[at]), start)
        for start, end in mentions(text, aspect)
    ]
    if not rows:
        return np.full(len(decoder.labels), 1 / len(decoder.labels))
    return decoder.combine(probabilities[rows]) if rows[1:] else probabilities[rows[0]]
