import itertools
import random
import re
from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("tf_keras")

import tfsent
from tfsent.converters.export import export
from tfsent.data import read_dataset
from tfsent.errors import TfsentError
from tfsent.families.clauses import clauses_of, joined_clauses
from tfsent.families.registry import FAMILIES, load_run
from tfsent.families.transformer.contrasts import contrasts
from tfsent.families.transformer.edits import edited
from tfsent.layers.weights import is_matrix
from tfsent.runtime.classifier import Classifier

THINGS = ["屏幕", "电池", "声音", "外观", "按键", "信号", "价格", "做工"]
OPINIONS = {
    "positive": ["很好", "不错", "非常棒", "很满意"],
    "negative": ["很差", "不行", "太糟糕", "很失望"],
}
CHINESE = [
    (f"{start}{thing}{opinion}", thing, label)
    for start, thing, label in itertools.product(["", "这个", "它的"], THINGS, OPINIONS)
    for opinion in OPINIONS[label]
]


@pytest.fixture(scope="module")
def student(tmp_path_factory, english_rows, tiny_albert):
    folder = tmp_path_factory.mktemp("student") / "run"
    with pytest.MonkeyPatch.context() as patch:
        # A random ALBERT has everything to learn.
        patch.setitem(FAMILIES["transformer"].presets["paper"], "learning_rate", 1e-3)
        patch.setitem(FAMILIES["transformer"].presets["small"], "edits", 1)
        tfsent.train(english_rows, folder, albert=str(tiny_albert), epochs=40, learning_rate=1e-3)
    return load_run(folder)


def test_english_aspects_are_distilled_pruned_and_quantized(student, english_rows, tmp_path):
    assert student.recipe.arch == "albert-bigru"
    stages = ["head alone", "teacher", "distilled", "pruned", "quantized"]
    assert list(student.metrics["stages"])[1:] == stages
    for name, values in student.weights.items():
        if is_matrix(name):
            assert len(np.unique(values)) <= 255, name
            assert np.mean(values == 0) >= student.recipe.sparsity - 0.01, name
    tfsent.convert(student, tmp_path / "model.tflite", int8=True)
    model = tfsent.load(tmp_path / "model.tflite")
    texts, aspects, labels = zip(*english_rows, strict=True)
    answers = [each.label for each in model.predict(texts, aspects)]
    assert np.mean(np.array(answers) == labels) > 0.9
    with pytest.raises(TfsentError, match="--aspect"):
        model.predict("The food was great")


def test_a_teacher_must_have_the_same_labels_and_is_not_overwritten(student, english_rows):
    renamed = [(text, aspect, f"very {label}") for text, aspect, label in english_rows]
    with pytest.raises(TfsentError, match="--teacher"):
        tfsent.train(renamed, teacher=student.path)
    with pytest.raises(TfsentError, match="would replace"):
        tfsent.train(english_rows, student.path, teacher=student.path)


def test_chinese_aspects_get_the_light_model_and_it_uses_the_aspect(tmp_path, monkeypatch):
    monkeypatch.setitem(FAMILIES["light-bigru"].presets["small"], "edits", 15)
    run = tfsent.train(CHINESE, prune=0)
    assert run.recipe.arch == "light-bigru"
    assert tfsent.convert(run, tmp_path / "int8.tflite", int8=True).size <= 2_000_000
    model = tfsent.load(tmp_path / "int8.tflite")
    for good, bad in itertools.permutations(THINGS[:3], 2):
        for text in (f"{good}很好，但是{bad}很差", f"{bad}不行，{good}不错"):
            assert [each.label for each in model.predict(text, [good, bad])] == [
                "positive",
                "negative",
            ]

    texts, aspects = ["", "屏幕很好" * 200, "好" * 512, "😀"], ["", "电池", "好" * 70, "wifi"]
    exact = Classifier(export(run, "float32")).probabilities(texts, aspects)
    np.testing.assert_allclose(exact, run.probabilities(texts, aspects), atol=1e-4)


def test_a_model_of_categories_answers_for_them_all():
    rows = [
        (text, category, label if thing == named else "not mentioned")
        for text, thing, label in CHINESE
        for category, named in (("Screen#Look", "屏幕"), ("Power#Life", "电池"))
        if thing in THINGS[:2]
    ]
    data = replace(read_dataset(rows), aspect_kind="category")
    run = tfsent.train(data, epochs=100, prune=0, qat=False)
    model = Classifier(export(run, "float32"))
    with pytest.raises(
        TfsentError, match="not trained on the category 'Price'.*Power#Life, Screen"
    ):
        model.predict("屏幕很好", "Price")
    answers = model.predict("屏幕很好")
    assert {each.aspect: each.label for each in answers} == {
        "Screen#Look": "positive",
        "Power#Life": "not mentioned",
    }


def test_a_clause_is_what_lies_between_punctuation():
    rows = [("屏幕很好，但是电池很差。唉", aspect, "1") for aspect in ("电池", "屏幕", "价格")]
    assert clauses_of(read_dataset(rows)).texts == ["但是电池很差", "屏幕很好"]


def test_joined_clauses_keep_each_aspects_label():
    data = read_dataset(CHINESE)
    joined = joined_clauses(data, 200, seed=0)
    assert len(joined) == 200
    for text, aspect, index in zip(joined.texts, joined.aspects, joined.classes, strict=True):
        assert text.count(aspect) == 1
        assert text.partition(aspect)[2].startswith(tuple(OPINIONS[data.labels[index]]))
    assert 0.5 < np.mean(joined.classes[::2] != joined.classes[1::2]) < 0.9


def test_edits_keep_their_aspect_and_follow_the_seed(english_rows):
    data = read_dataset(english_rows)
    pairs = edited(data, 200, seed=1)
    random.seed(5)
    assert pairs == edited(data, 200, seed=1) != edited(data, 200, seed=2)
    assert all(aspect in text for text, aspect in pairs)
    assert np.mean([text in data.texts for text, _ in pairs]) < 0.5


def test_contrasts_keep_each_opinion_with_its_aspect_and_drop_doubtful_clauses(english_rows):
    others = [("The menu was there", "menu", "neutral"), ("We had soup, yum", "soup", "positive")]
    data = read_dataset(english_rows + others * 30)

    def teacher(texts, aspects):
        verdicts = [2 if re.search("great|lovely", t) else 1 if "menu" in t else 0 for t in texts]
        return np.eye(3, dtype=np.float32)[verdicts]

    joined = contrasts(data, teacher, seed=0)
    assert set(joined.aspects) == {aspect for _, aspect, _ in english_rows}
    for text, aspect, index in zip(joined.texts, joined.aspects, joined.classes, strict=True):
        (clause,) = (part for part in re.split("[,.;-]| and ", text) if aspect in part)
        assert index == teacher([clause], [aspect]).argmax()
    assert 0.3 < np.mean(joined.classes[::2] != joined.classes[1::2]) < 0.9
    assert any(re.match(r"(great|lovely) \w+, ", text) for text in joined.texts)


def test_rows_with_no_short_clause_get_no_contrasts():
    assert not contrasts(read_dataset(CHINESE), teacher=None, seed=0).texts
