import numpy as np
import pytest

from tfsent.data import ReadOptions, align, concatenate, parse_labels, read_dataset
from tfsent.errors import TfsentError

NEG, NEU, POS = "negative", "neutral", "positive"


def read(labels, given=None, **keywords):
    rows = [(f"text {number}", label) for number, label in enumerate(labels)]
    return read_dataset(rows, ReadOptions(labels=parse_labels(given)), **keywords)


def names(dataset):
    return [dataset.labels[index] for index in dataset.classes]


@pytest.mark.parametrize(
    ("spelt", "expected"),
    [
        ([0, "1.0", "+1", "１"], [NEG, POS, POS, POS]),
        ([-1, 0, 1.0], [NEG, NEU, POS]),
        ([1, 1], [POS, POS]),
        (["Positive.", " NEG ", "中评", "好评"], [POS, NEG, NEU, POS]),
        (["good", "bad"], [POS, NEG]),
        (["good", "excellent"], ["good", "excellent"]),
        (["spam", "Spam", "spam", "none"], ["spam", "spam", "spam", "none"]),
        ([0, 1, 2], ["0", "1", "2"]),
        (['15"', ' 13" ', 'say "hi"', "'Go' card"], ['15"', '13"', 'say "hi"', "'Go' card"]),
        ([0, 1, 1, '1"', "'0'"], [NEG, POS, POS, POS, NEG]),
        ([1, None, "N/A", "#DIV/0!", float("nan"), 0], [POS, NEG]),
    ],
)
def test_spellings(spelt, expected):
    assert names(read(spelt)) == expected


def test_order_of_classes():
    assert read(["pos", "neu", "neg"]).labels == (NEG, NEU, POS)
    assert read([10, 2, -3]).labels == ("-3", "2", "10")
    assert read(["b10", "b2", "A"]).labels == ("A", "b2", "b10")


def test_labels_flag_and_reuse_on_a_test_file():
    train = read([0, 1], "0=ham, 1.0=spam")
    assert train.label_map == {"0": "ham", "1": "spam"}
    assert "0=ham, 1=spam" in train.notes[0]
    assert names(read(["1.0", "Ham"], known=train.label_map)) == ["spam", "ham"]
    assert names(read([0, 1], "0=pos")) == [POS, "1"]


def test_a_stored_map_applies_only_where_it_covers_the_numbers():
    assert names(read([0, 1], known=read([-1, 0, 1]).label_map)) == [NEU, POS]
    assert names(read([-1, 0, 1], known=read([0, 1]).label_map)) == [NEG, NEU, POS]


def test_a_two_class_file_beside_a_three_class_file(tmp_path):
    (tmp_path / "a.csv").write_text("text,label\na,0\nb,1\n")
    (tmp_path / "b.csv").write_text("text,label\nc,-1\nd,0\n")
    assert names(read_dataset(sorted(tmp_path.iterdir()))) == [NEG, POS, NEG, NEU]


@pytest.mark.parametrize("bad", ["0", "=a", "0=a,0=b"])
def test_bad_labels_flag(bad):
    with pytest.raises(TfsentError, match="--labels"):
        parse_labels(bad)


@pytest.mark.parametrize(
    ("rows", "score", "expected"),
    [
        (200, lambda n: n % 2, (NEG, POS)),
        (200, lambda n: 1 - n % 2, ("0", "1")),
        (200, lambda n: n // 2 % 7 / 7, ("0", "1")),
        (200, lambda n: np.nan, (NEG, POS)),
        (6, lambda n: 1 - n % 2, (NEG, POS)),
    ],
    ids=["agrees", "reversed", "unrelated", "unreadable", "too few to tell"],
)
def test_the_model_is_asked_about_zero_and_one(rows, score, expected):
    def polarity(texts):
        return np.array([score(int(text.split()[1])) for text in texts])

    assert read([n % 2 for n in range(rows)], polarity=polarity).labels == expected


def test_probabilities_and_weights(tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "text,pos,neg,kind,weight\na,0.9,0.1,x,2\nb,0.25,0.75,y,1\nc,1,0,x,\nd,0.9,0.9,x,1\n"
    )
    dataset = read_dataset(path)
    assert dataset.labels == (NEG, POS)
    np.testing.assert_allclose(dataset.targets, [[0.1, 0.9], [0.75, 0.25], [0, 1]], rtol=1e-6)
    assert dataset.weights.tolist() == [2, 1, 1]
    assert dataset.skipped == {"probabilities do not sum to one": 1}


def test_align_and_concatenate():
    assert align(read([1]), (NEG, NEU, POS)).targets.tolist() == [[0, 0, 1]]
    with pytest.raises(TfsentError, match="'neutral'.*--labels"):
        align(read([-1, 0]), (NEG, POS))
    assert names(concatenate([read(["pos"]), read(["neu", "neg"])])) == [POS, NEU, NEG]
    with pytest.raises(TfsentError, match="aspects"):
        concatenate([read([1]), read_dataset([("a b", "a", 1)])])


def test_probability_columns_named_by_numbers(tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "text,1,2,3,kind\nfine,0.1,0.2,0.7,x\nawful,0.8,0.1,0.1,x\n"
    )
    assert names(read_dataset(path)) == ["3", "1"]


def test_a_slip_among_many_sentiments_is_no_class():
    dataset = read([-1, 0, 1] * 400 + [9])
    assert (dataset.labels, dataset.skipped) == ((NEG, NEU, POS), {"stray label": 1})
    assert read([0, 1] * 600 + [2, 2]).labels == ("0", "1", "2")
