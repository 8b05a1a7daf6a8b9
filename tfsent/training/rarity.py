"""Makes rare classes count, so that a model does not score well by never answering them."""

from dataclasses import replace

import numpy as np

from tfsent.data import Dataset

_LEAST_SHARE = 0.4
"""Of an equal share. A rarer class is lifted to this."""
_MOST_LIFT = 20
_LEAN = 2 / 3


def lifts(data: Dataset) -> np.ndarray:
    """By class, 1 or more. Thresholds do this for several labels, and a teacher for its own."""
    if data.multi_label or data.is_soft:
        return np.ones(len(data.labels))
    totals = np.bincount(data.classes, data.weights, len(data.labels))
    wanted = _LEAST_SHARE * totals.sum() / np.count_nonzero(totals)
    return np.where(totals > 0, np.clip(wanted / np.maximum(totals, 1e-9), 1, _MOST_LIFT), 1)


def leaning(by_class: np.ndarray) -> np.ndarray:
    """Added to the logits, since a rare class is harder to find in new text than in its own."""
    return _LEAN * np.log(by_class)


def lifted(data: Dataset, by_class: np.ndarray) -> Dataset:
    if (by_class == 1).all():
        return data
    given = 1 if data.weights is None else data.weights
    return replace(data, weights=(given * by_class[data.classes]).astype(np.float32))
