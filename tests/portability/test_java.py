"""The Android library's own code, on the JVM with a 32 MB heap and a real LiteRT."""

import pytest
from shared_cases import MODELS, REFUSED

from benchmarks.java import in_java

pytestmark = pytest.mark.usefixtures("tools")


@pytest.mark.parametrize("name", MODELS)
def test_java_answers_as_python_does(name, subject):
    model = subject(name)
    cases = model.cases(300)
    model.check(cases, in_java("score", model.path, cases), 1e-5)


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_file_is_refused(name, refused):
    with pytest.raises(RuntimeError) as failure:
        in_java("score", refused[name], [])
    [line] = [line for line in str(failure.value).splitlines() if "IOException: Cannot" in line]
    assert f"{name}.tflite" in line and REFUSED[name][1] in line


def test_an_aspect_model_asks_for_its_aspect(subject):
    with pytest.raises(RuntimeError, match=r"Call classify\(text, aspect\)"):
        in_java("score", subject("stored-aspect").path, [("好", None)])


def test_a_million_calls_leak_nothing(subject):
    """The smallest allocation, 32 bytes, would add 32 MB."""
    texts = [""] * 98 + ["很好", "很好" * 20]
    [soaked] = in_java("soak", subject("stored-sentence").path, [(text, None) for text in texts])
    assert soaked["calls"] == 1_000_000
    assert soaked["grown_bytes"] < 8_000_000
