"""Model files of any format, made by rewriting the metadata of a stored one."""

import json
import zlib


def with_info(content, **changes):
    """In place, since the flatbuffer's offsets must hold. Dropping the recipe makes the room."""
    start = content.index(b'{"task":')
    end = content.index(b'"format":1}', start) + len(b'"format":1}')
    info = json.loads(content[start:end]) | {"recipe": {}} | changes
    text = json.dumps(info, separators=(",", ":")).encode().ljust(end - start)
    assert len(text) == end - start
    return content[:start] + text + content[end:]


def with_checksum(content):
    marked = content + b"tfsentck"
    return marked + zlib.crc32(marked).to_bytes(4, "little")


def with_flipped_bit(content, position):
    changed = bytearray(content)
    changed[position] ^= 1
    return bytes(changed)
