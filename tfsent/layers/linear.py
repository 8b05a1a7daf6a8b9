"""The linear path: a weight for each class, for each unit and each word."""

from collections.abc import Sequence
from typing import Any

from tfsent.layers.backend import keras, tf
from tfsent.layers.sequences import padding_mask


class LinearSum(keras.layers.Layer):
    """The sum of the rows, over the root of the number of units, plus a bias."""

    def build(self, shapes: Sequence[Any]) -> None:
        self.bias = self.add_weight("bias", [shapes[0][-1]], initializer="zeros")

    def call(self, inputs: Sequence[Any]) -> Any:
        rows, ids, units = inputs
        count = tf.maximum(tf.reduce_sum(padding_mask(units), axis=1), 1)
        return tf.reduce_sum(rows * padding_mask(ids), axis=1) * tf.math.rsqrt(count) + self.bias


def linear_logits(units: Any, words: Any, entries: int, classes: int) -> Any:
    ids = keras.layers.Concatenate(axis=1)([units, words])
    rows = keras.layers.Embedding(entries, classes, name="linear")(ids)
    return LinearSum(name="linear_sum")([rows, ids, units])
