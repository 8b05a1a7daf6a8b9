"""The contract of docs/model-file.md, read with LiteRT and NumPy alone."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter

from tfsent.runtime.contract import FORMAT

BUNDLED = Path(__file__).parents[2] / "tfsent" / "bundled" / "model.tflite"
TEXTS = ["房间很干净，但是隔音太差", "👍🏽", "", "ＧＯＯＤ 𠮷", "服务很好。" * 40]


def codepoints(text, length):
    return np.array([*map(ord, text), *[0] * (length - len(text))], np.int32)


@pytest.fixture(params=["bundled", "trained"])
def path(request):
    return BUNDLED if request.param == "bundled" else request.getfixturevalue("int8_file")


def test_litert_alone_gets_what_the_command_prints_from_every_signature(path):
    interpreter = Interpreter(str(path))
    stored = interpreter.get_signature_runner("info")(unused=np.zeros(1, np.int32))["json"]
    info = json.loads(stored.tobytes())
    assert (info["format"], info["task"], info["lengths"][-1]) == (FORMAT, "sentence", 512)
    command = [sys.executable, "-m", "tfsent", "predict", "--json", "-m", path, *TEXTS]
    printed = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    for text, line in zip(TEXTS, printed, strict=True):
        expected = [json.loads(line)["scores"][label] for label in info["labels"]]
        for length in (n for n in info["lengths"] if n >= len(text)):
            run = interpreter.get_signature_runner(f"text_{length}")
            answer = run(codepoints=codepoints(text, length))["probabilities"]
            np.testing.assert_allclose(answer, expected, atol=1e-5)


def test_subgraph_zero_is_the_longest_signature_and_survives_any_numbers(path):
    interpreter = Interpreter(str(path))
    interpreter.allocate_tensors()
    (source,), (result,) = interpreter.get_input_details(), interpreter.get_output_details()
    assert (source["name"], source["shape"].tolist()) == ("codepoints", [512])
    garbage = np.random.default_rng(0).integers(-(2**31), 2**31, 512).astype(np.int32)
    for values in (garbage, garbage % 128, codepoints("z" * 512, 512)):
        interpreter.set_tensor(source["index"], values)
        interpreter.invoke()
        assert interpreter.get_tensor(result["index"]).sum() == pytest.approx(1, abs=1e-5)


def test_ops_are_builtin_and_keep_no_state(path):
    model = schema.ModelT.InitFromPackedBuf(path.read_bytes())
    codes = {code.builtinCode for code in model.operatorCodes}
    assert not codes & {schema.BuiltinOperator.CUSTOM, schema.BuiltinOperator.VAR_HANDLE}
    assert not any(tensor.isVariable for graph in model.subgraphs for tensor in graph.tensors)


def test_every_matrix_is_int8_and_as_sparse_as_asked(int8_file):
    model = schema.ModelT.InitFromPackedBuf(int8_file.read_bytes())
    zeros = {}
    for graph in model.subgraphs:
        for op in graph.operators:
            code = model.operatorCodes[op.opcodeIndex].builtinCode
            if code in (schema.BuiltinOperator.FULLY_CONNECTED, schema.BuiltinOperator.CONV_2D):
                weights = graph.tensors[op.inputs[1]]
                assert weights.type == schema.TensorType.INT8 and weights.buffer
        for tensor in graph.tensors:
            if tensor.buffer and tensor.type == schema.TensorType.INT8:
                zeros[tensor.name.decode()] = np.mean(model.buffers[tensor.buffer].data == 0)
    layers = {"embedding", "phrases", "recurrence", "gate", "query", "conv_3", "hidden"}
    assert {name.split("/")[0] for name in zeros} == {
        *layers,
        "classifier",
        "linear",
        "linear_grams",
    }
    assert all(
        0.39 <= zeros[f"{name}/kernel" if name != "embedding" else name] <= 0.45 for name in layers
    ), zeros
    assert min(zeros.values()) >= 0.39
