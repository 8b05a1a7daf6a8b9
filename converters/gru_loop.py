"""A Keras GRU as builtin ops: a WHILE loop that stops at the true length, or unrolled if short."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tfsent.graph import ops
from tfsent.graph.builder import Tensor
from tfsent.graph.weights import Matrix, Precision, dense
from tfsent.models.weights import Weights
from tfsent.text.tokenizer_ops import Layout

_LONGEST_UNROLLED = 24
"""The runtime prepares a loop's body anew on every call, which costs about as much as 24 steps."""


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


def run_gru(
    gru: GruWeights,
    inputs: Tensor,
    steps: Tensor,
    layout: Layout,
    prepare: Callable[[Tensor], Tensor] = lambda vectors: vectors,
) -> Tensor:
    """The states [entries, size]. Those past `steps`, an int32[1], mean nothing.

    `inputs` has one entry per position and text. `prepare` turns a few of them into vectors
    inside the loop, so that padding is never embedded or multiplied.
    """
    start = ops.zeros(inputs, layout.rows, gru.size)
    if layout.length <= _LONGEST_UNROLLED:
        return ops.concat(_steps(gru, prepare(inputs), start))
    per_turn = _steps_per_turn(layout.length)
    block = per_turn * layout.rows

    def unfinished(turn: Tensor, steps: Tensor, *_: Tensor) -> Tensor:
        return ops.less(turn * per_turn, steps)

    def advance(
        turn: Tensor, steps: Tensor, blocks: Tensor, h: Tensor, out: Tensor
    ) -> list[Tensor]:
        states = _steps(gru, prepare(ops.gather(blocks, turn)), h)
        written = ops.update_slice(out, ops.concat(states), ops.pad(turn * block, 0, 1))
        return [turn + 1, steps, blocks, states[-1], written]

    state = [
        inputs.graph.constant([0], np.int32),
        steps,
        ops.reshape(inputs, -1, block, *inputs.shape[1:]),
        start,
        ops.zeros(inputs, layout.size, gru.size),
    ]
    return ops.while_loop(unfinished, advance, state)[-1]


def _steps(gru: GruWeights, vectors: Tensor, h: Tensor) -> list[Tensor]:
    """The state after each position. The inputs of all of them share one matrix product."""
    rows, size = h.shape
    projected, states = dense(vectors, gru.kernel, gru.input_bias), []
    for first in range(0, projected.shape[0], rows):
        recurrent = dense(h, gru.recurrent, gru.recurrent_bias)
        gates = ops.take(recurrent, 0, 2 * size, 1) + ops.block(
            projected, (first, 0), (rows, 2 * size)
        )
        update, reset = ops.split(ops.sigmoid(gates), 2, 1)
        recalled = reset * ops.take(recurrent, 2 * size, size, 1)
        candidate = ops.tanh(recalled + ops.block(projected, (first, 2 * size), (rows, size)))
        h = candidate + update * (h - candidate)
        states.append(h)
    return states


def _steps_per_turn(length: int) -> int:
    """Each turn copies all the states, so a longer text takes more steps in one."""
    return math.gcd(length, 4 if length < 96 else 8 if length < 256 else 16)
