"""Keras's GRU with its gradient written out, which takes a fifth off an epoch on a CPU."""

from typing import Any

from tfsent.layers.backend import keras, tf, tfmot


class SequenceGRU(keras.layers.GRU, tfmot.sparsity.keras.PrunableLayer):
    """Gives every state, from zeros and with no mask. A GPU gets the stock cuDNN kernel."""

    def __init__(self, units: int, **kwargs: Any) -> None:
        super().__init__(units, **{**kwargs, "return_sequences": True})

    def call(self, inputs: Any, training: Any = None) -> Any:
        if tf.config.list_logical_devices("GPU"):
            return super().call(inputs, training=training)
        weights = (self.cell.kernel, self.cell.recurrent_kernel, self.cell.bias)
        states = _gru(tf.transpose(inputs, [1, 0, 2]), *map(tf.convert_to_tensor, weights))
        return tf.transpose(states, [1, 0, 2])

    def get_prunable_weights(self) -> list[Any]:
        return [self.cell.kernel, self.cell.recurrent_kernel]


def _loop(steps: Any, h: Any, kept: int, advance: Any) -> list[Any]:
    """Run `advance(step, h)`, which gives the next `h` and `kept` values to keep by time."""

    def turn(step: Any, h: Any, arrays: list[Any]) -> tuple[Any, ...]:
        time, following, values = advance(step, h)
        written = [array.write(time, value) for array, value in zip(arrays, values, strict=True)]
        return step + 1, following, written

    arrays = [tf.TensorArray(tf.float32, steps, element_shape=h.shape) for _ in range(kept)]
    return tf.while_loop(
        lambda step, *_: step < steps, turn, (0, h, arrays), parallel_iterations=1
    )[2]


@tf.custom_gradient
def _gru(x: Any, kernel: Any, recurrent: Any, bias: Any) -> Any:
    """[time, batch, inputs] to [time, batch, units].

    Automatic differentiation keeps a dozen tensors a step, and spends most of its time
    splitting and joining the gates. This keeps five, and holds the gates apart throughout.
    """
    steps, rows, units = tf.shape(x)[0], tf.shape(x)[1], recurrent.shape[0]
    w_z, w_r, w_n = tf.split(kernel, 3, axis=1)
    u_z, u_r, u_n = tf.split(recurrent, 3, axis=1)
    b_z, b_r, _ = tf.split(bias[0] + bias[1], 3)
    b_xn, b_hn = tf.unstack(bias[:, 2 * units :])
    v_z, v_r = tf.concat([w_z, u_z], 0), tf.concat([w_r, u_r], 0)
    zeros = tf.zeros([rows, units])

    def forward(time: Any, h: Any) -> tuple[Any, ...]:
        both = tf.concat([x[time], h], 1)
        z = tf.sigmoid(tf.nn.bias_add(both @ v_z, b_z))
        r = tf.sigmoid(tf.nn.bias_add(both @ v_r, b_r))
        recalled = r * tf.nn.bias_add(h @ u_n, b_hn)
        n = tf.tanh(tf.nn.bias_add(x[time] @ w_n, b_xn) + recalled)
        h = z * (h - n) + n
        return time, h, [h, z, r, n, recalled]

    states, *saved = _loop(steps, zeros, 5, forward)
    output = states.stack()

    def gradient(upstream: Any) -> tuple[Any, ...]:
        def backward(step: Any, carried: Any) -> tuple[Any, ...]:
            time = steps - 1 - step
            z, r, n, recalled = (array.read(time) for array in saved)
            d_h = carried + upstream[time]
            kept = d_h * z
            renewed = d_h - kept
            d_z = (output[time] - n) * renewed
            d_n = tf.raw_ops.TanhGrad(y=n, dy=renewed)
            d_hn = d_n * r
            d_r = (d_n - d_hn) * recalled
            through = [
                tf.matmul(d, u, transpose_b=True) for d, u in ((d_z, u_z), (d_r, u_r), (d_hn, u_n))
            ]
            return time, tf.add_n([kept, *through]), [d_z, d_r, d_n, d_hn]

        d_z, d_r, d_n, d_hn = (
            tf.reshape(array.stack(), [-1, units]) for array in _loop(steps, zeros, 4, backward)
        )
        inputs, earlier = tf.reshape(x, [-1, x.shape[-1]]), tf.reshape(output[:-1], [-1, units])
        by_input, by_state = (d_z, d_r, d_n), (d_z, d_r, d_hn)
        d_x = tf.add_n(
            [
                tf.matmul(d, w, transpose_b=True)
                for d, w in zip(by_input, (w_z, w_r, w_n), strict=True)
            ]
        )
        return (
            tf.reshape(d_x, tf.shape(x)),
            tf.concat([tf.matmul(inputs, d, transpose_a=True) for d in by_input], 1),
            tf.concat([tf.matmul(earlier, d[rows:], transpose_a=True) for d in by_state], 1),
            tf.stack(
                [tf.concat([tf.reduce_sum(d, 0) for d in ds], 0) for ds in (by_input, by_state)]
            ),
        )

    return output, gradient
