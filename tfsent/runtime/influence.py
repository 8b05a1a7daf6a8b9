"""Which words push toward an answer and which against: each is hidden in turn."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tfsent.runtime.decoding import Decoder
from tfsent.runtime.windows import cut_at

_CJK = "\u2e80-\u9fff\uac00-\ud7ff\uf900-\ufaff\U00020000-\U0003ffff"
_LETTERS = rf"[^\W_{_CJK}][\u0300-\u036f]*"
_WORD = re.compile(rf"(?:{_LETTERS})+(?:['’](?:{_LETTERS})+)*|\S")
_CHARACTER = re.compile(f"[{_CJK}]+")
_HIDDEN = "\N{REPLACEMENT CHARACTER}"
_LONGEST_RUN, _LIKE_SHARE = 4, 0.25
_MOST_WINDOWS, _SHOWN = 8, 6


@dataclass(frozen=True)
class Influence:
    text: str
    start: int
    end: int
    """In code points of the text as given."""
    weight: float
    """What it adds to the log odds of the top label. Below 0, it pushed against."""


def influences(
    score: Callable[[list[str]], np.ndarray],
    decoder: Decoder,
    text: str,
    aspect: str | None,
    width: int,
) -> list[Influence]:
    """Strongest first. Of a very long text, only the windows that count most are explained."""
    column, starts = int(score([text])[0].argmax()), cut_at(text, aspect, width)

    def odds(texts: list[str]) -> np.ndarray:
        scores = score(texts).astype(np.float64)
        rest = (
            1 - scores[:, column] if decoder.several else np.delete(scores, column, 1).sum(axis=1)
        )
        return np.log(scores[:, column] + 1e-30) - np.log(
            rest + (1e-7 if decoder.several else 1e-30)
        )

    wholes = odds([text[start : start + width] for start in starts])
    words = [found.span() for found in _WORD.finditer(text)]
    firsts = np.array([first for first, _ in words])
    weights: dict[tuple[int, int], float] = {}
    for window in np.argsort(np.abs(wholes), kind="stable")[-_MOST_WINDOWS:].tolist():
        start, end = starts[window], starts[window] + width
        inside = words[slice(*np.searchsorted(firsts, [start, end]))]
        hidden = [text[start:first] + _HIDDEN + text[last:end] for first, last in inside]
        weights.update(zip(inside, (wholes[window] - odds(hidden)).tolist(), strict=True))
    found = _runs([Influence(text[a:b], a, b, weights[a, b]) for a, b in sorted(weights)])
    return sorted((each for each in found if each.weight), key=lambda each: -abs(each.weight))


def summary(explanation: list[Influence]) -> str:
    """The strongest few, as in `awful +3.1 [12:17], clean -0.9 [0:5]`."""
    return ", ".join(f"{x.text} {x.weight:+.1f} [{x.start}:{x.end}]" for x in explanation[:_SHOWN])


def _runs(singles: list[Influence]) -> list[Influence]:
    """Chinese has no spaces, so neighbouring characters that push alike are taken for a word."""
    runs: list[Influence] = []
    for each in singles:
        last = runs[-1] if runs else each
        joined, low, high = last.text + each.text, *sorted([last.weight, each.weight], key=abs)
        alike = low * high > 0 and low / high > _LIKE_SHARE
        if (
            alike
            and last.end == each.start
            and len(joined) <= _LONGEST_RUN
            and _CHARACTER.fullmatch(joined)
        ):
            runs[-1] = Influence(joined, last.start, each.end, high)
        else:
            runs.append(each)
    return runs
