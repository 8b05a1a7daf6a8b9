"""Google's own libraries on tfsent's files: MediaPipe's Text Classifier and the metadata reader."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from shared_cases import sample

import tfsent
from benchmarks.mediapipe_hosts import in_browser, in_python, offline_python
from tfsent.converters.export import export
from tfsent.converters.flat import MEDIAPIPE_LENGTH, Flat
from tfsent.runtime.classifier import BUNDLED_MODEL

STORED = Path(__file__).parents[1] / "fixtures"
MANUAL = (Path(__file__).parents[2] / "docs" / "mediapipe.md").read_text(encoding="utf-8")
FILES = {
    "bundled": (None, "int8", MEDIAPIPE_LENGTH),
    "loop": (STORED / "format1/sentence/run", "float16", 48),
    "multi-label": (STORED / "format2/multi-label/run", "float32", 48),
    "linear": (STORED / "format2/linear/run", "int8", 48),
    "encoder": (None, "float32", 48),
}
KEPT = [
    "",
    "I DON'T like it, it's 'good' FOOD",
    "ＯＫ，這個👍🏽好\u3000ｂａｄ",
    "great😻\nawful\u00a0day",
]
LOST = ["good" + "😀" * 24, "good" + "😀" * 25, "awful한", "it 's fine", "𠮷好 #bad ##good"]
READ_METADATA = """
import json, sys
from tensorflow_lite_support.metadata.python.metadata import MetadataDisplayer
reader = MetadataDisplayer.with_model_file(sys.argv[1])
labels = reader.get_associated_file_buffer("labels.txt").decode().splitlines()
print(json.dumps([json.loads(reader.get_metadata_json()), labels]))
"""


@pytest.fixture(scope="module")
def jobs(tools, encoder_run, tmp_path_factory):
    folder, made = tmp_path_factory.mktemp("mediapipe"), {}
    for name, (source, precision, length) in FILES.items():
        run = encoder_run if name == "encoder" else tfsent.load_run(source)
        path = folder / f"{name}.tflite"
        path.write_bytes(export(run, precision, flat=Flat(length, mediapipe=True)))
        texts = [row["text"] for row in sample()] if name == "bundled" else run.dev.texts[:100]
        made[name] = path, [text[:length] for text in [*texts, *KEPT, *LOST]]
    path, _ = made["bundled"]
    return made | {"long": (path, ["so bad " * 99 + "非常好" * 200])}


@pytest.fixture(scope="module", params=[in_python, in_browser])
def scores(request, jobs):
    """By job, what MediaPipe gives, with the columns in tfsent's order."""
    answers = dict(zip(jobs, request.param(list(jobs.values())), strict=True))
    labels = {name: tfsent.load(path).labels for name, (path, _) in jobs.items()}
    return {
        name: np.array([[row[label] for label in labels[name]] for row in answer["scores"]])
        for name, answer in answers.items()
    }


@pytest.mark.parametrize("name", FILES)
def test_tfsent_reads_the_file_as_mediapipe_does_even_where_text_is_lost(name, jobs, scores):
    path, texts = jobs[name]
    tolerance = 0.03 if FILES[name][1] == "int8" else 1e-4
    np.testing.assert_allclose(scores[name], tfsent.load(path).probabilities(texts), atol=tolerance)


def test_mediapipe_gives_the_usual_files_labels(jobs, scores, bundled):
    wanted, given = bundled.probabilities(jobs["bundled"][1]), scores["bundled"]
    assert np.mean(wanted.argmax(axis=1) == given.argmax(axis=1)) >= 0.99
    kept = slice(-len(KEPT + LOST), -len(LOST))
    np.testing.assert_allclose(given[kept], wanted[kept], atol=0.03)


def test_mediapipe_reads_only_the_start_of_a_long_text(jobs, scores, bundled):
    start = jobs["long"][1][0][:MEDIAPIPE_LENGTH]
    np.testing.assert_allclose(scores["long"], bundled.probabilities([start]), atol=0.03)


def test_the_documented_python_lines_run(jobs, tmp_path):
    shutil.copy(jobs["bundled"][0], tmp_path / "model.tflite")
    lines = MANUAL.split("```python")[1].split("```")[0]
    assert offline_python("-c", lines, cwd=tmp_path).startswith("positive 0.")


@pytest.mark.parametrize("kind", ["bundled", "aspect", "length", "mediapipe"])
def test_googles_reader_finds_the_name_inputs_and_labels(kind, tools, jobs, tmp_path):
    path = {"bundled": BUNDLED_MODEL, "mediapipe": jobs["linear"][0]}.get(kind, tmp_path / "made")
    if kind == "aspect":
        path.write_bytes(export(tfsent.load_run(STORED / "format1/albert/run"), "int8"))
    elif kind == "length":
        path.write_bytes(export(tfsent.load_run(FILES["loop"][0]), "int8", flat=Flat(16)))
    printed = subprocess.check_output(
        ["/usr/bin/python3.11", "-S", "-c", READ_METADATA, path],
        env=os.environ | {"PYTHONPATH": str(tools / "tflite-support")},
    )
    (metadata, labels), model = json.loads(printed), tfsent.load(path)
    (graph,) = metadata["subgraph_metadata"]
    inputs = {"aspect": ["codepoints", "aspect"], "mediapipe": ["ids", "mask", "segment_ids"]}
    assert [x["name"] for x in graph["input_tensor_metadata"]] == inputs.get(kind, ["codepoints"])
    outputs = {x["name"]: x for x in graph["output_tensor_metadata"]}
    assert sorted(outputs) == sorted(model.outputs)
    assert outputs["probabilities"]["associated_files"][0]["type"] == "TENSOR_AXIS_LABELS"
    assert tuple(labels) == model.labels and model.info.recipe["arch"] in metadata["name"]
