"""Wraps a model layer by layer, since TFMOT's whole-model helpers refuse these models."""

from collections.abc import Callable
from typing import Any

from tfsent.layers.backend import keras

_COMPRESSED = (keras.layers.Dense, keras.layers.Conv1D, keras.layers.GRU, keras.layers.Embedding)


def wrap_layers(model: Any, wrap: Callable[[Any], Any]) -> Any:
    """A model that shares this one's variables. The source is of no use afterwards."""
    return keras.models.clone_model(
        model, clone_function=lambda layer: wrap(layer) if isinstance(layer, _COMPRESSED) else layer
    )
