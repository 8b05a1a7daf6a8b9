"""The linear path: a weight for each class, for each unit and each word."""

from collections.abc import Sequence
from typing import Any

from tfsent.layers.backend import keras, tf
from tfsent.layers.building import named_inputs
from tfsent.layers.sequences import padding_mask
from tfsent.text.lexicon import Lexicon


class LinearSum(keras.layers.Layer):
    """The sum of the rows, over the root of the number of units, plus a bias."""

    def build(self, shapes: Sequence[Any]) -> None:
        self.bias = self.add_weight("bias", [shapes[0][-1]], initializer="zeros")

    def call(self, inputs: Sequence[Any]) -> Any:
        rows, ids, units = inputs
        count = tf.maximum(tf.reduce_sum(padding_mask(units), axis=1), 1)
        return tf.reduce_sum(rows * padding_mask(ids), axis=1) * tf.math.rsqrt(count) + self.bias


def pair_inputs(lexicon: Lexicon) -> dict[str, Any]:
    return named_inputs("units", "words", *["grams"] * bool(lexicon.gram_length))


def linear_logits(inputs: dict[str, Any], lexicon: Lexicon, classes: int) -> Any:
    along = keras.layers.Concatenate
    ids = along(axis=1)([inputs["units"], inputs["words"]])
    rows = keras.layers.Embedding(len(lexicon), classes, name="linear")(ids)
    if lexicon.gram_length:
        table = keras.layers.Embedding(lexicon.gram_buckets, classes, name="linear_grams")
        ids, rows = (
            along(axis=1)([ids, inputs["grams"]]),
            along(axis=1)([rows, table(inputs["grams"])]),
        )
    return LinearSum(name="linear_sum")([rows, ids, inputs["units"]])
