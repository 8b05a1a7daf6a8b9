"""A data set as encoded windows, with their targets and weights."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tfsent.data import Dataset
from tfsent.layers.inputs import Inputs
from tfsent.layers.tags import PLACES, tag_targets
from tfsent.runs.family import Encoder
from tfsent.runtime.contract import WINDOW
from tfsent.runtime.terms import window_starts
from tfsent.runtime.windows import spread

_MOST_WINDOWS = 8


@dataclass(frozen=True)
class Examples:
    inputs: Inputs
    targets: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, dataset: Dataset, encoder: Encoder, width: int = WINDOW) -> "Examples":
        """A long text gives an example per window, and they share its weight."""
        windows, rows = spread(dataset.texts, dataset.aspects, width)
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
            batch = self.inputs.padded(part)
            yield batch, self._targets(part, batch), self.weights[part] / count

    def _targets(self, rows: np.ndarray, batch: dict[str, np.ndarray]) -> np.ndarray:
        return self.targets[rows]


class TagExamples(Examples):
    """`targets` has a row for each token, one window after another."""

    @classmethod
    def of(cls, dataset: Dataset, encoder: Encoder, width: int = WINDOW) -> "TagExamples":
        """Every window counts in full, since each has tags of its own."""
        assert dataset.spans is not None
        texts, spans, labels = dataset.texts, dataset.spans, len(dataset.labels)
        windows = [(row, at) for row, x in enumerate(texts) for at in window_starts(len(x), width)]
        encoded = encoder.encode([texts[row][at : at + width] for row, at in windows])
        places = [encoded.pop(name) for name in PLACES]
        targets = [
            tag_targets(starts + at, (ends + at) * (ends > 0), spans[row], labels)
            for (row, at), starts, ends in zip(windows, *places, strict=True)
        ]
        weights = np.ones(len(dataset)) if dataset.weights is None else dataset.weights
        weights = weights[[row for row, _ in windows]]
        return cls(Inputs(encoded), np.concatenate(targets), (weights / weights.mean()).astype("f"))

    @cached_property
    def _firsts(self) -> np.ndarray:
        return self.inputs.lengths.cumsum() - self.inputs.lengths

    def _targets(self, rows: np.ndarray, batch: dict[str, np.ndarray]) -> np.ndarray:
        steps = np.arange(max(ids.shape[1] for ids in batch.values()))
        is_token = steps < self.inputs.lengths[rows, None]
        targets = np.zeros((*is_token.shape, self.targets.shape[1]), np.float32)
        targets[is_token] = self.targets[(self._firsts[rows, None] + steps)[is_token]]
        return targets
