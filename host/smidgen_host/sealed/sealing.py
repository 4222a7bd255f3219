"""Storing the keys and the job on a board, and making it serve them from its next start."""

import json
from contextlib import closing

from smidgen_host.board.library import require_installed
from smidgen_host.board.repl import BAUD, Repl
from smidgen_host.errors import BoardError

_KEY_PATH = "sealed.key"
_UART = "machine.UART({:d}, {baud}, tx={:d}, rx={:d}, rxbuf=512, timeout=1000)"
# Whatever goes wrong, the board resets: it never falls through to the REPL.
_MAIN = """\
# Written by `smidgen seal`. docs/sealed.md says how to undo it.
import micropython
micropython.kbd_intr(-1)
import machine
try:
    import smidgen.sealed
    smidgen.sealed.serve({key!r}, {uart})
finally:
    machine.reset()
"""


Uart = tuple[int, int, int] | None
"""Its number, and its TX and RX pins. None means the console."""


def _opening(uart: Uart) -> str:
    return _UART.format(*uart, baud=BAUD) if uart else "None"


def main_program(uart: Uart) -> str:
    return _MAIN.format(key=_KEY_PATH, uart=_opening(uart))


def seal(port: str, board_key: bytes, uart: Uart) -> None:
    with closing(Repl(port)) as repl:
        repl.restart()
        require_installed(repl)
        if "main.py" in repl.ask("__import__('os').listdir()"):
            raise BoardError("The board has a main.py, which sealing needs. Remove it first.")
        # A mistake found only after sealing could be undone only by erasing the board.
        job = [int(word) for word in json.loads(board_key)["job"]]
        try:
            repl.run(
                f"import array, machine, os, smidgen.sealed\nos.urandom(1)\nline = {_opening(uart)}"
            )
            repl.run(f"smidgen.create(array.array('I', {job}))")
        except BoardError as error:
            raise BoardError(
                f"This board cannot run the job, so it was not sealed: {error}\n"
                "It needs the job's RAM, the UART, `os.urandom`, `cryptolib` and `hashlib`."
            ) from error
        with repl.transport() as transport:
            for path, data in ((_KEY_PATH, board_key), ("main.py", main_program(uart).encode())):
                transport.fs_writefile(path, data)
                if transport.fs_readfile(path) != data:
                    transport.fs_rmfile(path)
                    raise BoardError("The board did not store the job, so it was not sealed.")
        repl.write(b"import machine;machine.reset()\x04")
