"""How well found terms match labelled ones."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from tfsent.data.dataset import Dataset
from tfsent.runtime.terms import Term
from tfsent.tasks.metrics import ClassScore, html_rows, score_rows, true_labels

type Marked = tuple[int, int, str]


@dataclass(frozen=True, kw_only=True)
class SpanEvaluation:
    examples: int
    terms: int
    """How many the data marks."""
    found: int
    exact: ClassScore
    """Over all terms. One is right if its start, its end and its label are."""
    overlapping: ClassScore
    """One is right if it overlaps a marked term of its label, which then counts for no other."""
    unlabelled: ClassScore
    """The exact place, whatever the label."""
    macro_f1: float
    """The mean exact F1 of the classes that occur in the data."""
    labels: tuple[str, ...]
    per_class: dict[str, ClassScore]

    def as_dict(self) -> dict[str, Any]:
        """The exact figures also stand at the top."""
        top = {name: getattr(self.exact, name) for name in ("precision", "recall", "f1")}
        return {**top, **asdict(self), "labels": list(self.labels)}

    def headline(self) -> dict[str, str]:
        return {
            "Examples": f"{self.examples:,}",
            "Terms": f"{self.terms:,} marked, {self.found:,} found",
            "F1": f"{self.exact.f1:.1%}",
        }

    def tables(self) -> list[list[tuple[str, ...]]]:
        matches = {
            "exact": self.exact,
            "overlapping": self.overlapping,
            "exact, any label": self.unlabelled,
        }
        return [score_rows(matches, "Match", "Terms"), self.class_rows()]

    def class_rows(self) -> list[tuple[str, ...]]:
        return score_rows(self.per_class, "Class", "Terms")

    def _repr_html_(self) -> str:
        return "".join(map(html_rows, self.tables()))


def marked_terms(dataset: Dataset) -> list[list[Marked]]:
    return [[(a, b, dataset.labels[at]) for a, b, at in spans] for spans in dataset.spans or ()]


def score_spans(
    dataset: Dataset, labels: Sequence[str], found: Sequence[Sequence[Term]]
) -> SpanEvaluation:
    true_labels(dataset, labels)  # Refuses classes that the model lacks.
    answers = [[(term.start, term.end, term.label) for term in terms] for terms in found]
    pairs = list(zip(marked_terms(dataset), answers, strict=True))
    marked = _by_label(truth for truth, _ in pairs)
    called = _by_label(answers)
    hits = _by_label(set(truth) & set(answer) for truth, answer in pairs)
    placed = sum(len({x[:2] for x in truth} & {x[:2] for x in answer}) for truth, answer in pairs)
    totals = called.total(), marked.total()
    per_class = {x: ClassScore.of(hits[x], called[x], marked[x]) for x in labels if marked[x]}
    return SpanEvaluation(
        examples=len(dataset),
        terms=marked.total(),
        found=called.total(),
        exact=ClassScore.of(hits.total(), *totals),
        overlapping=ClassScore.of(sum(_overlaps(*pair) for pair in pairs), *totals),
        unlabelled=ClassScore.of(placed, *totals),
        macro_f1=float(np.mean([each.f1 for each in per_class.values()] or 0)),
        labels=tuple(labels),
        per_class=per_class,
    )


def _by_label(texts: Iterable[Iterable[Marked]]) -> Counter[str]:
    return Counter(label for terms in texts for _, _, label in terms)


def _overlaps(truth: Sequence[Marked], answers: Sequence[Marked]) -> int:
    """Both are in order and neither overlaps itself, so taking the first pairs the most."""
    free = list(truth)
    for start, end, label in answers:
        if match := next((x for x in free if x[0] < end and start < x[1] and x[2] == label), None):
            free.remove(match)
    return len(truth) - len(free)
