"""A Keras model's answers, traced once for every batch shape."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tfsent.layers.backend import tf
from tfsent.layers.heads import Head
from tfsent.layers.inputs import Inputs

_BATCH = 64


def input_specs(model: Any) -> dict[str, Any]:
    return {name: tf.TensorSpec([None, None], tf.int32) for name in model.input}


def scorer(model: Any, head: Head) -> Callable[[Inputs], np.ndarray]:
    return outputs_of(model, head.probabilities)


def outputs_of(
    model: Any, then: Callable[[Any], Any] = tf.identity
) -> Callable[[Inputs], np.ndarray]:
    """A row for each text; or, from a model of tokens, a padded [tokens, outputs] for each."""

    @tf.function(input_signature=[input_specs(model)], autograph=False)
    def answer(batch: dict[str, Any]) -> Any:
        return then(model(batch, training=False))

    def score(inputs: Inputs) -> np.ndarray:
        shape = model.output.shape
        scores = np.empty((len(inputs), shape[-1]), np.float32)
        scores = scores if len(shape) == 2 else np.empty(len(inputs), object)
        for rows in inputs.batches(_BATCH) if len(inputs) else ():
            for row, each in zip(rows, answer(inputs.padded(rows)).numpy(), strict=True):
                scores[row] = each
        return scores

    return score
