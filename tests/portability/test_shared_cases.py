"""Python on the cases that Java and the browser get."""

from itertools import starmap

import pytest
from shared_cases import REFUSED, THRESHOLDS

import tfsent
from scripts.variants import sources


def test_both_libraries_hold_todays_variants():
    for path, source in sources().items():
        assert path.read_text(encoding="utf-8") == source, "Run python -m scripts.variants"


def test_the_cases_reach_every_kind_of_answer(subject):
    def verdicts(name):
        model = subject(name)
        return [model.verdict(model.scores(*case)) for case in model.cases(100)]

    assert {label for label, _ in verdicts("format-2")} == {"negative", "positive", "unsure"}
    several = {tuple(labels) for name in THRESHOLDS for _, labels in verdicts(name)}
    assert several >= {(), ("positive",), ("negative", "positive"), ("positive", "negative")}


@pytest.mark.parametrize("name", ["stored-sentence", "stored-aspect", "format-2", *THRESHOLDS])
def test_python_answers_by_the_same_rules(name, subject):
    model = subject(name)
    predict, cases = tfsent.load(model.path).predict, model.cases(100)
    answers = [
        {"label": None if model.thresholds else x.label, "labels": x.labels, "scores": x.scores}
        for x in starmap(predict, cases)
    ]
    model.check(cases, answers, 1e-5)


@pytest.mark.parametrize("name", REFUSED)
def test_python_refuses_the_same_files(name, refused):
    with pytest.raises(tfsent.TfsentError):
        tfsent.load(refused[name])
