"""Each aspect term of a text, with its place and its label."""

from collections.abc import Sequence
from typing import Any

from tfsent.data import Dataset
from tfsent.runtime.decoding import Decoder
from tfsent.runtime.terms import Term
from tfsent.tasks.span_metrics import SpanEvaluation, score_spans
from tfsent.tasks.task import Task


class Spans(Task):
    name = "spans"
    head = "tags"
    figure = "F1"
    finds_terms = True

    def answers(self, model: Any, data: Dataset) -> list[list[Term]]:
        return model.find(data.texts)

    def merit(self, dev: Dataset, found: Sequence[Sequence[Term]]) -> tuple[float, float]:
        result = score_spans(dev, dev.labels, found)
        return result.exact.f1, result.overlapping.f1

    def evaluate(
        self, dataset: Dataset, decoder: Decoder, found: Sequence[Sequence[Term]]
    ) -> SpanEvaluation:
        return score_spans(dataset, decoder.labels, found)


TASK = Spans()
