"""A Keras GRU as builtin ops: a WHILE loop that stops at the true length, or written out."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tfsent.graph import ops
from tfsent.graph.builder import Tensor
from tfsent.graph.weights import INT8_STEPS, Matrix, Precision, dense, to_float
from tfsent.layers.weights import Weights
from tfsent.text.unit_ops import Layout

_MOST_UNROLLED_BYTES = 300_000
"""The runtime prepares a loop's body anew on every call, but it also keeps a copy of the recurrent
kernel for each step that is written out. Unrolling pays while those copies stay in the cache."""


@dataclass(frozen=True)
class GruWeights:
    """The update, reset and candidate blocks of a Keras GRU with `reset_after`."""

    kernel: Matrix
    recurrent: Matrix
    input_bias: np.ndarray
    recurrent_bias: np.ndarray

    @classmethod
    def of(cls, weights: Weights, layer: str, precision: Precision) -> "GruWeights":
        kernel, recurrent = (
            Matrix.store(name, weights[name].T, precision)
            for name in (f"{layer}/kernel", f"{layer}/recurrent_kernel")
        )
        return cls(kernel, recurrent, *weights[f"{layer}/bias"])

    @property
    def size(self) -> int:
        return self.recurrent.values.shape[1]

    def project(self, vectors: Tensor) -> Tensor:
        return dense(vectors, self.kernel, self.input_bias)


def run_gru(
    gru: GruWeights,
    inputs: Tensor,
    steps: Tensor,
    layout: Layout,
    project: Callable[[Tensor], Tensor] = lambda projected: projected,
) -> Tensor:
    """The states [entries, size]. Those past `steps`, an int32[1], mean nothing.

    `inputs` has a row per position and text, already multiplied by the input kernel, unless
    `project` does that. It runs inside the loop, so it never sees much padding.
    """
    start = ops.zeros(inputs, layout.rows, gru.size)
    is_short = layout.length * gru.recurrent.values.nbytes <= _MOST_UNROLLED_BYTES
    if inputs.graph.model.flat or (is_short and layout.rows == 1):
        return to_float(_stored(gru, _steps(gru, project(inputs), start)))
    per_turn = _steps_per_turn(gru, layout.length)
    step_size = layout.rows * gru.size

    def unfinished(written: Tensor, wanted: Tensor, *_: Tensor) -> Tensor:
        return ops.less(written, wanted)

    def advance(
        written: Tensor, wanted: Tensor, turn: Tensor, blocks: Tensor, h: Tensor, out: Tensor
    ) -> list[Tensor]:
        states = _steps(gru, project(ops.gather(blocks, turn)), h)
        out = ops.update_slice(out, ops.reshape(_stored(gru, states), -1), written)
        return [written + per_turn * step_size, wanted, turn + 1, blocks, states[-1], out]

    state = [
        inputs.graph.constant([0], np.int32),
        steps * step_size,
        inputs.graph.constant(0, np.int32),
        ops.reshape(inputs, -1, per_turn * layout.rows, inputs.shape[-1]),
        start,
        _stored(gru, [ops.zeros(inputs, layout.size * gru.size)]),
    ]
    return to_float(ops.reshape(ops.while_loop(unfinished, advance, state)[-1], -1, gru.size))


def _steps(gru: GruWeights, projected: Tensor, h: Tensor) -> list[Tensor]:
    """The state after each position."""
    (rows, size), states = h.shape, []
    for first in range(0, projected.shape[0], rows):
        recurrent = dense(h, gru.recurrent, gru.recurrent_bias)
        # An op costs more than its arithmetic, so the candidate's block goes through unused.
        gates = ops.sigmoid(recurrent + ops.take(projected, first, rows))
        update, reset = (ops.take(gates, at, size, 1) for at in (0, size))
        recalled = reset * ops.take(recurrent, 2 * size, size, 1)
        candidate = ops.tanh(recalled + ops.block(projected, (first, 2 * size), (rows, size)))
        h = candidate + update * (h - candidate)
        states.append(h)
    return states


def _stored(gru: GruWeights, states: list[Tensor]) -> Tensor:
    """Each turn copies all the states twice, so an int8 model keeps them in int8 too."""
    joined = ops.concat(states)
    if gru.recurrent.values.dtype != np.int8:
        return joined
    return joined.graph.op("QUANTIZE", [joined], joined.shape, np.int8, scale=1 / INT8_STEPS)


def _steps_per_turn(gru: GruWeights, length: int) -> int:
    """More steps mean fewer copies of the states, but more to prepare and to keep in the cache."""
    steps = 2 if length <= 48 else 4 if length <= 192 else 8
    if steps * gru.recurrent.values.nbytes > _MOST_UNROLLED_BYTES:
        steps = max(2, steps // 2)
    return math.gcd(length, steps)
