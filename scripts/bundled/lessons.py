"""A teacher for one language, and the millions of texts that it labels for the student."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from scripts.bundled.corpus import Corpus
from scripts.teacher.texts import texts_to_label
from tfsent.console import say
from tfsent.data import Dataset, concatenate
from tfsent.runtime.contract import SENTIMENTS

NEGATIVE, NEUTRAL, POSITIVE = range(3)
SPANS, EDITS = 3, 7
BATCH, LEARNING_RATE = 192, 5e-5
GENERATED_FOR_TEACHER = 70_000
GENERATED_CONFIDENCE = 0.98
WHOLE_TEXT_WEIGHT = 2
MENDED_SHARE = 0.2
NEUTRAL_RECALL = 0.66
"""On dev. The teacher's neutral prior is set to this, so that both languages agree on it."""


@dataclass(frozen=True)
class Lessons:
    corpus: Corpus
    work: Path

    def dataset(self) -> Dataset:
        """The teacher's texts, then the generated ones with their own labels."""
        texts, kinds = zip(*self._cut, strict=True)
        weights = np.where(np.array(kinds) == "whole", WHOLE_TEXT_WEIGHT, 1).astype(np.float32)
        taught = Dataset(list(texts), SENTIMENTS, self._probabilities(), weights=weights)
        generated = self.corpus.generated
        doubt = (1 - GENERATED_CONFIDENCE) / 2
        sure = np.where(generated.targets, GENERATED_CONFIDENCE, doubt).astype(np.float32)
        return concatenate([taught, replace(generated, targets=sure)])

    @cached_property
    def _cut(self) -> list[tuple[str, str]]:
        corpus = self.corpus
        sources = [*corpus.labelled.texts, *corpus.unlabelled, *self._generated_sample.texts]
        return list(texts_to_label(sources, corpus.held_out, SPANS, EDITS, seed=0))

    @cached_property
    def _generated_sample(self) -> Dataset:
        generated = self.corpus.generated
        return generated.take(np.arange(min(len(generated), GENERATED_FOR_TEACHER)))

    def _probabilities(self) -> np.ndarray:
        path = self.work / f"teacher-{self.corpus.language.code}.npy"
        if not path.exists():
            texts, teacher = [text for text, _ in self._cut], self._teacher()
            logits = _logits(teacher, texts)
            logits[:, NEUTRAL] += self._neutral_offset(teacher)
            np.save(path, logits.astype(np.float16))
        odds = np.exp(np.load(path).astype(np.float32))
        assert len(odds) == len(self._cut), f"The data has changed. Delete {path}."
        return odds / odds.sum(axis=1, keepdims=True)

    def _teacher(self) -> Any:
        """The corpora call a text neutral if it shows no emotion, even if it is bad news.

        So the teacher first learns without their neutral rows. Those on which it then leans
        hardest take its verdict, and it learns from everything.
        """
        from scripts.teacher.encoder import Teacher

        corpus, generated = self.corpus, self._generated_sample
        teacher = Teacher(corpus.language.teacher, len(SENTIMENTS), BATCH, seed=0)
        is_neutral = corpus.labelled.classes == NEUTRAL
        polar, neutral = (
            corpus.labelled.take(np.flatnonzero(x)) for x in (~is_neutral, is_neutral)
        )
        teacher.fit(concatenate([polar, generated]), 1, LEARNING_RATE)
        verdicts = teacher.probabilities(neutral.texts)
        lean = verdicts[:, [NEGATIVE, POSITIVE]].max(axis=1)
        is_mended = lean > np.quantile(lean, 1 - MENDED_SHARE)
        neutral = replace(neutral, targets=np.where(is_mended[:, None], verdicts, neutral.targets))
        teacher.fit(concatenate([polar, neutral, generated]), 1, LEARNING_RATE * 0.8)
        for name, dev in corpus.dev.items():
            say(f"Teacher on {name}: {polar_accuracy(_logits(teacher, dev.texts), dev):.1%}")
        return teacher

    def _neutral_offset(self, teacher: Any) -> float:
        dev = self.corpus.neutral_dev
        neutral = dev.take(np.flatnonzero(dev.classes == NEUTRAL))
        return neutral_offset(_logits(teacher, neutral.texts), NEUTRAL_RECALL)


def polar_accuracy(scores: np.ndarray, dev: Dataset) -> float:
    """Positive against negative, on the rows that are one of the two."""
    right = (scores[:, POSITIVE] > scores[:, NEGATIVE]) == (dev.classes == POSITIVE)
    return float(right[dev.classes != NEUTRAL].mean())


def neutral_offset(logits: np.ndarray, recall: float) -> float:
    """What to add to the neutral logit for that share of these rows to be called neutral."""
    shortfall = logits[:, [NEGATIVE, POSITIVE]].max(axis=1) - logits[:, NEUTRAL]
    return float(np.quantile(shortfall, recall))


def _logits(teacher: Any, texts: list[str]) -> np.ndarray:
    return np.log(teacher.probabilities(texts) + 1e-9)
