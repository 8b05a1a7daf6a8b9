"""The texts that a teacher labels: whole ones, spans of them, and edits of the spans."""

import random
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from tfsent.console import progress
from tfsent.data.splits import text_key
from tfsent.runtime.windows import cut
from tfsent.teaching.edits import ChineseEdits, EnglishEdits
from tfsent.text.folding import is_chinese

MOST_CLAUSES = 5
_MARKS = "，。！？；…,.!?;\n"
# A mark between two digits belongs to a number, as in 3.5 or 1,000.
_CLAUSE = re.compile(rf"(?:[^{_MARKS}]|(?<=\d)[.,](?=\d))+[{_MARKS}]*")


def identity(text: str) -> str:
    """What is left of a text once width, case, spacing and punctuation are set aside."""
    return text_key(text).translate(_punctuation())


def identities(texts: Iterable[str]) -> set[str]:
    """Every identity under which one of `texts` could be written out, whole or in windows."""
    return {identity(form) for text in texts for form in {text, *cut(text)}}


def clauses(text: str) -> list[str]:
    return _CLAUSE.findall(text) or [text]


class Cutter:
    """Cuts spans and edits, taking new words and clauses from `corpus`."""

    def __init__(self, corpus: Sequence[str], seed: int) -> None:
        self.corpus, self.random = corpus, random.Random(seed)
        self.in_chinese = list(map(is_chinese, corpus))
        self.texts: dict[bool, list[str]] = {}
        for text, chinese in zip(corpus, self.in_chinese, strict=True):
            self.texts.setdefault(chinese, []).append(text)
        self.edits = {
            chinese: (ChineseEdits if chinese else EnglishEdits)(texts, self.random)
            for chinese, texts in self.texts.items()
        }

    def whole(self, row: int) -> str:
        return self.corpus[row]

    def span(self, row: int) -> str:
        run = self._clause_run(self.corpus[row])
        if self.random.random() > 0.2:
            return run
        words = self.edits[self.in_chinese[row]].words(run) or [run]
        return "".join(self._run_of(words, self.random.choice([1, 8])))

    def edit(self, row: int) -> str:
        span, edits = self._clause_run(self.corpus[row]), self.edits[self.in_chinese[row]]
        change = self.random.choice([edits.swap, edits.swap, edits.negate, None])
        # A span with no word to swap or negate can still take a clause.
        if change and (changed := change(span)):
            return changed
        other = self.random.choice(self.texts[self.in_chinese[row]])
        joined = "".join(self._run_of(clauses(other), 2)).lstrip()
        return span.rstrip(_MARKS) + self.random.choice(edits.joins) + joined

    def _clause_run(self, text: str) -> str:
        return "".join(self._run_of(clauses(text), MOST_CLAUSES))

    def _run_of(self, parts: list[str], most: int) -> list[str]:
        count = self.random.randint(1, min(most, len(parts)))
        start = self.random.randint(0, len(parts) - count)
        return parts[start : start + count]


def texts_to_label(
    sources: Iterable[str], held_out: set[str], spans: int, edits: int, seed: int
) -> Iterator[tuple[str, str]]:
    """Distinct (text, kind) pairs, none of whose identities is in `held_out`.

    A held-out source is not cut at all, since its spans would give it away in pieces.
    """
    kept = (text for text in sources if not identities([text]) & held_out)
    cutter, seen = Cutter([window for text in kept for window in cut(text)], seed), {"", *held_out}
    kinds = ["whole", *["span"] * spans, *["edit"] * edits]
    with progress("Cutting", len(kinds)) as advance:
        for kind in kinds:
            for row in range(len(cutter.corpus)):
                text = cut(getattr(cutter, kind)(row))[0].strip()
                if (key := identity(text)) not in seen:
                    seen.add(key)
                    yield text, kind
            advance()


@cache
def _punctuation() -> dict[int, None]:
    return {code: None for code in range(0x20000) if unicodedata.category(chr(code))[0] == "P"}
