"""A checked model file, and its signatures run on text that fits one window."""

import struct
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from tfsent.errors import TfsentError
from tfsent.runtime import windows
from tfsent.runtime.checksum import check_seal
from tfsent.runtime.contract import ModelInfo
from tfsent.runtime.decoding import decoder_for
from tfsent.runtime.engine import Engine, pack, pack_one
from tfsent.runtime.flat import ModelEngine
from tfsent.runtime.sharing import share_out
from tfsent.runtime.terms import Tags, judge_mentions

DAMAGE = (
    ValueError,
    RuntimeError,
    LookupError,
    TypeError,
    AttributeError,
    ArithmeticError,
    struct.error,
    MemoryError,
)
"""What the interpreter, or reading its answers, raises for a damaged file."""


class ModelFile:
    def __init__(self, content: bytes, name: str = "The model", threads: int | None = None) -> None:
        self.content = content
        self.threads = threads
        self.name = name
        check_seal(content, name)
        try:
            engine: Engine = ModelEngine(content)
            stored = engine.runner("info")(np.zeros(1, np.int32))[0]
            info = self.info = ModelInfo.from_json(stored.tobytes(), name)
            self.labels = tuple(info.labels)
            self.decoder = decoder_for(info.labels, info.thresholds, info.least_verdict)
            self._signatures = [f"text_{length}" for length in info.lengths]
            self._width = info.lengths[-1]
            named = [*self._signatures, *(f"batch_{length}" for length in info.batches)]
            if not set(named) <= set(engine.signatures):
                raise KeyError(named)
        except DAMAGE as error:
            raise self.damaged() from error
        # Each caller takes an engine out and puts it back; `pop` and `append` are atomic.
        self._idle = [engine]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.content, "The model", self.threads)

    @cached_property
    def signatures(self) -> list[str]:
        self._idle.append(engine := self._take_engine())
        return list(engine.signatures)

    @cached_property
    def outputs(self) -> list[str]:
        self._idle.append(engine := self._take_engine())
        return engine.signatures[self._signatures[0]]["outputs"]

    def damaged(self) -> TfsentError:
        """A file of format 1 has no checksum, so its damage shows as whatever it causes."""
        return TfsentError(
            f"{self.name} is not a whole tfsent model. It may be damaged, cut short, or made by"
            " another tool or a newer tfsent. Make it again with `tfsent convert`."
        )

    def _take_engine(self) -> Engine:
        try:
            return self._idle.pop()
        except IndexError:
            return ModelEngine(self.content)

    def _run(self, signature: str, *inputs: np.ndarray) -> list[np.ndarray]:
        engine = self._take_engine()
        try:
            return engine.runner(signature)(*inputs)
        except DAMAGE as error:
            raise self.damaged() from error
        finally:
            self._idle.append(engine)

    def _score_text(self, text: str) -> np.ndarray:
        lengths = self.info.lengths
        index = bisect_left(lengths, len(text))
        return self._run(self._signatures[index], pack_one(text, lengths[index]))[0]

    def _score_with_aspect(self, text: str, aspect: str) -> np.ndarray:
        lengths, packed = self.info.lengths, pack_one(aspect, self.info.aspect_length)
        for index in range(bisect_left(lengths, len(text)), len(lengths)):
            outputs = self._run(self._signatures[index], pack_one(text, lengths[index]), packed)
            if all(output[0] for output in outputs if output.dtype == np.int32):  # `fits`
                return next(output for output in outputs if output.dtype == np.float32)
        scores = [self._score_with_aspect(half, aspect) for half in windows.halve(text, aspect)]
        return self.decoder.combine(np.array(scores))

    def _score_windows(self, texts: Sequence[str], aspects: Sequence[str] | None) -> np.ndarray:
        if self.info.finds_terms and aspects is not None:
            distinct = list(dict.fromkeys(texts))
            tags = dict(zip(distinct, self._tag_windows(distinct), strict=True))
            rows = (
                judge_mentions(x, y, tags[x], self.decoder)
                for x, y in zip(texts, aspects, strict=True)
            )
            return np.array(list(rows), np.float32).reshape(-1, len(self.labels))
        scores = np.empty((len(texts), len(self.labels)), np.float32)

        def score(length: int, rows: list[int]) -> None:
            if aspects is not None:
                scores[rows[0]] = self._score_with_aspect(texts[rows[0]], aspects[rows[0]])
            elif len(rows) == 1:
                scores[rows[0]] = self._score_text(texts[rows[0]])
            else:
                packed = pack([texts[row] for row in rows], length, len(rows))
                scores[rows] = self._run(f"batch_{length}", packed)[0]

        share_out(texts, self.info.batches, self.threads, score)
        return scores

    def _tag_text(self, text: str) -> Tags:
        lengths = self.info.lengths
        index = bisect_left(lengths, len(text))
        return _as_tags(self._run(self._signatures[index], pack_one(text, lengths[index])))

    def _tag_windows(self, texts: Sequence[str]) -> list[Tags]:
        if len(texts) == 1:
            return [self._tag_text(texts[0])]
        tags: list[Any] = [None] * len(texts)

        def tag(length: int, rows: list[int]) -> None:
            if len(rows) == 1:
                tags[rows[0]] = self._tag_text(texts[rows[0]])
                return
            packed = pack([texts[row] for row in rows], length, len(rows))
            batch = _as_tags(self._run(f"batch_{length}", packed))
            for row, *own in zip(rows, *batch, strict=True):
                tags[row] = own

        share_out(texts, self.info.batches, self.threads, tag)
        return tags


def _as_tags(outputs: list[np.ndarray]) -> Tags:
    first, second = outputs
    return (first, second) if first.ndim < second.ndim else (second, first)
