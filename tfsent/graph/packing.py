"""Packs graphs into a TFLite flatbuffer, storing whatever repeats only once."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

_BUFFER_ALIGNMENT = 16  # Kernels read weights in place.
_LAST_SHORT_OPCODE = 127


@dataclass(frozen=True)
class TensorRecord:
    shape: tuple[int, ...]
    dtype: str
    scales: tuple[float, ...] = ()
    content: bytes = b""
    name: str = ""


@dataclass(frozen=True)
class OpRecord:
    name: str
    version: int
    inputs: tuple[int, ...]
    outputs: tuple[int, ...]
    options: Any


@dataclass
class GraphRecord:
    signature: str = ""
    tensors: list[TensorRecord] = field(default_factory=list)
    ops: list[OpRecord] = field(default_factory=list)
    inputs: list[int] = field(default_factory=list)
    outputs: list[int] = field(default_factory=list)

    def live_ops(self) -> list[OpRecord]:
        """XNNPACK in LiteRT 1.x crashes on an op whose result nothing reads."""
        needed, live = set(self.outputs), []
        for op in reversed(self.ops):
            if needed.intersection(op.outputs):
                needed.update(op.inputs)
                live.append(op)
        return live[::-1]


def pack_model(graphs: Sequence[GraphRecord], metadata: bytes = b"") -> bytes:
    return _Packer().model(graphs, metadata)


def vector_of_tables(builder: flatbuffers.Builder, offsets: Sequence[int]) -> int:
    builder.StartVector(4, len(offsets), 4)
    for offset in reversed(offsets):
        builder.PrependUOffsetTRelative(offset)
    return builder.EndVector()


class _Packer:
    def __init__(self) -> None:
        self._builder = flatbuffers.Builder(2**20)
        self._offsets: dict[Hashable, int] = {}
        self._buffers: dict[bytes, int] = {b"": 0}
        self._opcodes: dict[tuple[str, int], int] = {}

    def model(self, graphs: Sequence[GraphRecord], metadata: bytes) -> bytes:
        subgraphs = self._tables(map(self._graph, graphs))
        signatures = [(index, graph) for index, graph in enumerate(graphs) if graph.signature]
        root = self._table(
            "Model",
            Version=3,
            Description=self._string("tfsent"),
            Subgraphs=subgraphs,
            SignatureDefs=self._tables(self._signature(*each) for each in signatures),
            OperatorCodes=self._tables(self._opcode(*each) for each in self._opcodes),
            Metadata=self._tables([self._metadata(metadata)]) if metadata else 0,
            Buffers=self._tables(map(self._buffer, self._buffers)),
        )
        self._builder.Finish(root, file_identifier=b"TFL3")
        return bytes(self._builder.Output())

    def _graph(self, graph: GraphRecord) -> int:
        return self._table(
            "SubGraph",
            Name=self._string(graph.signature),
            Tensors=self._tables(map(self._tensor, graph.tensors)),
            Operators=self._tables(map(self._op, graph.live_ops())),
            Inputs=self._numbers(graph.inputs),
            Outputs=self._numbers(graph.outputs),
        )

    def _tensor(self, tensor: TensorRecord) -> int:
        quantization = tensor.scales and self._table(
            "QuantizationParameters",
            Scale=self._numbers(tensor.scales, "<f4"),
            ZeroPoint=self._numbers([0] * len(tensor.scales), "<i8"),
        )
        return self._table(
            "Tensor",
            Shape=self._numbers(tensor.shape),
            Buffer=self._buffer_index(tensor.content),
            Name=self._string(tensor.name),
            Quantization=quantization or 0,
            Type=getattr(schema.TensorType, tensor.dtype.upper()),
        )

    def _op(self, op: OpRecord) -> int:
        options = {}
        if op.options is not None:
            kind = type(op.options).__name__.removesuffix("T")
            key = (kind, repr(vars(op.options)))
            options["BuiltinOptions"] = self._once(key, lambda: op.options.Pack(self._builder))
            options["BuiltinOptionsType"] = getattr(schema.BuiltinOptions, kind)
        return self._table(
            "Operator",
            OpcodeIndex=self._opcodes.setdefault((op.name, op.version), len(self._opcodes)),
            Inputs=self._numbers(op.inputs),
            Outputs=self._numbers(op.outputs),
            **options,
        )

    def _opcode(self, name: str, version: int) -> int:
        code = getattr(schema.BuiltinOperator, name)
        short = min(code, _LAST_SHORT_OPCODE)
        return self._table(
            "OperatorCode", BuiltinCode=code, Version=version, DeprecatedBuiltinCode=short
        )

    def _signature(self, index: int, graph: GraphRecord) -> int:
        def entry(tensor: int) -> int:
            name = self._string(graph.tensors[tensor].name)
            return self._table("TensorMap", Name=name, TensorIndex=tensor)

        return self._table(
            "SignatureDef",
            SignatureKey=self._string(graph.signature),
            SubgraphIndex=index,
            Inputs=self._tables(map(entry, graph.inputs)),
            Outputs=self._tables(map(entry, graph.outputs)),
        )

    def _metadata(self, content: bytes) -> int:
        name = self._string("TFLITE_METADATA")
        return self._table("Metadata", Name=name, Buffer=self._buffer_index(content))

    def _buffer_index(self, content: bytes) -> int:
        return self._buffers.setdefault(content, len(self._buffers))

    def _buffer(self, content: bytes) -> int:
        if not content:
            return self._table("Buffer")
        self._builder.Prep(_BUFFER_ALIGNMENT, len(content))
        return self._table("Buffer", Data=self._builder.CreateByteVector(content))

    def _table(self, kind: str, **fields: int) -> int:
        """Fields are numbers or offsets. One that is 0 is left out."""

        def write() -> int:
            getattr(schema, f"{kind}Start")(self._builder)
            for name, value in fields.items():
                getattr(schema, f"{kind}Add{name}")(self._builder, value)
            return getattr(schema, f"{kind}End")(self._builder)

        return self._once((kind, *fields.items()), write)

    def _tables(self, offsets: Iterable[int]) -> int:
        return vector_of_tables(self._builder, list(offsets))

    def _numbers(self, values: Sequence[float], dtype: str = "<i4") -> int:
        array = np.array(values, dtype)
        return self._once((dtype, *values), lambda: self._builder.CreateNumpyVector(array))

    def _string(self, text: str) -> int:
        return self._builder.CreateSharedString(text) if text else 0

    def _once(self, key: Hashable, write: Callable[[], int]) -> int:
        if key not in self._offsets:
            self._offsets[key] = write()
        return self._offsets[key]
