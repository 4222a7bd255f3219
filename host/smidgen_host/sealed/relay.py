"""The relay: it carries messages between the board and the parties, and holds no key."""

import struct
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import BinaryIO

import serial

from smidgen_host.board.interpreter import Interpreter
from smidgen_host.board.lines import Line, ProcessLine
from smidgen_host.board.link import Link
from smidgen_host.board.ports import why_not_open
from smidgen_host.board.repl import BAUD
from smidgen_host.errors import BoardError, BoardLost
from smidgen_shared import channel

Answerer = Callable[[bytes], bytes]
"""Takes the board's message to a party, and returns the party's reply."""

_FITTING_SECONDS = 120.0


def relay(line: Line, gather: Callable[[int], Sequence[Answerer]]) -> int:
    """Carry one run. `gather` is told how many parties there are. Return the bytes carried."""
    link = Link(line)
    try:
        line.start()
        link.reset()
        link.patience = _FITTING_SECONDS
        link.write(bytes([channel.START]))
        parties = gather(link.read(1)[0])
        while (number := link.read(1)[0]) != channel.FINISHED:
            reply = parties[number](link.read(*struct.unpack("<H", link.read(2))))
            link.write(struct.pack("<H", len(reply)) + reply)
    except BoardLost:
        raise
    except BoardError as error:
        if "refused" not in str(error):
            raise
        raise BoardError(
            "The board refused the run, and never says why. Check that the keys come from one "
            "provisioning, that the job fits its memory, and that costing has two classes."
        ) from None
    finally:
        line.close()
    return link.wire_bytes


def unix_board(interpreter: Interpreter, board_key: Path) -> Line:
    """A sealed board as a child process. Only that process reads the key file."""
    program = f"import smidgen.sealed;smidgen.sealed.serve({str(board_key.resolve())!r})"
    return ProcessLine(interpreter, program)


class UartLine:
    """The sealed board's own UART, which has no REPL to start anything with."""

    bytes_per_second = BAUD / 10

    def __init__(self, port: str) -> None:
        try:
            self._serial = serial.serial_for_url(port, BAUD, timeout=0.5)
        except (OSError, ValueError):
            raise BoardError(why_not_open(port)) from None

    def start(self) -> None:
        self._serial.reset_input_buffer()

    def write(self, data: bytes) -> None:
        try:
            self._serial.write(data)
        except OSError as error:
            raise BoardLost("The connection to the board broke.") from error

    def read(self, seconds: float) -> bytes:
        try:
            return self._serial.read(max(1, self._serial.in_waiting))
        except OSError as error:
            raise BoardLost("The connection to the board broke.") from error

    def close(self) -> None:
        self._serial.close()


class CapturedLine:
    """A line that copies every byte, in both directions, to a file."""

    def __init__(self, line: Line, file: BinaryIO) -> None:
        self._line, self._file = line, file
        self.bytes_per_second, self.start, self.close = (
            line.bytes_per_second,
            line.start,
            line.close,
        )

    def write(self, data: bytes) -> None:
        self._file.write(data)
        self._line.write(data)

    def read(self, seconds: float) -> bytes:
        data = self._line.read(seconds)
        self._file.write(data)
        return data
