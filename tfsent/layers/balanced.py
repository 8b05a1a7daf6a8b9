"""Dense layers whose outliers can be moved out of the way of int8.

A few of an encoder's channels are a hundred times larger than the rest, and one int8 scale for all
leaves the others a step or two. So each kernel is put between two fixed per-channel scales, set as
SmoothQuant does (Xiao et al., 2023), which changes no output.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from tfsent.graph.weights import INT8_STEPS, Matrix
from tfsent.layers.backend import keras
from tfsent.layers.weights import Weights

_LEAST_SHARE = 0.1
"""A channel that the sample hardly used is not amplified beyond this share of the median."""
_MOST_ROWS = 1024


class ChannelScale(keras.layers.Layer):
    def build(self, shape: Any) -> None:
        self.scale = self.add_weight("scale", [shape[-1]], initializer="ones", trainable=False)

    def call(self, x: Any) -> Any:
        return x * self.scale


def balanced_dense(weights: Weights, units: int, name: str) -> Any:
    """Three layers if `weights` has its scales, so that TFMOT sees a stock `Dense`."""
    start = "zeros" if f"{name}/kernel" in weights else "glorot_uniform"  # Zeros are quicker.
    dense = keras.layers.Dense(units, kernel_initializer=start, name=name)
    if f"{name}_in/scale" not in weights:
        return dense
    before, after = ChannelScale(name=f"{name}_in"), ChannelScale(name=f"{name}_out")
    return lambda x: after(dense(before(x)))


def layer_inputs(model: Any, names: Sequence[str], batches: Iterable[Any]) -> dict[str, np.ndarray]:
    """By dense layer, a sample of the rows that enter it, among them each channel's largest."""
    uses = {x: [node.input_tensors for node in model.get_layer(x).inbound_nodes] for x in names}
    probe = keras.Model(model.input, uses)
    seen: dict[str, list[np.ndarray]] = {name: [] for name in names}
    for batch in batches:
        for name, passes in probe(batch).items():
            seen[name] += [each.numpy().reshape(-1, each.shape[-1]) for each in passes]
    samples = {}
    for name, parts in seen.items():
        rows = np.concatenate(parts)
        spread = np.arange(0, len(rows), len(rows) // _MOST_ROWS + 1)
        samples[name] = rows[np.union1d(spread, np.abs(rows).argmax(axis=0))]
    return samples


def balanced(weights: Weights, inputs: dict[str, np.ndarray]) -> Weights:
    """Share each input channel's range between it and its weights; level the output channels."""
    weights = dict(weights)
    for name, rows in inputs.items():
        kernel, peaks = weights[f"{name}/kernel"], np.abs(rows).max(axis=0)
        inward = _level(np.sqrt(_level(peaks) / _level(np.abs(kernel).max(axis=1))))
        kernel = kernel * inward[:, None]
        outward = _level(np.abs(kernel).max(axis=0))
        weights[f"{name}/kernel"] = kernel / outward
        weights[f"{name}/bias"] = weights[f"{name}/bias"] / outward
        weights[f"{name}_in/scale"] = weights.get(f"{name}_in/scale", 1) / inward
        weights[f"{name}_out/scale"] = weights.get(f"{name}_out/scale", 1) * outward
    return weights


def int8_error(weights: Weights, name: str, rows: np.ndarray) -> float:
    """How far int8 moves a layer's outputs for `rows`, as a share of how they vary."""
    kernel, after = weights[f"{name}/kernel"], weights.get(f"{name}_out/scale", 1)
    stored = Matrix.store(name, kernel, "int8")
    steps = np.maximum(np.ptp(rows, axis=1, keepdims=True), 1e-9) / (2 * INT8_STEPS)
    exact = rows @ kernel * after
    rough = np.rint(rows / steps) * steps @ (stored.values * np.float32(stored.scale)) * after
    return float(np.median((rough - exact).std(axis=0) / (exact.std(axis=0) + 1e-9)))


def _level(values: np.ndarray) -> np.ndarray:
    """Relative to the median, so that weights keep the size that learning rates were set for."""
    return np.maximum(values / (np.median(values) or 1), _LEAST_SHARE)
