"""Sentence models: fine-tuned from the bundled model where it can read the text."""

from dataclasses import replace
from pathlib import Path

from tfsent.compression.compress import compress, compressed_at_once
from tfsent.console import say
from tfsent.data import Dataset
from tfsent.runs.recipe import Recipe, preset_recipe
from tfsent.text.learning import han_coverage
from tfsent.families import starts
from tfsent.training.options import TrainOptions
from tfsent.runs.run import Run
from tfsent.runs.folder import load_run
from tfsent.training.stages import Stages
from tfsent.training.step import Phase
from tfsent.training.trainer import Trainer

LEAST_COVERAGE = 0.5
_LEAST_STEPS, _MOST_EPOCHS = 150, 30
_FINE_TUNING = {"epochs": 3, "learning_rate": 2e-3, "dropout": 0.2}
_HEAD_LEARNING_RATE = 2e-2


def train_sentence_model(
    train: Dataset, dev: Dataset, options: TrainOptions, folder: Path | None
) -> Run:
    recipe = _sized_for(preset_recipe(options.architecture_for(train), options.preset), train)
    stop_words = options.read_stop_words()
    if reason := _why_from_scratch(options.applied_to(recipe), options, train):
        say(f"Starting from scratch: {reason}.")
        start = starts.start_from_scratch(
            _for_options(recipe, options, train),
            train.texts,
            train.labels,
            options.vectors,
            stop_words,
        )
        return fit_and_compress(start, train, dev, folder, Stages(train, dev))
    say("Starting from the bundled model.")
    recipe = _for_options(recipe.but(**_FINE_TUNING), options, train)
    return _fine_tune(replace(load_run(), recipe=recipe), train, dev, stop_words, folder)


def fit_and_compress(
    start: Run,
    train: Dataset,
    dev: Dataset,
    folder: Path | None,
    stages: Stages,
    warm: bool = False,
) -> Run:
    trainer, recipe = Trainer(start, train, dev, folder), start.recipe
    steps = recipe.epochs * trainer.epoch
    run, accuracy = trainer.fit(
        start, Phase("Training", steps, recipe.learning_rate, start_competes=warm)
    )
    stages.record("trained", accuracy)
    for name, run, accuracy in compress(run, trainer):  # noqa: B007, B020
        stages.record(name, accuracy)
    return stages.attached_to(run)


def _fine_tune(
    bundled: Run, train: Dataset, dev: Dataset, stop_words: list[str], folder: Path | None
) -> Run:
    stages, start = Stages(train, dev), starts.with_labels(bundled, train.labels)
    if not set(train.labels) <= set(bundled.labels):
        trainer = Trainer(start, train, dev, folder)
        phase = Phase("Fitting the head", _LEAST_STEPS, _HEAD_LEARNING_RATE, _is_head)
        start = trainer.fit(start, phase)[0]
    fallback = compressed_at_once(start)
    before = stages.measure("starting model", fallback)
    extended = starts.with_new_words(start, train.texts, stop_words)
    run = fit_and_compress(extended, train, dev, folder, stages, warm=True)
    if run.metrics["dev_accuracy"] >= before:
        return run
    say("Fine-tuning did worse on dev than the starting model, so that one is kept.")
    return stages.attached_to(fallback, "starting model")


def _is_head(weight: str) -> float:
    return float(weight.startswith("classifier/"))


def _why_from_scratch(recipe: Recipe, options: TrainOptions, train: Dataset) -> str | None:
    if options.from_scratch:
        return "as asked"
    if options.vectors:
        return "the embeddings come from --vectors"
    bundled = load_run()
    if any(
        getattr(recipe, key) != getattr(bundled.recipe, key) for key in ("arch", "preset", "widths")
    ):
        return "the bundled model has another architecture or size"
    coverage = han_coverage(starts.lexicon_of(bundled), train.texts)
    if coverage < LEAST_COVERAGE:
        return f"only {coverage:.0%} of this text is Chinese that the bundled model knows"
    return None


def _sized_for(recipe: Recipe, train: Dataset) -> Recipe:
    """Small sets need more updates than full batches give; large ones train faster in big ones."""
    return recipe.but(batch_size=32 if len(train) < 3000 else 512 if len(train) > 100_000 else None)


def _for_options(recipe: Recipe, options: TrainOptions, train: Dataset) -> Recipe:
    enough = min(_MOST_EPOCHS, _LEAST_STEPS * recipe.batch_size // len(train))
    return options.applied_to(recipe.but(epochs=max(recipe.epochs, enough)))
