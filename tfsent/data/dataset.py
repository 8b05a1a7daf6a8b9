"""Labelled examples, whatever file they came from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

type Span = tuple[int, int, int]
"""A term's start and exclusive end in code points, and the index of its label."""


@dataclass(frozen=True)
class Dataset:
    texts: list[str]
    labels: tuple[str, ...]
    """Class names, in the order of the columns of `targets`."""
    targets: np.ndarray
    """float32 [examples, classes]: one-hot rows, a teacher's probabilities, or 0/1 by label."""
    aspects: list[str] | None = None
    aspect_kind: Literal["term", "category"] | None = None
    weights: np.ndarray | None = None
    """float32 [examples]: how much each example counts in training."""
    label_map: dict[str, str] = field(default_factory=dict)
    """How labels as spelt in the file became class names."""
    skipped: dict[str, int] = field(default_factory=dict)
    """Rows left out, by reason."""
    notes: tuple[str, ...] = ()
    """What a reader decided and the user should hear of."""
    weight_column: str | None = None
    """Where `weights` came from."""
    multi_label: bool = False
    """Whether a row of `targets` may hold any number of ones. `classes` then means nothing."""
    spans: list[tuple[Span, ...]] | None = None
    """Each text's terms, in order and apart. `targets` then marks the labels that they have."""
    cut_from: list[str] | None = None
    """The user's own texts, where these are cuts of them and so repeat their words."""

    @classmethod
    def of_spans(
        cls,
        texts: list[str],
        labels: Sequence[str],
        spans: Sequence[Iterable[Sequence[int]]],
        weights: np.ndarray | None = None,
    ) -> "Dataset":
        terms = [tuple((start, end, label) for start, end, label in each) for each in spans]
        targets = np.zeros((len(texts), len(labels)), np.float32)
        for row, each in enumerate(terms):
            targets[row, [label for _, _, label in each]] = 1
        return cls(texts, tuple(labels), targets, weights=weights, spans=terms)

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def classes(self) -> np.ndarray:
        """The index in `labels` of each example's most probable class."""
        return self.targets.argmax(axis=1)

    @property
    def members(self) -> np.ndarray:
        """bool [examples, classes]: whether an example counts as one of a class."""
        if self.multi_label or self.spans is not None or not self.labels:
            return self.targets > 0
        return self.classes[:, None] == np.arange(len(self.labels))

    @property
    def is_soft(self) -> bool:
        return bool(((self.targets > 0) & (self.targets < 1)).any())

    def take(self, rows: Sequence[int] | np.ndarray) -> "Dataset":
        rows = np.asarray(rows, dtype=np.intp)
        return replace(
            self,
            texts=[self.texts[row] for row in rows],
            targets=self.targets[rows],
            aspects=None if self.aspects is None else [self.aspects[row] for row in rows],
            weights=None if self.weights is None else self.weights[rows],
            spans=None if self.spans is None else [self.spans[row] for row in rows],
        )
