"""Rows that each name a term: put at their places, and joined into texts with all their terms."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from tfsent.data.dataset import Dataset, Span
from tfsent.data.places import Mark, alone, respaced, stated_place
from tfsent.errors import TfsentError
from tfsent.runtime.mentions import Place, mentions

if TYPE_CHECKING:
    from tfsent.data.examples import Examples


def locate(
    found: "Examples", texts: Sequence[str], marks: Sequence[Mark], search: bool
) -> list[Place | None]:
    """Each row's place in its text. `texts` are not stripped, since the marks count their spaces.

    With `search`, a term that is not at its mark is at its nearest mention, and one that has no
    mark at its next.
    """
    assert found.aspects is not None
    places: list[Place | None] = []
    seen: Counter[tuple[str, str, int | None]] = Counter()
    moved = 0
    for row, (text, term, mark) in enumerate(zip(texts, found.aspects, marks, strict=True)):
        place = stated_place(text, term, mark)
        if place is None and search and term and (others := mentions(text, term)):
            if mark.start is None:
                key = text, term.lower(), mark.record
                place = others[min(seen[key], len(others) - 1)]
                seen[key] += 1
            else:
                place, moved = others[abs(np.array(others)[:, 0] - mark.start).argmin()], moved + 1
        found.aspects[row] = text[slice(*place)] if place and not term else term
        margin = len(text) - len(text.lstrip())
        places.append(place and (place[0] - margin, place[1] - margin))
    if moved:
        found.notes.append(f"{moved:,} term(s) were not at their offsets. Took the nearest match.")
    return places


def single_out(found: "Examples", places: Sequence[Place | None]) -> None:
    """For a model that is told the term, and not its place."""
    texts = list(map(alone, found.texts, found.aspects or (), places))
    if count := sum(map(str.__ne__, texts, found.texts)):
        found.notes.append(
            f"{count:,} row(s) point to one of several mentions, and are read there."
        )
    found.texts = texts


def keep_texts(found: "Examples", places: Sequence[Place | None], marks: Sequence[Mark]) -> None:
    """Every text is an example, whatever becomes of the rows of its terms."""
    numbers: dict[tuple[str, int | None], int] = {}
    found.places = []
    for text, place, mark in zip(found.texts, places, marks, strict=True):
        # Tokenized files space a text differently in the row of each term.
        key = "".join(text.split()), mark.record
        owner = numbers.setdefault(key, len(numbers)) if text else -1
        if owner == len(found.whole_texts):
            found.whole_texts.append(text)
        if place:
            whole = found.whole_texts[owner]
            place = respaced(place[0], text, whole), respaced(place[1] - 1, text, whole) + 1
        found.places.append((owner, place or (0, 0)))
    found.drop("no text", [not text for text in found.texts])
    if found.weights is not None:
        if not ((found.weights >= 0) & (found.weights < 1e30)).all():
            raise TfsentError("a weight is not a number from 0 up. Mend it.")
        firsts = np.unique([owner for owner, _ in found.places], return_index=True)[1]
        found.text_weights = found.weights[firsts].astype(np.float32)
    rows = zip(found.aspects or (), found.labels, strict=True)
    found.drop(None, [not (term or label) for term, label in rows])
    found.drop("label without a term", [not term for term in found.aspects or ()])
    found.drop("term not in its text", [not end for _, (_, end) in found.places])


def grouped(rows: Dataset, found: "Examples") -> Dataset:
    """`rows` are those of `found`, with their classes."""
    labelled: list[dict[Place, set[int]]] = [{} for _ in found.whole_texts]
    classes = rows.classes.tolist() if len(rows) else []
    for (owner, place), label in zip(found.places or (), classes, strict=True):
        labelled[owner].setdefault(place, set()).add(label)
    skipped = Counter(rows.skipped)
    spans = [_apart(each, skipped) for each in labelled]
    return replace(
        Dataset.of_spans(found.whole_texts, rows.labels, spans, found.text_weights),
        weight_column=rows.weight_column,
        label_map=rows.label_map,
        skipped=dict(skipped),
        notes=rows.notes,
    )


def _apart(labelled: dict[Place, set[int]], skipped: Counter[str]) -> tuple[Span, ...]:
    """Of terms that overlap, the longest stays."""
    kept: list[Span] = []
    for (start, end), (label, *others) in sorted(labelled.items(), key=lambda x: x[0][0] - x[0][1]):
        if others:
            skipped["term with two labels"] += 1
        elif any(start < other[1] and other[0] < end for other in kept):
            skipped["term overlaps another"] += 1
        else:
            kept.append((start, end, label))
    return tuple(sorted(kept))
