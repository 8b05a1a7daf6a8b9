"""A data set as encoded windows, with their targets and weights."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tfsent.data import Dataset
from tfsent.layers.inputs import Inputs
from tfsent.runs.family import Encoder
from tfsent.runtime.windows import spread

_MOST_WINDOWS = 8


@dataclass(frozen=True)
class Examples:
    inputs: Inputs
    targets: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, dataset: Dataset, encoder: Encoder) -> "Examples":
        """A long text gives an example per window, and they share its weight."""
        windows, rows = spread(dataset.texts, dataset.aspects)
        owners = np.array(rows)
        counts = np.bincount(owners)
        # Of a very long text, keep some windows from all over, ending with the last.
        from_end = counts.cumsum()[owners] - 1 - np.arange(len(owners))
        kept = np.flatnonzero(from_end % -(-counts[owners] // _MOST_WINDOWS) == 0)
        owners = owners[kept]
        aspects = dataset.aspects and [dataset.aspects[owner] for owner in owners]
        weights = np.ones(len(dataset)) if dataset.weights is None else dataset.weights
        weights = weights[owners] / np.bincount(owners)[owners]
        return cls(
            Inputs(encoder.encode([windows[row] for row in kept], aspects)),
            dataset.targets[owners],
            (weights / weights.mean()).astype(np.float32),
        )

    def parts(
        self, rows: np.ndarray, most_positions: int
    ) -> Iterator[tuple[dict[str, np.ndarray], np.ndarray, np.ndarray]]:
        """A batch's inputs, targets and weights, in parts that together count as much as it."""
        count = len(rows) * int(self.inputs.lengths[rows].max()) // most_positions + 1
        for part in np.array_split(rows, count):
            yield self.inputs.padded(part), self.targets[part], self.weights[part] / count
