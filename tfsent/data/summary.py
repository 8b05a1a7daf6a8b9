"""What a dataset holds, and what might spoil training on it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from tfsent.data.dataset import Dataset
from tfsent.data.splits import text_key


@dataclass(frozen=True)
class DataSummary:
    examples: int
    labels: dict[str, int]
    """Examples in each class, or terms in span data."""
    lengths: dict[str, int]
    """In characters: `min`, `median`, `p95` and `max`."""
    skipped: dict[str, int]
    repeats: int
    """Examples whose text and aspect an earlier example has too."""
    conflicts: int
    """Texts that have more than one class for the same aspect."""
    dev_overlap: int | None
    """Dev examples whose text is in this dataset too; None without a dev set."""
    soft_labels: bool
    multi_label: bool
    without_label: int
    """Examples that have none of the labels."""
    aspect_kind: str | None
    aspects: int
    """How many different aspects there are."""
    terms: int | None
    """In span data, how many terms are marked."""
    weight_column: str | None
    """The column that weights the examples, if one does."""
    label_map: dict[str, str]
    notes: tuple[str, ...]

    def as_dict(self) -> dict[str, Any]:
        return asdict(self) | {"notes": list(self.notes)}


def describe(dataset: Dataset, dev: Dataset | None = None) -> DataSummary:
    texts = [text_key(text) for text in dataset.texts]
    cases: Iterable[object] = texts
    if dataset.aspects is not None:
        cases = zip(texts, dataset.aspects, strict=True)
    members = dataset.members
    answers = dataset.spans or map(bytes, members)
    terms = [
        text[start:end]
        for text, spans in zip(dataset.texts, dataset.spans or (), strict=False)
        for start, end, _ in spans
    ]
    verdicts = Counter(case for case, _ in set(zip(cases, answers, strict=True)))
    counts = members.sum(axis=0).tolist()
    if dataset.spans is not None:
        by_label = Counter(label for spans in dataset.spans for _, _, label in spans)
        counts = [by_label[index] for index in range(len(counts))]
    lengths = np.percentile([len(text) for text in dataset.texts] or [0], [0, 50, 95, 100])
    seen = set() if dev is None else set(texts)
    return DataSummary(
        examples=len(dataset),
        labels=dict(zip(dataset.labels, counts, strict=True)),
        lengths=dict(zip(("min", "median", "p95", "max"), map(round, lengths), strict=True)),
        skipped=dict(dataset.skipped),
        repeats=len(dataset) - len(verdicts),
        conflicts=sum(count > 1 for count in verdicts.values()),
        dev_overlap=None if dev is None else sum(text_key(text) in seen for text in dev.texts),
        soft_labels=dataset.is_soft,
        multi_label=dataset.multi_label,
        without_label=int((~members.any(axis=1)).sum()),
        aspect_kind=dataset.aspect_kind,
        aspects=len(set(dataset.aspects or terms)),
        terms=None if dataset.spans is None else len(terms),
        weight_column=dataset.weight_column,
        label_map=dict(dataset.label_map),
        notes=dataset.notes,
    )
