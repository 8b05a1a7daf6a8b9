"""The family that finds terms, and the bundled model that it starts from."""

import numpy as np
import pytest

import tfsent
from tfsent import TfsentError
from tfsent.converters.export import export
from tfsent.data import Dataset
from tfsent.families.tagger.training import bundled_run
from tfsent.runtime.classifier import BUNDLED_ASPECTS
from tfsent.training.batches import TagExamples

THINGS = ["soup", "wine list", "screen", "房间", "早餐"]


def rows_of(count, verdicts, seed=0):
    rng, texts, spans = np.random.default_rng(seed), [], []
    for _ in range(count):
        text, own = str(rng.choice(["", "😀 ", "well, "])), []
        for thing in rng.choice(THINGS, rng.integers(1, 3)).tolist():
            label = int(rng.integers(len(verdicts)))
            own.append((len(text), len(text + thing), label))
            text += f"{thing} is {list(verdicts.values())[label]}. "
        texts.append(text.strip())
        spans.append(own)
    return Dataset.of_spans(texts, list(verdicts), spans)


def said(terms):
    return [(each.term, each.label) for each in terms]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    data = rows_of(150, {"negative": "bad", "positive": "good"})
    folder = tmp_path_factory.mktemp("tagger") / "run"
    tfsent.train(data, folder, from_scratch=True, epochs=12, batch_size=16)
    return tfsent.load_run(folder)


def test_span_data_trains_a_pruned_tagger(run):
    assert (run.recipe.arch, run.task.name) == ("tagger", "spans")
    assert run.metrics["dev_accuracy"] > 0.9 and run.sparsity > 0.29
    assert run.dev.spans and all(run.dev.spans)
    with pytest.raises(TfsentError, match="Call find"):
        run.probabilities(["soup"])


@pytest.mark.parametrize("precision", ["float32", "float16", "int8"])
def test_a_file_finds_what_keras_does(run, precision):
    model = tfsent.Classifier(export(run, precision, lean=True))
    texts = [
        "😀 ＳＯＵＰ is bad. 房間 is good. soup is good.",
        "",
        "\ud800",
        "wine list is bad. " * 70,
    ]
    keras, tflite = run.find(texts), model.find(texts)
    assert said(tflite[0]) == [("ＳＯＵＰ", "negative"), ("房間", "positive"), ("soup", "positive")]
    assert [each.start for each in tflite[3]] == list(range(0, 18 * 70, 18))
    for expected, found in zip(keras, tflite, strict=True):
        assert said(expected) == said(found)
        scores = [[x.scores["positive"] for x in each] for each in (expected, found)]
        np.testing.assert_allclose(*scores, atol=0.01)


def test_a_term_late_in_a_long_text_is_learnt_at_its_place(run):
    text = "well " * 200 + "wine list is bad"
    examples = TagExamples.of(
        Dataset.of_spans([text], run.labels, [[(1000, 1009, 0)]]), run.encoder
    )
    assert len(examples.inputs) == 3
    assert examples.targets[:, :3].argmax(axis=1).tolist()[-5:] == [0, 1, 2, 0, 0]
    assert examples.targets[:, 1:3].sum() == 2


def test_it_starts_from_the_bundled_model_with_any_labels(capsys):
    data = rows_of(60, {"gripe": "bad", "positive": "good"})
    run = tfsent.train(data, epochs=8, batch_size=8, prune=0, qat=False)
    assert "Starting from the bundled aspect model" in capsys.readouterr().err
    (terms,) = run.find(["soup is bad. The waiter is friendly."])
    assert said(terms) == [("soup", "gripe"), ("waiter", "positive")]


def test_the_bundled_file_is_its_run_and_within_its_size():
    content = BUNDLED_ASPECTS.read_bytes()
    assert content == export(bundled_run(), "int8") and len(content) <= 3_000_000


@pytest.mark.parametrize(
    ("text", "praised", "blamed"),
    [
        ("Great food, slow service", "food", "service"),
        ("The staff were rude but the location is perfect.", "location", "staff"),
        ("房间很干净，但是隔音太差", "房间", "隔音"),
        ("物流太慢，包装很好", "包装", "物流"),
    ],
)
def test_the_bundled_model_tells_two_verdicts_apart(text, praised, blamed):
    found = tfsent.load(task="aspects").find(text)
    assert dict(said(found)) == {praised: "positive", blamed: "negative"}
