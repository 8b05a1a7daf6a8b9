"""A model's weights by name, in a form that no Keras version can change."""

from typing import Any

import numpy as np

EMBEDDINGS = "embedding/embeddings"
LINEAR = "linear/embeddings"
"""The weights with a row for each id of a lexicon."""
GRAMS = "linear_grams/embeddings"
LINEAR_BIAS = "linear_sum/bias"

type Weights = dict[str, np.ndarray]
"""By `layer/weight`, such as `gru/recurrent_kernel`."""


def variables(model: Any) -> dict[str, Any]:
    named = {
        f"{layer.name}/{variable.name.split('/')[-1].split(':')[0]}": variable
        for layer in model.layers
        for variable in layer.weights
    }
    assert len(named) == len(model.weights), "Two weights of one layer share a name."
    return named


def read_weights(model: Any) -> Weights:
    return {name: variable.numpy() for name, variable in variables(model).items()}


def write_weights(model: Any, weights: Weights) -> None:
    """Set the weights named, and leave the others as they are."""
    named = variables(model)
    for name, values in weights.items():
        named[name].assign(values)


def is_matrix(name: str) -> bool:
    """The weights that are pruned and stored as int8. Biases and norms are not."""
    return name.endswith(("kernel", "embeddings"))
