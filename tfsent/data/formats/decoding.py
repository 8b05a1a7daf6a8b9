"""From bytes to text."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from tfsent.data.formats.streams import HEAD_BYTES, Bytes
from tfsent.errors import TfsentError

MOST_CHARACTERS = 32_000_000
"""In one line, cell or JSON record."""
BLOCK = 1 << 16
LEAST_CONFIDENCE = 0.01
"""chardet names some code page even for damaged Chinese text, but at half of this or less."""
_WESTERN_UTF8 = re.compile(rb"\xe2\x80[\x93-\xa6]|[a-z]{2}\xc3[\xa0-\xbc][ -~]")
"""Damaged Western UTF-8 passes for a code page, but its curly quotes and accents give it away."""
_REMEDY = "Save it again as UTF-8, or give --encoding to read what does not fit as \ufffd."

# No sound text decodes to a lone surrogate, whereas it may well hold U+FFFD.
_DAMAGE = "\udcff"
codecs.register_error("tfsent.mark", lambda error: (_DAMAGE, error.end))


class Undecodable(TfsentError):
    """The bytes are not all in one encoding."""


def _encoding_of(head: bytes) -> str:
    if head.isascii() and b"\0" not in head:
        return "utf-8"  # The rest of the file may need more than ASCII.
    import chardet

    found = chardet.detect(head, max_bytes=len(head), prefer_superset=True, compat_names=False)
    name = found["encoding"] or "utf-8"
    misread = not name.startswith(("utf", "gb", "big5")) and _WESTERN_UTF8.search(head)
    if found["confidence"] < LEAST_CONFIDENCE or misread:
        raise Undecodable(f"it has damaged bytes, or mixes two encodings. {_REMEDY}")
    return name


class Text:
    """Bytes that do not fit are an error, unless the user named the encoding."""

    def __init__(self, data: Bytes, encoding: str | None) -> None:
        self._given = bool(encoding)
        self.encoding = encoding or _encoding_of(data.head)
        try:
            self.head = data.head.decode(self.encoding, "replace").lstrip("\ufeff")
        except LookupError:
            raise TfsentError(f"--encoding {encoding} is unknown. Try utf-8 or gb18030.") from None
        self.head_is_all = len(data.head) < HEAD_BYTES
        # Where lines end in LF, the odd CR is part of a text.
        lone_returns = len(re.findall("\r(?!\r?\n)", self.head))
        self.newline = "" if 2 * lone_returns > self.head.count("\n") else "\n"
        buffered = io.BufferedReader(data, BLOCK)
        self._stream = io.TextIOWrapper(buffered, self.encoding, "tfsent.mark", self.newline)
        self._line, self._damaged, self._first_damaged = 1, 0, 0
        self.notes: dict[str, str] = {}
        if not encoding and not self.encoding.startswith("utf"):
            self.notes["encoding"] = f"Decoded it as {self.encoding}; --encoding says otherwise."

    def read(self, size: int = -1) -> str:
        return self._checked(self._stream.read(size))

    def blocks(self) -> Iterator[str]:
        """Whole lines, many at a time. Files that were joined have a BOM at each seam."""
        while block := self._stream.read(BLOCK):
            block += (rest := self._stream.readline(MOST_CHARACTERS))
            if len(rest) == MOST_CHARACTERS:
                raise TfsentError(f"a line has over {MOST_CHARACTERS:,} characters. Split it.")
            yield self._checked(block).replace("\n\ufeff", "\n").lstrip("\ufeff")

    def lines(self, blocks: Iterable[str] | None = None) -> Iterator[str]:
        """With their line ends."""
        blocks = self.blocks() if blocks is None else blocks
        return chain.from_iterable(io.StringIO(block, self.newline) for block in blocks)

    def _checked(self, block: str) -> str:
        line_end, first = self.newline or "\r", self._line
        self._line += block.count(line_end)
        if _DAMAGE not in block:
            return block
        damaged = [n for n, line in enumerate(block.split(line_end), first) if _DAMAGE in line]
        if not self._given:
            raise Undecodable(f"line {damaged[0]} is not {self.encoding} like the rest. {_REMEDY}")
        self._damaged += len(damaged)
        self._first_damaged = self._first_damaged or damaged[0]
        self.notes["damage"] = (
            f"{self._damaged:,} row(s) hold bytes that could not be decoded as {self.encoding},"
            f" and became \ufffd. The first is at line {self._first_damaged}."
        )
        return block.replace(_DAMAGE, "\ufffd")
