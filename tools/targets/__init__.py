"""The 32-bit MicroPython targets: the i386 unix port and two emulated bare-metal boards."""

from .builds import build
from .commands import TargetUnavailable
from .emulator import BOARDS, emulated_board

__all__ = ["BOARDS", "TargetUnavailable", "build", "emulated_board"]
