"""The last two phases of training."""

from collections.abc import Callable
from dataclasses import replace

from tfsent.compression.pruning import pruned_at_once, pruning_learner
from tfsent.compression.quantization import quantizing_learner, rounded
from tfsent.runs.run import Run
from tfsent.training.stages import Stages
from tfsent.training.step import Phase
from tfsent.training.trainer import Trainer

_LEAST_STEPS = 12


def compress(
    run: Run,
    trainer: Trainer,
    stages: Stages,
    rate_factor: Callable[[str], float] = lambda name: 1.0,
) -> Run:
    """Prune, then quantize, as far as the recipe asks."""
    recipe = run.recipe
    if recipe.sparsity:
        steps = max(round(trainer.epoch * recipe.pruning_epochs), _LEAST_STEPS)
        phase = Phase("Pruning", steps, recipe.learning_rate / 4, rate_factor, keeps_best=False)
        run, accuracy = trainer.fit(run, phase, pruning_learner(run, steps))
        stages.record("pruned", accuracy)
    if recipe.qat:
        steps = max(round(trainer.epoch * recipe.qat_epochs), _LEAST_STEPS)
        phase = Phase("Quantizing", steps, recipe.learning_rate / 20, rate_factor)
        run, accuracy = trainer.fit(run, phase, quantizing_learner(run))
        stages.record("quantized", accuracy)
    return run


def compressed_at_once(run: Run) -> Run:
    """Pruned and rounded as the recipe asks, with no training."""
    weights = pruned_at_once(run.weights, run.recipe.sparsity)
    return replace(run, weights=rounded(weights) if run.recipe.qat else weights)


def with_dev_learnt(
    run: Run,
    trainer: Trainer,
    rate_share: float,
    rate_factor: Callable[[str], float] = lambda name: 1.0,
) -> Run:
    """Where rows are few, those that were held out are too many to lose. `trainer` has them all."""
    rate = run.recipe.learning_rate * rate_share
    phase = Phase("Learning dev too", 2 * trainer.epoch, rate, rate_factor, keeps_best=False)
    # That learner keeps the zeros, and ends on the int8 grid.
    learner = quantizing_learner(run) if run.recipe.qat else None
    return compressed_at_once(trainer.fit(run, phase, learner)[0])
