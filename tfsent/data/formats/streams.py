"""From a path to bytes, unpacked."""

import gzip
import io
import lzma
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from tfsent.errors import TfsentError

STDIN = Path("-")
HEAD_BYTES = 1 << 20
SWELL_BYTES, SWELL_RATIO = 256 << 20, 100
UNPACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ\x00": lzma.open}


class Bytes(io.RawIOBase):
    """A stream, perhaps a pipe, whose `head` can be looked at before it is read."""

    def __init__(self, stream: Any, packed: "Bytes | None" = None) -> None:
        self.head: bytes = stream.read(HEAD_BYTES)
        self.count = 0
        self._unread, self._stream, self.packed = io.BytesIO(self.head), stream, packed

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._unread.readinto(buffer) or self._stream.readinto(buffer)
        self.count += size
        if self.packed:
            refuse_swelling(self.packed.count, self.count)
        return size


def refuse_swelling(packed: int, unpacked: int) -> None:
    if unpacked > max(SWELL_BYTES, SWELL_RATIO * packed):
        raise TfsentError(
            f"it unpacks to over {SWELL_BYTES >> 20} MB and {SWELL_RATIO} times its size. "
            "If that is intended, give it uncompressed, or as CSV."
        )


def source_name(source: object) -> str:
    return "standard input" if source == STDIN else str(source)


@contextmanager
def blamed_on(source: object) -> Iterator[None]:
    """Name the source in whatever goes wrong while it is read."""
    name = source_name(source)
    try:
        yield
    except TfsentError as error:
        raise TfsentError(f"Cannot read {name}: {error}") from error
    except UnicodeError as error:
        raise TfsentError(f"Cannot decode {name}. Name its encoding with --encoding.") from error
    except (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile) as error:
        raise TfsentError(f"{name} is damaged or cut short. Copy it again.") from error
    except OSError as error:
        raise TfsentError(f"Cannot read {name}: {error.strerror}. Check the path.") from error


def open_bytes(path: Path, stack: ExitStack) -> Bytes:
    """Open a file or standard input, unpacking gz and xz. The stack closes it."""
    raw = Bytes(sys.stdin.buffer if path == STDIN else stack.enter_context(path.open("rb")))
    unpack = next((u for magic, u in UNPACKERS.items() if raw.head.startswith(magic)), None)
    if unpack is None:
        return raw
    if path.is_file():
        # Unpacking is far quicker than parsing, so follow a suspicious start to its end first.
        with path.open("rb") as packed, unpack(packed) as trial:
            while trial.read(HEAD_BYTES) and trial.tell() > SWELL_RATIO * packed.tell():
                refuse_swelling(packed.tell(), trial.tell())
    return Bytes(stack.enter_context(unpack(io.BufferedReader(raw))), packed=raw)
