"""Builds a Keras model that depends on its seed alone, and touches no global generator."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from tfsent.layers.backend import keras, tf


def named_inputs(*names: str) -> dict[str, Any]:
    return {name: keras.Input([None], name=name, dtype="int32") for name in names}


def built(make: Callable[[], Any], seed: int) -> Any:
    seeds = np.random.default_rng(seed)

    def seeded(create: Callable[..., Any], **variable: Any) -> Any:
        start = variable["initial_value"]
        if isinstance(start, partial) and hasattr(initializer := start.func, "seed"):
            config = initializer.get_config() | {"seed": int(seeds.integers(1, 2**31))}  # type: ignore[attr-defined]
            again = initializer.from_config(config)  # type: ignore[attr-defined]
            variable["initial_value"] = partial(again, *start.args, **start.keywords)
        return create(**variable)

    with tf.variable_creator_scope(seeded):
        model = make()
    # TensorFlow orders its sums by op name, and Keras numbers layers across the whole process.
    for place, layer in enumerate(model.layers):
        if not layer.weights and not isinstance(layer, keras.layers.InputLayer):
            layer._name = f"{type(layer).__name__}{place}"
    return keras.Model(model.input, model.output, name="model")
