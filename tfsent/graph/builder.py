"""Subgraphs, tensors and signatures, packed into a TFLite flatbuffer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from numpy.typing import DTypeLike

# The op version that first took a given first-input type, where it is not 1.
_VERSIONS = {
    ("GATHER", "int8"): 2,
    ("GATHER", "int16"): 4,
    ("DEQUANTIZE", "int8"): 2,
    ("DEQUANTIZE", "float16"): 3,
}
_BUFFER_ALIGNMENT = 16
_LAST_SHORT_OPCODE = 127


@dataclass(frozen=True, eq=False)
class Tensor:
    graph: "Graph"
    index: int
    shape: tuple[int, ...]
    dtype: np.dtype
    scale: float | np.ndarray | None = None
    """What one step of an int8 tensor stands for: one value, or one per row."""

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

    def __init__(self, model: "ModelBuilder", index: int) -> None:
        self.model = model
        self.index = index
        self.table = schema.SubGraphT()
        self.table.tensors, self.table.operators = [], []
        self.table.inputs, self.table.outputs = [], []
        self.inputs: dict[str, Tensor] = {}
        self.outputs: dict[str, Tensor] = {}
        self._constants: dict[tuple[Any, ...], Tensor] = {}

    def tensor(
        self, shape: Sequence[int], dtype: DTypeLike, scale: float | np.ndarray | None = None
    ) -> Tensor:
        table = schema.TensorT()
        table.shape = [int(size) for size in shape]
        table.type = getattr(schema.TensorType, np.dtype(dtype).name.upper())
        if scale is not None:
            table.quantization = schema.QuantizationParametersT()
            table.quantization.scale = np.atleast_1d(scale).astype(np.float32)
            table.quantization.zeroPoint = np.zeros(np.size(scale), np.int64)
        self.table.tensors.append(table)
        return Tensor(self, len(self.table.tensors) - 1, tuple(table.shape), np.dtype(dtype), scale)

    def input(self, name: str, shape: Sequence[int], dtype: DTypeLike) -> Tensor:
        tensor = self.inputs[name] = self.named(self.tensor(shape, dtype), name)
        self.table.inputs.append(tensor.index)
        return tensor

    def output(self, name: str, tensor: Tensor) -> None:
        self.outputs[name] = self.named(tensor, name)
        self.table.outputs.append(tensor.index)

    def named(self, tensor: Tensor, name: str) -> Tensor:
        """Most tensors go unnamed, since names would be a third of a graph's bytes."""
        self.table.tensors[tensor.index].name = name or None
        return tensor

    def constant(
        self, value: Any, dtype: DTypeLike | None = None, scale: float | np.ndarray | None = None
    ) -> Tensor:
        array = np.asarray(value, dtype, order="C")
        buffer = self.model.buffer(array)
        key = (buffer, array.shape, array.dtype, np.asarray(scale, np.float32).tobytes())
        if key not in self._constants:
            tensor = self._constants[key] = self.tensor(array.shape, array.dtype, scale)
            self.table.tensors[tensor.index].buffer = buffer
        return self._constants[key]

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
        operator = schema.OperatorT()
        operator.opcodeIndex = self.model.opcode(name, _VERSIONS.get((name, first), version))
        operator.inputs = [-1 if tensor is None else tensor.index for tensor in inputs]
        operator.outputs = [tensor.index for tensor in outputs]
        if table is not None:
            operator.builtinOptionsType = getattr(schema.BuiltinOptions, type(table).__name__[:-1])
            operator.builtinOptions = table
        self.table.operators.append(operator)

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


class _AlignedBuffer(schema.BufferT):
    """Kernels read weights in place, so each buffer must start on an aligned address."""

    def __init__(self, content: bytes) -> None:
        super().__init__()
        self.content = content

    def Pack(self, builder: flatbuffers.Builder) -> int:
        if self.content:
            builder.Prep(_BUFFER_ALIGNMENT, len(self.content))
            data = builder.CreateByteVector(self.content)
        schema.BufferStart(builder)
        if self.content:
            schema.BufferAddData(builder, data)
        return schema.BufferEnd(builder)


class ModelBuilder:
    """A model file in the making. Equal constants are stored once, whichever graph uses them."""

    def __init__(self) -> None:
        self._graphs: list[Graph] = []
        self._signatures: dict[str, Graph] = {}
        self._buffers: dict[bytes, int] = {b"": 0}
        self._opcodes: dict[tuple[str, int], int] = {}

    def graph(self) -> Graph:
        self._graphs.append(Graph(self, len(self._graphs)))
        return self._graphs[-1]

    def signature(self, name: str) -> Graph:
        """A new graph that callers can run by name. The first one is subgraph 0."""
        graph = self._signatures[name] = self.graph()
        graph.table.name = name
        return graph

    def buffer(self, array: np.ndarray) -> int:
        return self._buffers.setdefault(array.tobytes(), len(self._buffers))

    def opcode(self, name: str, version: int) -> int:
        return self._opcodes.setdefault((name, version), len(self._opcodes))

    def serialize(self) -> bytes:
        model = schema.ModelT()
        model.version = 3
        model.description = "tfsent"
        model.subgraphs = [graph.table for graph in self._graphs]
        model.buffers = [_AlignedBuffer(content) for content in self._buffers]
        model.operatorCodes = [_operator_code(*opcode) for opcode in self._opcodes]
        model.signatureDefs = [_signature_def(*item) for item in self._signatures.items()]
        builder = flatbuffers.Builder(sum(map(len, self._buffers)) + 2**20)
        builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
        return bytes(builder.Output())


def _operator_code(name: str, version: int) -> Any:
    code = schema.OperatorCodeT()
    code.builtinCode = getattr(schema.BuiltinOperator, name)
    code.deprecatedBuiltinCode = min(code.builtinCode, _LAST_SHORT_OPCODE)
    code.version = version
    return code


def _signature_def(name: str, graph: Graph) -> Any:
    def entry(item: tuple[str, Tensor]) -> Any:
        mapping = schema.TensorMapT()
        mapping.name, mapping.tensorIndex = item[0], item[1].index
        return mapping

    signature = schema.SignatureDefT()
    signature.signatureKey = name
    signature.subgraphIndex = graph.index
    signature.inputs = list(map(entry, graph.inputs.items()))
    signature.outputs = list(map(entry, graph.outputs.items()))
    return signature
