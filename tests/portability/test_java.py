"""The Android library's own code, on the JVM with a 32 MB heap and a real LiteRT."""

import json
import subprocess
from pathlib import Path

import pytest

import tfsent

pytestmark = pytest.mark.usefixtures("tools")
JAVA = Path(__file__).parents[2] / "android_demo" / "jvm" / "java.sh"


def java(path, cases):
    lines = "".join(json.dumps(case) + "\n" for case in cases)
    command = [JAVA, "org.tfsent.jvm.Main", "score", path]
    return subprocess.run(command, input=lines, capture_output=True, encoding="utf-8", check=False)


@pytest.mark.parametrize("name", ["bundled", "aspect-int8", "albert-int8"])
def test_java_answers_as_python_does(name, model_file, cases_for):
    model = tfsent.load(model_file(name))
    cases = cases_for(model, 300)
    aspect = "好" if model.info.aspect_length else None
    cases += [(text, aspect) for text in ("好\0差", "\ud83d好", "很好😀，不行。" * 30_000)]
    done = java(model_file(name), cases)
    assert done.returncode == 0, done.stderr
    for case, line in zip(cases, done.stdout.splitlines(), strict=True):
        answer, expected = json.loads(line), model.predict(*case)
        assert answer["scores"] == pytest.approx(expected.scores, abs=1e-5), case
        assert answer["label"] == expected.label


def test_an_aspect_model_asks_for_its_aspect(model_file):
    assert "Call classify(text, aspect)" in java(model_file("aspect-int8"), [("好", None)]).stderr


def test_a_newer_format_is_refused(model_file, tmp_path):
    path = tmp_path / "newer.tflite"
    path.write_bytes(model_file("bundled").read_bytes().replace(b'"format":1', b'"format":2'))
    assert "newer than this library" in java(path, []).stderr
