"""Text in other languages, on which the model must give no verdict."""

import random
from pathlib import Path

import numpy as np

from tfsent.data import Dataset, ReadOptions, read_texts
from tfsent.runtime.windows import cut
from tfsent.text.folding import is_han

UNREADABLE = "unreadable"
ROWS = 60_000
_CORPORA = ("tasks/de-reviews/train.csv.xz", "tasks/ja-reviews/train.csv.xz")
_ENDINGS = ("", "", ".", "!", "!!", "...", "?")
_LEAST_WORDS = 3


def written() -> list[list[str]]:
    """The model-written texts of each language."""
    files = sorted(Path(__file__).with_name("phrases").glob("other/*.txt"))
    bodies = (path.read_text(encoding="utf-8").strip().split("\n", 1)[1] for path in files)
    return [[text for text in body.replace("\n", "|").split("|") if text] for body in bodies]


def samples(data: Path) -> list[list[str]]:
    read = [read_texts(data / name, ReadOptions(text_column="text")) for name in _CORPORA]
    # Without kana, Japanese cannot be told from Chinese.
    return [*written(), *([text for text in texts if _is_foreign(text)] for texts in read)]


def unreadable(data: Path) -> Dataset:
    rng, languages = random.Random(0), samples(data)
    shares = [len(texts) ** 0.6 for texts in languages]
    rows = []
    for texts in rng.choices(languages, shares, k=ROWS):
        count = rng.choices([1, 2, 3, 8], [12, 4, 2, 1])[0]
        words = rng.choice([", ", ". ", " "]).join(rng.choices(texts, k=count)).split()
        if len(words) > _LEAST_WORDS and rng.random() < 0.4:
            start = rng.randint(0, len(words) - _LEAST_WORDS)
            words = words[start : rng.randint(start + _LEAST_WORDS, len(words))]
        if _is_foreign(text := cut(" ".join(words) + rng.choice(_ENDINGS))[0]):
            rows.append(text)
    return Dataset(rows, (UNREADABLE,), np.ones((len(rows), 1), np.float32))


def _is_foreign(text: str) -> bool:
    return any(char.isalpha() and not is_han(char) for char in text)
