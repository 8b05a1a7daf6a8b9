"""Runs the signatures of a `.tflite` with as little Python in the way as possible."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from tfsent.quiet import quiet_stderr

_INT32 = np.dtype(np.int32)
Runner = Callable[..., list[np.ndarray]]


def pack(texts: Sequence[str], length: int, rows: int) -> np.ndarray:
    """int32[rows, length] of zero-padded code points. A longer text is cut."""
    packed = np.zeros(rows, f"U{length}")
    packed[: len(texts)] = texts
    return packed.view(np.int32).reshape(rows, length)


def pack_one(text: str, length: int) -> np.ndarray:
    return np.frombuffer(np.array(text, _text_type(length)), _INT32)


@cache
def _text_type(length: int) -> np.dtype:
    return np.dtype(f"U{length}")


class Engine:
    """One interpreter, for one thread at a time."""

    def __init__(self, content: bytes) -> None:
        with quiet_stderr():  # XNNPACK announces itself here.
            self._interpreter = Interpreter(model_content=content, num_threads=1)
            self._interpreter.allocate_tensors()
        self.signatures = self._interpreter._get_full_signature_list()
        self._runners: dict[str, Runner] = {}

    def runner(self, name: str) -> Runner:
        """A function from a signature's inputs to its outputs, each in the file's order."""
        if name not in self._runners:
            self._runners[name] = runner = self._bind(name)
            # The native side reads the model's bytes in place, and only this keeps them alive.
            vars(runner)["interpreter"] = self._interpreter
        return self._runners[name]

    def _bind(self, name: str) -> Runner:
        # The public signature runner resizes and reallocates on every call, which takes
        # longer than the model itself. These are the calls that it ends in.
        native = self._interpreter._interpreter
        subgraph = native.GetSubgraphIndexFromSignature(name)
        native.AllocateTensors(subgraph)
        inputs, outputs = (
            sorted(self.signatures[name][side].values()) for side in ("inputs", "outputs")
        )
        write, invoke, read = native.SetTensor, native.Invoke, native.GetTensor

        def run(*arrays: np.ndarray) -> list[np.ndarray]:
            for index, array in zip(inputs, arrays):  # noqa: B905
                write(index, array, subgraph)
            invoke(subgraph)
            return [read(index, subgraph) for index in outputs]

        def run_one(array: np.ndarray) -> list[np.ndarray]:
            write(source, array, subgraph)
            invoke(subgraph)
            return [read(result, subgraph)]

        # Two loops are a twentieth of the time that a short text takes.
        source, result = inputs[0], outputs[0] if outputs else None
        return run_one if len(inputs) == len(outputs) == 1 else run
