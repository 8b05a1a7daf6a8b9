"""Small changes to a span that may or may not change its verdict, in Chinese and English."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

_STUDIED_TEXTS = 20_000
_WORD = re.compile(r"([A-Za-z]+(?:['’][a-z]+)?)")

type Tagged = list[tuple[str, str]]


class ChineseEdits:
    negators = ("不", "不太", "并不", "没", "没有", "不是很", "一点也不")
    joins = ("，", "，", "。", "，但是", "，不过", "，而且", "，就是", "，可惜", "，结果")

    def __init__(self, corpus: Sequence[str], rng: random.Random) -> None:
        self.random = rng
        # Repeats stay in, so that a word is drawn as often as it is used.
        self.by_part: dict[str, list[str]] = defaultdict(list)
        for text in rng.sample(corpus, min(len(corpus), _STUDIED_TEXTS)):
            for word, part in _tag(text):
                self.by_part[part].append(word)

    def words(self, span: str) -> list[str]:
        """Pieces that join back into the span."""
        return [word for word, _ in _tag(span)]

    def swap(self, span: str) -> str | None:
        """One word for another of the same part of speech."""
        tagged = _tag(span)
        if (at := self._pick(tagged, ("a", "d", "e", "i", "l", "n", "v"))) is None:
            return None
        word, part = tagged[at]
        return _with_word(tagged, at, self.random.choice(self.by_part.get(part, [word])))

    def negate(self, span: str) -> str | None:
        tagged = _tag(span)
        if (at := self._pick(tagged, ("a", "v"))) is None:
            return None
        return _with_word(tagged, at, self.random.choice(self.negators) + tagged[at][0])

    def _pick(self, tagged: Tagged, parts: tuple[str, ...]) -> int | None:
        places = [at for at, (_, part) in enumerate(tagged) if part.startswith(parts)]
        return self.random.choice(places) if places else None


class EnglishEdits:
    """With no tagger: words are alike if the corpus has them between the same neighbours."""

    joins = (", ", ". ", ". ", ", but ", " but ", " and ", ". However, ", ", although ", ", yet ")
    _FLIPS = {
        "is": ("isn't", "is not", "is hardly", "is far from", "used to be"),
        "was": ("wasn't", "was not", "was never", "could have been"),
        "are": ("aren't", "are not"),
        "were": ("weren't", "were not"),
        "it's": ("it's not", "it isn't", "I wish it was"),
        "i'm": ("I'm not",),
        "i": ("I don't think I", "I never", "I don't", "I used to"),
        "will": ("won't", "will not", "will never"),
        "would": ("wouldn't", "would not", "would never"),
        "can": ("can't", "cannot"),
        "could": ("couldn't",),
        "has": ("has no", "lacks"),
        "with": ("without",),
        "very": ("not very", "not at all", "too"),
        "not": ("", "really"),
        "never": ("always",),
        "no": ("some", "a lot of"),
        "isn't": ("is",),
        "wasn't": ("was",),
        "don't": ("do", "really"),
        "didn't": ("did",),
        "doesn't": ("does",),
        "won't": ("will",),
        "wouldn't": ("would",),
        "can't": ("can",),
    }

    def __init__(self, corpus: Sequence[str], rng: random.Random) -> None:
        self.random = rng
        between: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        for text in rng.sample(corpus, min(len(corpus), 5 * _STUDIED_TEXTS)):
            words = ["", *_WORD.findall(text.lower()), ""]
            for (before, word), after in zip(pairwise(words), words[2:], strict=False):
                between[before, after][word] = None
        # Each word once, so that rare ones are seen in many sentences too.
        self.between = {key: list(words) for key, words in between.items() if len(words) > 2}

    def words(self, span: str) -> list[str]:
        return re.findall(r"\S+\s*", span)

    def swap(self, span: str) -> str | None:
        """One to three words for others that occur between the same neighbours."""
        parts = _WORD.split(span)
        words = ["", *map(str.lower, parts[1::2]), ""]
        places = [at for at in range(len(words) - 2) if (words[at], words[at + 2]) in self.between]
        if not places:
            return None
        # Long words carry more of the verdict than "the" and "of".
        weights = [len(words[at + 1]) ** 2 for at in places]
        for at in self.random.choices(places, weights, k=self.random.randint(1, 3)):
            parts[2 * at + 1] = self.random.choice(self.between[words[at], words[at + 2]])
        return "".join(parts)

    def negate(self, span: str) -> str | None:
        """A negation put in or taken out."""
        parts = _WORD.split(span.replace("’", "'"))
        places = [at for at in range(1, len(parts), 2) if parts[at].lower() in self._FLIPS]
        if not places:
            return None
        at = self.random.choice(places)
        parts[at] = self.random.choice(self._FLIPS[parts[at].lower()])
        return " ".join("".join(parts).split())


def _tag(text: str) -> Tagged:
    """(word, part of speech) pairs that join back into `text`."""
    from jieba import posseg

    return [(pair.word, pair.flag) for pair in posseg.cut(text, HMM=False)]


def _with_word(tagged: Tagged, at: int, new: str) -> str:
    return "".join(new if place == at else word for place, (word, _) in enumerate(tagged))
