"""Sealed mining: parties' data comes in encrypted, and only alerts go out. See docs/sealed.md."""

import gc
import json

import micropython
from micropython import const

from smidgen.agent.link import Abandoned, Link
from smidgen.sealed.mining import mine
from smidgen_shared.channel import START

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any


def serve(path: str, uart: "Any" = None) -> None:
    """Run the job stored at `path` whenever the relay asks, and do nothing else, for ever.

    With no UART it listens on the console, and returns only if that is a pipe that closes.
    """
    micropython.kbd_intr(-1)
    link = Link(uart and _Waiting(uart))
    failed = False
    while True:
        try:
            gc.collect()
            if failed:
                failed = False
                link.fail("refused")  # why it failed could tell of the data
            if link.read(1)[0] == START:
                with open(path) as file:
                    terms = json.load(file)
                mine(link, terms)
            else:
                failed = True
        except Abandoned:
            pass
        except SystemExit:
            return
        except BaseException:
            failed = True


class _Waiting:
    """A UART whose reads wait, as the console's do."""

    def __init__(self, uart: "Any") -> None:
        self.uart = uart

    def read(self, size: int) -> bytes:
        data = b""
        while len(data) < size:
            data += self.uart.read(size - len(data)) or b""
        return data

    def write(self, data: bytes) -> None:
        while data:
            data = data[self.uart.write(data) or 0 :]
