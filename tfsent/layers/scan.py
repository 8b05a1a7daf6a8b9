"""A gated recurrence whose gates come from the input alone, so that two running totals solve it.

    h[t] = exp(-forget[t]) * h[t - 1] + update[t],  with forget[t] >= 0

With F the running total of `forget`, that is h[t] = sum(exp(F[s]) * update[s]) / exp(F[t]).
"""

from typing import Any

from tfsent.layers.backend import keras, tf

REACH = 60.0
"""Float32 holds exp(±60) with room for the sums. Past twice this, a channel forgets no more."""
PHRASE = 3
"""How many units the recurrence reads at a step."""
SUM_SCALE = 0.25


class Scan(keras.layers.Layer):
    """From `forget`, before its ReLU, and `update` side by side, to the tanh of every state."""

    def call(self, inputs: Any) -> Any:
        forget, update = tf.split(inputs, 2, axis=2)
        return _scan(tf.nn.relu(forget), update)


@tf.custom_gradient
def _scan(forget: Any, update: Any) -> Any:
    """Differentiating the division would square exp(60)."""
    total = tf.cumsum(forget, axis=1)
    growth = tf.exp(tf.minimum(total, 2 * REACH) - REACH)
    plain = tf.cumsum(growth * update, axis=1) / growth
    states = tf.tanh(plain)

    def gradient(upstream: Any) -> tuple[Any, Any]:
        d_plain = tf.raw_ops.TanhGrad(y=states, dy=upstream)
        d_update = tf.cumsum(d_plain / growth, axis=1, reverse=True) * growth
        d_total = tf.where(total < 2 * REACH, d_update * update - d_plain * plain, 0.0)
        return tf.cumsum(d_total, axis=1, reverse=True), d_update

    return states, gradient
