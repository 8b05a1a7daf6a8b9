import multiprocessing
import os
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tfsent
from tfsent import TfsentError
from tfsent.api.profile import SAMPLE
from tfsent.data import read_texts
from tfsent.runtime import engine, windows
from tfsent.runtime.checksum import sealed
from tfsent.runtime.decoding import decoder_for

LABELS = ("negative", "neutral", "positive")
FILLER = "我们上午九点从车站出发，沿着大路往东走。"
ANY_TEXT = st.text(
    st.sampled_from("很好差不是 a1，。😡\0") | st.characters(categories=None), max_size=700
)


@given(st.lists(ANY_TEXT, min_size=1, max_size=4), st.randoms())
def test_batch_and_call_order_change_nothing(bundled, texts, random):
    singly = {text: list(bundled.predict(text).scores.values()) for text in texts}
    shuffled = random.sample(texts * 17, 17 * len(texts))
    together = bundled.probabilities(shuffled)
    np.testing.assert_allclose(together.sum(axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(together, [singly[text] for text in shuffled], atol=1e-5)


@pytest.mark.parametrize(
    "text", ["", " \n\t", "\0\0", "\x01\x1b", "\ud800", "𠮷𠮷", "ꙮꙮ", "。。。"]
)
def test_text_with_nothing_known_gets_no_verdict(bundled, text):
    assert bundled.predict(text).label == "neutral"


def test_a_model_without_neutral_is_undecided_on_nothing(int8_file):
    answer = tfsent.load(int8_file).predict("ꙮ!")
    assert (answer.label, answer.labels) == ("unsure", [])
    assert answer.scores == {"negative": 0.5, "positive": 0.5}


@pytest.mark.parametrize(
    "text",
    [
        "この店の料理はあまり美味しくなかったです",
        "Das Zimmer war leider schmutzig und laut",
        "La nourriture était vraiment excellente",
        "Очень плохой сервис",
    ],
)
def test_a_language_that_it_cannot_read_gets_no_verdict(bundled, text):
    assert bundled.predict(text).scores == pytest.approx(bundled.predict("").scores)


def test_below_a_threshold_the_answer_is_unsure(bundled):
    answer = bundled.predict("还可以吧")
    top = max(answer.scores.values())
    assert bundled.predict(answer.text, threshold=top - 1e-4) == answer
    (doubted,) = bundled.predict([answer.text], threshold=top + 1e-4)
    assert (doubted.label, doubted.scores) == ("unsure", answer.scores)
    with pytest.raises(TfsentError, match="from 0 to 1"):
        bundled.predict("好", threshold=80)


def test_an_explanation_has_signs_and_places(bundled):
    text = "😀 The room was clean, but the service was terrible"
    answer = bundled.predict(text, explain=True)
    assert all(text[each.start : each.end] == each.text for each in answer.explanation)
    assert (answer.label, answer.explanation[0].text) == ("negative", "terrible")
    assert (
        {each.text: each.weight for each in answer.explanation}["😀"]
        < 0
        < answer.explanation[0].weight
    )
    last = bundled.predict(FILLER * 400 + "服务太差了", explain=True).explanation[0]
    assert "差" in last.text and last.start > 400 * len(FILLER)


def test_removing_the_top_word_moves_the_answer_more_than_removing_another(bundled):
    moves = []
    for answer in bundled.predict(read_texts(SAMPLE)[::5], explain=True):
        toward = [each for each in answer.explanation if each.weight > 0]
        if toward and (others := [each for each in answer.explanation if each is not toward[0]]):
            shorter = [answer.text[: x.start] + answer.text[x.end :] for x in (toward[0], *others)]
            lost = [
                answer.scores[answer.label] - x.scores[answer.label]
                for x in bundled.predict(shorter)
            ]
            moves.append((lost[0], np.mean(lost[1:])))
    top, other = np.mean(moves, axis=0)
    assert len(moves) > 80 and top > 0.15 and top > 4 * other


def test_a_renamed_private_call_costs_only_speed(bundled, monkeypatch):
    expected = bundled.predict(["很好", "awful"] * 20)
    monkeypatch.setattr(engine.Engine, "_shortcut", lambda self, name: self._interpreter._renamed)
    assert tfsent.load().predict(["很好", "awful"] * 20) == expected


def test_loading_leaves_standard_error_alone_while_another_thread_lives(monkeypatch):
    with monkeypatch.context() as patch, ThreadPoolExecutor(1) as pool:
        patch.delattr(os, "dup2")
        assert pool.submit(tfsent.load).result().labels == tfsent.load().labels == LABELS


@given(st.data())
def test_any_one_flipped_bit_is_refused(bundled, data):
    size, content = len(bundled.content), bytearray(bundled.content)
    at = data.draw(st.integers(0, size - 1) | st.integers(size - 40, size - 1) | st.integers(0, 99))
    content[at] ^= 1 << data.draw(st.integers(0, 7))
    with pytest.raises(TfsentError, match="checksum"):
        tfsent.Classifier(bytes(content))


@pytest.mark.parametrize("repeats", [3, 20, 100, 50_000])
def test_a_complaint_at_the_end_counts(bundled, repeats):
    assert bundled.predict(FILLER * repeats).label == "neutral"
    assert bundled.predict(FILLER * repeats + "服务太差了，非常失望！").label == "negative"


@pytest.mark.parametrize(
    "sentence", ["他早上八点出门，坐地铁到了公司。", "We took the train and walked to the office. "]
)
@pytest.mark.parametrize("repeats", [1, 10, 100])
def test_length_alone_is_no_verdict(bundled, sentence, repeats):
    assert bundled.predict(sentence * repeats).label == "neutral"


@given(st.integers(0, 5000))
def test_windows_cover_the_text_and_overlap(length):
    text = "".join(map(chr, range(0x4E00, 0x4E00 + length)))
    pieces = windows.cut(text)
    assert set("".join(pieces)) == set(text) and max(map(len, pieces)) <= 512
    assert all(len(set(a) & set(b)) >= 32 for a, b in zip(pieces, pieces[1:], strict=False))


def test_windows_combine_by_odds_and_filler_has_no_say():
    rows = np.array([[0.8, 0.1, 0.1], [0.2, 0.3, 0.5], *[[0.1, 0.6, 0.3]] * 999], np.float32)
    assert decoder_for(LABELS).combine(rows) == pytest.approx((4 * rows[0] + rows[1]) / 5, abs=1e-5)
    assert decoder_for(LABELS).combine(rows[2:]) == pytest.approx(rows[2], abs=1e-5)
    assert decoder_for(LABELS, (), 0.7).combine(rows) == pytest.approx(rows[0], abs=1e-5)
    assert decoder_for(LABELS, (), 0.9).combine(rows) == pytest.approx(rows[2], abs=1e-5)
    assert decoder_for(LABELS, (), 0.9).combine(rows[:3]).argmax() == 0


def test_threads_and_processes_share_one_classifier(bundled):
    texts = read_texts(SAMPLE)
    expected = [bundled.predict(text) for text in texts]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(bundled.predict, texts * 4)) == expected * 4
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(bundled.predict, texts[0]).result() == expected[0]
    assert pickle.loads(pickle.dumps(bundled)).predict(texts[1]) == expected[1]


def test_the_bundled_model_has_learnt_the_cases_that_guided_its_lessons(bundled):
    cases = Path(__file__).parents[2] / "scripts" / "bundled" / "cases.csv"
    assert tfsent.evaluate(cases, bundled).accuracy >= 0.85


@pytest.mark.parametrize("given", [None, 7, b"bytes", ["很好", float("nan")]])
def test_refuses_what_is_not_text(bundled, given):
    with pytest.raises(TfsentError, match="string"):
        bundled.predict(given)
    with pytest.raises(TfsentError, match="string"):
        bundled.probabilities(given)


def test_a_series_is_read_in_its_own_order(bundled):
    texts = ["非常满意", "太差了"]
    series = pd.Series(texts, index=[1, 0])
    assert np.array_equal(bundled.probabilities(series), bundled.probabilities(texts))


def test_a_sentence_model_refuses_an_aspect(bundled):
    with pytest.raises(TfsentError, match="takes no aspect"):
        bundled.predict("很好", aspect="服务")


@pytest.mark.parametrize("kept", [0, 7, 1000, 600_000, -1000, -8])
def test_refuses_a_truncated_file(bundled, kept):
    with pytest.raises(TfsentError, match="not a whole tfsent model"):
        tfsent.Classifier(bundled.content[:kept])


def test_refuses_a_foreign_file_and_a_newer_format(bundled):
    with pytest.raises(TfsentError, match="another tool"):
        tfsent.Classifier(sealed(bundled.content[:-12].replace(b"info\0", b"main\0")))
    with pytest.raises(TfsentError, match="format 9.*Upgrade"):
        tfsent.Classifier(sealed(bundled.content[:-12].replace(b'"format":3', b'"format":9')))


def test_notebook_tables_keep_text_as_text(bundled):
    page = bundled.predict(["<script>好</script>"])._repr_html_()
    assert "&lt;script&gt;" in page and "<script>" not in page
