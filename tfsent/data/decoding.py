"""From bytes to text."""

import codecs
import heapq
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TextIO

from tfsent.data.streams import Bytes
from tfsent.errors import TfsentError

MOST_CHARACTERS = 32_000_000
"""In one line, cell or JSON record."""
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5hkscs", "cp932", "cp949", "cp1251", "cp1252"),
)
SURE = ("ascii", "utf", "gb", "big5")
"""The other encodings are also what chardet calls a damaged file."""


def encoding_of(pieces: Iterable[bytes], given: str | None) -> str:
    """The encoding that chardet names for most of the longest pieces, or `given`.

    chardet rules an encoding out on one bad byte, so it must not see a damaged file as a whole.
    """
    if given:
        try:
            "".encode(given)
        except LookupError:
            raise TfsentError(f"--encoding {given} is unknown. Try utf-8 or gb18030.") from None
        return codecs.lookup(given).name
    import chardet

    telling = (piece[: 1 << 16] for piece in pieces if not piece.isascii() or b"\0" in piece)
    names = Counter(
        chardet.detect(piece, include_encodings=ENCODINGS, compat_names=False)["encoding"]
        for piece in heapq.nlargest(31, telling, key=len)
    )
    return next((name for name, _ in names.most_common() if name), "ascii")


def decode(data: Bytes, given: str | None) -> tuple[str, TextIO]:
    """The start of the text, to tell its format by, and a stream of the whole."""
    wide = data.head.startswith((codecs.BOM_LE, codecs.BOM_BE)) or 0 in data.head[:4096]
    encoding = encoding_of([data.head] if wide else data.head.splitlines(True), given)
    # An ASCII start proves nothing about the rest, which must not be garbled in silence.
    errors = "strict" if encoding == "ascii" else "replace"
    encoding = "utf-8-sig" if encoding in ("ascii", "utf-8") else encoding
    head = data.head.decode(encoding, "replace").lstrip("\ufeff")
    # Where lines end in LF, the odd CR is part of a text.
    lone = head.replace("\r\r\n", "").replace("\r\n", "").count("\r")
    newline = "" if 4 * lone > head.count("\n") else "\n"
    return head, io.TextIOWrapper(io.BufferedReader(data, 1 << 16), encoding, errors, newline)


def decode_documents(documents: list[bytes], given: str | None) -> list[str]:
    """Small files of one folder. One that is not plainly Unicode or Chinese follows the rest."""
    usual = encoding_of(documents, given)
    texts = []
    for document in documents:
        own = encoding_of([document], given)
        text = document.decode(own if own.startswith(SURE) else usual, "replace")
        texts.append(re.sub("\r+\n?", "\n", text).lstrip("\ufeff"))
    return texts


def lines_of(stream: TextIO) -> Iterator[str]:
    """Lines with their line ends. Files that were joined end to end have a BOM at each seam."""
    while line := stream.readline(MOST_CHARACTERS):
        if len(line) == MOST_CHARACTERS:
            raise TfsentError(f"a line has over {MOST_CHARACTERS:,} characters. Split it.")
        yield line.lstrip("\ufeff") or "\n"
