"""New texts from a set's own: with other terms, or with clauses of two texts joined."""

import random
import re
from collections.abc import Iterator

from scripts.aspects.contrasts import Row
from scripts.aspects.pools import LONGEST

_CLAUSE = re.compile(r"(?<=[,.;!?])\s+|(?<=[，。；！？])|\s+(?=but |and )")
_JOINS = {"en": ", |, | but |, but | and |, though ", "zh": "，|，|，|，|，但|，不过"}
_STOPS = " ,.;!?，。；！？"
_SWAPPED_SHARE, _OWN_SHARE = 0.6, 0.75


class Editor:
    def __init__(self, rows: list[Row], language: str, seed: int) -> None:
        self.rows, self.joins, self.rng = rows, _JOINS[language].split("|"), random.Random(seed)
        terms = [text[start:end] for text, spans in rows for start, end, _ in spans]
        self.terms = terms + 2 * sorted(set(terms))

    def swapped(self, row: Row) -> Row:
        """Some terms replaced by others of the set, which keep their labels."""
        (old, spans), text, moved, done = row, "", [], 0
        for start, end, label in spans:
            text += old[done:start]
            swaps = self.rng.random() < _SWAPPED_SHARE
            term, done = self.rng.choice(self.terms) if swaps else old[start:end], end
            moved.append((len(text), len(text := text + term), label))
        return (text + old[done:])[:LONGEST], [span for span in moved if span[1] <= LONGEST]

    def texts(self, others: list[str]) -> Iterator[str]:
        """Without end, for a teacher to tag."""
        while self.rows:
            first, second = self._clauses(others, True), self._clauses(others, False)
            second = re.sub("^(but|and) ", "", second[:1].lower() + second[1:])
            yield (first.rstrip(_STOPS) + self.rng.choice(self.joins) + second)[:LONGEST]

    def _clauses(self, others: list[str], opening: bool) -> str:
        """The first or the last few of some text."""
        rng = self.rng
        is_own = rng.random() < _OWN_SHARE
        text = self.swapped(rng.choice(self.rows))[0] if is_own else rng.choice(others)
        cut = rng.choice([found.end() for found in _CLAUSE.finditer(text.rstrip(_STOPS))] or [0])
        return (text[: cut or None] if opening else text[cut:]).strip()
