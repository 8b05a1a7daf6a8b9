"""Runs an encoder's tokenizer by itself, to give training its ids."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tfsent.errors import TfsentError
from tfsent.graph import ops
from tfsent.graph.builder import ModelBuilder
from tfsent.runtime import windows
from tfsent.runtime.contract import ASPECT_LENGTH, WINDOW
from tfsent.runtime.engine import Engine, pack_one
from tfsent.tasks import Task
from tfsent.text import roles
from tfsent.text.aspect_tokenizers import pair_inputs
from tfsent.text.pieces import Pieces
from tfsent.text.subword_ops import Vocabulary, framed_pair
from tfsent.text.word_pieces import WordPieces

MOST_POSITIONS = 512
TEXT_LENGTHS = (64, 192, WINDOW, 1536, 4096)
"""The last holds more tokens of English than an encoder has positions."""
SHORT_LENGTHS = (64, 128, WINDOW)
PAIR_POSITIONS = 128
"""Enough for a text and an aspect: about 500 characters of English."""
_OPENING_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class SubwordTokenizer:
    vocabulary: Vocabulary
    positions: int = MOST_POSITIONS
    with_places: bool = False
    """Whether it is for finding terms."""

    @classmethod
    def from_bytes(cls, content: bytes) -> "SubwordTokenizer":
        stored = json.loads(content)
        format_1 = {"positions": 261, "with_places": False}
        own = {name: stored.pop(name, missing) for name, missing in format_1.items()}
        return cls((Pieces if "sentencepiece" in stored else WordPieces).restored(stored), **own)

    def to_bytes(self) -> bytes:
        own = {"positions": self.positions, "with_places": self.with_places}
        return json.dumps(self.vocabulary.stored() | own).encode()

    def lengths(self, task: Task) -> list[int]:
        """Of a file's signatures. Terms are found in one pass, so that window fits the encoder."""
        if task.finds_terms:
            return sorted({min(length, self.positions - 2) for length in SHORT_LENGTHS})
        return list(SHORT_LENGTHS if task.per_aspect else TEXT_LENGTHS)

    @property
    def word_pieces(self) -> WordPieces:
        """For a file of one graph."""
        if not isinstance(self.vocabulary, WordPieces):
            raise TfsentError(
                "ALBERT's tokenizer needs a loop, which a file of one graph cannot hold. Convert"
                " without --length and --mediapipe, or use a BERT, DistilBERT or MiniLM."
            )
        return self.vocabulary

    def tokens(self, text: str) -> np.ndarray:
        """int32[3, tokens]: the id of each, and the code points that it starts and ends at."""
        length = next(length for length in TEXT_LENGTHS if length >= len(text))
        (columns,) = self._engine.runner(f"text_{length}")(pack_one(text, length))
        return columns[1:, columns[0] > 0]

    def encode(
        self, texts: Sequence[str], aspects: Sequence[str] | None = None
    ) -> dict[str, list[np.ndarray]]:
        """Of too many tokens, training reads the opening and the end, or what is by the aspect."""
        if self.with_places:
            read = [self.tokens(text)[:, : self.positions - 2] for text in texts]
            starts, ends = ([np.pad(each[row], 1) for each in read] for row in (1, 2))
            return self.inputs([each[0] for each in read]) | {"starts": starts, "ends": ends}
        if aspects is None:
            return self.inputs([self._shortened(self.tokens(text)[0]) for text in texts])
        rows = [self._narrowed(*pair) for pair in zip(texts, aspects, strict=True)]
        return {"ids": [row[0] for row in rows], "roles": [row[1] for row in rows]}

    def inputs(self, rows: Sequence[np.ndarray]) -> dict[str, list[np.ndarray]]:
        """Each row of ids between the markers."""
        start, separator = self.vocabulary.markers
        spelt = ([roles.MARKER, *[roles.TEXT] * len(ids), roles.MARKER] for ids in rows)
        return {
            "ids": [np.array([start, *ids, separator], np.int32) for ids in rows],
            "roles": [np.array(each, np.int32) for each in spelt],
        }

    def windows(self, text: str) -> list[np.ndarray]:
        """The ids of the fewest full windows that cover its tokens, evenly spread."""
        ids, width = self.tokens(text)[0], self.positions - 2
        gaps, spare = max(len(ids) - 1, 0) // width, max(len(ids) - width, 0)
        return [ids[index * spare // max(gaps, 1) :][:width] for index in range(gaps + 1)]

    def pair(self, text: str, aspect: str) -> np.ndarray:
        """int32[2, tokens] of ids and roles, with no tokens if the pair does not fit."""
        length = next(length for length in SHORT_LENGTHS if length >= len(text))
        run = self._engine.runner(f"pair_{length}")
        (columns,) = run(pack_one(text, length), pack_one(aspect, ASPECT_LENGTH))
        return columns[:, columns[1] > 0]

    def fits(self, text: str, aspect: str) -> bool:
        return bool(self.pair(text, aspect).size)

    def _shortened(self, ids: np.ndarray) -> np.ndarray:
        width = self.positions - 2
        opening = int(width * _OPENING_SHARE)
        return ids if len(ids) <= width else np.concatenate([ids[:opening], ids[opening - width :]])

    def _narrowed(self, text: str, aspect: str) -> np.ndarray:
        columns = self.pair(text, aspect)
        return columns if columns.size else self._narrowed(windows.halve(text, aspect)[0], aspect)

    @cached_property
    def _engine(self) -> Engine:
        model, read, markers = ModelBuilder(), self.vocabulary.read, self.vocabulary.markers
        for length in TEXT_LENGTHS:
            graph = model.signature(f"text_{length}")
            text = read(graph.input("codepoints", [length], np.int32))
            columns = [text.real, text.ids, *text.own_places()]
            graph.output("columns", ops.reshape(ops.concat(columns), len(columns), -1))
        for length in SHORT_LENGTHS:
            graph = model.signature(f"pair_{length}")
            text, aspect = map(read, pair_inputs(graph, length))
            ids, token_roles, fits = framed_pair(markers, self.positions, text, aspect)
            graph.output("columns", ops.reshape(ops.concat([ids, token_roles * fits]), 2, -1))
        return Engine(model.serialize())
