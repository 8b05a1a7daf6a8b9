"""Everything that the bundled model learns from, as one data set."""

import csv
import lzma
from dataclasses import replace
from pathlib import Path

import numpy as np

from scripts.bundled.corpus import CHINESE, NEGATIVE, NEUTRAL, POSITIVE, Corpus
from scripts.bundled.teaching import COURSES, taught
from tfsent.data import Dataset, concatenate
from tfsent.runtime.contract import SENTIMENTS
from tfsent.runtime.windows import cut

LABEL_CONFIDENCE, GENERATED_CONFIDENCE = 0.96, 0.98
WHOLE_TEXT_WEIGHT = 2
SMALL_SOURCE = 12_000
"""A source with fewer rows is met twice in an epoch."""
GENERATED_ROWS = 110_000
NEUTRAL_DISCOUNT = 0.45
_WEAK_LEAN = 1.0


def lessons(corpus: Corpus, work: Path) -> Dataset:
    is_chinese = corpus.language == CHINESE
    own = COURSES[corpus.language.code].only or corpus.sources
    sources = [each for name, each in corpus.sources.items() if name in own]
    sources += [each for each in sources if len(each) < SMALL_SOURCE]
    generated = corpus.generated.take(np.arange(min(len(corpus.generated), GENERATED_ROWS)))
    parts = [
        by_length(softened(concatenate(sources), LABEL_CONFIDENCE)),
        softened(generated, GENERATED_CONFIDENCE),
        taught(corpus, work),
    ]
    return concatenate([*parts, *([mended(from_bert(corpus))] if is_chinese else [])])


def softened(data: Dataset, confidence: float) -> Dataset:
    """A polar label that is wrong is more often neutral than the other pole."""
    targets = np.where(data.targets > 0, confidence, (1 - confidence) / 2).astype(np.float32)
    is_polar = data.classes != NEUTRAL
    targets[is_polar, 2 - data.classes[is_polar]] /= 3
    return replace(data, targets=targets / targets.sum(axis=1, keepdims=True))


def by_length(data: Dataset) -> Dataset:
    """A text's windows share its weight, yet a long one says more than a short one."""
    return replace(data, weights=np.sqrt([len(cut(text)) for text in data.texts], dtype=np.float32))


def from_bert(corpus: Corpus) -> Dataset:
    with lzma.open(
        corpus.data / "general/teacher_labelled.csv.xz", "rt", encoding="utf-8", newline=""
    ) as file:
        rows = list(csv.DictReader(file))
    targets = np.float32([[row[label] for label in SENTIMENTS] for row in rows])
    weights = np.float32([WHOLE_TEXT_WEIGHT if row["kind"] == "whole" else 1 for row in rows])
    return corpus.unseen(
        Dataset([row["text"] for row in rows], SENTIMENTS, targets, weights=weights)
    )


def mended(data: Dataset) -> Dataset:
    """BERT learnt that a text with no emotion is neutral, but it still knows good news from bad.

    So the further it leans to one pole, the less its `neutral` counts.
    """
    logits = np.log(data.targets + 1e-6)
    lean = np.abs(logits[:, POSITIVE] - logits[:, NEGATIVE])
    logits[:, NEUTRAL] -= NEUTRAL_DISCOUNT * np.clip(lean - _WEAK_LEAN, 0, 4)
    odds = np.exp(logits)
    return replace(data, targets=odds / odds.sum(axis=1, keepdims=True))
