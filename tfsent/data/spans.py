"""From a row a term to a text with all its terms."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tfsent.data.dataset import Dataset, Span
from tfsent.data.places import Mark, Place, occurrences, stated_place


@dataclass(frozen=True)
class Passages:
    """Every text of a table, with or without terms."""

    texts: list[str]
    first_rows: list[int]
    owners: list[int]
    """For each row, its text among `texts`."""

    @classmethod
    def of(cls, texts: Sequence[str], marks: Sequence[Mark]) -> "Passages":
        firsts: dict[tuple[str, int | None], int] = {}
        keys = [(text.strip(), mark.record) for text, mark in zip(texts, marks, strict=True)]
        for row, key in enumerate(keys):
            if key[0]:
                firsts.setdefault(key, row)
        numbers = {key: number for number, key in enumerate(firsts)}
        owners = [numbers.get(key, -1) for key in keys]
        return cls([text for text, _ in firsts], list(firsts.values()), owners)


def locate(
    texts: Sequence[str], terms: Sequence[str], marks: Sequence[Mark], search: bool
) -> tuple[list[Place | None], int]:
    """Each row's place in its stripped text, and how many were not where their marks say.

    With `search`, such a term is at its nearest occurrence, and one with no mark at its next.
    """
    places: list[Place | None] = []
    seen: Counter[tuple[str, str, int | None]] = Counter()
    moved = 0
    for text, term, mark in zip(texts, terms, marks, strict=True):
        place = stated_place(text, term, mark)
        if place is None and search and (found := occurrences(text, term)):
            if (start := mark.start) is None:
                key = text, term.lower(), mark.record
                place = found[min(seen[key], len(found) - 1)]
                seen[key] += 1
            else:
                place, moved = found[np.abs(np.array(found)[:, 0] - start).argmin()], moved + 1
        margin = len(text) - len(text.lstrip())
        places.append(place and (place[0] - margin, place[1] - margin))
    return places, moved


def grouped(
    rows: Dataset, texts: list[str], places: Sequence[tuple[int, Place]], weights: np.ndarray | None
) -> Dataset:
    """`places` has each row's text among `texts`, and its place there."""
    labelled: list[dict[Place, set[int]]] = [{} for _ in texts]
    for (owner, place), label in zip(places, rows.classes.tolist() if places else [], strict=True):
        labelled[owner].setdefault(place, set()).add(label)
    skipped = Counter(rows.skipped)
    spans = [_apart(each, skipped) for each in labelled]
    return replace(
        Dataset.of_spans(texts, rows.labels, spans, weights),
        weight_column=rows.weight_column,
        label_map=rows.label_map,
        skipped=dict(skipped),
        notes=rows.notes,
    )


def _apart(labelled: dict[Place, set[int]], skipped: Counter[str]) -> tuple[Span, ...]:
    """Of terms that overlap, the longest stays."""
    kept: list[Span] = []
    for (start, end), labels in sorted(labelled.items(), key=lambda x: x[0][0] - x[0][1]):
        if len(labels) > 1:
            skipped["term with two labels"] += 1
        elif any(start < other[1] and other[0] < end for other in kept):
            skipped["term overlaps another"] += 1
        else:
            kept.append((start, end, *labels))  # type: ignore[arg-type]
    return tuple(sorted(kept))
