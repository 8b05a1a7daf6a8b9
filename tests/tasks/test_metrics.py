import json

import numpy as np
import pytest

from tfsent.data import Dataset
from tfsent.errors import TfsentError
from tfsent.tasks.metrics import score

THREE = ("negative", "neutral", "positive")


def dataset(*names):
    labels = tuple(dict.fromkeys(names))
    targets = np.eye(len(labels), dtype=np.float32)[[labels.index(name) for name in names]]
    return Dataset(texts=list(names), labels=labels, targets=targets)


def test_neutral_answers_are_wrong_on_polar_data_but_not_in_polar_accuracy():
    data = dataset("positive", "positive", "negative", "negative")
    answers = [[0.05, 0.0, 0.95], [0.1, 0.6, 0.3], [0.75, 0.0, 0.25], [0.35, 0.0, 0.65]]
    result = score(data, THREE, np.array(answers))
    assert (result.accuracy, result.polar_accuracy, result.neutral_share) == (0.5, 0.75, 0.25)
    assert result.confusion == [[1, 0, 1], [0, 0, 0], [0, 1, 1]]
    assert result.as_dict()["per_class"] == {
        "negative": {"precision": 1.0, "recall": 0.5, "f1": pytest.approx(2 / 3), "support": 2},
        "positive": {"precision": 0.5, "recall": 0.5, "f1": 0.5, "support": 2},
    }
    assert result.macro_f1 == pytest.approx((2 / 3 + 0.5) / 2)
    assert [each.examples for each in result.reliability] == [1, 2, 1]
    assert result.calibration_error == pytest.approx((0.65 + 2 * 0.25 + 0.05) / 4)


def test_three_class_data_is_calibrated_on_the_top_label():
    answers = [[0.55, 0.35, 0.1], [0.55, 0.35, 0.1], [0.0, 0.0, 1.0]]
    result = score(dataset(*THREE), THREE, np.array(answers))
    assert result.calibrated_on == "top label"
    assert result.calibration_error == pytest.approx(2 * 0.05 / 3)
    assert result.polar_accuracy == 1.0
    assert result.per_class["neutral"].precision == 0.0


def test_other_labels_have_no_polar_figures():
    result = score(dataset("spam", "ham"), ["ham", "spam"], np.array([[0.2, 0.8], [0.9, 0.1]]))
    assert (result.accuracy, result.polar_accuracy, result.neutral_share) == (1.0, None, None)
    assert "Polar accuracy" not in result.headline()
    assert json.loads(json.dumps(result.as_dict())) == result.as_dict()


def test_a_certain_neutral_is_a_coin_toss_between_the_poles():
    result = score(dataset("negative", "positive"), THREE, np.array([[0, 1, 0], [0, 1, 0]]))
    assert (result.polar_accuracy, result.calibration_error) == (0.5, 0.0)


def test_one_pole_alone_is_scored_against_the_other():
    result = score(dataset("positive"), THREE, np.array([[0.1, 0.6, 0.3]]))
    assert (result.accuracy, result.polar_accuracy) == (0.0, 1.0)


def test_a_class_that_the_model_lacks_names_the_fix():
    with pytest.raises(TfsentError, match="'angry'.*--labels"):
        score(dataset("angry", "positive"), THREE, np.eye(3)[:2])


@pytest.mark.parametrize("answers", [np.eye(2), np.full((2, 3), np.nan)])
def test_malformed_probabilities_are_refused(answers):
    with pytest.raises(TfsentError, match="2 rows of 3 finite"):
        score(dataset("negative", "positive"), THREE, answers)


def test_the_notebook_table_escapes_labels():
    page = score(dataset("<i>", "b"), ["<i>", "b"], np.eye(2))._repr_html_()
    assert "&lt;i&gt;" in page and "<i>" not in page
