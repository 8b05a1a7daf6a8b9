"""Weight matrices in the file: how they are stored, multiplied and looked up."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from ai_edge_litert import schema_py_generated as schema

from tfsent.graph import ops
from tfsent.graph.builder import Graph, Tensor, options

Precision = Literal["float32", "float16", "int8"]
INT8_STEPS, _INT16_STEPS = 127, 32_767
_RELU = schema.ActivationFunctionType.RELU
_ASYMMETRIC_HYBRID_VERSION, _HYBRID_CONVOLUTION_VERSION = 9, 2


@dataclass(frozen=True)
class Matrix:
    """[outputs, inputs] for a product, or [ids, size] for an embedding, as stored."""

    name: str
    values: np.ndarray
    scale: float | np.ndarray | None = None

    @classmethod
    def store(cls, name: str, values: np.ndarray, precision: Precision) -> "Matrix":
        """Int8 is symmetric with one scale a matrix, which the oldest runtimes can load."""
        if precision != "int8":
            return cls(name, values.astype(precision))
        scale = float(np.abs(values).max() or 1) / INT8_STEPS
        return cls(name, np.rint(values / scale).astype(np.int8), scale)

    @cached_property
    def gatherable(self) -> "Matrix":
        """Runtimes before 2.20 cannot gather float16, so those rows take the same room as int16."""
        if self.values.dtype != np.float16:
            return self
        scale = float(np.abs(self.values).max() or 1) / _INT16_STEPS
        return Matrix(self.name, np.rint(self.values.astype("f") / scale).astype(np.int16), scale)

    def tensor(self, graph: Graph) -> Tensor:
        return graph.named(graph.constant(self.values, scale=self.scale), self.name)

    def operand(self, graph: Graph) -> Tensor:
        """As a product takes it. Int8 has kernels of its own, and float16 has none."""
        stored = self.tensor(graph)
        return stored if stored.dtype == np.int8 else to_float(stored)

    def bias(self, graph: Graph, values: np.ndarray) -> Tensor:
        """LiteRT 1.1 to 1.3 read a bias as float16 if its matrix is, and answer NaN otherwise."""
        is_half = self.values.dtype == np.float16
        return to_float(graph.constant(values, np.float16 if is_half else np.float32))


def to_float(x: Tensor) -> Tensor:
    return x if x.dtype == np.float32 else x.graph.op("DEQUANTIZE", [x], x.shape, np.float32)


def embed(table: Matrix, ids: Tensor) -> Tensor:
    return to_float(ops.gather(table.gatherable.tensor(ids.graph), ids))


def dense(x: Tensor, matrix: Matrix, bias: np.ndarray | None = None, relu: bool = False) -> Tensor:
    """`x @ matrix.T + bias` as [rows, outputs]; the leading axes of `x` are flattened.

    With int8 weights the kernel quantizes each row of `x` by itself, so rows never interact.
    """
    graph, hybrid = x.graph, matrix.values.dtype == np.int8
    outputs, inputs = matrix.values.shape
    weights = matrix.operand(graph)
    offsets = matrix.bias(graph, np.zeros(outputs) if bias is None else bias)
    table = options(
        "FullyConnected",
        asymmetricQuantizeInputs=hybrid,
        fusedActivationFunction=_RELU if relu else schema.ActivationFunctionType.NONE,
    )
    rows = ops.reshape(x, -1, inputs)
    return graph.op(
        "FULLY_CONNECTED",
        [rows, weights, offsets],
        [rows.shape[0], outputs],
        np.float32,
        table,
        version=_ASYMMETRIC_HYBRID_VERSION if hybrid else 1,
    )


def convolve(x: Tensor, matrix: Matrix, bias: np.ndarray) -> Tensor:
    """The ReLU of `matrix` times each run of neighbours in `x`: [texts, 1, positions, size].

    With int8 weights the kernel quantizes each text by itself, so texts never interact.
    """
    graph, (texts, _, positions, size) = x.graph, x.shape
    filters = replace(matrix, values=matrix.values.reshape(len(bias), 1, -1, size))
    table = options(
        "Conv2D",
        padding=schema.Padding.VALID,
        strideW=1,
        strideH=1,
        fusedActivationFunction=_RELU,
    )
    return graph.op(
        "CONV_2D",
        [x, filters.operand(graph), matrix.bias(graph, bias)],
        [texts, 1, positions - filters.values.shape[2] + 1, len(bias)],
        np.float32,
        table,
        version=_HYBRID_CONVOLUTION_VERSION if matrix.values.dtype == np.int8 else 1,
    )
