"""The .smg file: a header, typed sections and a checksum. See docs/model-format.md."""

import struct
from binascii import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, BinaryIO

MAGIC = b"SMG"
_VERSION = 1


def write(put: "Callable[[Any], Any]", sections: "Sequence[tuple[str, Any, int]]") -> None:
    """Pass a file to `put` in pieces. A section is its tag, a buffer and its size in bytes."""
    pieces = []
    total = 12
    for tag, data, size in sections:
        pieces += (struct.pack("<4sI", tag.encode(), size), data, bytes(-size % 4))
        total += 8 + size + -size % 4
    check = 0
    for piece in [struct.pack("<3sBI", MAGIC, _VERSION, total)] + pieces:
        put(piece)
        check = crc32(piece, check)
    put(struct.pack("<I", check))


def index(file: "BinaryIO") -> "dict[str, tuple[int, int]]":
    """Check a whole file in a few bytes of memory. Return each section's offset and size."""
    file.seek(0)
    head = file.read(8)
    if len(head) < 8 or head[:3] != MAGIC:
        raise ValueError("not a Smidgen model")
    _, version, total = struct.unpack("<3sBI", head)
    if version != _VERSION:
        raise ValueError(f"model format {version} needs a newer Smidgen")
    if file.seek(0, 2) != total or total < 12:
        raise ValueError("damaged model: wrong length")
    end = total - 4
    file.seek(0)
    check = 0
    for at in range(0, end, 128):
        check = crc32(file.read(min(128, end - at)), check)
    if file.read(4) != struct.pack("<I", check):
        raise ValueError("damaged model: wrong checksum")
    places = {}
    at = 8
    while at + 8 <= end:
        file.seek(at)
        tag, size = struct.unpack("<4sI", file.read(8))
        if not tag.isalpha() or tag.decode() in places:
            break
        places[tag.decode()] = (at + 8, size)
        at += 8 + size + -size % 4
    if at != end:
        raise ValueError("damaged model: sections do not add up")
    return places
