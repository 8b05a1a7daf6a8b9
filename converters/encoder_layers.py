"""An encoder's layers as builtin ops.

A runtime repacks a matrix for every op that uses it, and shapes cannot change. So the dense layers
are subgraphs that take a few tokens at a time, and graphs of every length call the same ones.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import batched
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
_QUERIES = 32
"""How many attend at a time. The runtime sets aside room for their scores as it loads."""
type Chunks = Sequence[Tensor]
"""A text's vectors are never joined up, since the runtime allocates them anew for every call."""
type Step = Callable[..., Sequence[Tensor]]


class EncoderLayers:
    def __init__(self, run: Run, precision: Precision) -> None:
        assert run.recipe.encoder
        self.recipe, self.config, self.weights = run.recipe, run.recipe.encoder, run.weights
        self.precision = precision
        self._subgraphs: dict[str, ops.Subgraph] = {}
        self._matrix, self._table = cache(self._stored_matrix), cache(self._stored_table)

    def states(self, ids: Tensor, token_roles: Tensor, least: int, first_only: bool) -> Chunks:
        """For `least` tokens or more. `first_only` gives just the first few."""
        indices = zip(
            TABLES, (ids, counting(ids) * ops.minimum(token_roles, 1), token_roles), strict=True
        )
        pieces, positions, segments = (self._embed(name, at) for name, at in indices)
        count = 1 if ids.graph.model.flat else ids.shape[0] // CHUNK
        embedded = ops.split(pieces + positions + segments, count)
        (states,) = self.by_chunk(least, token_roles, "start", self._start, embedded)
        for layer in range(self.recipe.passes):
            suffix = self.config.suffix(layer)
            is_cut = first_only and layer == self.recipe.passes - 1
            # A subgraph each, since XNNPACK's memory grows as the square of a graph's size.
            write = partial(self._layer, suffix, least, is_cut)
            states = self.call(repr((suffix, count, is_cut)), write, token_roles, *states)
        return states

    def dense(self, x: Tensor, layer: str) -> Tensor:
        before, after = (self.weights.get(f"{layer}_{side}/scale") for side in ("in", "out"))
        x = x if before is None else x * before
        x = dense(x, self._matrix(layer), self.weights[f"{layer}/bias"])
        return x if after is None else x * after

    def call(
        self, name: str, step: Step, *inputs: Tensor, needed: Tensor | None = None
    ) -> list[Tensor]:
        """The results of `step`, or zeros where it is not needed."""
        if inputs[0].graph.model.flat:
            return list(step(*inputs))
        subgraph = self._shared(name, step, inputs)
        if needed is None:
            return ops.call(subgraph, inputs)
        shapes = [result.shape for result in subgraph.results]

        def zeros(first: Tensor, *_: Tensor) -> list[Tensor]:
            # The C API never writes an output that is constant.
            zero = ops.cast(ops.take(ops.reshape(first, -1), 0, 1), np.float32) * 0
            return [ops.reshape(ops.pad(zero, 0, prod(shape) - 1), *shape) for shape in shapes]

        skip = self._shared(repr(([x.shape for x in inputs], shapes)), zeros, inputs)
        return ops.branch(needed, subgraph, skip, inputs)

    def by_chunk(
        self, least: int, token_roles: Tensor, name: str, step: Step, *inputs: Chunks
    ) -> list[Chunks]:
        """Each result of `step`. Past the `least` tokens that there are, padding is skipped."""
        results = []
        for index, chunks in enumerate(zip(*inputs, strict=True)):
            start, needed = index * CHUNK, None
            if start >= least:
                needed = ops.greater(ops.take(token_roles, start, 1), roles.PADDING)
            results.append(self.call(name, step, *chunks, needed=needed))
        return list(zip(*results, strict=True))

    def _shared(self, name: str, step: Step, like: Sequence[Tensor]) -> ops.Subgraph:
        """Written when it is first asked for."""
        if name not in self._subgraphs:
            self._subgraphs[name] = ops.Subgraph.of(step, like)
        return self._subgraphs[name]

    def _layer(
        self, suffix: str, least: int, is_cut: bool, token_roles: Tensor, *states: Tensor
    ) -> Chunks:
        """`is_cut` leaves out all but the first tokens."""
        by_chunk = partial(self.by_chunk, least, token_roles)
        queries, keys, values = by_chunk(f"project{suffix}", partial(self._project, suffix), states)
        if is_cut:
            rows = min(CHUNK, states[0].shape[0])
            states, queries = (ops.take(states[0], 0, rows),), [ops.take(queries[0], 0, rows, 1)]
        name, attend = repr((len(keys), is_cut)), partial(self._attend, len(queries))
        gathered = self.call(name, attend, token_roles, *queries, *keys, *values)
        return by_chunk(f"finish{suffix}", partial(self._finish, suffix), states, gathered)[0]

    def _start(self, embedded: Tensor) -> list[Tensor]:
        states = self._norm(embedded, "embedding_norm")
        return [self.dense(states, "widen") if self.config.shared else states]

    def _project(self, suffix: str, states: Tensor) -> list[Tensor]:
        """Queries, keys and values, each [heads, tokens, size]."""
        packed, heads = self.dense(states, f"project{suffix}"), self.config.num_attention_heads
        by_head = ops.transpose(ops.reshape(packed, packed.shape[0], 3 * heads, -1), 1, 0, 2)
        query, key, value = ops.split(by_head, 3)
        return [query * query.shape[2] ** -0.5, key, value]

    def _attend(self, count: int, token_roles: Tensor, *parts: Tensor) -> Chunks:
        """From `count` chunks of queries, then all of keys and of values, to what each gathers."""
        queries, middle = parts[:count], (count + len(parts)) // 2
        key, value = ops.concat(parts[count:middle], axis=1), ops.concat(parts[middle:], axis=1)
        hidden_keys = ops.gather(roles.mask(roles.PADDING) * MASKED, token_roles)

        def gather(query: Tensor, first: int) -> Tensor:
            asking = ops.take(query, first, min(_QUERIES, query.shape[1] - first), axis=1)
            shares = ops.softmax(_products(asking, key, transposed=True) + hidden_keys)
            by_token = ops.transpose(_products(shares, value, transposed=False), 1, 0, 2)
            return ops.reshape(by_token, asking.shape[1], -1)

        gathered = []
        for chunks in batched(queries, _QUERIES // CHUNK, strict=False):
            query = ops.concat(chunks, axis=1)  # A flat file's one chunk is longer than that.
            blocks = [gather(query, first) for first in range(0, query.shape[1], _QUERIES)]
            gathered += ops.split(ops.concat(blocks), len(chunks))
        return gathered

    def _finish(self, suffix: str, states: Tensor, gathered: Tensor) -> list[Tensor]:
        states += self.dense(gathered, f"merge{suffix}")
        states = self._norm(states, f"attention_norm{suffix}")
        inner = self.dense(states, f"expand{suffix}")
        table = options("Gelu", approximate=self.config.approximate_gelu)
        inner = inner.graph.op("GELU", [inner], inner.shape, inner.dtype, table)
        states += self.dense(inner, f"contract{suffix}")
        return [self._norm(states, f"output_norm{suffix}")]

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
