"""A lexicon's tokenizer: as ops for a model file, and run by itself to give training its ids."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from itertools import batched
from typing import Self

import numpy as np

from tfsent.graph import ops
from tfsent.graph.builder import ModelBuilder, Tensor
from tfsent.runtime.engine import Engine, pack
from tfsent.text import route
from tfsent.text.grams import GramTables, read_grams
from tfsent.text.lexicon import UNKNOWN, Lexicon, split_units
from tfsent.text.pairs import PairTables, read_pairs
from tfsent.text.route import RouteTables, Words, read_words
from tfsent.text.tables import Tables
from tfsent.text.unit_ops import Layout, Units, read_units

_LAYOUTS = [Layout(length, 16) for length in (16, 32, 64, 128, 256, 512)]


class Tokenizer(ABC):
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        return cls(Lexicon.from_json(content))

    def to_bytes(self) -> bytes:
        return self.lexicon.to_json()

    @cached_property
    def tables(self) -> Tables:
        return Tables.of(self.lexicon)

    def stand_in(self, entry: str, table: np.ndarray) -> np.ndarray:
        """The row of `table` with which an entry that it lacks would change the least."""
        return table[[self.lexicon.ids.get(unit, UNKNOWN) for unit in split_units(entry)]].mean(0)

    @abstractmethod
    def _ids(self, codepoints: Tensor, layout: Layout) -> dict[str, tuple[Tensor, Tensor]]:
        """By name, ids from the first position on, and those whose last nonzero one ends them."""

    @cached_property
    def _engine(self) -> tuple[Engine, list[str]]:
        model = ModelBuilder()
        for layout in _LAYOUTS:
            graph = model.signature(str(layout.length))
            codepoints = graph.input("codepoints", [layout.rows, layout.length], np.int32)
            named = self._ids(ops.transpose(codepoints, 1, 0), layout)
            graph.output("ids", ops.concat([ids for both in named.values() for ids in both]))
        return Engine(model.serialize()), list(named)

    def encode(
        self, texts: Sequence[str], aspects: Sequence[str] | None = None
    ) -> dict[str, list[np.ndarray]]:
        """The `units`, `words` and any `grams` of each text, which must fit one window."""
        lengths = np.fromiter(map(len, texts), np.intp, len(texts))
        buckets = np.searchsorted([layout.length for layout in _LAYOUTS], lengths)
        assert (buckets < len(_LAYOUTS)).all(), "Cut long texts into windows first."
        engine, names = self._engine
        encoded = {name: [np.zeros(0, np.int32)] * len(texts) for name in names}
        for bucket, layout in enumerate(_LAYOUTS):
            run = engine.runner(str(layout.length))
            members = np.flatnonzero(buckets == bucket).tolist()
            for batch in batched(members, layout.rows):  # noqa: B911
                (flat,) = run(pack([texts[row] for row in batch], layout.length, layout.rows))
                grids = flat.reshape(len(names), 2, -1, layout.rows).swapaxes(2, 3)
                for column, (ids, extent) in zip(encoded.values(), grids, strict=True):
                    counts = ((extent > 0) * np.arange(1, layout.length + 1)).max(axis=1).tolist()
                    for row, padded, count in zip(batch, ids, counts, strict=False):
                        column[row] = padded[:count].copy()
        return encoded


class RouteTokenizer(Tokenizer):
    """Cuts units into words as jieba does."""

    @cached_property
    def _route(self) -> RouteTables:
        return RouteTables.of(self.lexicon)

    def read(self, codepoints: Tensor, layout: Layout) -> tuple[Units, Words]:
        units = read_units(codepoints, self.tables, layout, route.SPARE)
        return units, read_words(units.ids, self._route, layout)

    def _ids(self, codepoints: Tensor, layout: Layout) -> dict[str, tuple[Tensor, Tensor]]:
        units, words = (layout.ahead(each.ids, 0) for each in self.read(codepoints, layout))
        return {"units": (units, units), "words": (words, words)}


class PairTokenizer(Tokenizer):
    """Gives each unit the pair that it begins, or an unknown one a unit of the same stem."""

    @cached_property
    def _pairs(self) -> PairTables:
        return PairTables.of(self.lexicon, self.tables)

    def stand_in(self, entry: str, table: np.ndarray) -> np.ndarray:
        """A pair only adds to its first unit."""
        if len(split_units(entry)) > 1:
            return table[UNKNOWN] * 0
        alias = self._pairs.alias(entry, self.tables)
        return table[UNKNOWN] + table[alias] * bool(alias)

    def read(self, codepoints: Tensor, layout: Layout, spare: int) -> tuple[Units, Tensor]:
        """With one position of padding before the text, and `spare` after it."""
        units = read_units(codepoints, self.tables, layout, spare, lead=True)
        return units, read_pairs(units, self._pairs, layout)

    @cached_property
    def _grams(self) -> GramTables:
        return GramTables.of(self.lexicon, self.tables)

    def read_grams(self, codepoints: Tensor, units: Units, layout: Layout) -> Tensor:
        return read_grams(codepoints, units, self._grams, layout)

    def _ids(self, codepoints: Tensor, layout: Layout) -> dict[str, tuple[Tensor, Tensor]]:
        units, words = self.read(codepoints, layout, spare=0)
        ids = layout.ahead(units.ids, 1)
        named = {"units": (ids, ids), "words": (layout.ahead(words, 1), ids)}
        if self.lexicon.gram_length:
            grams = self.read_grams(codepoints, units, layout)
            named["grams"] = grams, grams
        return named
