"""Runs the signatures of a `.tflite` with as little Python in the way as possible."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from tfsent.quiet import quiet_stderr

_INT32 = np.dtype(np.int32)
type Runner = Callable[..., list[np.ndarray]]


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
        self.signatures = self._interpreter.get_signature_list()
        self._runners: dict[str, Runner] = {}
        self._has_shortcut: bool | None = None

    def runner(self, name: str) -> Runner:
        """A function from a signature's inputs to its outputs, each in the file's order."""
        if name not in self._runners:
            self._runners[name] = runner = self._bind(name)
            # The native side reads the model's bytes in place, and only this keeps them alive.
            vars(runner)["interpreter"] = self._interpreter
        return self._runners[name]

    def _bind(self, name: str) -> Runner:
        if self._has_shortcut is None:
            self._has_shortcut = self._try_shortcut("info" if "info" in self.signatures else name)
        return self._shortcut(name) if self._has_shortcut else self._public(name)

    def _public(self, name: str) -> Runner:
        call = self._interpreter.get_signature_runner(name)
        inputs, outputs = _in_order(call.get_input_details()), _in_order(call.get_output_details())

        def run(*arrays: np.ndarray) -> list[np.ndarray]:
            results = call(**dict(zip(inputs, arrays, strict=True)))
            return [results[output] for output in outputs]

        return run

    def _try_shortcut(self, name: str) -> bool:
        """Whether this LiteRT still has the private calls, as they were."""
        inputs = _in_order(self._interpreter.get_signature_runner(name).get_input_details())
        try:
            self._shortcut(name)(*(np.zeros(x["shape"], x["dtype"]) for x in inputs.values()))
        except (AttributeError, TypeError, LookupError):
            return False
        return True

    def _shortcut(self, name: str) -> Runner:
        # The public signature runner resizes and reallocates on every call, which takes
        # longer than the model itself. These are the private calls that it ends in.
        native = self._interpreter._interpreter
        subgraph = native.GetSubgraphIndexFromSignature(name)
        native.AllocateTensors(subgraph)
        tensors = native.GetSignatureDefs()[name]
        inputs, outputs = (sorted(tensors[side].values()) for side in ("inputs", "outputs"))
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


def _in_order(details: dict[str, Any]) -> dict[str, Any]:
    return dict(sorted(details.items(), key=lambda item: item[1]["index"]))
