"""Runs the light aspect model's tokenizer by itself, to give training its ids."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from tfsent.graph import ops
from tfsent.graph.builder import Graph, ModelBuilder, Tensor
from tfsent.runtime.contract import ASPECT_LENGTH, WINDOW
from tfsent.runtime.engine import Engine, pack_one
from tfsent.text.lexicon import Lexicon
from tfsent.text.mention_ops import read_with_aspect
from tfsent.text.tokenizer import RouteTokenizer

_LENGTHS = (48, 192, WINDOW)
_INPUTS = ("units", "words", "roles")


def pair_inputs(graph: Graph, length: int) -> tuple[Tensor, Tensor]:
    text = graph.input("codepoints", [length], np.int32)
    return text, graph.input("aspect", [ASPECT_LENGTH], np.int32)


class MentionTokenizer:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.reader = lexicon, RouteTokenizer(lexicon)

    @classmethod
    def from_bytes(cls, content: bytes) -> "MentionTokenizer":
        return cls(Lexicon.from_json(content))

    def to_bytes(self) -> bytes:
        return self.lexicon.to_json()

    def encode(
        self, texts: Sequence[str], aspects: Sequence[str] | None = None
    ) -> dict[str, list[np.ndarray]]:
        assert aspects is not None
        rows = [self._encode(*pair) for pair in zip(texts, aspects, strict=True)]
        return {name: [row[index] for row in rows] for index, name in enumerate(_INPUTS)}

    def _encode(self, text: str, aspect: str) -> np.ndarray:
        length = next(length for length in _LENGTHS if length >= len(text))
        run = self._engine.runner(str(length))
        (columns,) = run(pack_one(text, length), pack_one(aspect, ASPECT_LENGTH))
        return columns[:, columns[-1] > 0]

    @cached_property
    def _engine(self) -> Engine:
        model = ModelBuilder()
        for length in _LENGTHS:
            graph = model.signature(str(length))
            both = read_with_aspect(*pair_inputs(graph, length), self.reader)
            columns = [getattr(part, name) for name in _INPUTS for part in both]
            graph.output("columns", ops.reshape(ops.concat(columns), len(_INPUTS), -1))
        return Engine(model.serialize())
