"""Model-written, model-labelled training text for what review corpora seldom show.

Run `python -m scripts.bundled.generate` to see how many rows each kind yields.
"""

import csv
import random
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from scripts.bundled.writer import LABELS, POLAR, STOPS, Writer, as_clause

NEUTRAL = ("neutral",)
DRESSINGS = 3  # of each written text
FILLINGS = 40  # of each frame
PATIENCE = 50  # repeats in a row before a source counts as spent

# Rows for each label. A kind is a method of Writer, or else a section for Writer.pattern.
PLANS: dict[str, list[tuple[str, tuple[str, ...], int]]] = {
    "zh": [
        ("chat", POLAR, 8000),
        ("implicit", POLAR, 12000),
        ("negation", POLAR, 13000),
        ("plain", POLAR, 1500),
        ("contrast", POLAR, 6500),
        ("neutral", NEUTRAL, 26000),
        ("emoji", POLAR, 4500),
        ("emoji", NEUTRAL, 1500),
        ("framed", LABELS, 1500),
        ("long", LABELS, 1800),
        ("closing", LABELS, 900),
        ("mixed", LABELS, 1200),
    ],
    "en": [
        ("chat", POLAR, 3000),
        ("implicit", POLAR, 2000),
        ("negation", POLAR, 11000),
        ("plain", POLAR, 3500),
        ("contrast", POLAR, 5000),
        ("concession", POLAR, 1500),
        ("fragment", POLAR, 2000),
        ("distant", POLAR, 2000),
        ("change", POLAR, 4000),
        ("opinion", POLAR, 2000),
        ("question", POLAR, 2500),
        ("comparison", POLAR, 1500),
        ("neutral", NEUTRAL, 26000),
        ("emoji", POLAR, 3500),
        ("emoji", NEUTRAL, 1500),
        ("framed", LABELS, 2000),
        ("long", LABELS, 1200),
        ("closing", LABELS, 1000),
        ("mixed", LABELS, 1000),
    ],
}


def folded(text: str) -> str:
    """Width, case and spacing do not make a text new to the model."""
    return re.sub(r"[\s\ufe0f]", "", unicodedata.normalize("NFKC", text).lower())


def fresh(write: Callable[[], str], seen: set[str]) -> Iterator[str]:
    """Unseen texts, for as long as `write` still has some."""
    repeats = 0
    while repeats < PATIENCE:
        text = write()
        key = folded(text)
        if key in seen:
            repeats += 1
        else:
            repeats = 0
            seen.add(key)
            yield text


def write_kind(writer: Writer, kind: str, label: str) -> str:
    if kind == "emoji":  # dresses its own words
        return writer.emoji(label)
    return writer.dress(getattr(writer, kind, partial(writer.pattern, kind))(label))


def dress_whole(writer: Writer, text: str) -> str:
    return writer.dress(as_clause(text))


def generate_by_kind(
    language: str, seed: int, more_filler: Sequence[str] = ()
) -> dict[str, list[tuple[str, str]]]:
    """Distinct (text, label) rows of each kind; fewer than planned if its phrases run out."""
    writer = Writer(language, seed, more_filler)
    with (Path(__file__).parent / "cases.csv").open(encoding="utf-8", newline="") as file:
        seen = {folded(row["text"]) for row in csv.DictReader(file)}
    cases = {text.rstrip(STOPS) for text in seen}
    rows: dict[str, list[tuple[str, str]]] = defaultdict(list)

    def add(kind: str, label: str, write: Callable[[], str], count: int) -> None:
        rows[kind] += [(text, label) for text in islice(fresh(write, seen), count)]

    def add_whole(kind: str, label: str, text: str, count: int) -> None:
        if folded(text).rstrip(STOPS) not in cases:  # dressing would not make a dev case new
            add(kind, label, partial(dress_whole, writer, text), count)

    for label in LABELS:
        for text in dict.fromkeys(writer.phrases.get(f"written.{label}", [])):
            add_whole("written", label, writer.fill(text), DRESSINGS)
        for frame in writer.phrases.get(f"frames.{label}", []):
            for text in islice(fresh(partial(writer.fill, frame), set()), FILLINGS):
                add_whole("frames", label, text, 1)
    for kind, labels, count in PLANS[language]:
        for label in labels:
            add(kind, label, partial(write_kind, writer, kind, label), count)
    return rows


def generate(language: str, seed: int, more_filler: Sequence[str] = ()) -> list[tuple[str, str]]:
    """Shuffled (text, label) rows in "zh" or "en", none of them a dev case from cases.csv."""
    rows = [row for kind in generate_by_kind(language, seed, more_filler).values() for row in kind]
    random.Random(seed).shuffle(rows)
    return rows


if __name__ == "__main__":
    for language in PLANS:
        for kind, rows in generate_by_kind(language, seed=0).items():
            print(language, kind, dict(Counter(label for _, label in rows)))
