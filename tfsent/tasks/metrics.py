"""How well predicted probabilities match labelled examples."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from html import escape
from itertools import compress
from typing import Any

import numpy as np

from tfsent.data.dataset import Dataset
from tfsent.errors import TfsentError
from tfsent.runtime.contract import NEGATIVE, NEUTRAL, POSITIVE
from tfsent.runtime.decoding import decoder_for

POLAR = (NEGATIVE, POSITIVE)
THRESHOLDS = (0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
BINS = 10


@dataclass(frozen=True)
class ClassScore:
    precision: float
    recall: float
    f1: float
    support: int

    @classmethod
    def of(cls, hits: int, called: int, support: int) -> "ClassScore":
        f1 = 2 * hits / max(support + called, 1)
        return cls(hits / max(called, 1), hits / max(support, 1), f1, support)


@dataclass(frozen=True)
class ReliabilityBin:
    """The examples whose confidence is above `low` and at most `high`."""

    low: float
    high: float
    examples: int
    confidence: float
    accuracy: float


@dataclass(frozen=True)
class Coverage:
    """What `predict --threshold` gives: the share of texts answered, and how many are right."""

    threshold: float
    answered: float
    accuracy: float


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    examples: int
    accuracy: float
    """With several labels a text, the share of texts that get exactly theirs."""
    macro_f1: float
    """The mean F1 of the classes that occur in the data."""
    micro_f1: float | None = None
    """With several labels a text, the F1 of all labels together."""
    polar_accuracy: float | None = None
    """Positive against negative alone, over the rows labelled one of the two."""
    neutral_share: float | None = None
    unsure_share: float = 0.0
    """Those rows count as wrong, and are left out of `confusion`."""
    calibration_error: float
    calibrated_on: str
    """Either "positive against negative", for two-class polar data, "top label" or "each label"."""
    labels: tuple[str, ...]
    """The model's labels: the rows (true) and columns (predicted) of `confusion`."""
    confusion: list[list[int]] = field(default_factory=list)
    per_class: dict[str, ClassScore]
    reliability: list[ReliabilityBin]
    coverage: list[Coverage]

    def as_dict(self) -> dict[str, Any]:
        return {**asdict(self), "labels": list(self.labels)}

    def headline(self) -> dict[str, str]:
        """The main figures that apply, formatted for people."""
        shares = {
            "Accuracy": self.accuracy,
            "Macro F1": self.macro_f1,
            "Micro F1": self.micro_f1,
            "Polar accuracy": self.polar_accuracy,
            "Called neutral": self.neutral_share,
            "Unsure": self.unsure_share or None,
        }
        return {
            "Examples": f"{self.examples:,}",
            **{name: f"{share:.1%}" for name, share in shares.items() if share is not None},
            "Calibration error": f"{self.calibration_error:.3f}",
        }

    def class_rows(self) -> list[tuple[str, ...]]:
        """The per-class figures, formatted, under a header."""
        return score_rows(self.per_class, "Class", "Examples")

    def coverage_rows(self) -> list[tuple[str, ...]]:
        rows = [
            (f"{x.threshold:g}", f"{x.answered:.1%}", f"{x.accuracy:.1%}") for x in self.coverage
        ]
        return [("Threshold", "Answered", "Right"), *rows]

    def tables(self) -> list[list[tuple[str, ...]]]:
        return [self.class_rows(), self.coverage_rows()]

    def _repr_html_(self) -> str:
        headline = self.headline()
        return html_rows([list(headline), list(headline.values())]) + html_rows(self.class_rows())


def score(dataset: Dataset, labels: Sequence[str], probabilities: np.ndarray) -> Evaluation:
    """Score `probabilities` [examples, labels], taking the most probable label as the answer."""
    labels = tuple(labels)
    members = true_labels(dataset, labels)
    probabilities = np.asarray(probabilities, dtype=np.float64)
    if probabilities.shape != (len(dataset), len(labels)) or not np.isfinite(probabilities).all():
        raise TfsentError(
            f"Expected {len(dataset)} rows of {len(labels)} finite probabilities, got an array "
            f"of shape {probabilities.shape}. Give a row per example and a column per label."
        )
    truth, chosen = members.argmax(axis=1), decoder_for(labels).chosen(probabilities)
    per_class = class_scores(labels, members, chosen)

    is_right = (members & chosen).any(axis=1)
    confidence, correct = probabilities.max(axis=1), is_right
    polar_accuracy, calibrated_on = None, "top label"
    if set(POLAR) <= set(labels) and set(POLAR) & set(per_class):
        polar_confidence, polar_correct = _polar_answers(labels, truth, probabilities)
        polar_accuracy = float(polar_correct.mean())
        if set(per_class) <= set(POLAR):
            confidence, correct = polar_confidence, polar_correct
            calibrated_on = "positive against negative"
    bins, error = reliability(confidence, correct)
    shares, is_answered = (
        dict(zip(labels, chosen.mean(axis=0).tolist(), strict=True)),
        chosen.any(axis=1),
    )

    return Evaluation(
        examples=len(dataset),
        accuracy=float(is_right.mean()),
        macro_f1=float(np.mean([each.f1 for each in per_class.values()])),
        polar_accuracy=polar_accuracy,
        neutral_share=shares.get(NEUTRAL),
        unsure_share=float((~is_answered).mean()),
        calibration_error=error,
        calibrated_on=calibrated_on,
        labels=labels,
        confusion=(members.T.astype(float) @ chosen).astype(int).tolist(),
        per_class=per_class,
        reliability=bins,
        coverage=coverage(np.where(is_answered, probabilities.max(axis=1), -1), is_right),
    )


def true_labels(dataset: Dataset, labels: Sequence[str]) -> np.ndarray:
    """bool[examples, labels]: each example's classes, among the model's `labels`."""
    if not len(dataset):
        raise TfsentError("There are no examples to score. Give data with labelled rows.")
    members = dataset.members
    if unknown := sorted(set(compress(dataset.labels, members.any(axis=0))) - set(labels)):
        raise TfsentError(
            f"The data has classes that the model lacks: {unknown}. The model's are "
            f"{list(labels)}. Map the data's labels to them with --labels."
        )
    columns = [dataset.labels.index(name) if name in dataset.labels else -1 for name in labels]
    return np.pad(members, ((0, 0), (0, 1)))[:, columns]


def class_scores(
    labels: Sequence[str], truth: np.ndarray, chosen: np.ndarray
) -> dict[str, ClassScore]:
    """Of the classes that occur."""
    counts = (each.sum(axis=0).tolist() for each in (truth & chosen, truth, chosen))
    return {
        label: ClassScore.of(hits, called, support)
        for label, hits, support, called in zip(labels, *counts, strict=True)
        if support
    }


def coverage(confidence: np.ndarray, correct: np.ndarray) -> list[Coverage]:
    return [
        Coverage(threshold, float(answered.mean()), float(correct[answered].mean()))
        for threshold in THRESHOLDS
        if (answered := confidence >= threshold).any()
    ]


def _polar_answers(
    labels: Sequence[str], truth: np.ndarray, probabilities: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Confidence and correctness on the polar rows, had the model only those two labels."""
    columns = np.array([labels.index(name) for name in POLAR])
    rows = np.isin(truth, columns)
    # An int8 model can round both to zero; the offset makes that a coin toss.
    pair = probabilities[rows][:, columns] + 1e-12
    return pair.max(axis=1) / pair.sum(axis=1), columns[pair.argmax(axis=1)] == truth[rows]


def reliability(confidence: np.ndarray, correct: np.ndarray) -> tuple[list[ReliabilityBin], float]:
    """The bins, and the expected calibration error."""
    index = np.clip(np.ceil(confidence * BINS).astype(int) - 1, 0, BINS - 1)
    bins = [
        ReliabilityBin(
            low=number / BINS,
            high=(number + 1) / BINS,
            examples=int(inside.sum()),
            confidence=float(confidence[inside].mean()),
            accuracy=float(correct[inside].mean()),
        )
        for number in range(BINS)
        if (inside := index == number).any()
    ]
    gap = sum(each.examples * abs(each.accuracy - each.confidence) for each in bins)
    return bins, gap / len(correct)


def score_rows(scores: dict[str, ClassScore], kind: str, counted: str) -> list[tuple[str, ...]]:
    rows = [
        (name, f"{of.precision:.1%}", f"{of.recall:.1%}", f"{of.f1:.1%}", f"{of.support:,}")
        for name, of in scores.items()
    ]
    return [(kind, "Precision", "Recall", "F1", counted), *rows]


def html_rows(table: Sequence[Sequence[str]]) -> str:
    """The first row is the header."""
    header, *rows = table

    def line(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    return f"<table><thead>{line('th', header)}</thead><tbody>{body}</tbody></table>"
