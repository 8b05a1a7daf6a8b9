from dataclasses import replace

import numpy as np
import pytest

import tfsent
from tfsent import TfsentError
from tfsent.converters import budget
from tfsent.converters.export import export
from tfsent.reporting.parity import compare


def damaged(run):
    """As if the converter had read a filter the wrong way round."""
    wrong = {
        name: run.weights[name][::-1]
        for name in ("conv_2/kernel", "gru/kernel", "char_dense/kernel")
    }
    return replace(run, weights=run.weights | wrong)


@pytest.mark.parametrize("flags", [{}, {"float16": True}, {"int8": True}], ids=str)
def test_a_damaged_model_is_caught_and_the_old_file_stays(trained, tmp_path, monkeypatch, flags):
    path = tmp_path / "model.tflite"
    result = tfsent.convert(trained, path, **flags)
    assert result.parity.agreement == 1 and result.size == path.stat().st_size
    good = path.read_bytes()
    monkeypatch.setattr(budget, "export", lambda run, *rest: export(damaged(run), *rest))
    with pytest.raises(TfsentError, match="does not answer as Keras does"):
        tfsent.convert(trained, path, **flags)
    assert path.read_bytes() == good and list(tmp_path.iterdir()) == [path]


def test_verify_takes_any_text_and_tells_another_model(trained, int8_file, tmp_path):
    (texts := tmp_path / "texts.txt").write_text("房间很好\n外卖太烂了\n手机真不错\n", "utf-8")
    parity = tfsent.verify(trained.path, int8_file, texts)
    assert (parity.passed, parity.texts, parity.keras_accuracy) == (True, 3, None)
    assert not tfsent.verify(damaged(trained), int8_file).passed


@pytest.mark.parametrize(
    ("count", "flips", "harmful", "passes"),
    [
        (2000, 20, 6, True),
        (2000, 21, 0, False),
        (2000, 7, 7, False),
        (50, 1, 1, True),
        (50, 2, 2, False),
    ],
)
def test_the_int8_rule(count, flips, harmful, passes):
    keras = np.tile([0.45, 0.55, 0], (count, 1))
    tflite, classes = keras.copy(), np.ones(count, int)
    tflite[:flips] = 0.55, 0.45, 0
    classes[harmful:flips] = 2
    assert compare(keras, tflite, "int8", classes).passed == passes


def test_the_float32_rule():
    keras = np.array([[0.2, 0.8]])
    assert compare(keras, keras + [9e-5, -9e-5], "float32").passed
    assert not compare(keras, keras + [2e-4, -2e-4], "float32").passed
    assert not compare(keras, keras * np.nan, "int8").passed


def test_a_budget_drops_units_if_it_must_and_still_verifies(trained, tmp_path):
    path = tmp_path / "small.tflite"
    limit = len(export(trained, "int8", lean=True)) - 25_000
    result = tfsent.convert(trained.path, path, int8=True, max_size=f"{limit / 1000}KB")
    assert path.stat().st_size <= limit
    assert result.budget["units"][1] < 64 and result.budget["dev_accuracy"][1] >= 0.95
    assert tfsent.verify(trained.path, path).passed


def test_a_budget_keeps_the_useful_rows_of_the_bundled_lexicon():
    small = budget._shrunk(tfsent.load_run(), "int8", 500_000)
    assert 490_000 < len(export(small, "int8", lean=True)) <= 500_000
    assert small.recipe.hidden == tfsent.load_run().recipe.hidden
    assert {"不", "不错", "失望", "👍"} <= set(small.encoder.lexicon.ids)


@pytest.mark.parametrize(("size", "message"), [("1KB", "cannot shrink below"), ("big", "such as")])
def test_an_impossible_budget(trained, tmp_path, size, message):
    with pytest.raises(TfsentError, match=message):
        tfsent.convert(trained, tmp_path / "model.tflite", int8=True, max_size=size)


def test_the_file_holds_no_training_text_or_path(trained, int8_file, reviews, reviews_file):
    content = int8_file.read_bytes()
    for private in (
        reviews[0][0],
        trained.dev.texts[0],
        reviews_file.name,
        trained.path.parent.name,
    ):
        assert not any(
            private.encode(code) in content for code in ("utf-8", "utf-16-le", "utf-32-le")
        )


def test_the_bundled_file_is_the_bundled_run(bundled):
    assert export(tfsent.load_run(), "int8") == bundled.content
    assert len(bundled.content) <= 1_300_000


def test_convert_does_not_write_over_its_run(trained):
    with pytest.raises(TfsentError, match="input"):
        tfsent.convert(trained.path, trained.path / "run.json")
