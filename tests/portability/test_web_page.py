"""web/index.html in Chromium, served from the repository as the docs say."""

from pathlib import Path

import pytest
from shared_cases import format_2

from benchmarks.browser import in_chromium

TEXT = "房间很差，非常失望"
MARKUP = ["<img src=x>", "<b>good</b>"]


@pytest.fixture(scope="module")
def shown(tools, subject, refused, tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    (folder / "markup.tflite").write_bytes(format_2(labels=MARKUP))
    files = {
        "damaged": refused["flipped-weight"],
        "markup": folder / "markup.tflite",
        "multi-label": subject("any-of-two").path,
        "sentence": subject("format-2").path,
        "aspect": subject("stored-aspect").path,
    }
    script = Path(__file__).with_name("drive_page.mjs")
    return in_chromium(script, files=files, scratch=folder / "mine.tflite", text=TEXT)


@pytest.mark.parametrize(
    ("step", "name", "aspect"),
    [
        ("typed", "bundled", None),
        ("refused", "bundled", None),
        ("pasted", "bundled", None),
        ("multi-label", "any-of-two", None),
        ("sentence", "format-2", None),
        ("aspect named", "stored-aspect", "房间"),
    ],
)
def test_the_page_shows_what_python_answers(step, name, aspect, shown, subject):
    model, scores = subject(name), shown[step]["scores"]
    assert scores == pytest.approx(model.scores(TEXT, aspect), abs=0.03)
    assert shown[step]["status"].startswith(", ".join(model.verdict(scores)[1]) + ", in ")


def test_a_refused_file_does_not_look_loaded(shown):
    assert "Did not open flipped-weight.tflite. The model is damaged" in shown["refused"]["error"]
    assert shown["refused"]["model"] == shown["opened"]["model"] == "the bundled model"
    assert (shown["sentence"]["model"], shown["sentence"]["error"]) == ("mine.tflite", "")


def test_the_same_file_can_be_chosen_again(shown):
    """A browser reports no change for the file that its field already holds."""
    assert shown["sentence"]["chosenFiles"] == 0


@pytest.mark.parametrize(
    ("step", "status"), [("blank", "Type some text."), ("aspect", "Name an aspect.")]
)
def test_missing_input_gets_no_verdict(step, status, shown):
    assert (shown[step]["status"], shown[step]["scores"]) == (status, {})


def test_unknown_text_is_unsure(shown):
    assert shown["unknown"]["status"].startswith("unsure")


def test_typing_does_not_wait_for_a_huge_paste(shown):
    assert shown["pasted"]["pasteWasUnanswered"]


def test_labels_stay_text(shown):
    assert list(shown["markup"]["scores"]) == MARKUP


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("no packages", "Run npm install"),
        ("no wasm", "LiteRT.js did not start"),
        ("no model", "Cannot fetch the model"),
        ("no server", "needs a server"),
    ],
)
def test_a_failed_start_names_its_cause(step, cause, shown):
    assert cause in shown[step]["error"]
