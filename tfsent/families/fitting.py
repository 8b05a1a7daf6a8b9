"""What families share of training: its length, and its stages in order."""

from pathlib import Path

from tfsent.compression.compress import compress
from tfsent.data import Dataset
from tfsent.runs.recipe import Recipe
from tfsent.runs.run import Run
from tfsent.training.options import TrainOptions
from tfsent.training.stages import Stages
from tfsent.training.step import Phase
from tfsent.training.trainer import Trainer

LEAST_STEPS, _MOST_EPOCHS = 150, 30


def sized_for(recipe: Recipe, train: Dataset, options: TrainOptions) -> Recipe:
    """Small sets need more updates than full batches give; large ones train faster in big ones."""
    recipe = recipe.but(
        batch_size=32 if len(train) < 3000 else 512 if len(train) > 100_000 else None
    )
    enough = min(_MOST_EPOCHS, LEAST_STEPS * recipe.batch_size // len(train))
    return options.applied_to(recipe.but(epochs=max(recipe.epochs, enough)))


def fit_and_compress(
    start: Run, train: Dataset, stages: Stages, folder: Path | None, warm: bool = False
) -> Run:
    trainer, recipe = Trainer(start, train, stages.dev, folder), start.recipe
    steps = recipe.epochs * trainer.epoch
    phase = Phase("Training", steps, recipe.learning_rate, start_competes=warm)
    run, accuracy = trainer.fit(start, phase)
    stages.record("trained", accuracy)
    return compress(run, trainer, stages)
