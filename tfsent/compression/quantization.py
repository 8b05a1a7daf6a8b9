"""Quantization-aware training, on the grid that the model file uses."""

from typing import Any

import numpy as np

from tfsent.compression.wrapping import wrap_layers
from tfsent.graph.weights import Matrix
from tfsent.layers.backend import keras, tf, tfmot
from tfsent.layers.weights import Weights, is_matrix, variables
from tfsent.runs.run import Run
from tfsent.training.step import Learner

_quantization = tfmot.quantization.keras


class _SymmetricInt8(_quantization.quantizers.Quantizer):  # type: ignore[name-defined]
    """Stateless, because TFMOT's `LastValueQuantizer` lets pruned weights grow back."""

    def __init__(self, keep_zeros: bool) -> None:
        self.keep_zeros = keep_zeros

    def build(self, tensor_shape: Any, name: str, layer: Any) -> dict[str, Any]:
        return {}

    def __call__(self, inputs: Any, training: Any, weights: Any, **kwargs: Any) -> Any:
        limit = tf.stop_gradient(tf.maximum(tf.reduce_max(tf.abs(inputs)), 1e-12))
        if self.keep_zeros:  # No gradient reaches a zero, so it stays one.
            inputs = tf.where(inputs == 0, 0.0, inputs)
        return tf.quantization.fake_quant_with_min_max_vars(
            inputs, -limit, limit, narrow_range=True
        )

    def get_config(self) -> dict[str, Any]:
        return {"keep_zeros": self.keep_zeros}


class _MatricesOnly(_quantization.QuantizeConfig):  # type: ignore[name-defined]
    """Activations need no training: the kernels quantize them row by row as they run."""

    def __init__(self, keep_zeros: bool) -> None:
        self.quantizer = _SymmetricInt8(keep_zeros)

    @staticmethod
    def _slots(layer: Any) -> list[tuple[Any, str]]:
        if isinstance(layer, keras.layers.GRU):
            return [(layer.cell, "kernel"), (layer.cell, "recurrent_kernel")]
        return [(layer, "embeddings" if isinstance(layer, keras.layers.Embedding) else "kernel")]

    def get_weights_and_quantizers(self, layer: Any) -> list[tuple[Any, Any]]:
        return [(getattr(*slot), self.quantizer) for slot in self._slots(layer)]

    def set_quantize_weights(self, layer: Any, quantize_weights: list[Any]) -> None:
        for slot, weight in zip(self._slots(layer), quantize_weights, strict=True):
            setattr(*slot, weight)

    def get_activations_and_quantizers(self, layer: Any) -> list[Any]:
        return []

    def set_quantize_activations(self, layer: Any, quantize_activations: list[Any]) -> None:
        assert not quantize_activations

    def get_output_quantizers(self, layer: Any) -> list[Any]:
        return []

    def get_config(self) -> dict[str, Any]:
        return self.quantizer.get_config()


def quantizing_learner(run: Run) -> Learner:
    source = run.build()
    named = variables(source)
    config = _MatricesOnly(keep_zeros=run.recipe.sparsity > 0)
    model = wrap_layers(source, lambda layer: _quantization.QuantizeWrapperV2(layer, config))
    return Learner(model, named, lambda: rounded({k: each.numpy() for k, each in named.items()}))


def rounded(weights: Weights) -> Weights:
    """Every matrix as the int8 file will hold it."""
    stored = [Matrix.store(name, weights[name], "int8") for name in weights if is_matrix(name)]
    return weights | {each.name: each.values * np.float32(each.scale) for each in stored}
