"""The frames that cross the serial line. See docs/protocol.md.

A frame starts with `#`, ends with a newline, and holds no Ctrl-C, Ctrl-D or carriage return. So
Ctrl-C keeps working on the board, and the REPL of a board that has just reset never runs a frame.
"""

import struct
from binascii import crc32

# An ESP32 drops what overflows its 260-byte input buffer, so the host's frames stay below that.
MOST_BYTES = 250
HEAD_BYTES = 3

# The two ends use different kinds, or the echo of a REPL would pass for the agent's answer.
DATA = 0x64  # from the host
RESET = 0x72  # from the host: abandon the command under way
OUTPUT = 0x6F  # from the board
AGAIN = 0x61  # from the board: a damaged frame arrived
ERROR = 0x65  # from the board: the command failed, and the payload says why

# Each byte to escape, then the two that stand for it. The escape itself is first in, last out.
_ESCAPES = b"}}]\x03}c\x04}d\n}j\r}m"


def encode(kind: int, sequence: int, payload: bytes) -> bytes:
    body = bytes((kind, sequence)) + payload
    body += struct.pack("<I", crc32(body))
    for at in range(0, len(_ESCAPES), 3):
        body = body.replace(_ESCAPES[at : at + 1], _ESCAPES[at + 1 : at + 3])
    size = len(body) + 1
    return bytes((0x23, 0x30 + size // 64, 0x30 + size % 64)) + body + b"\n"


def body_bytes(head: bytes) -> int:
    """How many bytes follow a frame's first three, or 0 if these cannot start a frame."""
    if len(head) == HEAD_BYTES and head[0] == 0x23 and min(head[1:]) >= 0x30 and max(head) < 0x70:
        return (head[1] - 0x30) * 64 + head[2] - 0x30
    return 0


def decode(body: bytes) -> "tuple[int, int, bytes] | None":
    """The kind, sequence number and payload in what follows the head, or None if damaged."""
    if body[-1:] != b"\n":
        return None
    body = body[:-1]
    for at in range(len(_ESCAPES) - 3, -1, -3):
        body = body.replace(_ESCAPES[at + 1 : at + 3], _ESCAPES[at : at + 1])
    if len(body) < 6 or body[-4:] != struct.pack("<I", crc32(body[:-4])):
        return None
    return body[0], body[1], body[2:-4]
