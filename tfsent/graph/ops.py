"""Builtin ops with their output shapes worked out. Every shape is static."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from numpy.typing import DTypeLike

from tfsent.graph.builder import Operand, Tensor, options

_MOST_JOINED = 5
"""XNNPACK leaves a longer concatenation to the slower builtin kernel."""


def unary(name: str, x: Tensor) -> Tensor:
    return x.graph.op(name, [x], x.shape, x.dtype)


def sigmoid(x: Tensor) -> Tensor:
    return unary("LOGISTIC", x)


def tanh(x: Tensor) -> Tensor:
    return unary("TANH", x)


def softmax(x: Tensor) -> Tensor:
    return x.graph.op("SOFTMAX", [x], x.shape, x.dtype, options("Softmax", beta=1.0))


def divide(x: Tensor, other: Operand) -> Tensor:
    return x.graph.binary("DIV", x, other)


def floor_divide(x: Tensor, other: Operand) -> Tensor:
    return x.graph.binary("FLOOR_DIV", x, other)


def remainder(x: Tensor, other: Operand) -> Tensor:
    return x.graph.binary("FLOOR_MOD", x, other)


def minimum(x: Tensor, other: Operand) -> Tensor:
    return x.graph.binary("MINIMUM", x, other)


def maximum(x: Tensor, other: Operand) -> Tensor:
    return x.graph.binary("MAXIMUM", x, other)


def equal(x: Tensor, other: Operand) -> Tensor:
    return x.graph.binary("EQUAL", x, other, bool)


def less(x: Tensor, other: Operand) -> Tensor:
    return x.graph.binary("LESS", x, other, bool)


def greater(x: Tensor, other: Operand) -> Tensor:
    return x.graph.binary("GREATER", x, other, bool)


def select(condition: Tensor, yes: Tensor, no: Operand) -> Tensor:
    other = yes.graph.operand(no, yes.dtype)
    shape = np.broadcast_shapes(condition.shape, yes.shape, other.shape)
    return yes.graph.op("SELECT_V2", [condition, yes, other], shape, yes.dtype)


def cast(x: Tensor, dtype: DTypeLike) -> Tensor:
    return x if x.dtype == dtype else x.graph.op("CAST", [x], x.shape, dtype)


def flag(condition: Tensor) -> Tensor:
    return cast(condition, np.int32)


def reshape(x: Tensor, *shape: int) -> Tensor:
    known = np.empty(x.shape, bool).reshape(shape).shape
    if known == x.shape:
        return x
    target = x.graph.constant(known, np.int32)
    return x.graph.op("RESHAPE", [x, target], known, x.dtype, scale=x.scale)


def transpose(x: Tensor, *order: int) -> Tensor:
    shape = [x.shape[axis] for axis in order]
    moved = [axis for axis in order if x.shape[axis] > 1]
    if moved == sorted(moved):
        return reshape(x, *shape)
    return x.graph.op("TRANSPOSE", [x, x.graph.constant(order, np.int32)], shape, x.dtype)


def take(x: Tensor, start: int, size: int, axis: int = 0) -> Tensor:
    """`size` entries along `axis`, from `start`."""
    begin, shape = [0] * len(x.shape), list(x.shape)
    begin[axis], shape[axis] = start, size
    return block(x, begin, shape)


def block(x: Tensor, begin: Sequence[int], shape: Sequence[int]) -> Tensor:
    if tuple(shape) == x.shape:
        return x
    bounds = [x.graph.constant(values, np.int32) for values in (begin, shape)]
    return x.graph.op("SLICE", [x, *bounds], shape, x.dtype)


def pad(x: Tensor, before: int, after: int, axis: int = 0) -> Tensor:
    """Add zeros along `axis`."""
    if not before and not after:
        return x
    paddings = np.zeros((len(x.shape), 2), np.int32)
    paddings[axis] = before, after
    shape = np.add(x.shape, paddings.sum(axis=1)).tolist()
    return x.graph.op("PAD", [x, x.graph.constant(paddings)], shape, x.dtype)


def zeros(anchor: Tensor, *shape: int) -> Tensor:
    """Float zeros that take no room in the file, in the graph that holds `anchor`."""
    graph = anchor.graph
    inputs = [graph.constant(shape, np.int32), graph.constant(0, np.float32)]
    return graph.op("FILL", inputs, shape, np.float32)


def concat(parts: Sequence[Tensor], axis: int = 0) -> Tensor:
    if len(parts) == 1:
        return parts[0]
    if len(parts) > _MOST_JOINED:
        groups = range(0, len(parts), _MOST_JOINED)
        return concat([concat(parts[at : at + _MOST_JOINED], axis) for at in groups], axis)
    first, shape = parts[0], list(parts[0].shape)
    shape[axis] = sum(part.shape[axis] for part in parts)
    table = options("Concatenation", axis=axis % len(shape))
    return first.graph.op("CONCATENATION", parts, shape, first.dtype, table)


def split(x: Tensor, count: int, axis: int = 0) -> list[Tensor]:
    if count == 1:
        return [x]
    shape = list(x.shape)
    shape[axis] //= count
    parts = [x.graph.tensor(shape, x.dtype) for _ in range(count)]
    along = x.graph.constant(axis % len(shape), np.int32)
    x.graph.emit("SPLIT", [along, x], parts, options("Split", numSplits=count))
    return parts


def reduce(name: str, x: Tensor, axis: int, keep: bool = False) -> Tensor:
    """`name` is SUM, MEAN or REDUCE_MAX."""
    axis %= len(x.shape)
    shape = [*x.shape[:axis], *[1] * keep, *x.shape[axis + 1 :]]
    inputs = [x, x.graph.constant([axis], np.int32)]
    return x.graph.op(name, inputs, shape, x.dtype, options("Reducer", keepDims=keep))


def total(x: Tensor) -> Tensor:
    """The sum along the first axis, which stays."""
    return reduce("SUM", x, axis=0, keep=True)


def argmax(x: Tensor, axis: int) -> Tensor:
    """The first of equal values wins."""
    shape = np.delete(x.shape, axis).tolist()
    inputs = [x, x.graph.constant([axis], np.int32)]
    table = options("ArgMax", outputType=schema.TensorType.INT32)
    return x.graph.op("ARG_MAX", inputs, shape, np.int32, table)


def cumsum(x: Tensor, axis: int = 0) -> Tensor:
    inputs = [x, x.graph.constant(axis, np.int32)]
    return x.graph.op("CUMSUM", inputs, x.shape, x.dtype, options("Cumsum"))


def gather(table: Tensor | np.ndarray, indices: Tensor | np.ndarray) -> Tensor:
    """`table[indices]`. One of the two must be a tensor."""
    anchor = table if isinstance(table, Tensor) else indices
    assert isinstance(anchor, Tensor)
    rows, at = anchor.graph.operand(table), anchor.graph.operand(indices, np.int32)
    shape = at.shape + rows.shape[1:]
    return anchor.graph.op(
        "GATHER", [rows, at], shape, rows.dtype, options("Gather"), scale=rows.scale
    )


def scatter_add(indices: Tensor, values: Tensor, size: int) -> Tensor:
    """A vector of `size` zeros, with each value added at its index."""
    graph = values.graph
    inputs = [reshape(indices, *indices.shape, 1), values, graph.constant([size], np.int32)]
    return graph.op("SCATTER_ND", inputs, [size], values.dtype)


def lookup(mapping: tuple[np.ndarray, np.ndarray], keys: Tensor) -> Tensor:
    """The int32 value of each of a vector of keys, or 0, by binary search in `sorted_table`."""
    graph = keys.graph
    known, values = map(graph.constant, mapping)
    found, hits = graph.tensor(keys.shape, values.dtype), graph.tensor(keys.shape, np.uint8)
    graph.emit("HASHTABLE_LOOKUP", [keys, known, values], [found, hits])
    return cast(found, np.int32)


def sorted_table(mapping: dict[int, int]) -> tuple[np.ndarray, np.ndarray]:
    """Keys and their values for `lookup`, in 16 bits where the values fit."""
    keys, values = np.array(sorted(mapping.items()) or [(0, 0)], np.int32).T
    return keys.copy(), values.astype(np.int16 if np.abs(values).max() < 2**15 else np.int32)


def update_slice(x: Tensor, update: Tensor, start: Tensor) -> Tensor:
    return x.graph.op("DYNAMIC_UPDATE_SLICE", [x, update, start], x.shape, x.dtype, scale=x.scale)


@dataclass(frozen=True)
class Subgraph:
    """Ops that any graph of the model can run. A runtime packs their weights once."""

    index: int
    results: Sequence[Tensor]

    @classmethod
    def of(cls, function: Callable[..., Sequence[Tensor]], like: Sequence[Tensor]) -> "Subgraph":
        """`function` is given inputs shaped as `like`, and sees no outer tensor."""
        graph = like[0].graph.model.graph()
        results = function(*(graph.input("", x.shape, x.dtype, x.scale) for x in like))
        for result in results:
            graph.output("", result)
        return cls(graph.index, results)


def branch(
    condition: Tensor, yes: Subgraph, no: Subgraph, inputs: Sequence[Tensor]
) -> list[Tensor]:
    results = [condition.graph.tensor(x.shape, x.dtype) for x in yes.results]
    table = options("If", thenSubgraphIndex=yes.index, elseSubgraphIndex=no.index)
    condition.graph.emit("IF", [condition, *inputs], results, table)
    return results


def call(subgraph: Subgraph, inputs: Sequence[Tensor]) -> list[Tensor]:
    """No runtime has a kernel for CALL."""
    return branch(inputs[0].graph.constant([True]), subgraph, subgraph, inputs)


def while_loop(
    condition: Callable[..., Tensor], body: Callable[..., Sequence[Tensor]], state: Sequence[Tensor]
) -> list[Tensor]:
    """Replace `state` by `body(*state)` while `condition(*state)`. Neither sees outer tensors."""
    outer = state[0].graph
    test, turn = Subgraph.of(lambda *inputs: [condition(*inputs)], state), Subgraph.of(body, state)
    final = [outer.tensor(x.shape, x.dtype, x.scale) for x in state]
    table = options("While", condSubgraphIndex=test.index, bodySubgraphIndex=turn.index)
    outer.emit("WHILE", state, final, table)
    return final
