"""Encoded examples, served in batches of like length so that little is padding."""

from dataclasses import dataclass

import numpy as np

from tfsent.data import Dataset
from tfsent.runtime.windows import spread
from tfsent.training.architectures import Encoder

# oneDNN prepares its kernels anew for every shape that it meets.
_LENGTH_STEP = 4
_MOST_WINDOWS = 8
_CROWDED = 300


class Inputs:
    """Vectors of ids by input name, each input stored as one flat array."""

    def __init__(self, encoded: dict[str, list[np.ndarray]]) -> None:
        self._columns = {}
        for name, rows in encoded.items():
            lengths = np.fromiter(map(len, rows), np.int64, len(rows))
            flat = np.concatenate([*rows, np.zeros(1, np.int32)])
            self._columns[name] = flat, lengths.cumsum() - lengths, lengths
        by_input = np.array([lengths for _, _, lengths in self._columns.values()])
        self.lengths, self._shortest = by_input.max(axis=0), by_input.min(axis=0)

    def __len__(self) -> int:
        return len(self.lengths)

    def padded(self, rows: np.ndarray) -> dict[str, np.ndarray]:
        batch = {}
        for name, (flat, starts, lengths) in self._columns.items():
            width = max(int(lengths[rows].max()), 1)
            steps = np.arange(width + -width % _LENGTH_STEP if width > 32 else width)
            batch[name] = flat[
                np.where(steps < lengths[rows, None], starts[rows, None] + steps, -1)
            ]
        return batch

    def batches(self, size: int, rng: np.random.Generator | None = None) -> list[np.ndarray]:
        """Rows by rising length; with `rng`, loosely so, and the batches shuffled."""
        jitter = 1 if rng is None else rng.uniform(0.95, 1.05, len(self))
        longest, shortest = self.lengths * jitter, self._shortest * jitter
        # Where many rows have about one length in units, their length in words orders them.
        crowded = len(self) > _CROWDED * size
        order = np.lexsort((shortest, np.rint(8 * np.log(longest + 1)) if crowded else longest))
        batches = np.array_split(order, -(-len(order) // size))
        return batches if rng is None else [batches[at] for at in rng.permutation(len(batches))]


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
