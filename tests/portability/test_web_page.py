"""web/index.html in Chromium, served from the repository as the docs say."""

from pathlib import Path

import pytest
from shared_cases import format_2

from benchmarks.browser import in_chromium

TEXT = "房间很差，非常失望"
MARKED = "😀<b>房间很好</b>，Food- and 房间很好\n"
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
        "tagger": subject("word-tagger").path,
    }
    script = Path(__file__).with_name("drive_page.mjs")
    return in_chromium(
        script, files=files, scratch=folder / "mine.tflite", text=TEXT, marked=MARKED
    )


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


@pytest.mark.parametrize(
    ("step", "name", "text"),
    [
        ("example", "bundled-aspects", "Great food, slow service"),
        ("own tagger", "word-tagger", MARKED),
    ],
)
def test_the_page_marks_what_python_finds(step, name, text, shown, subject):
    terms = [[term.term, term.label] for term in subject(name).reference.find(text)]
    assert terms and shown[step]["marks"] == terms
    assert shown[step]["copy"] == text + "\n"


def test_a_model_that_finds_terms_leaves_the_other_in_place(shown):
    page = shown["own tagger"]
    assert (page["finder"], page["model"]) == ("word-tagger.tflite", "mine.tflite")
    assert page["listed"] == ["房间 positive ×2", "Food negative"]


def test_blank_text_keeps_no_marks(shown):
    assert shown["blank"]["marks"] == shown["blank"]["listed"] == []


def test_an_absent_aspect_is_not_mentioned(shown):
    assert (shown["aspect absent"]["status"], shown["aspect absent"]["scores"]) == (
        "not mentioned",
        {},
    )


def test_a_paste_past_the_limit_is_refused(shown):
    assert "this field takes 50,000" in shown["too long"]["error"]
    assert shown["too long"]["text"] == TEXT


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
