"""How well predicted probabilities match labelled examples."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from html import escape
from typing import Any

import numpy as np

from tfsent.data.dataset import Dataset
from tfsent.errors import TfsentError

POLAR = ("negative", "positive")
BINS = 10


@dataclass(frozen=True)
class ClassScore:
    precision: float
    recall: float
    f1: float
    support: int


@dataclass(frozen=True)
class ReliabilityBin:
    """The examples whose confidence is above `low` and at most `high`."""

    low: float
    high: float
    examples: int
    confidence: float
    accuracy: float


@dataclass(frozen=True)
class Evaluation:
    examples: int
    accuracy: float
    macro_f1: float
    """The mean F1 of the classes that occur in the data."""
    polar_accuracy: float | None
    """Positive against negative alone, over the rows labelled one of the two."""
    neutral_share: float | None
    calibration_error: float
    calibrated_on: str
    """Either "positive against negative", for two-class polar data, or "top label"."""
    labels: tuple[str, ...]
    """The model's labels: the rows (true) and columns (predicted) of `confusion`."""
    confusion: list[list[int]]
    per_class: dict[str, ClassScore]
    reliability: list[ReliabilityBin]

    def as_dict(self) -> dict[str, Any]:
        return {**asdict(self), "labels": list(self.labels)}

    def headline(self) -> dict[str, str]:
        """The main figures that apply, formatted for people."""
        shares = {
            "Accuracy": self.accuracy,
            "Macro F1": self.macro_f1,
            "Polar accuracy": self.polar_accuracy,
            "Called neutral": self.neutral_share,
        }
        return {
            "Examples": f"{self.examples:,}",
            **{name: f"{share:.1%}" for name, share in shares.items() if share is not None},
            "Calibration error": f"{self.calibration_error:.3f}",
        }

    def class_rows(self) -> list[tuple[str, ...]]:
        """The per-class figures, formatted, under a header."""
        rows = [
            (label, f"{of.precision:.1%}", f"{of.recall:.1%}", f"{of.f1:.1%}", f"{of.support:,}")
            for label, of in self.per_class.items()
        ]
        return [("Class", "Precision", "Recall", "F1", "Examples"), *rows]

    def class_table(self) -> str:
        header, *rows = self.class_rows()
        return _table(header, rows)

    def _repr_html_(self) -> str:
        headline = self.headline()
        return _table(list(headline), [list(headline.values())]) + self.class_table()


def score(dataset: Dataset, labels: Sequence[str], probabilities: np.ndarray) -> Evaluation:
    """Score `probabilities` [examples, labels], taking the most probable label as the answer."""
    labels = tuple(labels)
    truth = true_columns(dataset, labels)
    probabilities = np.asarray(probabilities, dtype=np.float64)
    if probabilities.shape != (len(dataset), len(labels)) or not np.isfinite(probabilities).all():
        raise TfsentError(
            f"Expected {len(dataset)} rows of {len(labels)} finite probabilities, got an array "
            f"of shape {probabilities.shape}. Give a row per example and a column per label."
        )
    predicted = probabilities.argmax(axis=1)
    confusion = np.zeros((len(labels), len(labels)), dtype=np.int64)
    np.add.at(confusion, (truth, predicted), 1)
    per_class = {labels[column]: _class_score(confusion, column) for column in np.unique(truth)}

    confidence, correct = probabilities.max(axis=1), predicted == truth
    polar_accuracy, calibrated_on = None, "top label"
    if set(POLAR) <= set(labels) and set(POLAR) & set(per_class):
        polar_confidence, polar_correct = _polar_answers(labels, truth, probabilities)
        polar_accuracy = float(polar_correct.mean())
        if set(per_class) <= set(POLAR):
            confidence, correct = polar_confidence, polar_correct
            calibrated_on = "positive against negative"
    bins = _reliability(confidence, correct)
    gap = sum(each.examples * abs(each.accuracy - each.confidence) for each in bins)
    neutral = predicted == labels.index("neutral") if "neutral" in labels else None

    return Evaluation(
        examples=len(dataset),
        accuracy=float((predicted == truth).mean()),
        macro_f1=float(np.mean([each.f1 for each in per_class.values()])),
        polar_accuracy=polar_accuracy,
        neutral_share=None if neutral is None else float(neutral.mean()),
        calibration_error=gap / len(dataset),
        calibrated_on=calibrated_on,
        labels=labels,
        confusion=confusion.tolist(),
        per_class=per_class,
        reliability=bins,
    )


def true_columns(dataset: Dataset, labels: Sequence[str]) -> np.ndarray:
    """The index in the model's `labels` of each example's class."""
    if not len(dataset):
        raise TfsentError("There are no examples to score. Give data with labelled rows.")
    names = [dataset.labels[index] for index in dataset.classes]
    if unknown := sorted(set(names) - set(labels)):
        raise TfsentError(
            f"The data has classes that the model lacks: {unknown}. The model's are "
            f"{list(labels)}. Map the data's labels to them with --labels."
        )
    return np.array([labels.index(name) for name in names])


def _class_score(confusion: np.ndarray, column: int) -> ClassScore:
    hits = int(confusion[column, column])
    support, called = int(confusion[column].sum()), int(confusion[:, column].sum())
    return ClassScore(hits / max(called, 1), hits / support, 2 * hits / (support + called), support)


def _polar_answers(
    labels: Sequence[str], truth: np.ndarray, probabilities: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Confidence and correctness on the polar rows, had the model only those two labels."""
    columns = np.array([labels.index(name) for name in POLAR])
    rows = np.isin(truth, columns)
    # An int8 model can round both to zero; the offset makes that a coin toss.
    pair = probabilities[rows][:, columns] + 1e-12
    return pair.max(axis=1) / pair.sum(axis=1), columns[pair.argmax(axis=1)] == truth[rows]


def _reliability(confidence: np.ndarray, correct: np.ndarray) -> list[ReliabilityBin]:
    index = np.clip(np.ceil(confidence * BINS).astype(int) - 1, 0, BINS - 1)
    return [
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


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    return f"<table><thead>{line('th', header)}</thead><tbody>{body}</tbody></table>"
