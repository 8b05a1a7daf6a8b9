import pytest

from tfsent.data import ReadOptions, read_dataset
from tfsent.errors import TfsentError

SEMEVAL_2014 = """<?xml version="1.0" encoding="UTF-8"?><sentences>
<sentence><text>Hot soup &amp; a rude waiter.</text><aspectTerms>
  <aspectTerm term="soup" polarity="positive"/><aspectTerm term="waiter" polarity="negative"/>
  <aspectTerm term="Hot" polarity="conflict"/></aspectTerms>
  <aspectCategories><aspectCategory category="food" polarity="positive"/></aspectCategories>
</sentence><sentence><text>We went on Monday.</text></sentence></sentences>"""
SEMEVAL_2016 = """<Reviews><Review><sentences><sentence><text>Cheap, tasty soup.</text><Opinions>
  <Opinion target="soup" category="FOOD#PRICES" polarity="positive" from="13"/>
  <Opinion target="soup" category="FOOD#QUALITY" polarity="positive" from="13"/>
  <Opinion target="NULL" category="SERVICE#GENERAL" polarity="negative" from="0"/>
</Opinions></sentence></sentences></Review></Reviews>"""
PER_ASPECT = "id,review,star,Food#Taste,Service#Queue\n1,好吃,5,1,-2\n2,好吃但慢,3,1,-1.0\n"


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return read_dataset(tmp_path / name, ReadOptions(**options))

    return read


def opinions(dataset):
    return [(a, dataset.labels[c]) for a, c in zip(dataset.aspects, dataset.classes, strict=True)]


def test_semeval_2014(read):
    terms = read("a.xml", SEMEVAL_2014)
    assert terms.texts == ["Hot soup & a rude waiter."] * 2
    assert opinions(terms) == [("soup", "positive"), ("waiter", "negative")]
    assert (terms.aspect_kind, terms.skipped) == ("term", {"no aspect": 1, "conflict": 1})
    categories = read("a.xml", SEMEVAL_2014, categories=True)
    assert (categories.aspect_kind, opinions(categories)) == ("category", [("food", "positive")])


def test_semeval_2016(read):
    assert opinions(read("a.xml", SEMEVAL_2016)) == [("soup", "positive")]
    assert len(read("a.xml", SEMEVAL_2016, categories=True)) == 3


def test_three_lines(read):
    dataset = read(
        "a.seg", "这 块 $T$ 比 l c d 亮\n屏 幕\nPositive\n\nI hate a $T$ .\nslow fan\n-1\n"
    )
    assert dataset.texts == ["这块屏幕比lcd亮", "I hate a slow fan ."]
    assert opinions(dataset) == [("屏幕", "positive"), ("slow fan", "negative")]
    with pytest.raises(TfsentError, match="line 4"):
        read("a.seg", "a $T$\nb\n1\nc $T$\nd\ne $T$\nf\n1\n")


@pytest.mark.parametrize(
    ("header", "aspects", "kind"),
    [
        ("text,aspect,label\n", ("soup", "waiter"), "term"),
        ("sentence,target,polarity\n", ("soup", "waiter"), "term"),
        ("", ("soup", "waiter"), "term"),
        ("text,aspect,label\n", ("food", "service"), "category"),
        ("text,category,label\n", ("food", "service"), "category"),
    ],
)
def test_tables(read, header, aspects, kind):
    text = "Hot soup but a rude waiter"
    dataset = read("a.csv", f"{header}{text},{aspects[0]},1\n{text},{aspects[1]},-1\n")
    assert opinions(dataset) == list(zip(aspects, ("positive", "negative"), strict=True))
    assert dataset.aspect_kind == kind


def test_a_product_category_is_no_aspect(read):
    assert read("a.csv", "category,label,review\nbook,1,Gripping\nfruit,0,Rotten\n").aspects is None


def test_a_column_per_aspect(read):
    dataset = read("a.csv", PER_ASPECT)
    assert dataset.aspect_kind == "category"
    assert opinions(dataset) == [
        ("Food#Taste", "positive"),
        ("Service#Queue", "not mentioned"),
        ("Food#Taste", "positive"),
        ("Service#Queue", "negative"),
    ]
    assert read("a.csv", PER_ASPECT, label_column="star").labels == ("3", "5")


def test_as_plain_sentences(read):
    dataset = read("a.csv", PER_ASPECT, ignore_aspects=True)
    assert (dataset.texts, dataset.aspects) == (["好吃"], None)
    assert dataset.labels[dataset.classes[0]] == "positive"
    assert dataset.skipped == {"aspects disagree": 1}


def test_aste_triplets(read):
    first = "Long battery life , loud fan####[([1, 2], [0], 'POS'), ([5], [4], 'NEG')]\n"
    dataset = read(
        "a.txt", first + "屏幕 亮 又 大####[([0], [1], 'POS'), ([0], [3], 'POS')]\nOh####[]\n"
    )
    assert dataset.texts == ["Long battery life , loud fan"] * 2 + ["屏幕亮又大"]
    assert opinions(dataset) == [
        ("battery life", "positive"),
        ("fan", "negative"),
        ("屏幕", "positive"),
    ]
    assert dataset.skipped == {"no aspect": 1}
    with pytest.raises(TfsentError, match="line 2"):
        read("a.txt", first + "Too short####[([7], [0], 'POS')]\n")


def test_atepc_tokens(read):
    first = "battery B-ASP Positive\nlife I-ASP Positive\nbeats O -100\nfan B-ASP -100\n\n"
    dataset = read("a.atepc", first + "屏 B-ASP Negative\n幕 I-ASP Negative\n暗 O -999\n")
    assert dataset.texts == ["battery life beats fan", "屏幕暗"]
    assert opinions(dataset) == [("battery life", "positive"), ("屏幕", "negative")]
    with pytest.raises(TfsentError, match="line 11"):
        read("a.atepc", first * 2 + "stray\n")
