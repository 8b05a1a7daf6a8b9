"""Subgraphs, tensors and signatures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from numpy.typing import DTypeLike

from tfsent.graph.packing import GraphRecord, OpRecord, TensorRecord, pack_model

# The op version that first took a given first-input type, where it is not 1.
_VERSIONS = {
    ("GATHER", "int8"): 2,
    ("GATHER", "int16"): 4,
    ("DEQUANTIZE", "int8"): 2,
    ("DEQUANTIZE", "int16"): 3,
    ("DEQUANTIZE", "float16"): 3,
}


@dataclass(frozen=True, eq=False)
class Tensor:
    graph: "Graph"
    index: int
    shape: tuple[int, ...]
    dtype: np.dtype
    scale: float | np.ndarray | None = None
    """What one step of a quantized tensor stands for: one value, or one per row."""

    def __add__(self, other: "Operand") -> "Tensor":
        return self.graph.binary("ADD", self, other)

    def __sub__(self, other: "Operand") -> "Tensor":
        return self.graph.binary("SUB", self, other)

    def __mul__(self, other: "Operand") -> "Tensor":
        return self.graph.binary("MUL", self, other)


Operand = Tensor | np.ndarray | float


def options(name: str, **fields: Any) -> Any:
    """An op's options table, such as `options("Softmax", beta=1.0)`."""
    table = getattr(schema, f"{name}OptionsT")()
    for field, value in fields.items():
        getattr(table, field)  # A misspelt field would be dropped silently.
        setattr(table, field, value)
    return table


class Graph:
    """One subgraph: a signature, or the condition or body of a loop."""

    def __init__(self, model: "ModelBuilder", index: int, signature: str) -> None:
        self.model = model
        self.index = index
        self.record = GraphRecord(signature)
        self._constants: dict[TensorRecord, Tensor] = {}

    def tensor(
        self, shape: Sequence[int], dtype: DTypeLike, scale: float | np.ndarray | None = None
    ) -> Tensor:
        return self._add(_record(shape, dtype, scale), scale)

    def input(
        self,
        name: str,
        shape: Sequence[int],
        dtype: DTypeLike,
        scale: float | np.ndarray | None = None,
    ) -> Tensor:
        tensor = self.named(self.tensor(shape, dtype, scale), name)
        self.record.inputs.append(tensor.index)
        return tensor

    def output(self, name: str, tensor: Tensor) -> None:
        self.record.outputs.append(self.named(tensor, name).index)

    def named(self, tensor: Tensor, name: str) -> Tensor:
        """Most tensors go unnamed, so that those of one shape can share their bytes."""
        self.record.tensors[tensor.index] = replace(self.record.tensors[tensor.index], name=name)
        return tensor

    def constant(
        self, value: Any, dtype: DTypeLike | None = None, scale: float | np.ndarray | None = None
    ) -> Tensor:
        array = np.asarray(value, dtype)
        content = self.model.contents.setdefault(content := array.tobytes(), content)
        record = replace(_record(array.shape, array.dtype, scale), content=content)
        if record not in self._constants:
            self._constants[record] = self._add(record, scale)
        return self._constants[record]

    def _add(self, record: TensorRecord, scale: float | np.ndarray | None) -> Tensor:
        self.record.tensors.append(record)
        index = len(self.record.tensors) - 1
        return Tensor(self, index, record.shape, np.dtype(record.dtype), scale)

    def operand(self, value: Operand, dtype: DTypeLike | None = None) -> Tensor:
        return value if isinstance(value, Tensor) else self.constant(value, dtype)

    def emit(
        self,
        name: str,
        inputs: Sequence[Tensor | None],
        outputs: Sequence[Tensor],
        table: Any = None,
        version: int = 1,
    ) -> None:
        """Append the builtin op `name`. `None` leaves an optional input out."""
        assert all(tensor is None or tensor.graph is self for tensor in inputs), name
        first = inputs[0].dtype.name if inputs[0] else ""
        reads = tuple(-1 if tensor is None else tensor.index for tensor in inputs)
        writes = tuple(tensor.index for tensor in outputs)
        version = _VERSIONS.get((name, first), version)
        self.record.ops.append(OpRecord(name, version, reads, writes, table))

    def op(
        self,
        name: str,
        inputs: Sequence[Tensor | None],
        shape: Sequence[int],
        dtype: DTypeLike,
        table: Any = None,
        *,
        scale: float | np.ndarray | None = None,
        version: int = 1,
    ) -> Tensor:
        """Append an op with one output, and return that output."""
        result = self.tensor(shape, dtype, scale)
        self.emit(name, inputs, [result], table, version)
        return result

    def binary(
        self, name: str, left: Tensor, right: Operand, dtype: DTypeLike | None = None
    ) -> Tensor:
        other = self.operand(right, left.dtype)
        assert left.dtype == other.dtype, (name, left.dtype, other.dtype)
        shape = np.broadcast_shapes(left.shape, other.shape)
        return self.op(name, [left, other], shape, dtype or left.dtype)


class ModelBuilder:
    """A model file in the making. Equal constants are stored once, whichever graph uses them."""

    def __init__(self, flat: bool = False) -> None:
        self.flat = flat
        """Whether it may hold only one graph, so that every loop must be written out."""
        self.contents: dict[bytes, bytes] = {}
        self._graphs: list[Graph] = []

    def graph(self) -> Graph:
        return self.signature("")

    def signature(self, name: str) -> Graph:
        """A new graph that callers can run by name. The first one is subgraph 0."""
        assert not (self.flat and self._graphs), "A flat file has one graph."
        self._graphs.append(Graph(self, len(self._graphs), name))
        return self._graphs[-1]

    @property
    def first(self) -> GraphRecord:
        """Subgraph 0, which is all that TFLite Metadata describes."""
        return self._graphs[0].record

    def serialize(self, metadata: bytes = b"") -> bytes:
        return pack_model([graph.record for graph in self._graphs], metadata)


def _record(
    shape: Sequence[int], dtype: DTypeLike, scale: float | np.ndarray | None
) -> TensorRecord:
    scales = () if scale is None else tuple(np.ravel(scale).tolist())
    return TensorRecord(tuple(map(int, shape)), np.dtype(dtype).name, scales)
