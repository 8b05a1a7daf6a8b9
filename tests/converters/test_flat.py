"""Files of one graph: `convert --length` and `--mediapipe`. MediaPipe itself is in portability/."""

import json
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter

import tfsent
from tfsent import TfsentError
from tfsent.api.checking import source_run
from tfsent.converters.export import export
from tfsent.converters.flat import Flat
from tfsent.converters.wordpiece import Vocabulary
from tfsent.data import read_dataset
from tfsent.families.tagger.training import bundled_run
from tfsent.graph import ops
from tfsent.graph.builder import ModelBuilder
from tfsent.runtime.engine import Engine, pack
from tfsent.runtime.wordpiece import WordPiece

STORED = Path(__file__).parents[1] / "fixtures"
RUNS = ["format1/sentence", "format2/sentence", "format2/multi-label", "format2/linear"]
TEXTS = [
    "房间很干净，但是隔音太差",
    "I DON'T like a 'good' soup",
    "",
    "ＧＯＯＤ 𠮷👍🏽",
    "很好" * 40,
]


def stored(name):
    return tfsent.load_run(STORED / name / "run")


@pytest.fixture(scope="module", params=[False, True], ids=["length", "mediapipe"])
def converted(request, trained):
    path = trained.path.with_name(f"flat-{request.param}.tflite")
    return tfsent.convert(trained, path, length=24, mediapipe=request.param)


@pytest.mark.parametrize("flat", [Flat(8), Flat(77), Flat(77, mediapipe=True)], ids=str)
@pytest.mark.parametrize("name", RUNS)
def test_one_graph_answers_as_the_usual_file_does(name, flat):
    run = stored(name)
    content = export(run, "float32", flat=flat)
    assert len(schema.ModelT.InitFromPackedBuf(content).subgraphs) == 1
    texts = [text[: flat.length] for text in [*run.dev.texts, *TEXTS]]
    wanted = tfsent.Classifier(export(run, "float32", lean=True)).probabilities(texts)
    assert np.ptp(wanted, axis=0).max() > 1e-3
    np.testing.assert_allclose(tfsent.Classifier(content).probabilities(texts), wanted, atol=1e-5)


def test_an_encoder_as_one_graph_answers_as_its_usual_file_does(make_bert):
    run = source_run(make_bert(["negative", "positive"]), None, None, None)
    texts = ["The wine was lovely, slowly", "房间很好!", "", "a b " * 9]
    wanted = tfsent.Classifier(export(run, "float32", lean=True)).probabilities(texts)
    assert np.ptp(wanted, axis=0).max() > 1e-3
    for flat in Flat(36), Flat(36, mediapipe=True):
        model = tfsent.Classifier(export(run, "float32", flat=flat))
        np.testing.assert_allclose(model.probabilities(texts), wanted, atol=1e-5)


def test_a_fixed_length_file_needs_no_signatures_and_names_its_labels(bundled, tmp_path):
    (tmp_path / "model.tflite").write_bytes(export(tfsent.load_run(), "int8", flat=Flat(100)))
    interpreter = Interpreter(str(tmp_path / "model.tflite"))
    interpreter.allocate_tensors()
    (source,), (result,) = interpreter.get_input_details(), interpreter.get_output_details()
    assert (source["shape"].tolist(), source["dtype"]) == ([1, 100], np.int32)
    interpreter.set_tensor(source["index"], pack(TEXTS[:1], 100, 1))
    interpreter.invoke()
    answer = interpreter.get_tensor(result["index"])
    np.testing.assert_allclose(answer, bundled.probabilities(TEXTS[:1]), atol=1e-5)
    with ZipFile(tmp_path / "model.tflite") as archive:
        assert tuple(archive.read("labels.txt").decode().splitlines()) == bundled.labels
        assert json.loads(archive.read("tfsent.json"))["lengths"] == [100]


def test_one_output_carries_a_span_models_terms(tmp_path):
    run, texts = bundled_run(), ["Great food, slow service", "房间很干净，但是隔音太差", ""]
    model = tfsent.Classifier(export(run, "int8", flat=Flat(30)))
    wanted = tfsent.Classifier(export(run, "int8", lean=True)).find(texts)
    assert wanted[0]
    for given, terms in zip(model.find(texts), wanted, strict=True):
        assert [(x.term, x.label) for x in given] == [(x.term, x.label) for x in terms]
    (rows,) = Engine(model.content).runner("text_30")(pack(texts[:1], 30, 1))[0]
    for term in wanted[0]:
        assert rows[term.start] == pytest.approx([term.end, *term.scores.values()], abs=1e-4)
    assert np.count_nonzero(rows[:, 0]) == len(wanted[0])
    with pytest.raises(TfsentError, match="Use --length without --mediapipe"):
        tfsent.convert(run, tmp_path / "model.tflite", mediapipe=True)


def test_every_command_takes_such_a_file(converted, trained, reviews, reviews_file):
    assert converted.parity.passed and converted.parity.max_difference < 1e-4
    assert converted.facts()["Length"].startswith("24 characters, which hold 100%")
    model, (text, label) = tfsent.load(converted.path), reviews[0]
    assert model.predict(text).label == model.predict(" " * 100 + text * 3).label == label
    assert model.predict(text, explain=True).explanation
    assert tfsent.inspect(converted.path).as_dict()["lengths"] == [24]
    assert tfsent.evaluate(reviews_file, converted.path).accuracy > 0.9
    assert tfsent.verify(trained, converted.path, [(text, label), (text * 9, label)]).passed
    assert "tokenizer" in tfsent.profile(converted.path, reviews[:5]).parts_us


def test_a_damaged_one_is_refused(converted):
    content = Path(converted.path).read_bytes()
    flipped = content.replace(b'"lengths":[24]', b'"lengths":[25]')
    for damaged in (
        flipped,
        content[:-1],
        content[:-12],
        content[: content.index(b"tfsent.json{")],
    ):
        with pytest.raises(TfsentError, match="not a whole tfsent model"):
            tfsent.Classifier(damaged)


@pytest.mark.parametrize(
    ("name", "flags", "message"),
    [
        ("format1/aspect", {"length": 64}, "--length .* light-bigru also needs an aspect"),
        ("format1/albert", {"mediapipe": True}, "--mediapipe .* albert-bigru also needs"),
        ("format2/linear", {"length": 0}, "8 to 512"),
        ("format2/linear", {"length": 513, "mediapipe": True}, "8 to 512"),
        ("format2/linear", {"length": "64"}, "8 to 512"),
    ],
)
def test_what_one_graph_cannot_hold_is_refused(name, flags, message, tmp_path):
    with pytest.raises(TfsentError, match=message):
        tfsent.convert(stored(name), tmp_path / "model.tflite", **flags)
    assert not list(tmp_path.iterdir())


def test_text_that_mediapipe_loses_fails_the_parity_check(tmp_path):
    rows = [(f"{word}{'😀' * count}", word) for word in ("good", "bad") for count in range(30, 40)]
    run = replace(tfsent.load_run(), dev=read_dataset(rows), metrics={"learnt_dev": True})
    with pytest.raises(TfsentError, match="MediaPipe's tokenizer"):
        tfsent.convert(run, tmp_path / "model.tflite", mediapipe=True)


@pytest.mark.parametrize(
    ("text", "restored"),
    [
        ("Not  BAD,\n好 at all", "not bad,好at all"),
        ("don't we'll o'clock", "don't we'll o'clock"),
        ("a 'good' kids' toy", "a 'good 'kids 'toy"),
        ("it 's", "it's"),
        ("a 한x b", "a\U0002a6d6b"),
        ("a" * 101 + " b", "\U0002a6d6b"),
        ("a b " * 9, "a b " * 6),
    ],
)
def test_the_graph_rebuilds_the_text_from_mediapipes_ids(text, restored):
    vocabulary, model = Vocabulary("好"), ModelBuilder()
    graph = model.signature("text")
    ids = ops.reshape(graph.input("ids", [1, 26], np.int32), -1)
    graph.output("codepoints", vocabulary.codepoints(ids))
    given = WordPiece(vocabulary.to_bytes()).encode(text, 24)
    (codepoints,) = Engine(model.serialize()).runner("text")(given)
    assert codepoints.view("U24").item() == restored
