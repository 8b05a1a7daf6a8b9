"""Aspect examples from few: clauses joined, and Chinese ones varied for a teacher to label."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tfsent.data import Dataset
from tfsent.runs.run import Run
from tfsent.text.learning import segmenter

_BOUNDARY = re.compile(r"[，,。；;！!？?\n]")
_REPLACED_SHARE = _CROPPED_SHARE = 0.3
_LEAST_INTEREST = 0.05
_LONGEST_JOINED = 128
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
)
_OPPOSED_SHARE = 0.7
"""The rest agree, or the model would learn that one clause is always the other's opposite."""
_TRIES = 20


def clauses_of(data: Dataset, boundary: re.Pattern[str] = _BOUNDARY) -> Dataset:
    """The rows whose text names their aspect, each cut to the clause that does."""
    assert data.aspects is not None
    rows, clauses = [], []
    for row, (text, aspect) in enumerate(zip(data.texts, data.aspects, strict=True)):
        if aspect and aspect in text:
            before, _, after = text.partition(aspect)
            rows.append(row)
            clauses.append(boundary.split(before)[-1] + aspect + boundary.split(after)[0])
    return replace(data.take(rows), texts=clauses)


def varied_clauses(clauses: Dataset, teacher: Run, count: int, seed: int) -> Dataset:
    """Clauses with other words in them, as a sentence model labels them.

    They bring in the opinion words that the teacher knows and a small data set never shows.
    """
    rng, known_aspects = random.Random(seed), clauses.aspects or []
    sides = [
        [segmenter().lcut(side) for side in text.partition(aspect)[::2]]
        for text, aspect in zip(clauses.texts, known_aspects, strict=True)
    ]
    telling = _telling_words(teacher, count, rng)
    familiar = [word for pair in sides for side in pair for word in side] or telling

    def varied(words: list[str]) -> str:
        return "".join(
            rng.choice(rng.choice([telling, familiar])) if rng.random() < _REPLACED_SHARE else word
            for word in words
        )

    texts, aspects = [], []
    for row in rng.choices(range(len(sides)), k=count):
        before, after = sides[row]
        if rng.random() < _CROPPED_SHARE:
            before = before[rng.randint(0, len(before)) :]
            after = [*after[: rng.randint(0, len(after))], rng.choice(telling)]
        aspects.append(rng.choice([known_aspects[row], rng.choice(known_aspects)]))
        texts.append(varied(before) + aspects[-1] + varied(after))
    targets = teacher.probabilities(texts)
    return replace(clauses, texts=texts, aspects=aspects, targets=targets, weights=None)


def _telling_words(teacher: Run, count: int, rng: random.Random) -> list[str]:
    """Draws from the lexicon that favour common words, and those that sway the teacher."""
    lexicon = teacher.lexicon
    counts = lexicon.units | lexicon.words
    answers = teacher.probabilities(list(counts))
    sway = np.abs(answers - np.median(answers, axis=0)).sum(axis=1) ** 2
    is_word = [entry.isalpha() for entry in counts]
    weights = np.sqrt(list(counts.values())) * (sway * is_word + _LEAST_INTEREST)
    return rng.choices(list(counts), weights.tolist(), k=3 * count)


def joined_clauses(
    data: Dataset,
    count: int,
    seed: int,
    opposed_share: float = _OPPOSED_SHARE,
    links: Sequence[str] = _LINKS,
) -> Dataset:
    """Up to `count` rows, in pairs: two clauses as one text, asked about each one's aspect.

    Most clauses of a real set have one aspect, from which a model learns to ignore the aspect.
    """
    assert data.aspects is not None
    rng, texts, aspects, classes = random.Random(seed), data.texts, data.aspects, data.classes
    usable = [
        row
        for row, text in enumerate(texts)
        if aspects[row] in text and len(text) <= _LONGEST_JOINED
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
                joined += [texts[first] + rng.choice(links) + texts[second]] * 2
                break
    return replace(data.take(rows), texts=joined)
