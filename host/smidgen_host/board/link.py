"""The host's end of the line: a reliable stream of bytes over checked frames."""

import time

from smidgen_host.board.lines import Line
from smidgen_host.errors import BoardError
from smidgen_shared import frames

_FIRST_WAIT = 0.5
_PATIENCE = 120.0  # seconds without an answer; a slow board may be fitting a member
_MOST_PAYLOAD = frames.MOST_BYTES - len(frames.encode(frames.DATA, 0, b""))


class Link:
    """One frame is under way at a time, so the board's small input buffer never overflows."""

    def __init__(self, line: Line) -> None:
        self.line = line
        self.wire_bytes = 0  # both ways
        self._sequence = 0
        self._unsent = bytearray()
        self._heard = b""
        self._received = bytearray()
        self.reset()

    def reset(self) -> None:
        """Make the agent drop whatever it was doing and wait for a command."""
        self._unsent.clear()
        self._exchange(frames.encode(frames.RESET, self._next_sequence(), b""))
        self._received.clear()

    def write(self, data: bytes) -> None:
        self._unsent += data
        while len(self._unsent) >= _MOST_PAYLOAD:
            self._send()

    def read(self, size: int) -> bytes:
        while self._unsent or len(self._received) < size:
            self._send()
        data = bytes(self._received[:size])
        del self._received[:size]
        return data

    def _next_sequence(self) -> int:
        self._sequence = (self._sequence + 1) % 256
        return self._sequence

    def _send(self) -> None:
        sequence, size = self._next_sequence(), _MOST_PAYLOAD - 4
        while True:
            frame = frames.encode(frames.DATA, sequence, bytes(self._unsent[:size]))
            if len(frame) <= frames.MOST_BYTES:
                break
            size -= (len(frame) - frames.MOST_BYTES + 1) // 2  # escapes made it too long
        del self._unsent[:size]
        self._exchange(frame)

    def _exchange(self, frame: bytes) -> None:
        wait, give_up = _FIRST_WAIT, time.monotonic() + _PATIENCE
        while time.monotonic() < give_up:
            self.line.write(frame)
            self.wire_bytes += len(frame)
            if reply := self._await_reply(wait):
                kind, payload = reply
                if kind == frames.ERROR:
                    self._unsent.clear()
                    self._received.clear()
                    raise BoardError(payload.decode(errors="replace").removeprefix("ValueError: "))
                self._received += payload
                return
            wait = min(2 * wait, 4.0)
        raise BoardError("The board stopped answering. Check the cable, reset it and try again.")

    def _await_reply(self, seconds: float) -> tuple[int, bytes] | None:
        """The answer to the frame under way, or None if that should be sent again."""
        deadline = time.monotonic() + seconds
        while True:
            while b"\n" in self._heard:
                text, _, self._heard = self._heard.partition(b"\n")
                if frame := _frame_in(text + b"\n"):
                    kind, sequence, payload = frame
                    if kind == frames.AGAIN:
                        return None
                    if sequence == self._sequence:
                        return kind, payload
            if time.monotonic() > deadline or not (data := self.line.read(seconds)):
                return None
            self._heard += data
            self.wire_bytes += len(data)


def _frame_in(text: bytes) -> tuple[int, int, bytes] | None:
    """The frame that ends this line of text, whatever noise comes before it."""
    start = text.find(b"#")
    while start >= 0:
        body = start + frames.HEAD_BYTES
        if frames.body_bytes(text[start:body]) == len(text) - body:
            if frame := frames.decode(text[body:]):
                return frame
        start = text.find(b"#", start + 1)
    return None
