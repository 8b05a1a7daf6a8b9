"""Teaches that length alone is no verdict.

The network adds up its evidence, and the corpora have no long neutral text. So the faint leanings
of many neutral sentences grow into a verdict, unless it meets such texts.
"""

import random
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import special

from scripts.bundled.corpus import NEUTRAL
from scripts.bundled.phrasebook import LANGUAGES
from scripts.bundled.unreadable import UNREADABLE
from tfsent.compression.quantization import quantizing_learner
from tfsent.converters.export import export
from tfsent.data import Dataset, concatenate
from tfsent.runs.run import Run
from tfsent.runtime.classifier import Classifier
from tfsent.runtime.contract import SENTIMENTS, WINDOW
from tfsent.text.folding import is_chinese
from tfsent.training.step import Phase
from tfsent.training.trainer import Trainer

_REHEARSED_ROWS, _LONG_ROWS = 1_200_000, 40_000
_LEAST_NEUTRAL, _LEAST_POLAR = 0.42, 0.93
_POLAR_SHARE = 0.4
_LONGEST_PART = 170
_OF_LONG_NEUTRAL = np.float32([0.015, 0.97, 0.015])


def with_stamina(run: Run, lessons: Dataset, dev: Dataset, work: Path) -> Run:
    sample = lessons.take(np.random.default_rng(1).permutation(len(lessons))[:_REHEARSED_ROWS])
    targets = sample.targets[:, [sample.labels.index(label) for label in SENTIMENTS]]
    is_foreign = sample.classes == sample.labels.index(UNREADABLE)
    targets[is_foreign] = special.softmax(run.unread_logits)
    sample = replace(sample, labels=SENTIMENTS, targets=targets)

    short = sample.take(
        np.flatnonzero(~is_foreign & [len(x) < _LONGEST_PART for x in sample.texts])
    )
    answers = Classifier(export(run, "int8")).probabilities(short.texts)
    long = [_long_texts(short, answers, chinese) for chinese in (True, False)]
    trainer = Trainer(run, concatenate([sample, *long]), dev, work)
    phase = Phase(
        "Long texts",
        trainer.epoch,
        run.recipe.learning_rate / 4,
        lambda weight: 0 if weight.startswith("readable/") else 0.6,
        keeps_best=False,
    )
    # That learner keeps the zeros, and ends on the int8 grid.
    return trainer.fit(run, phase, quantizing_learner(run))[0]


def _long_texts(short: Dataset, answers: np.ndarray, chinese: bool) -> Dataset:
    """Neutral texts strung together, some with one verdict among them."""
    rng = random.Random(0)
    language = LANGUAGES["zh" if chinese else "en"]
    stops = (language.stop, language.stop, language.comma, " ")
    lengths = range(5, 70) if chinese else range(14, _LONGEST_PART)
    fits = np.array([len(x) in lengths and is_chinese(x) == chinese for x in short.texts])
    agreed = np.minimum(answers, short.targets) * fits[:, None]
    neutral = [short.texts[row] for row in np.flatnonzero(agreed[:, NEUTRAL] > _LEAST_NEUTRAL)]
    polar = np.flatnonzero(np.delete(agreed, NEUTRAL, axis=1).max(axis=1) > _LEAST_POLAR)
    texts, targets = [], []
    for _ in range(_LONG_ROWS):
        row = rng.choice(polar) if rng.random() < _POLAR_SHARE else None
        verdict = [] if row is None else [short.texts[row]]
        room = min(rng.randint(60, WINDOW + 200), WINDOW) - sum(map(len, verdict)) - 2
        pool, stop = rng.choices(neutral, k=rng.choice([1, 1, 3, 99, 99])), rng.choice(stops)
        filler = "".join(rng.choice(pool).rstrip("。.") + stop for _ in range(WINDOW // 5))
        parts = filler[: max(room - len(stop), 0)].split(stop)
        at = rng.choice([len(parts), rng.randint(0, len(parts))])
        texts.append(stop.join([*parts[:at], *verdict, *parts[at:]]))
        targets.append(_OF_LONG_NEUTRAL if row is None else short.targets[row])
    return Dataset(texts, SENTIMENTS, np.stack(targets))
