"""Running a bare-metal board under QEMU, with its serial port on a pty."""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

import serial

from .builds import build
from .commands import TargetUnavailable, require

_MACHINES = {
    "m3": ("qemu-system-arm", "qemu-system-arm", "-machine mps2-an385"),
    "rv32": ("qemu-system-riscv32", "qemu-system-misc", "-machine virt -bios none"),
}
BOARDS = tuple(_MACHINES)

_COMMON_OPTIONS = "-display none -monitor null -nic none -semihosting -serial pty"
# 2**8 ns an instruction, which NS_PER_INSTRUCTION in firmware/board/modemulator.c relies on.
_COUNTING_OPTIONS = "-icount shift=8"
_BOOT_SECONDS = 30


@contextmanager
def emulated_board(board: str, *, count_instructions: bool = False) -> Iterator[str]:
    """Start "m3" or "rv32" with an empty file system, and yield its serial port at the REPL.

    With `count_instructions`, `emulator.count_instructions(function, *args)` works on the board,
    and the board's clock follows the instructions executed instead of the wall.
    """
    qemu, debian_package, machine = _MACHINES[board]
    require(qemu, debian_package)
    options = f"{machine} {_COMMON_OPTIONS} {_COUNTING_OPTIONS if count_instructions else ''}"
    with subprocess.Popen(
        [qemu, *options.split(), "-kernel", build(board)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            port = _announced_port(process)
            # QEMU looks for a new client only once a second. Holding the pty open hides that.
            with open(os.open(port, os.O_RDONLY | os.O_NOCTTY), "rb"):
                _wait_for_prompt(port)
                yield port
        finally:
            process.kill()


def _announced_port(process: subprocess.Popen[str]) -> str:
    output = ""
    for line in process.stdout or ():
        if found := re.search(r"redirected to (\S+)", line):
            return found[1]
        output += line
    raise TargetUnavailable(f"QEMU did not start:\n{output}")


def _wait_for_prompt(port: str) -> None:
    with serial.Serial(port, timeout=0.25) as line:
        for _ in range(4 * _BOOT_SECONDS):
            line.write(b"\r")
            if b">>> " in line.read(4096):
                return
    raise TimeoutError(f"the emulated board showed no prompt in {_BOOT_SECONDS} s")
