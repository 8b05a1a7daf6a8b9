import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import tfsent
from tfsent import TfsentError
from tfsent.api.convert import written
from tfsent.converters import export as exporting
from tfsent.converters.export import export
from tfsent.reporting.parity import compare

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format1"


def damaged(run):
    """As if the converter had read the labels the wrong way round."""
    names = run.weights.keys() & {"classifier/kernel", "linear/embeddings"}
    wrong = {name: run.weights[name][:, ::-1] for name in names}
    return replace(run, weights=run.weights | wrong)


@pytest.mark.parametrize("flags", [{}, {"float16": True}, {"int8": True}], ids=str)
def test_a_damaged_model_is_caught_and_the_old_file_stays(trained, tmp_path, monkeypatch, flags):
    path = tmp_path / "model.tflite"
    result = tfsent.convert(trained, path, **flags)
    assert result.parity.agreement == 1 and result.size == path.stat().st_size
    good = path.read_bytes()
    monkeypatch.setattr(exporting, "export", lambda run, *rest: export(damaged(run), *rest))
    with pytest.raises(TfsentError, match="does not answer as Keras does"):
        tfsent.convert(trained, path, **flags)
    assert path.read_bytes() == good and list(tmp_path.iterdir()) == [path]


def test_verify_takes_any_text_and_tells_another_model(trained, int8_file, tmp_path):
    (texts := tmp_path / "texts.txt").write_text("房间很好\n外卖太烂了\n手机真不错\n", "utf-8")
    parity = tfsent.verify(trained.path, int8_file, texts)
    assert (parity.passed, parity.texts, parity.keras_accuracy) == (True, 3, None)
    assert not tfsent.verify(damaged(trained), int8_file).passed


def test_the_verify_command_fails_on_another_model(trained, cli, tmp_path):
    (tmp_path / "other.tflite").write_bytes(export(damaged(trained), "int8"))
    result = cli("verify", trained.path, "other.tflite")
    assert result.returncode == 1 and "does not answer as" in result.stderr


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
    assert compare(keras, tflite, "int8", np.eye(3, dtype=bool)[classes]).passed == passes


def test_the_float32_rule():
    keras = np.array([[0.2, 0.8]])
    assert compare(keras, keras + [9e-5, -9e-5], "float32").passed
    assert not compare(keras, keras + [2e-4, -2e-4], "float32").passed
    assert not compare(keras, keras * np.nan, "int8").passed


def test_the_same_labels_do_not_excuse_other_probabilities():
    keras = np.tile([0.2, 0.8], (50, 1))
    assert compare(keras, keras + [0.029, -0.029], "int8").passed
    assert not compare(keras, keras + [0.031, -0.031], "int8").passed


def test_a_budget_depends_on_the_run_alone_and_verifying_it_trains_nothing(tmp_path, monkeypatch):
    from tfsent.training.trainer import Trainer

    monkeypatch.delattr(Trainer, "fit")
    result = tfsent.convert(None, tmp_path / "a.tflite", int8=True, max_size="500KB")
    assert 480_000 < result.size <= 500_000
    assert result.budget["dev_accuracy"][1] > result.budget["dev_accuracy"][0] - 0.06
    answers = tfsent.load(result.path).predict(["不错", "失望", "👍", "terrible"])
    assert [each.label for each in answers] == ["positive", "negative", "positive", "negative"]
    moved = shutil.copytree(tfsent.load_run().path, tmp_path / "run")
    assert tfsent.verify(moved, result.path).passed


@pytest.mark.parametrize("stored", [False, True], ids=["today's", "format 1"])
def test_the_floor_that_a_refusal_states_is_true(trained, tmp_path, stored):
    run = tfsent.load_run(FORMAT_1 / "sentence" / "run") if stored else trained
    with pytest.raises(TfsentError, match="cannot shrink below") as refusal:
        tfsent.convert(run, tmp_path / "a.tflite", int8=True, max_size="1KB")
    floor = int(re.search(r"below (\d+) KB", str(refusal.value))[1])
    with pytest.raises(TfsentError, match=f"below {floor} KB"):
        tfsent.convert(run, tmp_path / "a.tflite", int8=True, max_size=f"{floor - 2}KB")
    first, second = (written(run, "int8", f"{floor}KB", None)[1] for _ in range(2))
    assert first == second and len(first) <= 1000 * floor


def test_a_shrunk_file_of_format_1_opens_and_verify_says_why_it_cannot_check():
    content = (FORMAT_1 / "sentence" / "model.tflite").read_bytes()
    model = tfsent.Classifier(content.replace(b'"max_size":0', b'"max_size":9'))
    with pytest.raises(TfsentError, match="shrunk by an earlier tfsent"):
        tfsent.verify(FORMAT_1 / "sentence" / "run", model)


@pytest.mark.parametrize(
    ("language", "kept", "lost"), [("zh", "太差了", "terrible"), ("en", "terrible", "太差了")]
)
def test_a_language_leaves_the_other_out(bundled, tmp_path, language, kept, lost):
    result = tfsent.convert(None, tmp_path / "one.tflite", int8=True, language=language)
    model = tfsent.load(result.path)
    assert result.size <= 1_000_000 and tfsent.verify(None, model).passed
    assert model.predict(kept).scores == pytest.approx(bundled.predict(kept).scores, abs=0.02)
    assert model.predict(lost).scores == model.predict("").scores


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"max_size": "big"}, "such as"),
        ({"language": "en"}, "knows no word"),
        ({"language": "fr"}, "zh or en"),
    ],
)
def test_an_impossible_request(trained, tmp_path, flags, message):
    with pytest.raises(TfsentError, match=message):
        tfsent.convert(trained, tmp_path / "model.tflite", int8=True, **flags)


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
    assert len(bundled.content) <= 2_000_000


def test_convert_does_not_write_over_its_run(trained):
    with pytest.raises(TfsentError, match="input"):
        tfsent.convert(trained.path, trained.path / "run.json")
