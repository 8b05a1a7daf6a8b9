"""Which of the corpora teach the bundled model, and which only check it."""

import json
import lzma
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from scripts.bundled.generate import generate
from tfsent.data import Dataset, ReadOptions, align, concatenate, read_dataset, read_texts
from tfsent.runtime.contract import SENTIMENTS
from tfsent.teaching.cutting import clauses, identities, identity
from tfsent.text.folding import is_punctuation
from tfsent.text.lexicon import fold, split_units

NEGATIVE, NEUTRAL, POSITIVE = range(3)
LIKENESS_OF_A_REWORDING = 0.8
CHECKS = ("behaviour.csv", "misread/sentences.csv")
_TEXT = ReadOptions(text_column="text")


@dataclass(frozen=True)
class Language:
    code: str
    vectors: str
    """The model whose embeddings its units start from."""
    benchmarks: tuple[str, ...]
    """Folders with training, dev and test files."""
    general: str
    unlabelled: tuple[str, ...]
    """Only the texts of these are read."""
    neutral_dev: str
    neutral_recall: float
    """The least share of that file's neutral rows that must be called neutral."""
    most_units: int
    most_pairs: int


CHINESE = Language(
    "zh",
    "google-bert/bert-base-chinese",
    ("sentence/*", "chinese/*"),
    "general/train.csv",
    ("general/unlabelled.csv", "opinions/zh-unlabelled.csv.xz", "tasks/zh-*/train.csv.xz"),
    "general/dev.csv",
    neutral_recall=0.61,
    most_units=4300,
    most_pairs=10_000,
)
ENGLISH = Language(
    "en",
    "FacebookAI/roberta-base",
    ("english/*",),
    "english/general/train.csv.xz",
    ("tasks/en-*/train.csv.xz",),
    "english/tweets/dev.csv.xz",
    neutral_recall=0.56,
    most_units=11_000,
    most_pairs=3000,
)
LANGUAGES = (CHINESE, ENGLISH)


class Corpus:
    def __init__(self, data: Path, language: Language) -> None:
        self.data, self.language = data, language

    @cached_property
    def dev(self) -> dict[str, Dataset]:
        return {path.parent.name: _labelled(path) for path in self._splits("dev")}

    @cached_property
    def neutral_dev(self) -> Dataset:
        return _labelled(self.data / self.language.neutral_dev)

    @cached_property
    def held_out(self) -> set[str]:
        paths = [
            *self._splits("dev"),
            *self._splits("test"),
            *(self.data / name for name in (*CHECKS, self.language.neutral_dev)),
            *self.data.glob(f"tasks/{self.language.code}-*/test.csv.xz"),
        ]
        return identities(text for path in paths for text in read_texts(path, _TEXT))

    @cached_property
    def sources(self) -> dict[str, Dataset]:
        """The training files, and the texts of `opinions/` whose aspects all have one verdict."""
        paths = [*self._splits("train"), self.data / self.language.general]
        agreed = [
            (text, verdict)
            for text, verdicts in self._opinions
            for verdict in verdicts & {SENTIMENTS[NEGATIVE], SENTIMENTS[POSITIVE]}
            if len(verdicts) == 1
        ]
        whole = {path.parent.name: _labelled(path) for path in paths} | {
            "opinions": _labelled(agreed)
        }
        return {name: self.unseen(each) for name, each in whole.items()}

    @cached_property
    def labelled(self) -> Dataset:
        return concatenate(list(self.sources.values()))

    def unseen(self, dataset: Dataset) -> Dataset:
        texts = enumerate(dataset.texts)
        return dataset.take([row for row, text in texts if identity(text) not in self.held_out])

    @cached_property
    def unlabelled(self) -> list[str]:
        paths = [path for each in self.language.unlabelled for path in sorted(self.data.glob(each))]
        texts = [text for path in paths for text in read_texts(path, _TEXT)]
        texts += [text for text, _ in self._opinions]
        return [text for text in dict.fromkeys(texts) if identity(text) not in self.held_out]

    @cached_property
    def generated(self) -> Dataset:
        """Less the rows that have a clause like a text kept for checking."""
        checks = [_words(text) for name in CHECKS for text in read_texts(self.data / name, _TEXT)]
        worded = [(check, set(check)) for check in checks if "".join(check).isalnum()]

        @cache
        def is_rewording(clause: str) -> bool:
            words = _words(clause)
            return any(
                2 * len(units.intersection(words)) >= len(units)
                and SequenceMatcher(None, words, check).ratio() >= LIKENESS_OF_A_REWORDING
                for check, units in worded
            )

        return _labelled(
            [
                (text, label)
                for text, label in generate(self.language.code, seed=0)
                if identity(text) not in self.held_out
                and not any(map(is_rewording, {text, *clauses(text)}))
            ]
        )

    @cached_property
    def _opinions(self) -> list[tuple[str, set[str]]]:
        rows = []
        for path in sorted(self.data.glob(f"opinions/{self.language.code}-*/train.jsonl.xz")):
            with lzma.open(path, "rt", encoding="utf-8") as lines:
                rows += map(json.loads, lines)
        return [(row["text"], {each["label"] for each in row["aspects"]}) for row in rows]

    def _splits(self, split: str) -> list[Path]:
        patterns = (f"{folder}/{split}.csv*" for folder in self.language.benchmarks)
        return [path for pattern in patterns for path in sorted(self.data.glob(pattern))]


def polar_accuracy(scores: np.ndarray, dev: Dataset) -> float:
    """Positive against negative, on the rows that are one of the two."""
    right = (scores[:, POSITIVE] > scores[:, NEGATIVE]) == (dev.classes == POSITIVE)
    return float(right[dev.classes != NEUTRAL].mean())


def _labelled(source: Path | list[tuple[str, str]]) -> Dataset:
    return align(read_dataset(source), SENTIMENTS)


def _words(text: str) -> list[str]:
    return [unit for unit in split_units(fold(text)) if not is_punctuation(unit)]
