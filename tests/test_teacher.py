import csv
import random
from itertools import product

import pytest

from tfsent.data import read_dataset
from tfsent.errors import TfsentError

pytest.importorskip("jieba")

from scripts.teacher.command import label
from scripts.teacher.edits import ChineseEdits, EnglishEdits
from scripts.teacher.texts import (
    clauses,
    identities,
    texts_to_label,
)

SUBJECTS = ["房间", "服务", "早餐", "位置", "环境", "味道"]
ROWS = [
    (f"{first}很{word}，{second}也{word}。", name)
    for first, second in product(SUBJECTS, repeat=2)
    for word, name in [("好", "positive"), ("差", "negative")]
]
TEXTS = [text for text, _ in ROWS]


def write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *rows])
    return path


@pytest.fixture(scope="module")
def tiny_bert(tmp_path_factory):
    torch = pytest.importorskip("torch")
    transformers = pytest.importorskip("transformers")
    folder = tmp_path_factory.mktemp("bert")
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set("".join(TEXTS)))]
    (folder / "vocab.txt").write_text("\n".join(tokens), encoding="utf-8")
    config = transformers.BertConfig(
        vocab_size=len(tokens),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=16,
    )
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


def test_clauses_keep_their_marks_and_their_numbers():
    assert clauses("花了3.5元，不贵！！好") == ["花了3.5元，", "不贵！！", "好"]


def test_each_edit_makes_its_change():
    edits = ChineseEdits(["房间干净", "衣服漂亮"], random.Random(0))
    assert {edits.swap("房间干净") for _ in range(50)} == {"房间干净", "衣服干净", "房间漂亮"}
    assert edits.negate("房间干净") in {f"房间{negator}干净" for negator in edits.negators}
    edits = EnglishEdits([f"a {word} room" for word in ("clean", "dark", "tiny")], random.Random(0))
    assert {edits.swap("a clean room") for _ in range(50)} == {
        "a clean room",
        "a dark room",
        "a tiny room",
    }
    assert (edits.negate("It isn’t good"), edits.negate("Good")) == ("It is good", None)


def test_texts_are_distinct_bounded_and_repeatable():
    sources = [*TEXTS, "很长，" * 200, "。。。"]
    rows = list(texts_to_label(sources, set(), spans=3, edits=2, seed=1))
    assert rows == list(texts_to_label(sources, set(), spans=3, edits=2, seed=1))
    assert len({text for text, _ in rows}) == len(rows)
    assert max(len(text) for text, _ in rows) <= 512 < max(map(len, sources))
    spans = [text for text, kind in rows if kind == "span"]
    assert spans and all(any(span in source for source in sources) for span in spans)


def test_held_out_text_is_neither_written_nor_cut():
    sources = [*TEXTS, "WiFi 飞快，泳池宽敞"]

    def written(held_out):
        rows = texts_to_label(sources, identities(held_out), spans=9, edits=3, seed=0)
        return {text.rstrip("，。") for text, _ in rows}

    assert {"房间很好", "WiFi 飞快，泳池宽敞"} <= written([])
    guarded = written(["房间很好！", "ｗｉｆｉ飞快,泳池宽敞"])
    assert "房间很好" not in guarded
    assert not any("泳池" in text for text in guarded)


def test_the_teacher_learns_and_its_file_is_training_data(tmp_path, tiny_bert, capsys):
    output = tmp_path / "teacher.csv"
    label(
        [write_csv(tmp_path / "train.csv", ROWS)],
        output,
        model=tiny_bert,
        dev=write_csv(tmp_path / "dev.csv", ROWS[:6]),
        held_out=[write_csv(tmp_path / "test.csv", ROWS[6:10])],
        epochs=12,
        batch_size=8,
        learning_rate=5e-3,
    )
    assert "dev accuracy: 100.0% of 6" in capsys.readouterr().out
    with output.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0]) == ["text", "p_negative", "p_positive", "kind"]
    assert {row["kind"] for row in rows} == {"whole", "span", "edit"}

    soft = read_dataset(output)
    answers = {text: soft.labels[i] for text, i in zip(soft.texts, soft.classes, strict=True)}
    assert soft.is_soft
    assert not answers.keys() & set(TEXTS[:10])
    assert [(text, answers[text]) for text in TEXTS[10:]] == ROWS[10:]


def test_star_ratings_survive_as_column_names(tmp_path, tiny_bert):
    stars = [(text, row % 5 + 1) for row, text in enumerate(TEXTS)]
    label([write_csv(tmp_path / "stars.csv", stars)], tmp_path / "out.csv", model=tiny_bert)
    assert read_dataset(tmp_path / "out.csv").labels == ("1", "2", "3", "4", "5")


def test_bad_requests_stop_before_training(tmp_path):
    train, output = write_csv(tmp_path / "train.csv", ROWS), tmp_path / "teacher.csv"
    with pytest.raises(TfsentError, match="would replace the input"):
        label([train], train)
    with pytest.raises(TfsentError, match="fewer than two classes"):
        label([train], output, held_out=[train])
    assert not output.exists()
