"""Dense layers whose outliers can be moved out of the way of int8.

A few of ALBERT's channels are a hundred times larger than the rest, and one int8 scale for all
leaves the others a step or two. So each kernel sits between two fixed per-channel scales, which
start at 1. `balance` sets them as SmoothQuant does (Xiao et al., 2023), changing no output.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from tfsent.layers.backend import keras, tf

_LEAST_SHARE = 0.1
"""A channel that the sample hardly used is not amplified beyond this share of the median."""


class ChannelScale(keras.layers.Layer):
    def build(self, shape: Any) -> None:
        self.scale = self.add_weight("scale", [shape[-1]], initializer="ones", trainable=False)

    def call(self, x: Any) -> Any:
        return x * self.scale


class BalancedDense:
    """Three layers, not one, so that TFMOT sees a stock `Dense` called `name`."""

    def __init__(self, units: int, name: str) -> None:
        self.before, self.after = ChannelScale(name=f"{name}_in"), ChannelScale(name=f"{name}_out")
        self.dense = keras.layers.Dense(units, name=name)

    def __call__(self, x: Any) -> Any:
        return self.after(self.dense(self.before(x)))


def balance(model: Any, batches: Iterable[Any]) -> None:
    """Share each input channel's range between it and its weights; level the output channels."""
    names = [
        layer.name.removesuffix("_in")
        for layer in model.layers
        if isinstance(layer, ChannelScale) and layer.name.endswith("_in")
    ]
    if not names:
        return
    for name, peaks in _input_peaks(model, names, batches).items():
        before, dense, after = (model.get_layer(name + end) for end in ("_in", "", "_out"))
        kernel, bias = dense.get_weights()
        inward = _level(np.sqrt(_level(peaks) / _level(np.abs(kernel).max(axis=1))))
        kernel = kernel * inward[:, None]
        outward = _level(np.abs(kernel).max(axis=0))
        dense.set_weights([kernel / outward, bias / outward])
        before.scale.assign(before.scale / inward)
        after.scale.assign(after.scale * outward)


def _level(values: np.ndarray) -> np.ndarray:
    """Relative to the median, so that weights keep the size that learning rates were set for."""
    return np.maximum(values / (np.median(values) or 1), _LEAST_SHARE)


def _input_peaks(model: Any, names: list[str], batches: Iterable[Any]) -> dict[str, np.ndarray]:
    """The largest value to enter each channel, over every pass."""
    uses = {
        name: [node.outputs for node in model.get_layer(f"{name}_in").inbound_nodes]
        for name in names
    }
    probe = keras.Model(model.inputs, uses)
    peaks: dict[str, Any] = dict.fromkeys(names, 0)
    for batch in batches:
        for name, seen in probe(batch).items():
            peaks[name] = np.maximum(peaks[name], tf.reduce_max(tf.abs(seen), axis=[0, 1, 2]))
    return peaks
