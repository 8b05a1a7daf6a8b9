import json
import lzma

import pandas as pd
import pytest

from tfsent.data import Dataset, ReadOptions, align, concatenate, describe, read_dataset, split_dev
from tfsent.errors import TfsentError

SAME_TERM = """<sentences><sentence><text> 旧的屏幕很差，这部的屏幕很好</text><aspectTerms>
<aspectTerm term="屏幕" polarity="negative" from="3" to="5"/>
<aspectTerm term="屏幕" polarity="positive" from="11" to="13"/></aspectTerms></sentence>
<sentence><text>Odd soup</text><aspectTerms><aspectTerm term="soup" polarity="conflict" from="4"/>
</aspectTerms></sentence><sentence><text>We went on Monday.</text></sentence></sentences>"""


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return read_dataset(tmp_path / name, ReadOptions(**options))

    return read


def marked(dataset):
    return [
        [(text[start:end], start, dataset.labels[label]) for start, end, label in spans]
        for text, spans in zip(dataset.texts, dataset.spans, strict=True)
    ]


def record(text, *terms):
    keys = ("term", "start", "end", "label")
    return {"text": text, "aspects": [dict(zip(keys, each, strict=True)) for each in terms]}


RECORDS = [
    record("Hot soup, rude staff", ("soup", 4, 8, "positive"), ("staff", 15, 20, "negative")),
    record("We went on Monday."),
    record("We went on Monday."),
]
TERMS = [[("soup", 4, "positive"), ("staff", 15, "negative")], [], []]


def test_lists_of_terms_are_spans_in_any_table(tmp_path):
    frame = pd.DataFrame(RECORDS)
    lines = "".join(json.dumps(each) + "\n" for each in RECORDS)
    (tmp_path / "a.jsonl.xz").write_bytes(lzma.compress(lines.encode()))
    frame.to_csv(tmp_path / "a.csv")
    for source in (RECORDS, frame, tmp_path / "a.jsonl.xz", tmp_path / "a.csv"):
        dataset = read_dataset(source)
        assert (marked(dataset), dataset.aspects, dataset.skipped) == (TERMS, None, {})
    summary = describe(dataset)
    assert (summary.terms, summary.without_label, summary.repeats) == (2, 2, 1)


def test_they_can_be_a_row_a_term_or_lose_a_label():
    rows = read_dataset(RECORDS, ReadOptions(spans=False))
    assert (rows.aspects, rows.spans, rows.skipped) == (["soup", "staff"], None, {"no aspect": 2})
    fewer = read_dataset(RECORDS, ReadOptions(labels={"negative": ""}))
    assert marked(fewer) == [[("soup", 4, "positive")], [], []]


def test_a_list_beside_the_labels_of_sentences_is_read_only_if_asked():
    rows = [{"text": "Hot soup", "label": "pos", "entities": [[4, 8, "FOOD"]]}]
    assert read_dataset(rows).labels == ("positive",)
    assert marked(read_dataset(rows, ReadOptions(spans=True))) == [[("soup", 4, "FOOD")]]


@pytest.mark.parametrize(
    ("text", "start", "found"),
    [
        ("😀😀😀😀 tea tea", 5, 5),  # Code points come first,
        ("😀😀😀 tea, tea", 7, 4),  # then UTF-16,
        ("好 tea tea", 4, 2),  # then bytes.
        ("  tea, tea", 7, 5),
        ("a tea", 1, 2),
    ],
)
def test_offsets_as_tools_count_them(text, start, found):
    dataset = read_dataset([record(text, ("tea", start, start + 3, "pos"))])
    assert (marked(dataset), dataset.notes) == ([[("tea", found, "positive")]], ())


def test_what_does_not_fit_is_moved_or_counted():
    dataset = read_dataset(
        [
            record("tea and steak and tea", ("tea", 16, 19, "pos"), ("milk", 0, 4, "neg")),
            record("wine list", ("wine", 0, 4, "neg"), ("wine list", 0, 9, "pos")),
            record("soup", ("soup", 0, 4, "neg"), ("soup", 0, 4, "pos"), (None, 0, 0, "pos")),
        ]
    )
    assert marked(dataset) == [[("tea", 18, "positive")], [("wine list", 0, "positive")], []]
    assert "1 term(s) were not at their offsets" in dataset.notes[0]
    reasons = ["term not in its text", "term overlaps another", "term with two labels"]
    assert dataset.skipped == dict.fromkeys([*reasons, "label without a term"], 1)


def test_semeval_is_spans_only_if_asked(read):
    spans = read("a.xml", SAME_TERM, spans=True)
    assert marked(spans) == [[("屏幕", 2, "negative"), ("屏幕", 10, "positive")], [], []]
    assert spans.skipped == {"conflict": 1}
    rows = read("a.xml", SAME_TERM)
    assert (rows.texts, rows.spans) == (
        ["旧的屏幕很差，这部的  很好", "旧的  很差，这部的屏幕很好"],
        None,
    )
    assert (describe(rows).repeats, describe(rows).conflicts) == (0, 0)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "旧 屏 幕 差 ， 新 屏 幕 好####[([1, 2], [3], 'NEG'), ([6, 7], [8], 'POS')]\n"),
        ("a.seg", "旧 $T$ 差 ， 新 屏 幕 好\n屏 幕\nneg\n旧 屏 幕 差 ， 新 $T$ 好\n屏 幕\npos\n"),
        (
            "a.atepc",
            "旧 O -100\n屏幕 B-ASP neg\n差，新 O -100\n屏幕 B-ASP -100\n好 O -100\n\n"
            "旧 O -100\n屏幕 B-ASP -100\n差，新 O -100\n屏幕 B-ASP pos\n好 O -100\n",
        ),
        (
            "a.csv",
            "text,aspect,from,to,label\n"
            "旧屏幕差，新屏幕好,屏幕,1,3,neg\n旧屏幕差，新屏幕好,屏幕,6,8,pos\n",
        ),
    ],
)
def test_every_format_keeps_two_mentions_apart(read, name, content):
    spans = read(name, content, spans=True)
    assert marked(spans) == [[("屏幕", 1, "negative"), ("屏幕", 6, "positive")]]
    assert read(name, content).texts == ["旧屏幕差，新  好", "旧  差，新屏幕好"]


def test_variants_are_blanked_too_unless_the_place_is_inside_a_word():
    rows = [record("Teas, tea, steak", ("tea", 6, 9, "pos"), ("tea", 12, 15, "neg"))]
    assert read_dataset(rows, ReadOptions(spans=False)).texts == [
        "    , tea, steak",
        "Teas, tea, steak",
    ]


def test_a_text_spaced_two_ways_is_one(read):
    lines = "$T$ , rude staff\nHot soup\n1\nHot soup, rude $T$\nstaff\n-1\n"
    assert marked(read("a.seg", lines, spans=True)) == [
        [("Hot soup", 0, "positive"), ("staff", 16, "negative")]
    ]


def test_rows_without_places_take_the_mentions_in_turn():
    rows = [("Tea, steak, tea", "tea", "neg"), ("Tea, steak, tea", "tea", "pos")]
    spans = read_dataset(rows, ReadOptions(spans=True))
    assert marked(spans) == [[("Tea", 0, "negative"), ("tea", 12, "positive")]]
    assert read_dataset(rows).texts == ["Tea, steak, tea"] * 2


def test_label_studio(read):
    def task(text, *annotations):
        results = [{"result": [{"value": value} for value in each]} for each in annotations]
        return {"data": {"text": text}, "annotations": results}

    soup = {"start": 3, "end": 8, "text": " soup"}
    good, bad = soup | {"labels": ["Positive"]}, soup | {"labels": ["Negative"]}
    tasks = [
        task("Hot soup today", [good], [good]),
        task("Old soup today", [soup | {"labels": ["Aspect"]}, soup | {"choices": ["Negative"]}]),
        task("Nothing to mark", []),
        task("Odd soup today", [good], [bad]),
        task("Not reached yet"),
    ]
    dataset = read("a.json", json.dumps(tasks))
    assert marked(dataset) == [[("soup", 4, "positive")], [("soup", 4, "negative")], []]
    assert dataset.skipped == {"annotators disagree": 1, "not annotated": 1}


def test_refusals(read):
    with pytest.raises(TfsentError, match="marks no terms"):
        read("a.csv", "text,label\nHot soup,pos\n", spans=True)
    with pytest.raises(TfsentError, match="record 4 has"):
        read_dataset([*RECORDS, {"text": "Cold soup", "aspects": ["soup"]}])
    with pytest.raises(TfsentError, match="Only some"):
        concatenate([read_dataset(RECORDS), read("a.xml", SAME_TERM)])


def test_spans_follow_their_texts_and_labels():
    good = Dataset.of_spans([f"tea {n}" for n in range(20)], ["positive"], [[(0, 3, 0)]] * 20)
    both = concatenate([good, read_dataset(RECORDS)])
    assert marked(both) == [[("tea", 0, "positive")]] * 20 + TERMS
    assert marked(align(both, ["neutral", "positive", "negative"])) == marked(both)
    train, dev = split_dev(both)
    assert len(dev) and sorted(marked(train) + marked(dev)) == sorted(marked(both))
