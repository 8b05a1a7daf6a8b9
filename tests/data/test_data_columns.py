"""The right column and the right first row, or a question, in every kind of table."""

import json

import pytest
from saving import pairs, save, table, workbook

from tfsent.data import ReadOptions, describe, read_dataset, read_texts
from tfsent.errors import TfsentError

THINGS = {
    "zh": ["房间", "早餐", "服务", "位置", "屏幕", "包装"],
    "en": ["room", "breakfast", "service", "view", "screen", "box"],
}
TEXTS = {
    "zh": [f"{thing}{verdict}" for thing in THINGS["zh"] for verdict in ("太差了", "真不错")],
    "en": [f"{thing} was {verdict}" for thing in THINGS["en"] for verdict in ("poor", "great")],
}
REPLIES = {
    "zh": [
        f"亲爱的顾客，感谢您对{text[:2]}的意见，我们会继续努力{n}"
        for n, text in enumerate(TEXTS["zh"])
    ],
    "en": [
        f"Dear guest, thank you for writing that the {t}. We will do more." for t in TEXTS["en"]
    ],
}
PEOPLE = {"zh": ["张三", "李四"] * 6, "en": ["Ann Lee", "Bob Ray"] * 6}
LABELS = ["negative", "positive"] * 6
VOTES = [0, 0, 3, 0, 41, 1, 0, 0, 1, 0, 17, 0]
NOT_TEXT = {
    "counts": VOTES,
    "counts with units": [f"{n}.2万" if n else "0条" for n in VOTES],
    "ids": [f"R{n}X7-{n}b" for n in range(12)],
    "dates": [f"2024年3月{n + 1}日 10:00" for n in range(12)],
    "English dates": [f"Mon Apr {n + 1} 22:19:45 PDT 2009" for n in range(12)],
    "links": [f"https://example.com/reviews/{name}" for name in "abcdefghijkl"],
}


@pytest.fixture(params=["zh", "en"])
def language(request):
    return request.param


@pytest.fixture(params=[".csv", ".tsv", ".xlsx", ".json"])
def saved(request, tmp_path):
    def saved(*columns, header=()):
        rows, path = list(zip(*columns, strict=True)), tmp_path / f"a{request.param}"
        if request.param == ".xlsx":
            return workbook(path, rows=[header, *rows] if header else rows)
        if request.param == ".json":
            records = [dict(zip(header, row, strict=True)) if header else row for row in rows]
            return save(path, json.dumps(records))
        return save(path, table(rows, *header, delimiter=",\t"[request.param == ".tsv"]))

    return saved


@pytest.mark.parametrize("kind", NOT_TEXT)
@pytest.mark.parametrize("name", ["评论", "text"])
def test_a_name_does_not_make_a_text(saved, language, kind, name):
    path = saved(NOT_TEXT[kind], TEXTS[language], header=(name, "post"))
    assert read_texts(path) == TEXTS[language]


def test_a_type_named_like_a_text(saved, language):
    path = saved(["photo", "video"] * 6, TEXTS[language], header=("content", "caption"))
    assert read_texts(path) == TEXTS[language]


@pytest.mark.parametrize(
    "header",
    [(), ("初评", "商家回复"), ("guest", "owner"), ("review", "comment")],
)
def test_two_columns_of_prose(saved, language, header):
    path = saved(TEXTS[language], REPLIES[language], header=header)
    with pytest.raises(TfsentError, match="--text-column"):
        read_texts(path)
    assert read_texts(path, ReadOptions(text_column="1"))[-11:] == TEXTS[language][1:]


@pytest.mark.parametrize("header", [("review", "reply"), ("评论", "商品名称"), ("text", "notes")])
def test_a_named_text_beside_other_prose(saved, language, header):
    assert read_texts(saved(TEXTS[language], REPLIES[language], header=header)) == TEXTS[language]


@pytest.mark.parametrize("name", ["votes", "点赞数", "helpful_count", "page"])
def test_counts_are_not_labels(saved, language, name):
    path = saved(TEXTS[language], [0, 1] * 6, header=("text", name))
    with pytest.raises(TfsentError, match="no column holds labels"):
        read_dataset(path)
    assert len(read_dataset(path, ReadOptions(label_column=name))) == 12
    summary = describe(read_dataset(path, need_labels=False))
    assert (summary.examples, summary.labels) == (12, {})


def test_votes_without_a_header(saved, language):
    with pytest.raises(TfsentError, match="no column holds labels"):
        read_dataset(saved(VOTES, TEXTS[language]))
    with pytest.raises(TfsentError, match="--label-column"):
        read_dataset(saved(["top", "mid", "low"] * 4, [0, 0, 0, 1] * 3, TEXTS[language]))
    stars = read_dataset(saved(["很差", "力荐"] * 6, [0, 0, 0, 1] * 3, TEXTS[language]))
    assert pairs(stars) == list(zip(TEXTS[language], "15" * 6, strict=True))


def test_a_short_first_row(saved, language):
    texts, people = ["Wow", *TEXTS[language]], ["Cy", *PEOPLE[language]]
    with pytest.raises(TfsentError, match="'Wow, Cy'.*--no-header"):
        read_texts(path := saved(texts, people))
    assert read_texts(path, ReadOptions(header=False)) == texts
    assert read_texts(path, ReadOptions(header=True)) == texts[1:]
    assert read_texts(saved(["No", *texts[1:]], [people[1], *people[1:]]))[0] == "No"
    assert (
        len(read_texts(saved(["Wow", *texts[1:]], [f"u{n}" for n in range(13)], range(13)))) == 13
    )


@pytest.mark.parametrize("header", [("question", "intent"), ("新闻内容", "频道"), ("a_b", "c")])
def test_a_header_of_less_usual_names(saved, language, header):
    path = saved(TEXTS[language], ["sport", "money"] * 6, header=header)
    assert read_dataset(path).texts == TEXTS[language]


@pytest.mark.parametrize("above", [1, 3, 11])
@pytest.mark.parametrize("labels", [LABELS, [0, 4] * 6, ["sport", "money"] * 6])
def test_rows_above_the_header_are_data(saved, language, labels, above):
    texts, labels = [*TEXTS[language], *REPLIES[language]], labels * 2
    rows = list(zip(labels, texts, strict=True))
    rows.insert(above, ("label", "text"))
    dataset = read_dataset(saved(*zip(*rows, strict=True)))
    assert pairs(dataset) == list(zip(texts, map(str, labels), strict=True))


def test_titles_are_passed_over_and_named(tmp_path):
    rows = table(zip(TEXTS["en"], [0, 1] * 6, strict=True), "text", "label")
    dataset = read_dataset(save(tmp_path / "a.csv", "Export,2024-03-01\nRows,12\n" + rows))
    assert dataset.texts == TEXTS["en"] and "2 title row(s), from 'Export" in dataset.notes[0]


def test_only_the_documented_column_weighs(saved):
    columns = TEXTS["en"], LABELS, range(12)
    for name in ("weight(kg)", "权重", "sample_weight"):
        assert read_dataset(path := saved(*columns, header=("text", "label", name))).weights is None
    chosen = read_dataset(path, ReadOptions(weight_column="sample_weight"))
    assert chosen.weights.tolist() == list(range(12))
    assert describe(chosen).weight_column == "sample_weight"
    summary = describe(read_dataset(saved(*columns, header=("text", "label", "Weight"))))
    assert "Column 3 'Weight' weights the examples." in summary.notes
