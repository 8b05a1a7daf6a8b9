"""Files of one graph, from `convert --length` or `--mediapipe`, behind the usual signatures."""

from io import BytesIO
from typing import TYPE_CHECKING

import numpy as np

from tfsent.runtime.engine import Engine, Runner

if TYPE_CHECKING:
    from tfsent.runtime.wordpiece import WordPiece

INFO_FILE, VOCABULARY_FILE = "tfsent.json", "vocab.txt"
SPANS_OUTPUT = "spans"
"""Column 0 is `ends`, and the others are `probabilities`."""


class ModelEngine(Engine):
    """Gives any model file an `info` signature, and a `text_N` that takes code points."""

    def __init__(self, content: bytes) -> None:
        super().__init__(content)
        self._files = {} if "info" in self.signatures else packed_files(content)

    def _bind(self, name: str) -> Runner:
        if not self._files:
            return super()._bind(name)
        if name == "info":
            return lambda _: [np.frombuffer(self._files[INFO_FILE], np.uint8)]
        graph, pieces = super()._bind(name), self._pieces()
        gives_spans = self.signatures[name]["outputs"] == [SPANS_OUTPUT]

        def run(codepoints: np.ndarray) -> list[np.ndarray]:
            if pieces:
                ids = pieces.encode(codepoints.view(f"U{len(codepoints)}").item(), len(codepoints))
                outputs = graph(ids, np.minimum(ids, 1), np.zeros_like(ids))
            else:
                outputs = graph(codepoints[None])
            if gives_spans:
                return [outputs[0][0, :, 0].astype(np.int32), outputs[0][0, :, 1:]]
            return [output[0] for output in outputs]

        return run

    def _pieces(self) -> "WordPiece | None":
        from tfsent.runtime.wordpiece import WordPiece

        return WordPiece(self._files[VOCABULARY_FILE]) if VOCABULARY_FILE in self._files else None


def packed_files(content: bytes) -> dict[str, bytes]:
    """What the ZIP archive after the flatbuffer holds. Nothing, if there is no whole one."""
    from zipfile import BadZipFile, ZipFile  # Late, since the usual file loads without it.

    try:
        archive = ZipFile(BytesIO(content))
        return {name: archive.read(name) for name in archive.namelist()}
    except BadZipFile:
        return {}
