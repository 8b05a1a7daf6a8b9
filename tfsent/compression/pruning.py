"""Magnitude pruning."""

import numpy as np

from tfsent.compression.wrapping import wrap_layers
from tfsent.layers.backend import tfmot
from tfsent.layers.weights import Weights, is_matrix, variables
from tfsent.runs.run import Run
from tfsent.training.step import Learner

_MASK_UPDATES = 6
_SHARE_SPENT_PRUNING = 0.6


def pruning_learner(run: Run, steps: int) -> Learner:
    """Sparsity rises to the recipe's over the first part of `steps`; the rest is recovery."""
    every = max(1, int(steps * _SHARE_SPENT_PRUNING / _MASK_UPDATES))
    final = run.recipe.sparsity
    schedule = tfmot.sparsity.keras.PolynomialDecay(
        final / 2, final, begin_step=0, end_step=every * _MASK_UPDATES, frequency=every
    )
    source = run.build()
    named = variables(source)
    model = wrap_layers(source, lambda x: tfmot.sparsity.keras.prune_low_magnitude(x, schedule))
    wrappers = [layer for layer in model.layers if hasattr(layer, "pruning_vars")]

    def read() -> Weights:
        for wrapper in wrappers:
            for weight, mask, _ in wrapper.pruning_vars:
                weight.assign(weight * mask)
        return {name: variable.numpy() for name, variable in named.items()}

    def before_step(step: int) -> None:
        for wrapper in wrappers:
            wrapper.pruning_step.assign(step)

    return Learner(model, named, read, before_step)


def pruned_at_once(weights: Weights, sparsity: float) -> Weights:
    """The smallest weights of each matrix set to zero, with no training after."""
    return weights | {
        name: values * (np.abs(values) > np.quantile(np.abs(values), sparsity, method="lower"))
        for name, values in weights.items()
        if is_matrix(name) and np.mean(values == 0) < sparsity - 1 / values.size
    }
