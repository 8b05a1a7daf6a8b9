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


def test_a_file_of_one_graph_is_refused_by_name(subject):
    with pytest.raises(RuntimeError, match="Convert it without --length"):
        in_java("score", subject("one-graph").path, [])


def test_an_unknown_category_is_refused(subject):
    with pytest.raises(RuntimeError, match=r"It knows: \[Food, 房间"):
        in_java("score", subject("categories").path, [("好", "price")])


@pytest.mark.parametrize(("name", "aspect"), [("linear", None), ("word-tagger", "房间")])
def test_a_million_calls_leak_nothing(name, aspect, subject):
    """The smallest allocation, 32 bytes, would add 32 MB."""
    cases = [("房间很好", None)] * 98 + [("房间很好", aspect), ("房间很好" * 10, None)]
    [soaked] = in_java("soak", subject(name).path, cases)
    assert soaked["calls"] == 1_000_000
    assert soaked["grown_bytes"] < 8_000_000
