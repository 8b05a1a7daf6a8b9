"""Python on the cases that Java and the browser get."""

import pytest
from shared_cases import REFUSED, THRESHOLDS

import tfsent
from tfsent.runtime.contract import FORMAT

needs_format_2 = pytest.mark.skipif(FORMAT < 2, reason="this runtime reads format 1 alone")


def test_the_cases_reach_every_kind_of_answer(subject):
    def verdicts(name):
        model = subject(name)
        return [model.verdict(model.scores(*case)) for case in model.cases(100)]

    assert {label for label, _ in verdicts("format-2")} == {"negative", "positive", "unsure"}
    several = {tuple(labels) for name in THRESHOLDS for _, labels in verdicts(name)}
    assert several >= {(), ("positive",), ("negative", "positive"), ("positive", "negative")}


@needs_format_2
@pytest.mark.parametrize("name", ["stored-sentence", "stored-aspect", "format-2", *THRESHOLDS])
def test_python_answers_by_the_same_rules(name, subject):
    model = subject(name)
    predict, cases = tfsent.load(model.path).predict, model.cases(100)
    answers = [predict(*case).as_dict() for case in cases]
    for answer in answers:
        if not model.thresholds:
            answer["labels"] = [] if answer["label"] == "unsure" else [answer["label"]]
    model.check(cases, answers, 1e-5)


@needs_format_2
@pytest.mark.parametrize("name", REFUSED)
def test_python_refuses_the_same_files(name, refused):
    with pytest.raises(tfsent.TfsentError):
        tfsent.load(refused[name])
