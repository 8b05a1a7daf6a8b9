"""`train --base ENCODER`."""

import pytest

pytest.importorskip("tf_keras")

import tfsent
from tfsent.data import Dataset


@pytest.fixture(scope="module")
def tuned(tiny_bert, english_rows):
    rows = [(text, label) for text, _, label in english_rows]
    return tfsent.train(rows, base=tiny_bert, epochs=8, learning_rate=0.005)


def test_an_encoder_learns_the_labels_and_its_dev_rows_too(tuned, tmp_path):
    assert list(tuned.metrics["stages"])[1:] == ["head alone", "trained", "quantized"]
    assert tuned.metrics["learnt_dev"]
    model = tfsent.load(tfsent.convert(tuned, tmp_path / "model.tflite", int8=True).path)
    answers = model.predict(["The wine was lovely, on day 70.", "The staff was slow, on day 81."])
    assert [each.label for each in answers] == ["positive", "negative"]


def test_a_tuned_encoder_is_a_base_for_a_new_label(tuned):
    rows = [(f"房间很差 {number}", "chinese") for number in range(20)]
    more = tfsent.train(rows, base=tuned, qat=False)
    assert more.labels == ("negative", "positive", "chinese")
    assert more.probabilities(["房间很差", *tuned.dev.texts]).argmax(axis=1).tolist() == [
        2,
        *tuned.dev.classes,
    ]


def test_an_encoder_finds_terms_at_their_places(tiny_bert, english_rows, tmp_path):
    labels = ("negative", "positive")
    spans = [((4, 4 + len(thing), labels.index(label)),) for _, thing, label in english_rows]
    data = Dataset.of_spans([text for text, _, _ in english_rows], labels, spans)
    run = tfsent.train(data, base=tiny_bert, epochs=15, learning_rate=0.005, qat=False)
    model = tfsent.load(tfsent.convert(run, tmp_path / "model.tflite").path)
    (term,) = model.find("\u200bThe WINE was awful, on day 7.")
    assert (term.term, term.start, term.label) == ("WINE", 5, "negative")
    texts = ["", "한" * 200, "The food was great. " * 60]
    for ours, theirs in zip(model.find(texts), run.find(texts), strict=True):
        assert [(x.start, x.end) for x in ours] == [(x.start, x.end) for x in theirs]


def test_options_that_an_encoder_has_no_use_for_are_refused(
    tiny_bert, make_bert, english_rows, tuned
):
    rows = [(text, label) for text, _, label in english_rows]
    for options, message in [
        ({"base": tiny_bert, "from_scratch": True}, "--from-scratch does not apply"),
        ({"base": tiny_bert, "arch": "linear"}, "--arch must be left out"),
        ({"arch": "encoder"}, "Name the encoder with --base"),
    ]:
        with pytest.raises(tfsent.TfsentError, match=message):
            tfsent.train(rows, **options)
    with pytest.raises(tfsent.TfsentError, match="reads 64 tokens"):
        tfsent.train(english_rows, base=make_bert(positions=64))
    with pytest.raises(tfsent.TfsentError, match="--language does not apply"):
        tfsent.convert(tuned, language="en")


def test_an_encoders_file_can_be_profiled_and_inspected(tuned, tmp_path):
    path = tfsent.convert(tuned, tmp_path / "model.tflite", int8=True).path
    assert list(tfsent.profile(path).parts_us) == ["tokenizer", "network", "Python"]
    assert list(tfsent.inspect(path).as_dict()["weights"]) == ["int8"]
