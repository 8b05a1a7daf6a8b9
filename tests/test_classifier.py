import multiprocessing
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
from tfsent.data import read_texts
from tfsent.api.profile import SAMPLE
from tfsent.runtime import windows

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
    assert tfsent.load(int8_file).predict("ꙮ").scores == {"negative": 0.5, "positive": 0.5}


@pytest.mark.parametrize("repeats", [3, 20, 100, 50_000])
def test_a_complaint_at_the_end_counts(bundled, repeats):
    assert bundled.predict(FILLER * repeats).label == "neutral"
    assert bundled.predict(FILLER * repeats + "服务太差了，非常失望！").label == "negative"


@given(st.integers(0, 5000))
def test_windows_cover_the_text_and_overlap(length):
    text = "".join(map(chr, range(0x4E00, 0x4E00 + length)))
    pieces = windows.cut(text)
    assert set("".join(pieces)) == set(text) and max(map(len, pieces)) <= 512
    assert all(len(set(a) & set(b)) >= 32 for a, b in zip(pieces, pieces[1:], strict=False))


def test_windows_combine_by_odds_and_filler_has_no_say():
    rows = np.array([[0.8, 0.1, 0.1], [0.2, 0.3, 0.5], *[[0.1, 0.6, 0.3]] * 999], np.float32)
    assert windows.combine(rows, LABELS) == pytest.approx((4 * rows[0] + rows[1]) / 5, abs=1e-5)
    assert windows.combine(rows[2:], LABELS) == pytest.approx(rows[2], abs=1e-5)


def test_threads_and_processes_share_one_classifier(bundled):
    texts = read_texts(SAMPLE)
    expected = [bundled.predict(text) for text in texts]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(bundled.predict, texts * 4)) == expected * 4
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(bundled.predict, texts[0]).result() == expected[0]
    assert pickle.loads(pickle.dumps(bundled)).predict(texts[1]) == expected[1]


def test_the_bundled_model_reads_the_kinds_that_trip_other_tools(bundled):
    cases = Path(__file__).parents[1] / "scripts" / "bundled" / "cases.csv"
    assert tfsent.evaluate(cases, bundled).accuracy >= 0.9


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
        tfsent.Classifier(bundled.content.replace(b"info\0", b"main\0"))
    with pytest.raises(TfsentError, match="format 2.*Upgrade"):
        tfsent.Classifier(bundled.content.replace(b'"format":1', b'"format":2'))


def test_notebook_tables_keep_text_as_text(bundled):
    page = bundled.predict(["<script>好</script>"])._repr_html_()
    assert "&lt;script&gt;" in page and "<script>" not in page
