"""Any number of labels a text, each with a probability and a threshold of its own."""

from collections.abc import Sequence

import numpy as np

from tfsent.data import Dataset
from tfsent.runtime.decoding import Decoder
from tfsent.tasks.metrics import Evaluation, class_scores, coverage, reliability, true_labels
from tfsent.tasks.task import Task

_CANDIDATES = np.linspace(0.03, 0.9, 88)
_ROWS_TO_TRUST = 20
"""With this many dev rows, a label's own best threshold counts as much as the best for all."""


class MultiLabel(Task):
    name = "multi-label"
    head = "sigmoid"
    figure = "macro F1"
    multi_label = True

    def merit(self, dev: Dataset, probabilities: np.ndarray) -> tuple[float, float]:
        right = np.where(dev.members, probabilities, 1 - probabilities)
        best = (
            _f1_by_threshold(dev.members, probabilities)[:, dev.members.any(axis=0)].mean(1).max()
        )
        return float(np.nan_to_num(best)), float(np.log(right + 1e-9).mean())

    def thresholds(
        self, labels: Sequence[str], dev: tuple[Dataset, np.ndarray] | None = None
    ) -> tuple[float, ...]:
        if dev is None:
            return (0.5,) * len(labels)
        truth, probabilities = dev[0].members, dev[1]
        # Of equally good thresholds, the one nearest a half.
        f1 = _f1_by_threshold(truth, probabilities) - 1e-6 * np.abs(_CANDIDATES - 0.5)[:, None]
        shared, own = _CANDIDATES[f1.sum(axis=1).argmax()], _CANDIDATES[f1.argmax(axis=0)]
        trust = truth.sum(axis=0) / (truth.sum(axis=0) + _ROWS_TO_TRUST)
        return tuple((shared + trust * (own - shared)).round(3).tolist())

    def evaluate(self, dataset: Dataset, decoder: Decoder, probabilities: np.ndarray) -> Evaluation:
        truth, chosen = true_labels(dataset, decoder.labels), decoder.chosen(probabilities)
        per_class = class_scores(decoder.labels, truth, chosen)
        bins, error = reliability(probabilities.ravel(), truth.ravel())
        return Evaluation(
            examples=len(dataset),
            accuracy=float((truth == chosen).all(axis=1).mean()),
            macro_f1=float(np.mean([each.f1 for each in per_class.values()] or 0)),
            micro_f1=float(2 * (truth & chosen).sum() / max(1, truth.sum() + chosen.sum())),
            calibration_error=error,
            calibrated_on="each label",
            labels=decoder.labels,
            per_class=per_class,
            reliability=bins,
            coverage=coverage(
                probabilities.max(axis=1),
                truth[np.arange(len(truth)), probabilities.argmax(axis=1)],
            ),
        )


def _f1_by_threshold(truth: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """[candidates, labels]."""
    chosen = (probabilities >= each for each in _CANDIDATES)
    return np.array(
        [2 * (x & truth).sum(0) / np.maximum(x.sum(0) + truth.sum(0), 1) for x in chosen]
    )


TASK = MultiLabel()
