"""A file of one graph and one length, for hosts that know no signatures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tfsent.converters.wordpiece import Vocabulary
from tfsent.errors import TfsentError
from tfsent.graph import ops
from tfsent.graph.builder import ModelBuilder
from tfsent.graph.weights import Precision
from tfsent.runs.run import Run
from tfsent.runtime.contract import ModelInfo
from tfsent.runtime.flat import SPANS_OUTPUT

MEDIAPIPE_LENGTH, _SHORTEST = 256, 8


@dataclass(frozen=True)
class Flat:
    length: int
    mediapipe: bool = False

    @classmethod
    def asked(cls, run: Run, length: int | None, mediapipe: bool) -> "Flat | None":
        """What `--length` and `--mediapipe` mean for this run. Neither means the usual file."""
        if length is None and not mediapipe:
            return None
        if run.task.per_aspect:
            raise TfsentError(
                f"{'--mediapipe' if mediapipe else '--length'} writes a file that takes a text"
                f" alone, and {run.recipe.arch} also needs an aspect. Convert without it, and call"
                " the file from tfsent's Python, Java or JavaScript library."
            )
        if mediapipe and run.task.name == "spans":
            raise TfsentError(
                "MediaPipe's Text Classifier answers for a whole text, and this model finds terms"
                " in it. Use --length without --mediapipe."
            )
        length, longest = MEDIAPIPE_LENGTH if length is None else length, run.family.window(run)
        if not isinstance(length, int) or not _SHORTEST <= length <= longest:
            raise TfsentError(
                f"--length takes {_SHORTEST} to {longest} characters for this model,"
                f" not {length!r}."
            )
        return cls(length, mediapipe)

    @classmethod
    def of(cls, info: ModelInfo) -> "Flat | None":
        """The choice that made a file."""
        if info.layout == "signatures":
            return None
        return cls(info.lengths[-1], info.layout == "mediapipe")

    @property
    def layout(self) -> str:
        return "mediapipe" if self.mediapipe else "flat"

    @property
    def advice(self) -> str:
        """What else to try when the file fails the parity check."""
        lost = " If MediaPipe's tokenizer is what loses your text, use --length by itself."
        return lost if self.mediapipe else ""

    def summary(self, texts: Sequence[str]) -> str:
        share = sum(len(text) <= self.length for text in texts) / len(texts)
        cutter = "MediaPipe cuts" if self.mediapipe else "the app must cut"
        return (
            f"{self.length} characters, which hold {share:.0%} of dev texts; {cutter} longer ones"
        )

    def write(self, model: ModelBuilder, run: Run, precision: Precision) -> bytes | None:
        """Add the graph. For MediaPipe, give the vocabulary that its tokenizer must use."""
        graph = model.signature(f"text_{self.length}")
        vocabulary = Vocabulary(run.family.characters(run)) if self.mediapipe else None
        if vocabulary:
            names = ("ids", "mask", "segment_ids")
            ids, *_ = [graph.input(name, [1, self.length + 2], np.int32) for name in names]
            codepoints = vocabulary.codepoints(ops.reshape(ids, -1))
        else:
            codepoints = ops.reshape(graph.input("codepoints", [1, self.length], np.int32), -1)
        outputs = run.family.write_flat(codepoints, run, precision)
        name, result = "probabilities", outputs["probabilities"]
        if "ends" in outputs:
            ends = ops.reshape(ops.cast(outputs["ends"], np.float32), -1, 1)
            name, result = SPANS_OUTPUT, ops.concat([ends, result], axis=1)
        graph.output(name, ops.reshape(result, 1, *result.shape))
        return vocabulary.to_bytes() if vocabulary else None
