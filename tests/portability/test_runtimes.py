"""Every signature of every kind of file, on old runtimes and on ARM64, against this runtime."""

import ast
import functools
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter
from shared_cases import sample

import tfsent
from benchmarks.java import JAVA
from tfsent.converters.export import export
from tfsent.converters.flat import Flat
from tfsent.families.tagger.training import bundled_run
from tfsent.runtime.engine import pack

REPLAY = Path(__file__).with_name("replay.py")
INT8 = ["bundled", "aspect-int8", "albert-int8", "tagger-int8", "encoder-int8"]
FLOAT = [f"{run}-float{bits}" for run in ("sentence", "aspect", "albert") for bits in (16, 32)]
FLOAT += ["tagger-float16", "encoder-float16"]
# The folders that .ci/portability.sh fills, by the TensorFlow Lite release that they hold.
RELEASES = {"2.12": "tflite-2.12", "2.20": "litert-1.4"}


def calls_for(path):
    """Each signature once, on real text. Batches and lengths get different texts."""
    interpreter, calls = Interpreter(str(path)), []
    texts = iter(row["text"] + " The food was great. " for row in sample() * 9)
    for signature in interpreter.get_signature_list():
        inputs = {}
        for name, detail in interpreter.get_signature_runner(signature).get_input_details().items():
            shape = detail["shape"]
            rows = ["".join(next(texts) for _ in range(3)) for _ in range(int(np.prod(shape[:-1])))]
            inputs[name] = np.array(rows, f"U{shape[-1]}").view(np.int32).reshape(shape).tolist()
        calls.append((signature, inputs))
    return calls


def replay(path, calls, folder=None):
    python, package = [sys.executable], "ai_edge_litert"
    # Fresh memory is filled with junk, so that a runtime which reads any crashes every time.
    environment = os.environ | {"MALLOC_PERTURB_": "85"}
    if folder:
        # -S leaves out the system's packages, so the runtime has only NumPy beside it.
        own = folder / "python" / "bin" / "python"
        python = [own if own.exists() else "/usr/bin/python3.11", "-S"]
        environment["PYTHONPATH"] = str(folder)
        package = "tflite_runtime" if "tflite" in folder.name else package
        assert (folder / package).is_dir()
    if folder and folder.name.startswith("arm64"):
        root = folder.with_name("arm64")
        emulator = ["qemu-aarch64-static", "-cpu", "cortex-a76", "-L", root]
        python = [*emulator, root / "usr" / "bin" / "python3.11", "-S"]
    request = json.dumps([str(path), calls]).encode()
    output = subprocess.check_output([*python, REPLAY, package], input=request, env=environment)
    return json.loads(output)


@pytest.fixture(scope="module")
def path_of(subject, encoder_run, tmp_path_factory):
    runs = {"tagger": bundled_run(), "encoder": encoder_run}

    @functools.cache
    def make(name):
        run, _, precision = name.partition("-")
        if run not in runs:
            return subject(name).path
        path = tmp_path_factory.mktemp(name) / "model.tflite"
        path.write_bytes(export(runs[run], precision, lean=True))
        return path

    return make


@pytest.fixture(scope="module")
def check(tools, path_of):
    references = {}

    def compare(name, runtime):
        path = path_of(name)
        if name not in references:
            calls = calls_for(path)
            references[name] = calls, replay(path, calls)
        calls, expected = references[name]
        # Each runtime rounds int8 activations its own way, and at worst is 0.03 from Keras.
        tolerance, differences = 0.05 if name in INT8 else 1e-4, []
        answers = replay(path, calls, tools / runtime)
        for (signature, _), here, there in zip(calls, expected, answers, strict=True):
            for output, values in here.items():
                np.testing.assert_allclose(there[output], values, atol=tolerance, err_msg=signature)
                if output == "probabilities":
                    differences += np.abs(np.subtract(there[output], values)).ravel().tolist()
        assert np.mean(differences) < tolerance / 10

    return compare


@pytest.mark.parametrize("name", INT8 + FLOAT)
def test_a_file_runs_on_the_oldest_runtime_that_it_claims(check, name, path_of):
    check(name, RELEASES[tfsent.load(path_of(name)).info.min_runtime])


@pytest.mark.parametrize("name", INT8 + FLOAT)
def test_a_file_runs_on_the_last_series_of_litert_1(check, name):
    check(name, "litert-1.4")


@pytest.mark.parametrize("name", INT8)
def test_a_file_runs_on_arm64(check, name):
    check(name, "arm64-litert-1.4")


@pytest.mark.parametrize("name", ["sentence-float16", "sentence-float32"])
def test_a_float_file_runs_on_an_old_arm64_runtime(check, name):
    """That wheel crashes in its own int8 kernel: see docs/platforms.md."""
    check(name, "arm64-tflite-2.14")


@pytest.mark.parametrize("name", [name for name in FLOAT if "16" in name])
def test_a_float16_file_runs_on_the_series_that_misreads_a_float32_bias(check, name):
    check(name, "litert-1.2")


@pytest.mark.parametrize(
    ("runtime", "precision"),
    [("tflite-2.12", "int8"), ("tflite-2.12", "float16"), ("litert-1.2", "float16")],
)
def test_a_fixed_length_file_runs_with_no_signatures(runtime, precision, tools, bundled, tmp_path):
    """As Flutter and React Native call it."""
    path, texts = tmp_path / "flat.tflite", [row["text"][:64] for row in sample()[::50]]
    path.write_bytes(export(tfsent.load_run(), precision, flat=Flat(64)))
    calls = [(None, {"codepoints": pack([text], 64, 1).tolist()}) for text in texts]
    scores = [answer["probabilities"][0] for answer in replay(path, calls, tools / runtime)]
    np.testing.assert_allclose(scores, bundled.probabilities(texts), atol=0.05)


@pytest.mark.parametrize("runtime", RELEASES.values())
@pytest.mark.parametrize("name", ["bundled", "stored-albert"])
def test_old_runtimes_take_the_java_librarys_views(name, runtime, tools, subject, tmp_path):
    """On Android, each signature reaches the runtime as the first graph of a model of its own."""
    path, view = subject(name).path, tmp_path / "view.tflite"
    shortest = f"text_{subject(name).reference.info.lengths[0]}"
    # Only there does a view round differently from its signature.
    tolerance = 0.01 if (name, runtime) == ("bundled", "tflite-2.12") else 0
    for signature, inputs in calls_for(path):
        if signature in ("info", shortest):
            subprocess.run([JAVA, "org.tfsent.ViewWriter", path, signature, view], check=True)
            (expected,) = replay(path, [(signature, inputs)], tools / runtime)
            (answer,) = replay(view, [(None, inputs)], tools / runtime)
            assert answer.keys() == expected.keys()
            for output, values in expected.items():
                np.testing.assert_allclose(answer[output], values, rtol=0, atol=tolerance)


def test_the_documented_python_lines_answer_as_tfsent_does(subject):
    page = (Path(__file__).parents[2] / "docs" / "platforms.md").read_text(encoding="utf-8")
    lines = page.split("```python")[1].split("```")[0]
    printed = subprocess.check_output(
        [sys.executable, "-c", lines], cwd=subject("bundled").path.parent, text=True
    )
    assert ast.literal_eval(printed) == pytest.approx(tfsent.load().predict("房间很干净").scores)
