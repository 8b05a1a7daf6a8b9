import csv

import pytest
from runtime.span_files import word_tagger
from test_cli import HEAVY, lines_of

import tfsent
from tfsent import ReadOptions, TfsentError

MARKED = """<sentences><sentence><text>旧屏幕差，我们后来换了新的屏幕好</text><aspectTerms>
<aspectTerm term="屏幕" polarity="negative" from="1" to="3"/>
<aspectTerm term="屏幕" polarity="positive" from="13" to="15"/></aspectTerms></sentence>
<sentence><text>Food truck +</text><aspectTerms>
<aspectTerm term="Food truck" polarity="neutral" from="0" to="10"/>
<aspectTerm term="price" polarity="neutral"/></aspectTerms></sentence></sentences>"""


@pytest.fixture
def model(tmp_path):
    (tmp_path / "marked.xml").write_text(MARKED, "utf-8")
    return word_tagger(tmp_path / "model.tflite")


def test_aspects_prints_a_line_a_term(cli, model):
    result = cli("aspects", "-m", model, "Food +\x1b", "nothing", without=HEAVY)
    assert result.stdout == "positive\t0.946\tFood\t0:4\tFood +\\x1b\nnone\t\t\t\tnothing\n"


def test_a_file_keeps_its_rows_and_the_result_reads_back(cli, model, tmp_path):
    rows = "id,text\n1,=Food + and then 电池差\n2,We went on Monday.\n"
    (tmp_path / "in.csv").write_text(rows, "utf-8")
    for name in ("out.csv", "out.jsonl"):
        assert cli("aspects", "-m", model, "-i", "in.csv", "-o", name).returncode == 0
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [row[:6] for row in csv.reader(file)] == [
            ["id", "text", "term", "start", "end", "label"],
            ["1", "'=Food + and then 电池差", "Food", "1", "5", "positive"],
            ["1", "'=Food + and then 电池差", "电池", "17", "19", "negative"],
            ["2", "We went on Monday.", "", "", "", ""],
        ]
    first, second = lines_of(cli("aspects", "-m", model, "-i", "out.jsonl", "--json"))
    assert first["aspects"] == first["input_aspects"] and second["aspects"] == []
    result = tfsent.evaluate(tmp_path / "out.jsonl", model)
    assert (result.examples, result.terms, result.exact.f1) == (2, 2, 1)


def test_a_text_with_several_marked_terms_is_read_once(cli, model):
    lines = lines_of(cli("aspects", "-m", model, "-i", "marked.xml", "--json"))
    assert [(list(x), len(x["aspects"])) for x in lines] == [
        (["text", "aspects"], n) for n in (2, 1)
    ]


def test_evaluate_scores_spans_or_named_terms(cli, model, tmp_path):
    arguments = ("evaluate", "marked.xml", "-m", model, "--report", "page.html", "--json")
    (scored,) = lines_of(cli(*arguments, without=HEAVY))
    assert (scored["f1"], scored["overlapping"]["f1"], scored["terms"]) == (2 / 3, 1, 3)
    assert "truck" in (tmp_path / "page.html").read_text("utf-8")
    named = tfsent.evaluate(tmp_path / "marked.xml", model, spans=False)
    assert (named.accuracy, named.labels[-1], named.confusion[1]) == (
        3 / 4,
        "not mentioned",
        [0, 1, 0, 1],
    )


def test_predict_judges_a_row_at_its_place(cli, model):
    lines = lines_of(cli("predict", "-m", model, "-i", "marked.xml", "--json", without=HEAVY))
    assert [x["label"] for x in lines] == ["negative", "positive", "neutral", "not mentioned"]
    assert lines[0]["text"] == lines[1]["text"]


def test_flags_that_do_not_suit_the_model_are_refused(model, bundled, tmp_path):
    with pytest.raises(TfsentError, match="--spans does not suit"):
        tfsent.evaluate(tmp_path / "marked.xml", bundled, spans=True)
    with pytest.raises(TfsentError, match="Leave out --ignore-aspects"):
        tfsent.evaluate(tmp_path / "marked.xml", model, read=ReadOptions(ignore_aspects=True))


def test_the_bundled_aspect_model_is_the_default_in_the_light_install(cli, model, tmp_path):
    text = "Great food, slow service"
    (found,) = lines_of(cli("aspects", "--json", stdin=text, without=HEAVY))
    assert [(x["term"], x["label"]) for x in found["aspects"]] == [
        ("food", "positive"),
        ("service", "negative"),
    ]
    asked = cli(
        "predict", text, "--aspect", "Services", "--aspect", "price", "--json", without=HEAVY
    )
    assert [x["label"] for x in lines_of(asked)] == ["negative", "not mentioned"]
    assert tfsent.evaluate(tmp_path / "marked.xml", spans=True).terms == 3
    assert tfsent.evaluate([(text, "food", "pos"), (text, "service", "neg")]).accuracy == 1
