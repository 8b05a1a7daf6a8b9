"""Layers without weights, shared by the architectures. Id 0 is padding, always at the end."""

from collections.abc import Iterable, Sequence
from typing import Any

from tfsent.layers.backend import keras, tf

_MASKS = 256


def padding_mask(ids: Any) -> Any:
    """float32[batch, time, 1]: 1 at real tokens."""
    return tf.cast(ids > 0, tf.float32)[..., None]


def joined(parts: list[Any]) -> Any:
    """Keras cannot clone a concatenation of one."""
    return keras.layers.Concatenate()(parts) if len(parts) > 1 else parts[0]


class EmbeddingDropout(keras.layers.Layer):
    """Zeros the padded steps, and in training some of the values."""

    def __init__(self, rate: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.rate = rate

    def call(self, inputs: Sequence[Any], training: bool = False) -> Any:
        vectors, ids = inputs
        if training and self.rate:
            # Drawing one of some ready masks per token takes far fewer random numbers.
            masks = tf.nn.dropout(tf.ones([_MASKS, vectors.shape[-1]]), self.rate)
            drawn = tf.random.uniform(tf.shape(ids), 1, _MASKS + 1, tf.int32) * tf.minimum(ids, 1)
            return vectors * tf.gather(tf.pad(masks, [[1, 0], [0, 0]]), drawn)
        return vectors * padding_mask(ids)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "rate": self.rate}


class LastState(keras.layers.Layer):
    """The state at the last real token."""

    def call(self, inputs: Sequence[Any]) -> Any:
        states, ids = inputs
        last = tf.maximum(tf.math.count_nonzero(ids, axis=1, dtype=tf.int32) - 1, 0)
        return tf.gather(states, last, batch_dims=1)


class GatedSum(keras.layers.Layer):
    """d = Σ [h_t ; p_t·e_t] / √n, where the gate p_t = σ(query·h_t)."""

    def call(self, inputs: Sequence[Any]) -> Any:
        states, embedded, query, ids = inputs
        mask = padding_mask(ids)
        gates = tf.sigmoid(tf.matmul(states, query[..., None]))
        sums = [
            tf.matmul(mask, states, transpose_a=True),
            tf.matmul(gates * mask, embedded, transpose_a=True),
        ]
        return tf.concat(sums, -1)[:, 0] * tf.math.rsqrt(tf.maximum(tf.reduce_sum(mask, 1), 1))


class MaskedMax(keras.layers.Layer):
    """ReLU of each feature's largest value over the real tokens."""

    def call(self, inputs: Sequence[Any]) -> Any:
        features, ids = inputs
        return tf.nn.relu(tf.reduce_max(features * padding_mask(ids), axis=1))


class Abstain(keras.layers.Layer):
    """Fades to fixed logits if no id is `first_content` or more, or as `readable` falls below 0."""

    def __init__(self, logits: Iterable[float], first_content: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.logits, self.first_content = list(map(float, logits)), first_content

    def call(self, inputs: Sequence[Any]) -> Any:
        logits, ids, *readable = inputs
        share = tf.cast(tf.reduce_max(ids, axis=1, keepdims=True) >= self.first_content, tf.float32)
        for each in readable:
            share *= tf.clip_by_value(each + 1, 0, 1)
        return (logits - self.logits) * share + self.logits

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "logits": self.logits, "first_content": self.first_content}
