"""`light-bigru`: the aspect head on the bundled model's lexicon and embeddings."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from tfsent.compression.compress import compress
from tfsent.console import say
from tfsent.data import Dataset, align, concatenate
from tfsent.methods.aspect import categories_of, refuse_options
from tfsent.methods.sentence import LEAST_COVERAGE, train_sentence_model
from tfsent.runs.recipe import Recipe, preset_recipe
from tfsent.text.learning import han_coverage
from tfsent.text.aspect_tokenizers import MentionTokenizer
from tfsent.families import starts
from tfsent.families.clauses import clauses_of, joined_clauses, varied_clauses
from tfsent.training.options import TrainOptions
from tfsent.runs.run import Run
from tfsent.runs.folder import load_run
from tfsent.training.stages import Stages
from tfsent.training.step import Phase
from tfsent.training.trainer import Trainer

ARCH = "light-bigru"
_MOST_VARIED, _MOST_JOINED = 15_000, 100_000
_REAL_PER_VARIED = 0.3
_KNOWN_EMBEDDINGS_RATE = 0.1
_WITHOUT_TEACHER = {"epochs": 6, "learning_rate": 4e-3, "dropout": 0.3, "edits": 0}


def train_light_model(
    train: Dataset, dev: Dataset, options: TrainOptions, folder: Path | None
) -> Run:
    refuse_options(options, ARCH, "stop_words", "widths", "albert", "teacher")
    recipe, categories = preset_recipe(ARCH, options.preset), categories_of(train)
    clauses, dev_clauses = clauses_of(train), clauses_of(dev)
    has_teacher = not categories and len(clauses) > len(train) / 2 and len(dev_clauses) > 0
    if has_teacher:
        recipe = options.applied_to(recipe)
        source = _teacher(clauses, dev_clauses, options, folder)
        say("Then the aspect model.")
        lessons = _lessons(train, clauses, source, recipe)
    else:
        recipe = options.applied_to(recipe.but(**_WITHOUT_TEACHER))
        source, lessons = _embeddings(recipe, train, options), train

    def rates(weight: str) -> float:
        return _KNOWN_EMBEDDINGS_RATE if has_teacher and weight == starts.EMBEDDINGS else 1.0

    table = source.weights[starts.EMBEDDINGS]
    run = Run(
        replace(recipe, embedding=table.shape[1]),
        train.labels,
        MentionTokenizer(starts.lexicon_of(source)),
        {starts.EMBEDDINGS: table},
        categories=categories,
    )
    stages, trainer = Stages(train, dev), Trainer(run, lessons, dev, folder)
    phase = Phase("Training", recipe.epochs * trainer.epoch, recipe.learning_rate, rates)
    run, accuracy = trainer.fit(run, phase)
    stages.record("trained", accuracy)
    for name, run, accuracy in compress(run, trainer, rates):  # noqa: B007, B020
        stages.record(name, accuracy)
    return stages.attached_to(run)


def _teacher(clauses: Dataset, dev: Dataset, options: TrainOptions, folder: Path | None) -> Run:
    say("First a teacher: a sentence model of the clauses that name an aspect.")
    plain = TrainOptions(
        from_scratch=options.from_scratch,
        vectors=options.vectors,
        prune=0,
        qat=False,
        seed=options.seed,
    )
    sentences = [replace(part, aspects=None, aspect_kind=None) for part in (clauses, dev)]
    return train_sentence_model(sentences[0], sentences[1], plain, folder)


def _lessons(train: Dataset, clauses: Dataset, teacher: Run, recipe: Recipe) -> Dataset:
    """The real rows, repeated if they are few; varied clauses; and both kinds joined in pairs."""
    count = min(round(recipe.edits * len(clauses)), _MOST_VARIED)
    real = train.take(np.arange(max(len(train), round(_REAL_PER_VARIED * count))) % len(train))
    single = concatenate([real, varied_clauses(clauses, teacher, count, recipe.seed)])
    joined = joined_clauses(single, min(2 * len(single), _MOST_JOINED), recipe.seed)
    return align(concatenate([single, joined]), train.labels)


def _embeddings(recipe: Recipe, train: Dataset, options: TrainOptions) -> Run:
    texts = [*train.texts, *(train.aspects or ())]
    bundled = None if options.from_scratch or options.vectors else load_run()
    if bundled and han_coverage(starts.lexicon_of(bundled), train.texts) >= LEAST_COVERAGE:
        say("Starting from the bundled model's embeddings.")
        return starts.with_new_words(bundled, texts)
    say("Starting from scratch.")
    return starts.start_from_scratch(recipe, texts, train.labels, options.vectors)
