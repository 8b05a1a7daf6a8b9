"""English lessons: a small encoder is tuned on some of each corpus, and labels spans and edits."""

import random
from dataclasses import replace
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np

from scripts.bundled.corpus import NEGATIVE, NEUTRAL, POSITIVE, Corpus, polar_accuracy
from scripts.teacher.texts import texts_to_label
from tfsent.console import say
from tfsent.data import Dataset, concatenate
from tfsent.runtime.contract import SENTIMENTS

TEACHER = "intfloat/e5-small-v2"
CHARACTERS_PER_SOURCE = 1_500_000
LABELLED = 500_000
MENDED_SHARE = 0.2
_BATCH, _LEARNING_RATE, _MOST_TOKENS = 32, 1e-4, 112
_CHARACTERS_READ = 450
_FIRST_SHARE = 0.6
_TEXTS_PER_FILE = 20_000
_MOST_CHARACTERS = 220
"""Of a span or an edit. Short ones teach more for each token that the teacher reads."""


def taught(corpus: Corpus, work: Path) -> Dataset:
    """Each stretch of the work is kept in `work`, so that a stopped build goes on."""
    teacher, parts = _teacher(corpus, work / "teacher-en.pt"), []
    sources = [*corpus.labelled.texts, *corpus.unlabelled, *corpus.generated.texts[:30_000]]
    cut = texts_to_label(sources, corpus.held_out, spans=1, edits=1, seed=0)
    texts = [text for text, kind in cut if kind != "whole" and len(text) <= _MOST_CHARACTERS]
    random.Random(0).shuffle(texts)
    for number, part in enumerate(batched(texts[:LABELLED], _TEXTS_PER_FILE, strict=False)):
        if not (path := work / f"taught-en-{number}.npy").exists():
            np.save(path, teacher.probabilities(part))
        parts.append(Dataset(list(part), SENTIMENTS, np.load(path)))
    return concatenate(parts)


def _teacher(corpus: Corpus, path: Path) -> Any:
    """The corpora call a text neutral if it shows no emotion, even if it is bad news.

    So the teacher first learns without their neutral rows. Those on which it then leans hardest
    take its verdict, and it learns from them all, and from further polar ones.
    """
    import torch

    from scripts.teacher.encoder import Teacher

    teacher = Teacher(TEACHER, len(SENTIMENTS), _BATCH, 0, _MOST_TOKENS)
    teacher.economize()
    if path.exists():
        teacher.model.load_state_dict(torch.load(path))
        return teacher
    rng = np.random.default_rng(0)
    real = concatenate([_sample(source, rng) for source in corpus.sources.values()])
    neutral = real.take(np.flatnonzero(real.classes == NEUTRAL))
    sure = concatenate(
        [real.take(np.flatnonzero(real.classes != NEUTRAL)), _sample(corpus.generated, rng)]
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
    for name, whole in corpus.dev.items():
        dev = whole.take(np.arange(min(len(whole), 900)))
        say(f"Teacher on {name}: {polar_accuracy(teacher.probabilities(dev.texts), dev):.1%}")
    return teacher


def _sample(source: Dataset, rng: np.random.Generator) -> Dataset:
    rows = rng.permutation(len(source))
    read = np.cumsum([min(len(source.texts[row]), _CHARACTERS_READ) + 8 for row in rows])
    return source.take(rows[read <= CHARACTERS_PER_SOURCE])
