"""What is inside a model file, read from its flatbuffer."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from typing import Any
from zipfile import ZipFile, is_zipfile

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

STAGE_PREFIX = "stage:"
"""Names the tensor with which a part of the network ends, for `profile`."""
_OP_NAMES = {code: name for name, code in vars(schema.BuiltinOperator).items() if name.isupper()}
_WEIGHT_TYPES = {
    schema.TensorType.INT8: "int8",
    schema.TensorType.FLOAT16: "float16",
    schema.TensorType.INT16: "float16",  # An embedding, in the 16 bits that old runtimes gather.
    schema.TensorType.FLOAT32: "float32",
}


@dataclass(frozen=True)
class Anatomy:
    signatures: list[str]
    ops: dict[str, int]
    weights: dict[str, int]
    """How many values the matrices and embeddings hold, by type."""
    sparsity: float


def dissect(content: bytes) -> Anatomy:
    model = schema.ModelT.InitFromPackedBuf(content)
    ops = Counter(_op_name(model, op) for graph in model.subgraphs for op in graph.operators)
    stored = {
        tensor.buffer: model.buffers[tensor.buffer].data.view(_WEIGHT_TYPES[tensor.type])
        for graph in model.subgraphs
        for tensor in graph.tensors
        if _is_weight(tensor)
    }
    weights: Counter[str] = Counter()
    for values in stored.values():
        weights[values.dtype.name] += values.size
    return Anatomy(
        [signature.signatureKey.decode() for signature in model.signatureDefs],
        dict(ops.most_common()),
        dict(weights),
        1 - sum(map(np.count_nonzero, stored.values())) / max(1, weights.total()),
    )


def stages(content: bytes, signature: str) -> Iterator[tuple[str, bytes]]:
    """For each part of a signature in turn, a file in which the signature stops after it."""
    model = schema.ModelT.InitFromPackedBuf(content)
    (entry,) = (each for each in model.signatureDefs if each.signatureKey == signature.encode())
    graph = model.subgraphs[entry.subgraphIndex]
    operators = graph.operators
    ends = {
        "tokenizer": next(n for n, op in enumerate(operators) if _uses_weights(model, graph, op))
    }
    for count, op in enumerate(operators, 1):
        name = (graph.tensors[op.outputs[0]].name or b"").decode()
        if name.startswith(STAGE_PREFIX):
            ends[name.removeprefix(STAGE_PREFIX)] = count
    ends["rest of the network" if len(ends) > 1 else "network"] = len(operators)

    entry.outputs, archive = [], _archive(content)
    for name, count in ends.items():
        graph.operators = operators[:count]
        made = {index for op in graph.operators for index in op.outputs}
        graph.outputs = sorted(made - {index for op in graph.operators for index in op.inputs})
        builder = flatbuffers.Builder(len(content))
        builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
        yield name, bytes(builder.Output()) + archive


def _archive(content: bytes) -> bytes:
    """The files after the flatbuffer, without which a file of one graph does not open."""
    if not is_zipfile(BytesIO(content)):
        return b""
    return content[ZipFile(BytesIO(content)).infolist()[0].header_offset :]


def _uses_weights(model: Any, graph: Any, op: Any) -> bool:
    """Itself, or in a subgraph that it runs."""
    if called := {"WHILE": "bodySubgraphIndex", "IF": "thenSubgraphIndex"}.get(_op_name(model, op)):
        inner = model.subgraphs[getattr(op.builtinOptions, called)]
        return any(_uses_weights(model, inner, each) for each in inner.operators)
    return any(_is_weight(graph.tensors[index]) for index in op.inputs if index >= 0)


def _op_name(model: Any, op: Any) -> str:
    return _OP_NAMES[model.operatorCodes[op.opcodeIndex].builtinCode]


def _is_weight(tensor: Any) -> bool:
    """Of the constants, only matrices and embeddings have names."""
    return bool(tensor.buffer and tensor.name and tensor.type in _WEIGHT_TYPES)
