"""Edits of aspect examples in a language with spaces, for a teacher to label."""

import random

from tfsent.data import Dataset

_REPLACED_SHARE = 0.15
_MOST_CONTEXT_WORDS = 10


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
        rng.choice([replace_words, crop, swap_aspect, join])(*_around(text, aspect), aspect)
        for text, aspect in (order[index % len(order)] for index in range(count))
    ]


def _around(text: str, aspect: str) -> tuple[str, str, str]:
    """A category, which the text need not name, leaves all of the text before it."""
    return text.partition(aspect) if aspect else (text, "", "")
