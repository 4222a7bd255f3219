"""The board's end of the line: a reliable stream of bytes over checked frames.

The host leads. Each of its frames is answered once, at once, with whatever output is waiting,
so the next frame crosses the line while the board works on this one.
"""

import struct
import sys
from io import BytesIO

from micropython import const

from smidgen_shared import frames

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

_MOST_OUTPUT = const(512)


class Abandoned(Exception):
    """The host has given up on the command under way."""


class Link:
    def __init__(self, line: "Any" = None) -> None:
        """By default the line is the console."""
        self.line = line
        self._sequence = -1
        self.heard = False  # whether a frame has been taken in since this was cleared
        self._reply = b""
        self._drop()

    def _drop(self, kind: int = frames.OUTPUT, output: bytes = b"") -> None:
        self._kind, self._output = kind, output
        self._input: Any = BytesIO(b"")
        self._waiting = 0

    def readinto(self, buffer: "Any", size: int) -> None:
        """Fill a buffer of `size` bytes."""
        while self._waiting < size:
            self._exchange()
        self._input.readinto(buffer)
        self._waiting -= size

    def read(self, size: int) -> bytearray:
        buffer = bytearray(size)
        self.readinto(buffer, size)
        return buffer

    def unpack(self, shape: str) -> "tuple[Any, ...]":
        return struct.unpack(shape, self.read(struct.calcsize(shape)))

    def write(self, data: "Any") -> None:
        view = memoryview(data)
        for at in range(0, len(view), 64):
            self._output += bytes(view[at : at + 64])
            # Small frames suit a heap in pieces, but each one takes in more of the host's input.
            if len(self._output) >= (_MOST_OUTPUT if self._waiting else _MOST_OUTPUT // 3):
                self.flush()

    def flush(self) -> None:
        self._exchange()

    def fail(self, message: str) -> None:
        """Answer the next frame with an error, and forget the command's input."""
        self._drop(frames.ERROR, message.encode()[:_MOST_OUTPUT])

    def _exchange(self) -> None:
        send = (self.line or sys.stdout.buffer).write
        while True:
            frame = _receive(self.line or sys.stdin.buffer)
            if frame is None:
                send(frames.encode(frames.AGAIN, 0, b""))
                continue
            kind, sequence, payload = frame
            if kind == frames.RESET:
                self._drop()
            elif sequence == self._sequence:  # the answer was lost
                send(self._reply)
                continue
            elif self._sequence < 0 or sequence != (self._sequence + 1) % 256:
                continue
            self._reply = frames.encode(self._kind, sequence, self._output)
            self._sequence = sequence  # only now, in case there was no memory for the reply
            send(self._reply)
            if kind == frames.RESET:
                raise Abandoned
            if self._kind == frames.OUTPUT:
                self._input = BytesIO(self._input.read() + payload)
                self._waiting += len(payload)
            self._kind, self._output = frames.OUTPUT, b""
            self.heard = True
            return


def _receive(line: "Any") -> "tuple[int, int, bytes] | None":
    """The next frame, or None after skipping to the end of a damaged one."""
    data = line.read(frames.HEAD_BYTES)
    if not data:
        raise SystemExit  # the host has closed the pipe
    size = frames.body_bytes(data)
    if 0 < size <= frames.MOST_BYTES:
        data = line.read(size)
        frame = frames.decode(data)
        if frame:
            return frame
    while data and data[-1] != 0x0A:
        data = line.read(1)
    return None
