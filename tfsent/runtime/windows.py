"""How text longer than a model's longest signature is read."""

from collections.abc import Callable, Sequence

import numpy as np

from tfsent.runtime.contract import WINDOW
from tfsent.runtime.decoding import Decoder
from tfsent.runtime.mentions import mentions

OVERLAP, NARROWEST = 32, 64
type Scorer = Callable[[Sequence[str], Sequence[str] | None], np.ndarray]
"""Texts and their aspects, if any, to float32[texts, labels]."""


def cut(text: str, aspect: str | None = None, width: int = WINDOW) -> list[str]:
    return [text[start : start + width] for start in cut_at(text, aspect, width)]


def cut_at(text: str, aspect: str | None, width: int) -> list[int]:
    """Where windows start: around every mention of the aspect, or else evenly spread."""
    spare = len(text) - width
    starts: list[int] = []
    for first, end in mentions(text, aspect) if aspect and spare > 0 else ():
        start = min(max((first + end) // 2 - width // 2, 0), spare)
        # A mention in the first three quarters of a window has its verdict there too.
        if not starts or (start > starts[-1] and end > starts[-1] + 3 * width // 4):
            starts.append(start)
    return starts or spaced(len(text), width, min(OVERLAP, width // 2))


def spaced(length: int, width: int, overlap: int) -> list[int]:
    if length <= width:
        return [0]
    count = -(-(length - overlap) // (width - overlap))
    return [index * (length - width) // (count - 1) for index in range(count)]


def halve(text: str, aspect: str) -> list[str]:
    """Narrower windows, for a text with more tokens than the longest signature has slots."""
    return cut(text, aspect, max(len(text) // 2, NARROWEST))


def score_in_windows(
    score: Scorer,
    decoder: Decoder,
    texts: Sequence[str],
    aspects: Sequence[str] | None = None,
    width: int = WINDOW,
) -> np.ndarray:
    """Score texts of any length with a scorer that takes one window."""
    if max(map(len, texts), default=0) <= width:
        return score(texts, aspects)
    windows, owners = spread(texts, aspects, width)
    scores = score(windows, None if aspects is None else [aspects[owner] for owner in owners])
    counts = np.bincount(owners)
    firsts = counts.cumsum() - counts
    result = scores[firsts]
    for row in np.flatnonzero(counts > 1):
        result[row] = decoder.combine(scores[firsts[row] : firsts[row] + counts[row]])
    return result


def spread(
    texts: Sequence[str], aspects: Sequence[str] | None = None, width: int = WINDOW
) -> tuple[list[str], list[int]]:
    """Every window of every text, and the row that each came from."""
    windows: list[str] = []
    owners: list[int] = []
    for row, text in enumerate(texts):
        pieces = cut(text, aspects[row] if aspects else None, width)
        windows += pieces
        owners += [row] * len(pieces)
    return windows, owners
