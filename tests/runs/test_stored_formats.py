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
    expected = json.loads((folder / "run" / "answers.json").read_text())
    assert_near(answers(run, run), expected, 1e-4)
    for file in (folder / "model.tflite", tfsent.convert(run, tmp_path / "new.tflite").path):
        model = tfsent.load(file)
        assert (model.labels, model.info.label_map) == (run.labels, run.label_map)
        assert_near(answers(model, run), expected, 0.03)


def answers(model, run):
    found = run.task.answers(model, run.dev)
    if run.task.finds_terms:
        return [[[x.start, x.end, *x.scores.values()] for x in terms] for terms in found]
    return found


def assert_near(rows, expected, tolerance):
    for row, wanted in zip(rows, expected, strict=True):
        np.testing.assert_allclose(row, wanted, atol=tolerance)
