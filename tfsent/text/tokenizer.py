"""Runs the model file's tokenizer by itself, to give training its ids."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from tfsent.graph import ops
from tfsent.graph.builder import ModelBuilder
from tfsent.runtime.engine import Engine, pack
from tfsent.text.lexicon import Lexicon
from tfsent.text.tables import Tables
from tfsent.text.tokenizer_ops import Layout, read_units, read_words

_LAYOUTS = [Layout(length, 16) for length in (16, 32, 64, 128, 256, 512)]


class Tokenizer:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    @classmethod
    def from_bytes(cls, content: bytes) -> "Tokenizer":
        return cls(Lexicon.from_json(content))

    def to_bytes(self) -> bytes:
        return self.lexicon.to_json()

    @cached_property
    def _engine(self) -> Engine:
        model, tables = ModelBuilder(), Tables.of(self.lexicon)
        for layout in _LAYOUTS:
            graph = model.signature(str(layout.length))
            codepoints = graph.input("codepoints", [layout.rows, layout.length], np.int32)
            units = read_units(ops.transpose(codepoints, 1, 0), tables, layout).ids
            graph.output("units", units)
            graph.output("words", read_words(units, tables, layout).ids)
        return Engine(model.serialize())

    def encode(
        self, texts: Sequence[str], aspects: Sequence[str] | None = None
    ) -> dict[str, list[np.ndarray]]:
        """The `units` and `words` of each text, which must fit one window."""
        lengths = np.fromiter(map(len, texts), np.intp, len(texts))
        buckets = np.searchsorted([layout.length for layout in _LAYOUTS], lengths)
        assert (buckets < len(_LAYOUTS)).all(), "Cut long texts into windows first."
        empty = np.zeros(0, np.int32)
        encoded = {"units": [empty] * len(texts), "words": [empty] * len(texts)}
        for bucket, layout in enumerate(_LAYOUTS):
            run = self._engine.runner(str(layout.length))
            members = np.flatnonzero(buckets == bucket).tolist()
            for start in range(0, len(members), layout.rows):
                batch = members[start : start + layout.rows]
                outputs = run(pack([texts[row] for row in batch], layout.length, layout.rows))
                for column, flat in zip(encoded.values(), outputs, strict=True):
                    ids = flat.reshape(-1, layout.rows).T.copy()
                    counts = np.count_nonzero(ids, axis=1).tolist()
                    for row, padded, count in zip(batch, ids, counts, strict=False):
                        column[row] = padded[:count]
        return encoded
