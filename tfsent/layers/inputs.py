"""Encoded texts, served in batches of like length so that little is padding."""

import numpy as np

# oneDNN prepares its kernels anew for every shape that it meets.
_LENGTH_STEP = 4
_CROWDED = 300
SHARED = "shared"
"""An input that a model reads once for all the rows of a batch that have the same."""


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
        self._leaders = _first_equals(encoded[SHARED]) if SHARED in encoded else None

    def __len__(self) -> int:
        return len(self.lengths)

    def flat(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """Every row's ids, end to end, and how many each has."""
        flat, _, lengths = self._columns[name]
        return flat[:-1], lengths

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
        keys = shortest, np.rint(8 * np.log(longest + 1)) if crowded else longest
        if self._leaders is not None:
            keys = self._leaders, shortest[self._leaders]
        order = np.lexsort(keys)
        batches = np.array_split(order, -(-len(order) // size))
        return batches if rng is None else [batches[at] for at in rng.permutation(len(batches))]


def _first_equals(rows: list[np.ndarray]) -> np.ndarray:
    firsts: dict[bytes, int] = {}
    return np.array([firsts.setdefault(ids.tobytes(), row) for row, ids in enumerate(rows)], int)
