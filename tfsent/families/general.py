"""The general start: a vector for each common Chinese and English word, whatever the labels."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from tfsent.runs.folder import BUNDLED_RUN
from tfsent.text.folding import is_han
from tfsent.text.languages import LANGUAGES, in_languages
from tfsent.text.lexicon import Lexicon

GENERAL_START = BUNDLED_RUN.with_name("general.npz")
_RANKS = 50_000


@dataclass(frozen=True)
class GeneralStart:
    entries: list[str]
    """Each language's, from the commonest down."""
    vectors: np.ndarray

    @cached_property
    def rows(self) -> dict[str, int]:
        return {entry: row for row, entry in enumerate(self.entries)}

    @cached_property
    def ranks(self) -> dict[str, int]:
        """Each entry's place in its language."""
        ranks: dict[str, int] = {}
        for language in LANGUAGES:
            own = in_languages(self.entries, {language})
            ranks |= {x: rank for rank, x in enumerate(filter(own.__contains__, self.entries))}
        return ranks

    @cached_property
    def lexicon(self) -> Lexicon:
        """With frequencies that only keep the order."""
        units: dict[str, int] = {}
        words: dict[str, int] = {}
        for entry, rank in self.ranks.items():
            is_pair = len(entry) == 2 and is_han(entry)
            (words if is_pair else units)[entry] = 1 + _RANKS // (1 + rank)
        return Lexicon(units, words, {})

    def table(self, lexicon: Lexicon) -> np.ndarray:
        """A row for each id, of length about 1, or zeros for an entry that it lacks."""
        rows = np.array([self.rows.get(entry, -1) for entry in lexicon.entries])
        scale = np.linalg.norm(self.vectors[::50].astype(np.float32), axis=1).mean()
        return (self.vectors[rows] * (rows >= 0)[:, None] / scale).astype(np.float32)

    def save(self, path: Path) -> None:
        entries = np.frombuffer("\n".join(self.entries).encode(), np.uint8)
        np.savez_compressed(path, entries=entries, vectors=self.vectors)


@cache
def general_start() -> GeneralStart:
    stored = np.load(GENERAL_START, allow_pickle=False)
    return GeneralStart(stored["entries"].tobytes().decode().split("\n"), stored["vectors"])
