"""A small encoder is tuned on some of each corpus, and labels spans and edits."""

import random
from dataclasses import dataclass, replace
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np

from scripts.bundled.corpus import NEGATIVE, NEUTRAL, POSITIVE, Corpus, polar_accuracy
from tfsent.console import say
from tfsent.data import Dataset, concatenate
from tfsent.runtime.contract import SENTIMENTS
from tfsent.teaching.cutting import texts_to_label

MENDED_SHARE = 0.2
_BATCH, _LEARNING_RATE, _MOST_TOKENS = 32, 1e-4, 112
_FIRST_SHARE = 0.6
_TEXTS_PER_FILE = 20_000


@dataclass(frozen=True)
class Course:
    teacher: str
    characters_read: int
    """About what fills the teacher's tokens. Spans and edits are at most half as long."""
    characters_studied: int
    """Of each source."""
    texts_labelled: int
    cuts: int
    """How many spans, and how many edits, are tried from each text."""
    only: tuple[str, ...] = ()
    """The sources that it is there for, if not all. It studies a tenth as much of the others."""


COURSES = {
    "en": Course("intfloat/e5-small-v2", 450, 1_500_000, 260_000, 1),
    # A larger teacher's labels come with the data, for all but these.
    "zh": Course(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        160,
        420_000,
        160_000,
        3,
        only=("cars", "films", "stocks", "weibo2018", "generated"),
    ),
}


def taught(corpus: Corpus, work: Path) -> Dataset:
    """Each stretch of the work is kept in `work`, so that a stopped build goes on."""
    code = corpus.language.code
    course = COURSES[code]
    teacher, parts = None, []
    sources = [*corpus.labelled.texts, *corpus.unlabelled, *corpus.generated.texts[:30_000]]
    if course.only:
        sources = [
            text
            for name, each in corpus.sources.items()
            if name in course.only
            for text in each.texts
        ]
    cut = texts_to_label(sources, corpus.held_out, course.cuts, course.cuts, seed=0)
    longest = course.characters_read // 2 - 5
    texts = [text for text, kind in cut if kind != "whole" and len(text) <= longest]
    random.Random(0).shuffle(texts)
    for number, part in enumerate(
        batched(texts[: course.texts_labelled], _TEXTS_PER_FILE, strict=False)
    ):
        if not (path := work / f"taught-{code}-{number}.npy").exists():
            teacher = teacher or _teacher(corpus, course, work / f"teacher-{code}.pt")
            np.save(path, teacher.probabilities(part))
        parts.append(Dataset(list(part), SENTIMENTS, np.load(path)))
    return concatenate(parts)


def _teacher(corpus: Corpus, course: Course, path: Path) -> Any:
    """The corpora call a text neutral if it shows no emotion, even if it is bad news.

    So the teacher first learns without their neutral rows. Those on which it then leans hardest
    take its verdict, and it learns from them all, and from further polar ones.
    """
    import torch

    from scripts.bundled.encoder import Teacher

    teacher = Teacher(course.teacher, len(SENTIMENTS), _BATCH, 0, _MOST_TOKENS)
    teacher.economize()
    if path.exists():
        teacher.model.load_state_dict(torch.load(path))
        return teacher
    rng = np.random.default_rng(0)
    real = concatenate(
        [_sample(source, name, course, rng) for name, source in corpus.sources.items()]
    )
    neutral = real.take(np.flatnonzero(real.classes == NEUTRAL))
    sure = concatenate(
        [
            real.take(np.flatnonzero(real.classes != NEUTRAL)),
            _sample(corpus.generated, "generated", course, rng),
        ]
    )
    first, second = map(
        sure.take, np.split(rng.permutation(len(sure)), [int(len(sure) * _FIRST_SHARE)])
    )
    teacher.fit(first, 1, _LEARNING_RATE)
    verdicts = teacher.probabilities(neutral.texts)
    lean = verdicts[:, [NEGATIVE, POSITIVE]].max(axis=1)
    is_mended = lean > np.quantile(lean, 1 - MENDED_SHARE)
    neutral = replace(neutral, targets=np.where(is_mended[:, None], verdicts, neutral.targets))
    teacher.fit(concatenate([second, neutral]), 1, _LEARNING_RATE * 0.7)
    torch.save(teacher.model.state_dict(), path)
    for name in corpus.dev.keys() & set(course.only or corpus.dev):
        dev = corpus.dev[name].take(np.arange(min(len(corpus.dev[name]), 900)))
        say(f"Teacher on {name}: {polar_accuracy(teacher.probabilities(dev.texts), dev):.1%}")
    return teacher


def _sample(source: Dataset, name: str, course: Course, rng: np.random.Generator) -> Dataset:
    rows = rng.permutation(len(source))
    read = np.cumsum([min(len(source.texts[row]), course.characters_read) + 8 for row in rows])
    share = 1 if name in (course.only or [name]) else 0.1
    return source.take(rows[read <= course.characters_studied * share])
