import re
from html import escape

import numpy as np
import pytest

from tfsent.data import Dataset
from tfsent.reporting.report import LONGEST_SHOWN, MOST_MISTAKES, write_report
from tfsent.reporting.report_spans import write_span_report
from tfsent.runtime.decoding import decoder_for
from tfsent.runtime.influence import Influence
from tfsent.tasks.metrics import score
from tfsent.tasks.span_metrics import score_spans


@pytest.fixture
def report(tmp_path):
    """The page for texts of the first class, given the probability of the second."""

    def page(
        texts, wrongness, labels=("negative", "positive"), aspects=None, explain=lambda *_: []
    ):
        data = Dataset(texts, labels, np.eye(2)[[0] * len(texts)], aspects=aspects)
        probabilities = np.array([[1 - share, share] for share in wrongness])
        scored = score(data, labels, probabilities), data, decoder_for(labels), probabilities
        write_report(tmp_path / "report.html", {"Model": "<m>.tflite"}, *scored, explain)
        return (tmp_path / "report.html").read_text(encoding="utf-8")

    return page


def test_mistakes_come_most_confident_first(report):
    page = report(["甲", "乙", "丙", "丁"], [0.6, 0.1, 0.95, 0.8])
    assert re.findall("[甲乙丙丁]", page) == ["丙", "丁", "甲"]
    assert "<dt>Accuracy</dt><dd>25.0%</dd>" in page
    assert page.count("<circle") == 4
    assert "<td>0.9</td><td>50.0%</td><td>50.0%</td>" in page and "&lt;m&gt;.tflite" in page


def test_words_are_shaded_by_code_point(report):
    found = [Influence("很好", 1, 3, 4.0), Influence("😀", 0, 1, -2.0), Influence("吗", 3, 4, 0.1)]
    page = report(["😀很好吗"], [0.9], explain=lambda *_: found)
    assert re.search(
        '"against" style="--push:0.50"[^>]*>😀</span><span class="toward"[^>]*>很好</span>吗', page
    )


@pytest.mark.parametrize(
    "explain", [lambda *_: [], lambda text, _: [Influence(text, 0, len(text), 1.0)]]
)
def test_text_labels_and_aspects_stay_text(report, explain):
    text, aspect, labels = "<script>$mistakes</script>", "<img src=x>", ("<u>", '"><a>')
    page = report([text], [0.9], labels, [aspect], explain)
    for given in (text, aspect, *labels):
        assert escape(given) in page and given not in page


def test_the_page_loads_nothing(report):
    assert not re.search(r"<script|<link|src=|href=|url\(|@import", report(["好"], [0.9]))


def test_long_lists_and_texts_are_cut_and_say_so(report):
    page = report(["长" * (LONGEST_SHOWN + 7)] * 50, [0.9] * 50)
    assert page.count("<li>") == MOST_MISTAKES
    assert f"{MOST_MISTAKES} of 50" in page and "7 more characters" in page


def test_a_perfect_score_says_so(report):
    assert "no mistakes" in report(["差"], [0.1])


@pytest.mark.parametrize(("classes", "matrix", "pairs"), [(3, 1, 0), (12, 1, 1), (40, 0, 1)])
def test_many_classes_get_their_most_confused_pairs(tmp_path, classes, matrix, pairs):
    labels = tuple(f"class {number}" for number in range(classes))
    data = Dataset(["a"] * 4, labels, np.eye(classes)[[2, 2, 2, 2]])
    probabilities = np.eye(classes)[[0, 1, 1, 2]]
    scored = score(data, labels, probabilities), data, decoder_for(labels), probabilities
    write_report(tmp_path / "report.html", {}, *scored, lambda *_: [])
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.count("Confusion matrix") == matrix
    assert page.count("<tbody><tr><td>class 2</td><td>class 1</td><td>2</td><td>50%") == pairs


def test_a_span_report_sorts_mistakes_into_kinds(tmp_path, finder):
    texts = ["😀[tea]+", "[tea]-", "[hot tea]+", "[<u>]+ tea", "[a]+ tea"]
    spans = [((text.index("tea"), text.index("tea") + 3, 2),) for text in texts]
    data, found = Dataset.of_spans(texts, finder.labels, spans), finder.find(texts)
    evaluation = score_spans(data, finder.labels, found)
    write_span_report(tmp_path / "report.html", {"Model": "m.tflite"}, evaluation, data, found)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    kinds = re.findall(r"<td>(wrong \w+|not marked|missed)</td><td>(\d)", page)
    assert kinds == [
        ("wrong label", "1"),
        ("wrong edges", "1"),
        ("not marked", "2"),
        ("missed", "2"),
    ]
    assert "<dt>F1</dt><dd>20.0%</dd>" in page and "4 of 4 texts" in page
    assert '[<mark class="red differs">hot tea <small>positive</small></mark>]' in page
    assert "&lt;u&gt;" in page and "<u>" not in page and "😀" not in page
