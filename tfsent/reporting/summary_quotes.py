"""Cuts a quote out of a review, and chooses the quotes that show an aspect best."""

import re
from collections.abc import Iterable, Mapping

from rich.cells import cell_len

from tfsent.reporting.summary import Quote

type Candidate = tuple[float, int, Quote]
"""How sure the model is of the term, the number of its review, and the quote."""

QUOTES_A_LABEL = 3
_SENTENCE_END = re.compile(r"[。！？；\n\r]+|[!?;]+|(?:(?<!\d)\.|\.(?!\d))+(?![a-z0-9])")
_CLAUSE_END = re.compile(r"[，,、：:]")
_SPACE = re.compile(r"\s")
# Characters before and after the term. Chinese says as much in a third of them.
_REACH, _CHINESE_REACH = (70, 100), (20, 32)
_CELLS_THAT_SAY_ENOUGH = 40


def quote(text: str, start: int, end: int, label: str) -> Quote:
    """The term's sentence, or as many of its clauses as are within reach."""
    near = text[max(start - 10, 0) : end + 10]
    back, ahead = _CHINESE_REACH if cell_len(near) > 1.3 * len(near) else _REACH
    left, cut_before = _left_edge(text, max(start - back, 0), start)
    right, cut_after = _right_edge(text, end, min(end + ahead, len(text)))
    before, after = text[left:start].lstrip(), text[end:right].rstrip()
    piece = before + text[start:end] + after
    return Quote(piece, len(before), len(piece) - len(after), label, cut_before, cut_after)


def best_quotes(
    candidates: Iterable[Candidate], agreement: Mapping[Quote, float], quoted: set[int]
) -> list[Quote]:
    """Those that read as their label on their own, say something, and are not yet `quoted`."""

    def merit(candidate: Candidate) -> float:
        sureness, review, quote = candidate
        length = min(cell_len(quote.text) / _CELLS_THAT_SAY_ENOUGH, 1)
        fresh = 0.7 if review in quoted else 1
        return sureness * agreement.get(quote, 1) * length**0.3 * fresh

    best = sorted(candidates, key=merit, reverse=True)[:QUOTES_A_LABEL]
    quoted.update(review for _, review, _ in best[:1])
    return [quote for _, _, quote in best]


def _left_edge(text: str, limit: int, start: int) -> tuple[int, bool]:
    if ends := list(_SENTENCE_END.finditer(text, limit, start)):
        return ends[-1].end(), False
    if limit == 0:
        return 0, False
    found = _CLAUSE_END.search(text, limit, start) or _SPACE.search(text, limit, start)
    return found.end() if found else limit, True


def _right_edge(text: str, end: int, limit: int) -> tuple[int, bool]:
    if found := _SENTENCE_END.search(text, end, limit):
        return found.end(), False
    if limit == len(text):
        return limit, False
    # A break right after the term would cut off what is said of it.
    breaks = [
        list(each.finditer(text, (end + limit) // 2, limit)) for each in (_CLAUSE_END, _SPACE)
    ]
    return next((found[-1].start() for found in breaks if found), limit), True
