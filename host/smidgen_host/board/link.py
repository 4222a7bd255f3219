"""The host's end of the line: a reliable stream of bytes over checked frames."""

import re
from time import monotonic

from smidgen_host.board.lines import Line
from smidgen_host.errors import BoardLost, board_error
from smidgen_shared import frames

_FIRST_WAIT = 0.5
_LONGEST_WAIT = 4.0
PATIENCE = 30.0  # seconds without an answer, from a board that has nothing long to do
_PATIENCE_AFTER_BOOT = 3.0
# What a board prints when the agent is gone: a prompt, a traceback, or an ESP32's boot lines.
_BOOT_SIGNS = re.compile(rb">>> |raw REPL|MicroPython v|Traceback|rst:0x")
_MOST_HEARD = 8192  # longer than any frame
_MOST_PAYLOAD = frames.MOST_BYTES - len(frames.encode(frames.DATA, 0, b""))


class Link:
    """One frame is under way at a time, so the board's small input buffer never overflows."""

    def __init__(self, line: Line) -> None:
        self.line = line
        self.wire_bytes = 0  # both ways
        self.patience = PATIENCE
        self._sequence = 0
        self._give_up = 0.0
        self._unsent = bytearray()
        self._heard = b""
        self._received = bytearray()

    def reset(self) -> None:
        """Make the agent drop whatever it was doing and wait for a command."""
        self._unsent.clear()
        self._heard = b""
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
        wait, self._give_up = _FIRST_WAIT, monotonic() + self.patience
        while monotonic() < self._give_up:
            self.line.write(frame)
            self.wire_bytes += len(frame)
            if reply := self._await_reply(wait):
                kind, payload = reply
                if kind == frames.ERROR:
                    raise board_error(payload.decode(errors="replace"))
                self._received += payload
                return
            wait = min(2 * wait, _LONGEST_WAIT)
        raise BoardLost("The board reset or stopped answering.")

    def _await_reply(self, seconds: float) -> tuple[int, bytes] | None:
        """The answer to the frame under way, or None if that should be sent again."""
        deadline = monotonic() + seconds
        while True:
            while b"\n" in self._heard:
                text, _, self._heard = self._heard.partition(b"\n")
                kind, sequence, payload = _frame_in(text + b"\n") or (None, None, b"")
                if kind == frames.AGAIN:
                    return None
                if kind in (frames.OUTPUT, frames.ERROR):
                    if sequence == self._sequence:
                        return kind, payload
                elif kind or _BOOT_SIGNS.search(text):  # a REPL echoes our own frames
                    self._give_up = min(self._give_up, monotonic() + _PATIENCE_AFTER_BOOT)
            if monotonic() > deadline or not (data := self.line.read(seconds)):
                return None
            # Frames hold no carriage returns, so any here come from translated newlines.
            self._heard = self._heard[-_MOST_HEARD:] + data.replace(b"\r", b"")
            self.wire_bytes += len(data)


def _frame_in(text: bytes) -> tuple[int, int, bytes] | None:
    """The frame that ends this line of text, whatever noise comes before it."""
    start = text.find(b"#")
    while start >= 0:
        body = start + frames.HEAD_BYTES
        whole = frames.body_bytes(text[start:body]) == len(text) - body
        if whole and (frame := frames.decode(text[body:])):
            return frame
        start = text.find(b"#", start + 1)
    return None
