"""From scores to answers: one label a text, or several."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, ClassVar, Self

import numpy as np

from tfsent.errors import TfsentError
from tfsent.runtime.contract import NO_VERDICT, UNSURE

_EQUAL = 1e-6


@dataclass(frozen=True)
class Decoder:
    """The most probable label, or `unsure` if all are equal or none reaches the threshold."""

    key: ClassVar[str] = "label"
    """What the answer is called in JSON and in a table."""
    several: ClassVar[bool] = False

    labels: tuple[str, ...]
    thresholds: tuple[float, ...]
    least_verdict: float = 0.0

    def at(self, threshold: float | None) -> Self:
        """With that threshold for every label."""
        if threshold is None:
            return self
        if not 0 <= threshold <= 1:
            raise TfsentError(f"--threshold is a probability from 0 to 1, not {threshold}.")
        return replace(self, thresholds=(threshold,) * len(self.labels))

    def chosen(self, scores: np.ndarray) -> np.ndarray:
        """bool[texts, labels]: the labels given as answers."""
        top = scores.max(axis=1, keepdims=True)
        is_sure = (top - scores.min(axis=1, keepdims=True) >= _EQUAL) & (top >= self.thresholds[0])
        return (scores.argmax(axis=1, keepdims=True) == np.arange(len(self.labels))) & is_sure

    def answers(self, scores: np.ndarray) -> list[Any]:
        chosen = self.chosen(scores)
        columns = np.where(chosen.any(axis=1), chosen.argmax(axis=1), -1)
        return np.array([*self.labels, UNSURE], object)[columns].tolist()

    def answer(self, scores: list[float]) -> Any:
        """`answers` for one text, where NumPy would take longer than the model."""
        top = max(scores)
        is_sure = top - min(scores) >= _EQUAL and top >= self.thresholds[0]
        return self.labels[scores.index(top)] if is_sure else UNSURE

    def combine(self, windows: np.ndarray) -> np.ndarray:
        """Average the windows that give a verdict, each weighted by the odds of its top label."""
        top = windows.max(axis=1).astype(np.float64)
        has_verdict = ~np.isin(self.labels, NO_VERDICT)[windows.argmax(axis=1)]
        voters = has_verdict
        # In a long neutral text, some window leans one way by chance.
        if 2 * has_verdict.sum() < len(windows):
            voters = has_verdict & (top >= self.least_verdict)
        if not voters.any():
            voters = ~has_verdict
        odds = top / (1 - top + 1e-6)
        return np.average(windows[voters], axis=0, weights=odds[voters]).astype(np.float32)


class MultiLabelDecoder(Decoder):
    """Every label that reaches its threshold, most probable first."""

    key = "labels"
    several = True

    def chosen(self, scores: np.ndarray) -> np.ndarray:
        return scores >= np.array(self.thresholds)

    def answers(self, scores: np.ndarray) -> list[Any]:
        return list(map(self.answer, scores.tolist()))

    def answer(self, scores: list[float]) -> Any:
        reached = compress(range(len(scores)), map(float.__ge__, scores, self.thresholds))
        return [self.labels[at] for at in sorted(reached, key=lambda at: -scores[at])]

    def combine(self, windows: np.ndarray) -> np.ndarray:
        """A label holds for a text if it holds anywhere in it."""
        return windows.max(axis=0)


def decoder_for(
    labels: Sequence[str], thresholds: Sequence[float] = (), least_verdict: float = 0.0
) -> Decoder:
    """Only a model of several labels a text has thresholds of its own."""
    if thresholds:
        return MultiLabelDecoder(tuple(labels), tuple(thresholds))
    return Decoder(tuple(labels), (0.0,) * len(labels), least_verdict)
