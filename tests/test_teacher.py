import random
from itertools import product

import pytest

pytest.importorskip("tf_keras")

import tfsent
from tfsent.errors import TfsentError
from tfsent.runtime.classifier import Classifier
from tfsent.teaching import lessons
from tfsent.teaching.cutting import clauses, identities, texts_to_label
from tfsent.teaching.edits import ChineseEdits, EnglishEdits

SUBJECTS = ["房间", "服务", "早餐", "位置", "环境", "味道"]
ROWS = [
    (f"{first}很{word}，{second}也{word}。", name)
    for first, second in product(SUBJECTS, repeat=2)
    for word, name in [("好", "positive"), ("差", "negative")]
]
TEXTS = [text for text, _ in ROWS]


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


QUICK = {"from_scratch": True, "prune": 0, "qat": False}


def test_a_finished_run_and_plain_text_are_enough_and_labelling_resumes(
    trained, reviews, tmp_path, monkeypatch, capsys
):
    texts, asked, answer = [text for text, _ in reviews], [], Classifier.probabilities
    texts += [f"{name}说房间很好，{name}说服务很差" for name in ("zorblatt", "quuxina")]

    def interrupted(model, batch):
        asked.append(len(batch))
        if len(asked) == 3:
            raise KeyboardInterrupt
        return answer(model, batch)

    monkeypatch.setattr(lessons.Classifier, "probabilities", interrupted)
    options = {"output": tmp_path / "run", "teacher": trained, "unlabelled": texts, "epochs": 3}
    with pytest.raises(KeyboardInterrupt):
        tfsent.train(**options, **QUICK)
    student = tfsent.train(**options, **QUICK)
    assert "Labelling: resuming at batch 1 of" in capsys.readouterr().err
    assert student.labels == trained.labels
    assert not {"zorblatt", "quuxina"} & student.lexicon.ids.keys()  # Each is in one text alone.
    assert tfsent.evaluate(reviews, student).accuracy > 0.9


def test_an_encoder_with_no_head_is_tuned_first(tiny_bert, english_rows, capsys):
    rows = [(text, label) for text, _, label in english_rows]
    student = tfsent.train(rows, teacher=tiny_bert, epochs=3, **QUICK)
    assert "Tuning the teacher" in capsys.readouterr().err
    assert student.recipe.arch == "mc-ggru" and student.metrics["dev_accuracy"] > 0.8


def test_a_teacher_of_several_labels_gives_its_student_the_same(make_bert, english_rows):
    folder = make_bert(("LABEL_0", "LABEL_1"), problem_type="multi_label_classification")
    read = tfsent.ReadOptions(labels={"0": "a", "1": "b"})
    texts = [text for text, _, _ in english_rows]
    student = tfsent.train(teacher=folder, unlabelled=texts, read=read, epochs=1, **QUICK)
    assert (student.labels, student.task.name) == (("a", "b"), "multi-label")


def test_bad_requests_stop_before_any_work(trained, tiny_bert, english_rows):
    for options, message in [
        ({}, "Give DATA"),
        ({"teacher": trained}, "--unlabelled text"),
        ({"data": ROWS, "unlabelled": TEXTS}, "needs a --teacher"),
        ({"teacher": tiny_bert, "unlabelled": TEXTS}, "no trained head"),
        ({"teacher": trained, "unlabelled": ["好", "差"]}, "too few"),
        ({"teacher": trained, "unlabelled": TEXTS, "epochs": 0}, "--epochs must"),
        ({"teacher": trained, "data": [(x, f"very {y}") for x, y in ROWS]}, "teacher answers"),
        ({"teacher": trained, "data": english_rows, "unlabelled": TEXTS}, "needs them named"),
        ({"teacher": trained.path, "data": ROWS, "output": trained.path}, "would replace"),
    ]:
        with pytest.raises(TfsentError, match=message):
            tfsent.train(**options)
