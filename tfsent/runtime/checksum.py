"""The trailer that ends a model file: a mark, then the CRC-32 of every byte before the sum."""

import re

# Twenty times as fast as zlib's, which would take a third of the time to load a model.
from zlib_ng.zlib_ng import crc32

from tfsent.errors import TfsentError

_MARK, _SUM_BYTES = b"tfsentck", 4
_SEALED_FORMAT = re.compile(rb'"format":(?!1\})\d+\}')


def sealed(content: bytes) -> bytes:
    marked = content + _MARK
    return marked + crc32(marked).to_bytes(_SUM_BYTES, "little")


def check_seal(content: bytes, name: str) -> None:
    """Files of format 1 have no trailer, and pass."""
    if content.endswith(_MARK, 0, -_SUM_BYTES):
        stated = int.from_bytes(content[-_SUM_BYTES:], "little")
        whole = crc32(memoryview(content)[:-_SUM_BYTES]) == stated
    else:
        whole = not _SEALED_FORMAT.search(content)
    if not whole:
        raise TfsentError(
            f"{name} is not a whole tfsent model: its checksum shows that it is damaged or cut"
            " short. Copy it again, or make it again with `tfsent convert`."
        )
