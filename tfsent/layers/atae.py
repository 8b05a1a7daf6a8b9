"""The ATAE-BiGRU head: from a vector per token to the sentiment toward one aspect."""

from collections.abc import Sequence
from typing import Any

from tfsent.layers.backend import keras, tf
from tfsent.layers.gru import SequenceGRU
from tfsent.layers.transformer import MASKED
from tfsent.text import roles


class HasRole(keras.layers.Layer):
    """1.0 at the tokens with one of the chosen roles."""

    def __init__(self, *, chosen: Sequence[int], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.chosen = list(chosen)

    def call(self, token_roles: Any) -> Any:
        return tf.gather(roles.mask(*self.chosen), token_roles)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "chosen": list(self.chosen)}


class SpreadMean(keras.layers.Layer):
    """The mean of the chosen tokens, repeated at every position."""

    def call(self, inputs: list[Any]) -> Any:
        states, chosen = inputs[0], inputs[1][..., None]
        total = tf.reduce_sum(states * chosen, axis=1, keepdims=True)
        return tf.zeros_like(states) + total / tf.maximum(tf.reduce_sum(chosen, 1, True), 1)


class ReverseText(keras.layers.Layer):
    """Turns the text round and leaves what follows it, so that a GRU starts at its last token."""

    def call(self, inputs: list[Any]) -> Any:
        states, is_text = inputs
        return tf.reverse_sequence(states, tf.cast(tf.reduce_sum(is_text, 1), tf.int32), 1, 0)


class AttentionPool(keras.layers.Layer):
    def call(self, inputs: list[Any]) -> Any:
        states, scores, is_text = inputs[0], inputs[1], inputs[2][..., None]
        weights = tf.nn.softmax(scores + (1 - is_text) * MASKED, axis=1) * is_text
        return tf.reduce_sum(weights * states, axis=1)


def atae_logits(states: Any, token_roles: Any, units: int, dropout: float, classes: int) -> Any:
    """The text's tokens must come first in `states`; the aspect's may be anywhere after."""
    layers = keras.layers
    is_text = HasRole(chosen=[roles.TEXT, roles.MENTION])(token_roles)
    is_mention = layers.Reshape([-1, 1])(HasRole(chosen=[roles.MENTION])(token_roles))
    aspect = SpreadMean()([states, HasRole(chosen=[roles.ASPECT])(token_roles)])

    joined = layers.Concatenate()([states, is_mention, aspect])
    forward = SequenceGRU(units, name="forward")(joined)
    backward = SequenceGRU(units, name="backward")(ReverseText()([joined, is_text]))
    hidden = layers.Concatenate()([forward, ReverseText()([backward, is_text])])

    relevance = layers.Dense(units, "tanh", name="relevance")(
        layers.Concatenate()([hidden, aspect])
    )
    scores = layers.Dense(1, use_bias=False, name="attention")(relevance)
    pooled = AttentionPool()([hidden, scores, is_text])
    return layers.Dense(classes, name="classifier")(layers.Dropout(dropout)(pooled))
