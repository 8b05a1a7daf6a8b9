"""A Keras GRU as a WHILE loop that stops at the true length."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tfsent.graph import ops
from tfsent.graph.builder import Tensor
from tfsent.graph.weights import Matrix, Precision, dense
from tfsent.models.weights import Weights
from tfsent.text.tokenizer_ops import Layout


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
    per_turn = _steps_per_turn(layout)
    turns, block = layout.length // per_turn, per_turn * layout.rows

    def unfinished(turn: Tensor, steps: Tensor, *_: Tensor) -> Tensor:
        return ops.less(turn * per_turn, steps)

    def advance(
        turn: Tensor, steps: Tensor, blocks: Tensor, h: Tensor, out: Tensor
    ) -> list[Tensor]:
        projected = dense(prepare(ops.gather(blocks, turn)), gru.kernel, gru.input_bias)
        gates = ops.take(projected, 0, 2 * gru.size, axis=1)
        candidates = ops.take(projected, 2 * gru.size, gru.size, axis=1)
        states = []
        for step in range(per_turn):
            x_gates, x_candidate = (
                ops.take(x, step * layout.rows, layout.rows) for x in (gates, candidates)
            )
            h = _step(gru, h, x_gates, x_candidate)
            states.append(h)
        start = ops.pad(turn * block, 0, 1)
        return [turn + 1, steps, blocks, h, ops.update_slice(out, ops.concat(states), start)]

    state = [
        inputs.graph.constant([0], np.int32),
        steps,
        ops.reshape(inputs, turns, block, *inputs.shape[1:]),
        ops.zeros(inputs, layout.rows, gru.size),
        ops.zeros(inputs, layout.size, gru.size),
    ]
    return ops.while_loop(unfinished, advance, state)[-1]


def _step(gru: GruWeights, h: Tensor, x_gates: Tensor, x_candidate: Tensor) -> Tensor:
    size = gru.size
    recurrent = dense(h, gru.recurrent, gru.recurrent_bias)
    update, reset = ops.split(ops.sigmoid(ops.take(recurrent, 0, 2 * size, 1) + x_gates), 2, 1)
    candidate = ops.tanh(reset * ops.take(recurrent, 2 * size, size, 1) + x_candidate)
    return candidate + update * (h - candidate)


def _steps_per_turn(layout: Layout) -> int:
    """A turn costs a few steps' time, and each step in it costs bytes in the file."""
    return 4
