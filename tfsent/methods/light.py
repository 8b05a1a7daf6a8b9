"""`light-bigru`: the aspect head on the bundled model's lexicon and embeddings."""

from dataclasses import replace
from pathlib import Path

from tfsent.compression.compress import compress
from tfsent.console import say
from tfsent.data import Dataset, align, concatenate
from tfsent.methods.aspect import categories_of, refuse_options
from tfsent.methods.sentence import LEAST_COVERAGE
from tfsent.models.recipe import Recipe, preset_recipe
from tfsent.text.learning import han_coverage
from tfsent.text.pair_tokenizers import MentionTokenizer
from tfsent.training import starts
from tfsent.training.edits import joined_clauses
from tfsent.training.options import TrainOptions
from tfsent.training.run import Run
from tfsent.training.run_folder import load_run
from tfsent.training.stages import Stages
from tfsent.training.step import Phase
from tfsent.training.trainer import Trainer

ARCH = "light-bigru"
_MOST_JOINED = 100_000


def train_light_model(
    train: Dataset, dev: Dataset, options: TrainOptions, folder: Path | None
) -> Run:
    refuse_options(options, ARCH, "stop_words", "widths", "albert", "teacher")
    stages = Stages(train, dev)
    run = _start(options.applied_to(preset_recipe(ARCH, options.preset)), train, options)
    recipe = run.recipe
    if train.aspect_kind != "category":
        count = min(round(recipe.edits * len(train)), _MOST_JOINED)
        train = align(concatenate([train, joined_clauses(train, count, recipe.seed)]), run.labels)
    trainer = Trainer(run, train, dev, folder)
    # The last epoch is kept: dev rows with one aspect cannot show whether the aspect is used.
    phase = Phase("Training", recipe.epochs * trainer.epoch, recipe.learning_rate, keeps_best=False)
    run, accuracy = trainer.fit(run, phase)
    stages.record("trained", accuracy)
    for name, run, accuracy in compress(run, trainer):  # noqa: B007, B020
        stages.record(name, accuracy)
    return stages.attached_to(run)


def _start(recipe: Recipe, train: Dataset, options: TrainOptions) -> Run:
    texts = [*train.texts, *(train.aspects or ())]
    bundled = None if options.from_scratch or options.vectors else load_run()
    if bundled and han_coverage(starts.lexicon_of(bundled), train.texts) >= LEAST_COVERAGE:
        say("Starting from the bundled model's embeddings.")
        source = starts.with_new_words(bundled, texts)
    else:
        say("Starting from scratch.")
        source = starts.start_from_scratch(recipe, texts, train.labels, options.vectors)
    table = source.weights[starts.EMBEDDINGS]
    return Run(
        replace(recipe, embedding=table.shape[1]),
        train.labels,
        MentionTokenizer(starts.lexicon_of(source)),
        {starts.EMBEDDINGS: table},
        categories=categories_of(train),
    )
