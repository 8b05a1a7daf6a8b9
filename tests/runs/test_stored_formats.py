"""Runs and model files as released versions wrote them. Never regenerate these fixtures."""

import json
from pathlib import Path

import numpy as np
import pytest

import tfsent
from tfsent.families.registry import FAMILIES
from tfsent.tasks import TASKS

STORED = sorted((Path(__file__).parents[1] / "fixtures").glob("format*/*"))


def test_every_task_and_family_has_one():
    assert {tfsent.load_run(folder / "run").task for folder in STORED} == set(TASKS.values())
    assert {tfsent.load_run(folder / "run").family for folder in STORED} == set(FAMILIES.values())


@pytest.mark.parametrize("folder", STORED, ids=lambda folder: f"{folder.parent.name}-{folder.name}")
def test_opens_and_answers_as_it_did(folder, tmp_path):
    run = tfsent.load_run(folder / "run")
    texts, aspects = run.dev.texts, run.dev.aspects
    expected = json.loads((folder / "run" / "answers.json").read_text())
    np.testing.assert_allclose(run.probabilities(texts, aspects), expected, atol=1e-4)
    for file in (folder / "model.tflite", tfsent.convert(run, tmp_path / "new.tflite").path):
        model = tfsent.load(file)
        assert (model.labels, model.info.label_map) == (run.labels, run.label_map)
        np.testing.assert_allclose(model.probabilities(texts, aspects), expected, atol=0.03)
