"""BERT (Devlin et al., 2018) and ALBERT (Lan et al., 2019) as Keras layers."""

from collections.abc import Callable
from functools import cache
from typing import Any

from tfsent.layers.backend import keras, tf
from tfsent.layers.encoder_config import EncoderConfig
from tfsent.text import roles

MASKED = -1e9


class TokenPlaces(keras.layers.Layer):
    """A batch's padding may reach past the last position."""

    def __init__(self, count: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.count = count

    def call(self, ids: Any) -> Any:
        return tf.minimum(tf.zeros_like(ids) + tf.range(tf.shape(ids)[1]), self.count - 1)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "count": self.count}


class SelfAttention(keras.layers.Layer):
    """From queries, keys and values side by side, to what each token gathers from the real ones."""

    def __init__(self, heads: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.heads = heads

    def call(self, inputs: list[Any]) -> Any:
        packed, is_real = inputs
        rows, length, width = tf.shape(packed)[0], tf.shape(packed)[1], packed.shape[2] // 3
        size = width // self.heads
        by_head = tf.reshape(packed, [rows, length, 3, self.heads, size])
        query, key, value = tf.unstack(tf.transpose(by_head, [2, 0, 3, 1, 4]))
        scores = tf.matmul(query, key, transpose_b=True) * size**-0.5
        weights = tf.nn.softmax(scores + (1 - is_real[:, None, None, :]) * MASKED)
        gathered = tf.transpose(tf.matmul(weights, value), [0, 2, 1, 3])
        return tf.reshape(gathered, [rows, length, width])

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "heads": self.heads}


class Gelu(keras.layers.Layer):
    def __init__(self, approximate: bool, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.approximate = approximate

    def call(self, x: Any) -> Any:
        return _tanh_gelu(x) if self.approximate else tf.nn.gelu(x)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "approximate": self.approximate}


@tf.custom_gradient
def _tanh_gelu(x: Any) -> Any:
    """As `tf.nn.gelu(x, True)`, whose `pow` and its gradient take a third of a CPU step."""
    linear, cubic = 1.5957691216057308, 0.07135481627260025
    squares = tf.square(x)
    gate = tf.sigmoid(x * (linear + cubic * squares))
    y = x * gate
    return y, lambda upstream: upstream * (gate + (y - y * gate) * (linear + 3 * cubic * squares))


def embed(config: EncoderConfig, ids: Any, token_roles: Any) -> Any:
    """The sum of each token's word, position and segment embeddings.

    Each role has a segment embedding of its own, so the model can learn where the aspect is named.
    """
    positions = config.max_position_embeddings
    tables = {
        "pieces": (config.vocab_size, ids),
        "positions": (positions, TokenPlaces(positions)(ids)),
        "segments": (roles.COUNT, token_roles),
    }
    return keras.layers.Add()(
        [
            keras.layers.Embedding(count, config.embedding_size, "zeros", name=name)(indices)
            for name, (count, indices) in tables.items()
        ]
    )


def encode(
    config: EncoderConfig,
    embedded: Any,
    is_real: Any,
    passes: int,
    dense: Callable[[int, str], Any],
) -> Any:
    """The hidden states after `passes` layers. `dense` makes a layer of some units and a name."""

    @cache
    def norm(name: str) -> Any:
        return keras.layers.LayerNormalization(epsilon=config.layer_norm_eps, name=name)

    width, dense, add = config.hidden_size, cache(dense), keras.layers.Add
    attend, gelu = SelfAttention(config.num_attention_heads), Gelu(config.approximate_gelu)
    states = norm("embedding_norm")(embedded)
    if config.shared:
        states = dense(width, "widen")(states)
    for suffix in map(config.suffix, range(passes)):
        gathered = attend([dense(3 * width, f"project{suffix}")(states), is_real])
        states = add()([states, dense(width, f"merge{suffix}")(gathered)])
        states = norm(f"attention_norm{suffix}")(states)
        inner = gelu(dense(config.intermediate_size, f"expand{suffix}")(states))
        states = add()([states, dense(width, f"contract{suffix}")(inner)])
        states = norm(f"output_norm{suffix}")(states)
    return states
