import pytest

from tfsent import Term, TfsentError
from tfsent.data import Dataset
from tfsent.reporting.parity import compare_terms
from tfsent.tasks import TASKS, task_for
from tfsent.tasks.span_metrics import score_spans

LABELS = ("negative", "positive")


def term(start, end, label, score=0.9):
    return Term("", start, end, label, {x: score if x == label else 1 - score for x in LABELS})


def test_exact_overlapping_and_unlabelled():
    data = Dataset.of_spans(["a", "b", "c"], LABELS, [[(0, 4, 1), (6, 12, 0)], [(0, 3, 0)], []])
    found = [
        [term(0, 4, "positive"), term(6, 8, "negative"), term(9, 12, "negative")],
        [term(0, 3, "positive")],
        [term(0, 1, "negative")],
    ]
    result = score_spans(data, LABELS, found)
    assert (result.exact.precision, result.exact.recall, result.exact.f1) == (1 / 5, 1 / 3, 1 / 4)
    assert (result.overlapping.precision, result.overlapping.recall) == (2 / 5, 2 / 3)
    assert (result.unlabelled.f1, result.per_class["positive"].f1) == (1 / 2, 2 / 3)
    assert task_for(data) is TASKS["spans"] and task_for(data).merit(data, found) == (1 / 4, 1 / 2)
    with pytest.raises(TfsentError, match="classes that the model lacks"):
        score_spans(data, ["positive"], found)


@pytest.mark.parametrize(
    ("precision", "count", "changed", "failures"),
    [
        ("int8", 2, term(0, 3, "positive"), []),
        ("int8", 9, term(0, 3, "positive"), ["terms agree", "F1 falls"]),
        ("int8", 9, term(0, 4, "negative", 0.51), ["differ by", "terms agree", "F1 falls"]),
        ("float32", 1, term(0, 4, "positive", 0.89), ["differ by up to"]),
    ],
)
def test_parity_of_terms(precision, count, changed, failures):
    keras = [[term(0, 4, "positive")]] * 100
    data = Dataset.of_spans(["text"] * 100, LABELS, [[(0, 4, 1)]] * 100)
    parity = compare_terms(keras, [[changed]] * count + keras[count:], precision, data)
    assert len(parity.failures) == len(failures) and parity.keras_accuracy == 1
    assert all(word in failure for word, failure in zip(failures, parity.failures, strict=True))
