"""`--base ENCODER`: fits a head on the frozen encoder, and then tunes them together."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from tfsent.compression.compress import compress, with_dev_learnt
from tfsent.converters.huggingface import load_pretrained
from tfsent.data import Dataset, align, concatenate
from tfsent.families.affinity import FEW_ROWS
from tfsent.families.starts import with_labels
from tfsent.families.transformer.importing import as_start
from tfsent.families.transformer.levelling import levelled
from tfsent.families.transformer.probing import with_fitted_head
from tfsent.layers.encoder_config import depth_of
from tfsent.runs.recipe import Recipe
from tfsent.runs.run import Run
from tfsent.tasks import TASKS
from tfsent.training.calibration import calibrated
from tfsent.training.options import TrainOptions
from tfsent.training.rarity import lifted, lifts
from tfsent.training.stages import Stages
from tfsent.training.step import Phase
from tfsent.training.trainer import Trainer

_RATE_BY_WIDTH = 0.04
"""A wider encoder needs smaller steps: this, divided by its width."""
_LAYER_DECAY, _HEAD_RATE, _SEGMENTS_RATE = 0.85, 5.0, 5.0
_LEAST_STEPS, _MOST_EPOCHS = 400, 10
_SPAN_MULTIPLE = 2
"""Of those steps, since a head for spans starts at random."""


def train_model(
    recipe: Recipe, train: Dataset, dev: Dataset, options: TrainOptions, folder: Path | None
) -> Run:
    if options.base:
        start = with_labels(replace(options.base, recipe=recipe), train.labels)
    else:
        assert options.encoder
        start = as_start(load_pretrained(options.encoder), recipe, train.labels)
    return tuned(start, train, dev, options, folder)


def tuned(
    start: Run, train: Dataset, dev: Dataset, options: TrainOptions, folder: Path | None
) -> Run:
    recipe = options.applied_to(_sized(start.recipe, len(train)))
    start, rates, stages = replace(start, recipe=recipe), _rates(recipe), Stages(train, dev)
    whole = align(concatenate([train, dev]), train.labels)
    if not start.task.finds_terms:
        train, whole = (lifted(each, lifts(train)) for each in (train, whole))
        start = with_fitted_head(start, train)
        stages.measure("head alone", start)
    trainer = Trainer(start, train, dev, folder)
    steps = recipe.epochs * trainer.epoch
    # A few hundred dev rows cannot tell which epoch is best.
    phase = Phase("Training", steps, recipe.learning_rate, rates, keeps_best=False, warm_up=0.1)
    run, accuracy = trainer.fit(start, phase)
    stages.record("trained", accuracy)
    run = compress(levelled(run, train.texts, train.aspects), trainer, stages, rates)
    run = calibrated(stages.attached_to(run), dev)
    if options.may_learn_dev and len(train) < FEW_ROWS:
        run = with_dev_learnt(run, Trainer(run, whole, dev, folder), 0.5, rates)
        run = replace(run, metrics=run.metrics | {"learnt_dev": True})
    return run


def _sized(recipe: Recipe, rows: int) -> Recipe:
    assert recipe.encoder
    batch_size = 16 if rows < 10_000 else 32
    steps = _LEAST_STEPS * (_SPAN_MULTIPLE if TASKS[recipe.task].finds_terms else 1)
    enough = min(_MOST_EPOCHS, -(-steps * batch_size // rows))
    return recipe.but(
        batch_size=batch_size,
        epochs=max(enough, 3 if rows < 10_000 else 2),
        learning_rate=_RATE_BY_WIDTH / recipe.encoder.hidden_size,
    )


def _rates(recipe: Recipe) -> Callable[[str], float]:
    """Lower layers move less. The tables of pieces and positions, most of the weights, stay."""
    fixed = {"pieces": 0.0, "positions": 0.0, "segments": _SEGMENTS_RATE, "classifier": _HEAD_RATE}

    def rate(weight: str) -> float:
        depth = depth_of(weight)
        above = 0 if depth is None else recipe.passes - 1 - depth
        return fixed.get(weight.split("/")[0], _LAYER_DECAY**above)

    return rate
