import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from span_files import word_tagger

import tfsent
from tfsent import TfsentError
from tfsent.runtime.terms import find_in_windows


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return tfsent.load(
        word_tagger(tmp_path_factory.mktemp("spans") / "a.tflite", batches={"16": 2})
    )


def brief(terms):
    return [(each.term, each.start, each.label) for each in terms]


def test_places_are_code_points_of_the_text_as_given(model):
    terms = model.find("😀 房间好，我们又换了一个房间差")
    assert brief(terms) == [("房间", 2, "positive"), ("房间", 13, "negative")]
    assert list(terms[0].as_dict()) == ["term", "start", "end", "label", "scores"]
    assert terms[0].scores["positive"] > 0.9 and model.find("") == []


def test_a_list_answers_as_its_texts_do(model):
    texts = ["Food +", "", "Service - and " * 9, "屏幕差", "nothing"] * 100
    assert model.find(iter(texts)) == [model.find(text) for text in texts]
    assert model.find([]) == []
    with pytest.raises(TfsentError, match="Text 1 is None"):
        model.find(["a", None])


@given(st.lists(st.tuples(st.sampled_from(["Food+", "电池差", "Food"]), st.integers(8, 70))))
def test_windows_give_each_term_once_with_its_verdict(model, parts):
    text = "".join(said + "." * gap for said, gap in parts)
    labels = {"+": "positive", "差": "negative", ".": "neutral"}
    expected = [(x[1], x.start(), labels[x[2]]) for x in re.finditer("(Food|电池)(.)", text)]
    assert brief(model.find(text)) == expected


def test_windows_that_disagree_give_no_overlap():
    def tag(pieces):
        first, second = np.zeros((2, 16), np.int32)
        first[10], second[1] = 15, 5
        return [(ends, np.ones((16, 1))) for ends in (first, second)]

    (terms,) = find_in_windows(tag, ["any"], ["x" * 28], 16)
    assert [(each.start, each.end) for each in terms] == [(10, 15)]


def test_a_named_aspect_is_judged_at_all_its_mentions(model):
    text = "电池" + "。" * 200 + "電池好" + "。" * 9 + "tea -"
    answers = model.predict(text, ["电池", "Teas", "屏幕"])
    assert [each.label for each in answers] == ["positive", "negative", "not mentioned"]
    # Inside a longer term, it has that term's label, which the sign here is too far to give.
    assert model.predict("Ser ice   -", "ice").label == "neutral"
    assert model.predict("ser ice   -", "ice").label == "negative"


def test_each_kind_of_model_says_what_it_is_for(model, bundled):
    with pytest.raises(TfsentError, match="tfsent aspects"):
        model.predict("Food +")
    with pytest.raises(TfsentError, match="finds no terms"):
        bundled.find("Food +")
    with pytest.raises(TfsentError, match="No bundled model"):
        tfsent.load(task="aspect")
