"""An encoder's layers as builtin ops.

A runtime repacks a matrix for every op that uses it, and shapes cannot change. So the dense layers
are subgraphs that take a few tokens at a time, and graphs of every length call the same ones.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from math import prod

import numpy as np

from tfsent.graph import ops
from tfsent.graph.builder import Tensor, options
from tfsent.graph.weights import Matrix, Precision, dense, embed
from tfsent.layers.encoder_config import TABLES
from tfsent.layers.transformer import MASKED
from tfsent.runs.run import Run
from tfsent.text import roles
from tfsent.text.subword_ops import counting

CHUNK = 8
"""Tokens at a time. More would waste work on short texts, and fewer would wait for memory."""
_MOST_SCORES = 2**15
"""Of one head at a time. The runtime sets aside room for the longest text as it loads."""


class EncoderLayers:
    def __init__(self, run: Run, precision: Precision, flat: bool = False) -> None:
        """With `flat`, all is written in the graph that asks for it."""
        assert run.recipe.encoder
        self.recipe, self.config, self.weights = run.recipe, run.recipe.encoder, run.weights
        self.precision, self.flat = precision, flat
        self._subgraphs: dict[str, ops.Subgraph] = {}
        self._matrix, self._table = cache(self._stored_matrix), cache(self._stored_table)

    def states(self, ids: Tensor, token_roles: Tensor, least: int, first_only: bool) -> Tensor:
        """[slots, width], for `least` tokens or more. `first_only` gives just that of `[CLS]`."""
        indices = zip(
            TABLES, (ids, counting(ids) * ops.minimum(token_roles, 1), token_roles), strict=True
        )
        pieces, positions, segments = (self._embed(name, at) for name, at in indices)
        states = pieces + positions + segments
        states = ops.concat(self.by_chunk("start", self._start, least, token_roles, states))
        for layer in range(self.recipe.passes):
            suffix, is_cut = (
                self.config.suffix(layer),
                first_only and layer == self.recipe.passes - 1,
            )
            # A subgraph each, since XNNPACK's memory grows as the square of a graph's size.
            name = repr((suffix, states.shape, is_cut))
            states = self.call(
                name, partial(self._layer, suffix, least, is_cut), states, token_roles
            )
        return ops.take(states, 0, 1) if first_only else states

    def dense(self, x: Tensor, layer: str) -> Tensor:
        before, after = (self.weights.get(f"{layer}_{side}/scale") for side in ("in", "out"))
        x = x if before is None else x * before
        x = dense(x, self._matrix(layer), self.weights[f"{layer}/bias"])
        return x if after is None else x * after

    def shared(
        self, name: str, function: Callable[..., Sequence[Tensor]], like: Sequence[Tensor]
    ) -> ops.Subgraph:
        """Written when it is first asked for."""
        if name not in self._subgraphs:
            self._subgraphs[name] = ops.Subgraph.of(function, like)
        return self._subgraphs[name]

    def call_if(
        self, needed: Tensor | None, subgraph: ops.Subgraph, inputs: Sequence[Tensor]
    ) -> Tensor:
        """Its one result, or zeros where it is not needed."""
        if needed is None:
            return ops.call(subgraph, inputs)[0]
        (result,) = subgraph.results

        def zeros(first: Tensor, *_: Tensor) -> list[Tensor]:
            # The C API never writes an output that is constant.
            zero = ops.cast(ops.take(ops.reshape(first, -1), 0, 1), np.float32) * 0
            return [ops.reshape(ops.pad(zero, 0, prod(result.shape) - 1), *result.shape)]

        skip = self.shared(repr([x.shape for x in (*inputs, result)]), zeros, inputs)
        return ops.branch(needed, subgraph, skip, inputs)[0]

    def call(
        self, name: str, step: Callable[..., Tensor], *inputs: Tensor, needed: Tensor | None = None
    ) -> Tensor:
        if self.flat:
            return step(*inputs)
        return self.call_if(needed, self.shared(name, lambda *x: [step(*x)], inputs), inputs)

    def _layer(
        self, suffix: str, least: int, is_cut: bool, states: Tensor, token_roles: Tensor
    ) -> Tensor:
        """`is_cut` leaves out all but the first chunk."""
        project, finish = (
            partial(self.dense, layer=f"project{suffix}"),
            partial(self._finish, suffix),
        )
        packed = ops.concat(self.by_chunk(f"project{suffix}", project, least, token_roles, states))
        if is_cut:
            states = ops.take(states, 0, min(CHUNK, states.shape[0]))
        attend = partial(self._attend, states.shape[0])
        gathered = self.call(repr((packed.shape, is_cut)), attend, packed, token_roles)
        parts = self.by_chunk(f"finish{suffix}", finish, least, token_roles, states, gathered)
        return ops.concat(parts)

    def by_chunk(
        self,
        name: str,
        step: Callable[..., Tensor],
        least: int,
        token_roles: Tensor,
        *inputs: Tensor,
    ) -> list[Tensor]:
        """Past the `least` tokens that there are, a chunk of padding is skipped."""
        count = 1 if self.flat else inputs[0].shape[0] // CHUNK
        results = []
        for index, chunks in enumerate(zip(*(ops.split(x, count) for x in inputs), strict=True)):
            start, needed = index * CHUNK, None
            if start >= least:
                needed = ops.greater(ops.take(token_roles, start, 1), roles.PADDING)
            results.append(self.call(name, step, *chunks, needed=needed))
        return results

    def _start(self, embedded: Tensor) -> Tensor:
        states = self._norm(embedded, "embedding_norm")
        return self.dense(states, "widen") if self.config.shared else states

    def _finish(self, suffix: str, states: Tensor, gathered: Tensor) -> Tensor:
        states += self.dense(gathered, f"merge{suffix}")
        states = self._norm(states, f"attention_norm{suffix}")
        inner = self.dense(states, f"expand{suffix}")
        table = options("Gelu", approximate=self.config.approximate_gelu)
        inner = inner.graph.op("GELU", [inner], inner.shape, inner.dtype, table)
        return self._norm(states + self.dense(inner, f"contract{suffix}"), f"output_norm{suffix}")

    def _attend(self, rows: int, packed: Tensor, token_roles: Tensor) -> Tensor:
        """What the first `rows` tokens gather from all the real ones."""
        slots, heads = packed.shape[0], self.config.num_attention_heads
        hidden_keys = ops.gather(roles.mask(roles.PADDING) * MASKED, token_roles)
        by_head = ops.transpose(ops.reshape(packed, slots, 3 * heads, -1), 1, 0, 2)
        query, key, value = ops.split(by_head, 3)
        query = ops.take(query, 0, rows, axis=1) * query.shape[2] ** -0.5
        parts = []
        for first in range(0, rows, block := _MOST_SCORES // slots):
            asking = ops.take(query, first, min(block, rows - first), axis=1)
            shares = ops.softmax(_products(asking, key, transposed=True) + hidden_keys)
            parts.append(_products(shares, value, transposed=False))
        gathered = ops.concat(parts, axis=1)
        return ops.reshape(ops.transpose(gathered, 1, 0, 2), rows, -1)

    def _norm(self, x: Tensor, layer: str) -> Tensor:
        centred = x - ops.reduce("MEAN", x, axis=1, keep=True)
        variance = ops.reduce("MEAN", centred * centred, axis=1, keep=True)
        unit = centred * ops.unary("RSQRT", variance + self.config.layer_norm_eps)
        return unit * self.weights[f"{layer}/gamma"] + self.weights[f"{layer}/beta"]

    def _embed(self, name: str, indices: Tensor) -> Tensor:
        table, scales = self._table(name)
        rows = embed(table, indices)
        return rows if scales is None else rows * ops.gather(scales, indices)

    def _stored_table(self, name: str) -> tuple[Matrix, np.ndarray | None]:
        """With a scale for each row, unless training has settled on one for them all."""
        values = self.weights[f"{name}/embeddings"]
        if self._precision_of(name) != "int8" or self.recipe.qat:
            return Matrix.store(name, values, self._precision_of(name)), None
        scales = np.maximum(np.abs(values).max(axis=1, keepdims=True), 1e-20)
        return Matrix.store(name, values / scales, "int8"), scales

    def _stored_matrix(self, layer: str) -> Matrix:
        return Matrix.store(layer, self.weights[f"{layer}/kernel"].T, self._precision_of(layer))

    def _precision_of(self, layer: str) -> Precision:
        is_wide = self.precision == "int8" and layer in self.recipe.wide
        return "float16" if is_wide else self.precision


def _products(left: Tensor, right: Tensor, transposed: bool) -> Tensor:
    shape = [*left.shape[:2], right.shape[1 if transposed else 2]]
    table = options("BatchMatMul", adjY=transposed)
    return left.graph.op("BATCH_MATMUL", [left, right], shape, left.dtype, table)
