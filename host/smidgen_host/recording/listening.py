"""The lines that arrive on a serial port. Nothing is sent, so the board's program runs on."""

from collections.abc import Iterator

import serial

from smidgen_host.board.ports import find_port, why_not_open
from smidgen_host.errors import BoardError, BoardLost

_READ_SECONDS = 0.1
_LONGEST_LINE = 1 << 16


def open_port(name: str, baud: int) -> serial.SerialBase:
    name = find_port() if name == "auto" else name
    try:
        return serial.serial_for_url(name, baud, timeout=_READ_SECONDS, exclusive=True)
    except (OSError, ValueError) as error:
        raise BoardError(why_not_open(name)) from error


def read_lines(port: serial.SerialBase) -> Iterator[tuple[str, bool]]:
    """Each line, and whether its start was surely heard. An empty one whenever time has passed."""
    pending, whole = b"", False
    while True:
        try:
            data = port.read(max(1, port.in_waiting))  # pyright: ignore[reportAttributeAccessIssue]
        except OSError as error:
            raise BoardLost(f"The connection to {port.name} broke.") from error
        whole = whole or not (data or pending)  # after a silence, a line starts afresh
        *lines, pending = (pending + data).split(b"\n")
        for line in lines:
            yield line.decode(errors="replace"), whole
            whole = True
        if len(pending) > _LONGEST_LINE:
            pending, whole = b"", False
        if not lines:
            yield "", True
