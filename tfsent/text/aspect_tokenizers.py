"""Runs the aspect models' tokenizers by themselves, to give training its ids."""

import base64
import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from tfsent.graph import ops
from tfsent.graph.builder import Graph, ModelBuilder, Tensor
from tfsent.runtime import windows
from tfsent.runtime.contract import ASPECT_LENGTH, WINDOW
from tfsent.runtime.engine import Engine, pack_one
from tfsent.text.lexicon import Lexicon
from tfsent.text.mention_ops import read_with_aspect
from tfsent.text.piece_ops import SLOTS, read_pair
from tfsent.text.pieces import Pieces
from tfsent.text.tokenizer import RouteTokenizer

_LENGTHS = (48, 192, WINDOW)


def pair_inputs(graph: Graph, length: int) -> tuple[Tensor, Tensor]:
    text = graph.input("codepoints", [length], np.int32)
    return text, graph.input("aspect", [ASPECT_LENGTH], np.int32)


class _PairTokenizer(ABC):
    names: tuple[str, ...]
    """The model's inputs. The last is `roles`."""

    @abstractmethod
    def _read(self, codepoints: Tensor, aspect: Tensor) -> list[Tensor]:
        """A vector for each of `names`. No token has a role if the pair does not fit."""

    @cached_property
    def _engine(self) -> Engine:
        model = ModelBuilder()
        for length in _LENGTHS:
            graph = model.signature(str(length))
            graph.output("columns", ops.concat(self._read(*pair_inputs(graph, length))))
        return Engine(model.serialize())

    def encode(
        self, texts: Sequence[str], aspects: Sequence[str] | None = None
    ) -> dict[str, list[np.ndarray]]:
        assert aspects is not None
        rows = [self._encode(*pair) for pair in zip(texts, aspects, strict=True)]
        return {name: [row[index] for row in rows] for index, name in enumerate(self.names)}

    def _encode(self, text: str, aspect: str) -> np.ndarray:
        """[names, tokens], with no tokens if the pair does not fit."""
        assert len(text) <= WINDOW, "Cut long texts into windows first."
        for length in (length for length in _LENGTHS if length >= len(text)):
            run = self._engine.runner(str(length))
            columns = run(pack_one(text, length), pack_one(aspect, ASPECT_LENGTH))[0]
            columns = columns.reshape(len(self.names), -1)
            if columns[-1].any():
                break
        return columns[:, columns[-1] > 0]


class PieceTokenizer(_PairTokenizer):
    names = ("ids", "roles")

    def __init__(self, pieces: Pieces) -> None:
        self.pieces = pieces

    @classmethod
    def from_bytes(cls, content: bytes) -> "PieceTokenizer":
        return cls(Pieces(base64.b64decode(json.loads(content)["sentencepiece"])))

    def to_bytes(self) -> bytes:
        return json.dumps({"sentencepiece": base64.b64encode(self.pieces.model).decode()}).encode()

    def fits(self, text: str, aspect: str) -> bool:
        return bool(super()._encode(text, aspect).size)

    def _encode(self, text: str, aspect: str) -> np.ndarray:
        """Of a pair with too many tokens, training reads the first part."""
        columns = super()._encode(text, aspect)
        return columns if columns.size else self._encode(windows.halve(text, aspect)[0], aspect)

    def _read(self, codepoints: Tensor, aspect: Tensor) -> list[Tensor]:
        pair = read_pair(codepoints, aspect, self.pieces.tables, SLOTS[WINDOW])
        return [pair.ids, pair.roles * pair.fits]


class MentionTokenizer(_PairTokenizer):
    names = ("units", "words", "roles")

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.reader = lexicon, RouteTokenizer(lexicon)

    @classmethod
    def from_bytes(cls, content: bytes) -> "MentionTokenizer":
        return cls(Lexicon.from_json(content))

    def to_bytes(self) -> bytes:
        return self.lexicon.to_json()

    def _read(self, codepoints: Tensor, aspect: Tensor) -> list[Tensor]:
        both = read_with_aspect(codepoints, aspect, self.reader)
        return [ops.concat([getattr(part, name) for part in both]) for name in self.names]
