"""Layers of gated convolution. Each unit takes from its neighbours what its own gate lets in."""

from collections.abc import Sequence
from typing import Any

from tfsent.families.fast_ggru.network import Stack
from tfsent.layers.backend import keras, tf
from tfsent.layers.heads import tag_logits
from tfsent.layers.linear import pair_inputs
from tfsent.layers.mixing import PRIOR_UNITS, TAPS, reads_whole_text, spacing
from tfsent.layers.sequences import EmbeddingDropout, padding_mask
from tfsent.runs.run import Run


class Both(keras.layers.Layer):
    def call(self, vectors: Any) -> Any:
        return tf.reduce_sum(vectors, axis=2)


class Mix(keras.layers.Layer):
    """The ReLU of a depthwise convolution over the real units, times their gates."""

    def __init__(self, step: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.step = step

    def build(self, shapes: Sequence[Any]) -> None:
        size, start = shapes[0][-1], keras.initializers.RandomNormal(stddev=TAPS**-0.5)
        self.taps = self.add_weight("taps", [TAPS, size], initializer=start)
        self.bias = self.add_weight("bias", [size], initializer="zeros")

    def call(self, inputs: Sequence[Any]) -> Any:
        values, gates, ids = inputs
        rows, length, size = tf.shape(values)[0], tf.shape(values)[1], values.shape[-1]
        # Side by side, the interleaved units need no dilation, whose gradient is slow.
        padded = tf.pad(values * padding_mask(ids), [[0, 0], [0, -length % self.step], [0, 0]])
        grid = tf.reshape(padded, [rows, -1, self.step, size])
        mixed = tf.nn.depthwise_conv2d(grid, self.taps[:, None, :, None], [1] * 4, "SAME")
        return tf.nn.relu(tf.reshape(mixed, [rows, -1, size])[:, :length] + self.bias) * gates

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "step": self.step}


class Mean(keras.layers.Layer):
    def call(self, inputs: Sequence[Any]) -> Any:
        values, ids = inputs
        mask = padding_mask(ids)
        count = tf.reduce_sum(mask, axis=1, keepdims=True) + PRIOR_UNITS
        return tf.reduce_sum(values * mask, axis=1, keepdims=True) / count


def build(run: Run) -> Any:
    """From `units` and the `words` that they begin, to each unit's logits."""
    recipe, layers = run.recipe, keras.layers
    inputs = pair_inputs(run.lexicon)
    units, words = inputs["units"], inputs["words"]
    ids = Stack()([units, words])
    vectors = layers.Embedding(len(run.lexicon), recipe.embedding, name="embedding")(ids)
    vectors = Both()(EmbeddingDropout(recipe.dropout)([vectors, ids]))

    def dense(x: Any, name: str, activation: str | None = None) -> Any:
        return layers.Dense(recipe.hidden, activation, name=name)(x)

    states = dense(vectors, "entry")
    for layer in range(recipe.passes):
        values = dense(states, f"values_{layer}", "relu")
        if reads_whole_text(layer):
            states = layers.Add()([states, dense(Mean()([values, units]), "whole")])
        gates = dense(states, f"gates_{layer}", "sigmoid")
        mixed = Mix(spacing(layer), name=f"mix_{layer}")([values, gates, units])
        mixed = EmbeddingDropout(recipe.dropout / 2)([mixed, units])
        states = layers.Add()([states, dense(mixed, f"update_{layer}")])
    return keras.Model(inputs, tag_logits(dense(states, "hidden", "relu"), len(run.labels)))
