import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tfsent
from tfsent.runtime import windows
from tfsent.runtime.mentions import VARIANTS, is_mentioned, mentions, term_key
from tfsent.text.folding import fold_table, is_han

RELEASED = Path(__file__).parents[1] / "fixtures" / "format1"


@pytest.mark.parametrize(
    ("text", "term", "found"),
    [
        ("BATTERIES die, a battery!", "Battery", ["BATTERIES", "battery"]),
        ("one dish, two knives", "dishes", ["dish"]),
        ("one dish, two knives", "knife", ["knives"]),
        ("movies, shoes, tomatoes, buses", "movie, shoe, tomato, bus", None),
        ("two glasses of wine", "glass of wine", ["glasses of wine"]),
        ("😀房間很大", "房间", ["房間"]),
        ("这个WiFi很快", "ｗｉ－ｆｉ", ["WiFi"]),
        ("the Cafe\u0301's menus", "café menu", ["Cafe\u0301's menus"]),
        ("an iPhone13", "iphone", ["iPhone"]),
        ("the price of steak", "rice", []),
        ("no plane, no wine", "nose", []),
        ("a plane, a suite", "plan", []),
        ("没电，池子", "电池", []),
        ("anything", " ", []),
    ],
)
def test_mentions(text, term, found):
    expected = [text] if found is None else found
    assert [text[start:end] for start, end in mentions(text, term)] == expected
    assert is_mentioned(text, term) == bool(expected)


@given(st.text(), st.text())
def test_a_term_is_found_in_any_text_that_holds_it(before, term):
    assert is_mentioned(f"{before} ({term})", term) == bool(term_key(term))


def test_the_table_of_scripts_is_the_tokenizer_s():
    stored = json.loads(VARIANTS.read_bytes())
    pairs = dict(zip(stored["traditional"], stored["simplified"], strict=True))
    assert pairs == {char: to for char, to in fold_table().items() if is_han(char)}


@given(st.lists(st.integers(0, 700), min_size=2, max_size=8))
def test_every_mention_is_whole_in_some_window(gaps):
    text = "電池".join("。" * gap for gap in gaps)
    starts = windows.cut_at(text, "电池", 512)
    assert len(starts) < len(gaps)
    for first, end in mentions(text, "电池"):
        assert any(start <= first and end <= start + 512 for start in starts)


@pytest.mark.parametrize(
    ("folder", "text", "held", "absent"),
    [("aspect", "螢幕很好", "萤幕", "电池"), ("albert", "Great Dishes", "dish", "service")],
)
def test_a_released_model_says_not_mentioned_and_keeps_its_scores(folder, text, held, absent):
    model = tfsent.load(RELEASED / folder / "model.tflite")
    judged, missing = model.predict(text, [held, absent], threshold=0)
    assert judged.label in model.labels
    assert (missing.label, missing.labels) == ("not mentioned", [])
    assert list(missing.scores.values()) == model.probabilities([text], [absent])[0].tolist()
