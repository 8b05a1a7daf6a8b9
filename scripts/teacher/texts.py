"""The texts that a teacher labels: whole ones, spans of them, and edits of the spans."""

import random
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from tfsent.data.splits import text_key

LONGEST = 256
MOST_CLAUSES = 5
NEGATORS = ("不", "不太", "并不", "没", "没有", "不是很", "一点也不")
JOINS = ("，", "，但是", "，不过", "，而且", "，就是")
_MARKS = "，。！？；…,.!?;\n"
# A mark between two digits belongs to a number, as in 3.5 or 1,000.
_CLAUSE = re.compile(rf"(?:[^{_MARKS}]|(?<=\d)[.,](?=\d))+[{_MARKS}]*")

Tagged = list[tuple[str, str]]


def identity(text: str) -> str:
    """What is left of a text once width, case, spacing and punctuation are set aside."""
    return "".join(c for c in text_key(text) if not unicodedata.category(c).startswith("P"))


def identities(texts: Iterable[str]) -> set[str]:
    """Every identity under which one of `texts` could be written out, whole or cut."""
    return {identity(form) for text in texts for form in (text, text[:LONGEST])}


def clauses(text: str) -> list[str]:
    return _CLAUSE.findall(text) or [text]


def tag(text: str) -> Tagged:
    """(word, part of speech) pairs that join back into `text`."""
    from jieba import posseg

    return [(pair.word, pair.flag) for pair in posseg.cut(text, HMM=False)]


class Cutter:
    """Cuts spans and edits, taking new words and clauses from `corpus`."""

    def __init__(self, corpus: Sequence[str], seed: int) -> None:
        self.corpus, self.random = corpus, random.Random(seed)
        self.words: dict[str, list[str]] = defaultdict(list)
        # Repeats stay in, so that a word is drawn as often as it is used.
        for text in self.random.sample(corpus, min(len(corpus), 20_000)):
            for word, part in tag(text):
                self.words[part].append(word)

    def clause_run(self, text: str) -> str:
        parts = clauses(text)
        count = self.random.randint(1, min(MOST_CLAUSES, len(parts)))
        start = self.random.randint(0, len(parts) - count)
        return "".join(parts[start : start + count])

    def span(self, text: str) -> str:
        run = self.clause_run(text)
        return self.random.choice(tag(run))[0] if self.random.random() < 0.1 else run

    def edit(self, text: str) -> str:
        span = self.clause_run(text)
        change = self.random.choice([self.swap_word, self.negate, self.join_clause])
        # A span with no word to swap or negate can still take a clause.
        return change(span) or self.join_clause(span)

    def swap_word(self, span: str) -> str | None:
        tagged = tag(span)
        if (at := self._pick(tagged, ("a", "d", "e", "n", "v"))) is None:
            return None
        word, part = tagged[at]
        return _with_word(tagged, at, self.random.choice(self.words.get(part, [word])))

    def negate(self, span: str) -> str | None:
        tagged = tag(span)
        if (at := self._pick(tagged, ("a", "v"))) is None:
            return None
        return _with_word(tagged, at, self.random.choice(NEGATORS) + tagged[at][0])

    def join_clause(self, span: str) -> str:
        other = self.random.choice(clauses(self.random.choice(self.corpus)))
        return span.rstrip(_MARKS) + self.random.choice(JOINS) + other

    def _pick(self, tagged: Tagged, parts: tuple[str, ...]) -> int | None:
        places = [at for at, (_, part) in enumerate(tagged) if part.startswith(parts)]
        return self.random.choice(places) if places else None


def _with_word(tagged: Tagged, at: int, new: str) -> str:
    return "".join(new if place == at else word for place, (word, _) in enumerate(tagged))


def texts_to_label(
    sources: Iterable[str], held_out: set[str], spans: int, edits: int, seed: int
) -> Iterator[tuple[str, str]]:
    """Distinct (text, kind) pairs, none of whose identities is in `held_out`.

    A held-out source is not cut at all, since its spans would give it away in pieces.
    """
    corpus = [text[:LONGEST] for text in sources if not identities([text]) & held_out]
    cutter, seen = Cutter(corpus, seed), {"", *held_out}
    for kind, make, repeats in (
        ("whole", str, 1),
        ("span", cutter.span, spans),
        ("edit", cutter.edit, edits),
    ):
        for source in corpus * repeats:
            text = make(source)[:LONGEST].strip()
            if (key := identity(text)) not in seen:
                seen.add(key)
                yield text, kind
