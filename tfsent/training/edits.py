"""More aspect examples from few: edits for a teacher to label, and clauses joined."""

import random
from dataclasses import replace

import numpy as np

from tfsent.data import Dataset

_REPLACED_SHARE = 0.15
_MOST_CONTEXT_WORDS = 10
_LONGEST_CLAUSE = 128
_LINKS = (
    "，",
    "，",
    "，",
    "，但是",
    "，但",
    "，不过",
    "，可是",
    "，就是",
    "，而且",
    "。",
    "；",
    " ",
    "",
)
_OPPOSED_SHARE = 0.7
"""The rest agree, or the model would learn that one clause is always the other's opposite."""
_TRIES = 20


def edited(data: Dataset, count: int, seed: int) -> list[tuple[str, str]]:
    """Unlabelled (text, aspect) pairs near those of `data`, taking its rows in turn."""
    assert data.aspects is not None
    rng, rows = random.Random(seed), list(zip(data.texts, data.aspects, strict=True))
    vocabulary = [word for text in data.texts for word in text.split()]

    def replace_words(before: str, mention: str, after: str, aspect: str) -> tuple[str, str]:
        left, right = (
            " ".join(
                rng.choice(vocabulary) if word and rng.random() < _REPLACED_SHARE else word
                for word in side.split(" ")
            )
            for side in (before, after)
        )
        return left + mention + right, aspect

    def crop(before: str, mention: str, after: str, aspect: str) -> tuple[str, str]:
        left, right = (rng.randint(2, _MOST_CONTEXT_WORDS) for _ in range(2))
        kept = " ".join(before.split(" ")[-left:]), " ".join(after.split(" ")[:right])
        return mention.join(kept), aspect

    def swap_aspect(before: str, mention: str, after: str, _: str) -> tuple[str, str]:
        other = rng.choice(rows)[1]
        return before + (mention and other) + after, other

    def join(before: str, mention: str, after: str, aspect: str) -> tuple[str, str]:
        both = rng.sample([before + mention + after, rng.choice(rows)[0]], 2)
        return f"{both[0].rstrip('.!? ')}, but {both[1]}", aspect

    order = rng.sample(rows, len(rows))
    return [
        rng.choice([replace_words, crop, swap_aspect, join])(*text.partition(aspect), aspect)
        for text, aspect in (order[index % len(order)] for index in range(count))
    ]


def joined_clauses(
    data: Dataset, count: int, seed: int, opposed_share: float = _OPPOSED_SHARE
) -> Dataset:
    """Up to `count` rows, in pairs: two clauses as one text, asked about each one's aspect.

    Most clauses of a real set have one aspect, from which a model learns to ignore the aspect.
    """
    assert data.aspects is not None
    rng, texts, aspects, classes = random.Random(seed), data.texts, data.aspects, data.classes
    usable = [
        row
        for row, text in enumerate(texts)
        if aspects[row] in text and len(text) <= _LONGEST_CLAUSE
    ]
    rows: list[int] = []
    joined: list[str] = []
    for _ in range(count // 2 if usable else 0):
        opposed = rng.random() < opposed_share
        for _ in range(_TRIES):
            first, second = rng.choice(usable), rng.choice(usable)
            distinct = aspects[first] not in texts[second] and aspects[second] not in texts[first]
            if distinct and (classes[first] != classes[second]) == opposed:
                rows += [first, second]
                joined += [texts[first] + rng.choice(_LINKS) + texts[second]] * 2
                break
    return replace(data.take(np.array(rows)), texts=joined)
