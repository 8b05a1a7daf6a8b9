"""`--base`: goes on from the user's own run, and rehearses what that run knew."""

import random
from dataclasses import replace
from pathlib import Path

import numpy as np

from tfsent.console import say
from tfsent.data import Dataset, align, concatenate
from tfsent.families.fitting import fit_and_compress, sized_for
from tfsent.families.starts import with_labels
from tfsent.runs.recipe import Recipe
from tfsent.runs.run import Run
from tfsent.text.lexicon import join_units
from tfsent.training.calibration import calibrated
from tfsent.training.options import TrainOptions
from tfsent.training.stages import Stages

_MADE_UP_ROWS = 4000
_MADE_UP_WEIGHT = 4.0
"""Of them all, for each stored row, so that they count for about as much as the old data did."""
_DEV_SHARE = 4
"""One in this many of the base's stored rows shows whether it forgets."""
_RATE_SHARE, _EPOCHS = 0.5, 3


def continued(
    recipe: Recipe, train: Dataset, dev: Dataset, options: TrainOptions, folder: Path | None
) -> Run:
    base = options.base
    assert base and base.dev
    say(f"Going on from --base, and rehearsing the {len(base.dev):,} examples that it stores.")
    lacking = (
        label for label, rows in zip(train.labels, train.members.T, strict=True) if not rows.any()
    )
    options = replace(options, only_rehearsed=tuple(lacking))
    is_dev = np.arange(len(base.dev)) % _DEV_SHARE == 0
    checked, rehearsed = (base.dev.take(np.flatnonzero(rows)) for rows in (is_dev, ~is_dev))
    has_words = not (base.task.per_aspect or base.task.finds_terms or base.recipe.encoder)
    made_up = [_made_up(base, train)] if has_words else []
    stored = align(concatenate([dev, base.dev]), train.labels)
    dev = align(concatenate([dev, checked]), train.labels)
    train = align(concatenate([train, rehearsed, *made_up]), train.labels)
    recipe = replace(recipe, epochs=min(recipe.epochs, _EPOCHS), max_size=0)
    if "base" in base.family.own_options(recipe):
        options = replace(options, base=replace(base, recipe=options.applied_to(recipe)))
        run = base.family.train(recipe, train, dev, options, folder)
    else:
        rate = base.family.recipe(recipe.arch, recipe.preset).learning_rate * _RATE_SHARE
        recipe = sized_for(recipe.but(learning_rate=rate), train, options)
        start, stages = with_labels(replace(base, recipe=recipe), train.labels), Stages(train, dev)
        run = calibrated(stages.attached_to(fit_and_compress(start, train, stages, folder)), dev)
    return replace(run, dev=stored, metrics=run.metrics | {"learnt_dev": True})


def _made_up(base: Run, train: Dataset) -> Dataset:
    """Pieces of its stored texts among words of its lexicon, with its own answers."""
    assert base.dev
    rng, lexicon = random.Random(base.recipe.seed), base.lexicon
    counts = lexicon.units | lexicon.words
    words = rng.choices(list(counts), list(counts.values()), k=6 * _MADE_UP_ROWS)
    texts = []
    for row, text in enumerate(rng.choices(base.dev.texts, k=_MADE_UP_ROWS)):
        start = rng.randrange(len(text) // 2 + 1)
        made = text[start : start + min(len(text) // 2, 200) + 1].strip() or text
        for word in words[6 * row : 6 * row + rng.randint(1, 6)]:
            made = join_units(made, word) if rng.random() < 0.5 else join_units(word, made)
        texts.append(made)
    answers = base.decoder.chosen(base.probabilities(texts))
    rows = np.flatnonzero(answers.any(axis=1) | base.task.multi_label)
    weights = np.full(len(texts), min(1, _MADE_UP_WEIGHT * len(base.dev) / len(texts)), np.float32)
    made_up = Dataset(
        texts, base.labels, answers.astype("f"), weights=weights, multi_label=train.multi_label
    )
    return made_up.take(rows)
