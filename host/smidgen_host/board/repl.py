"""A board's raw REPL, through mpremote, with errors that say what to do."""

import ast
import io
import struct
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import Any

from mpremote.transport import TransportError, TransportExecError
from mpremote.transport_serial import SerialTransport

from smidgen_host.board.ports import find_port, why_not_open
from smidgen_host.errors import BoardError, BoardLost, board_error

BAUD = 115_200
# Set once: pyserial configures the port again at every change, which is slow over a network.
_READ_SECONDS = 1.0
_WRITE_SECONDS = 30.0
_KNOCK_SECONDS = 6.0
_KNOCK_INTERVAL = 0.05
_BOOT_SECONDS = 10
_REAPPEAR_SECONDS = 10
_INTERRUPT = b"\x03"
_ENTER_RAW = b"\x01"
_SOFT_RESET = b"\x04"
_REBOOTING = b"soft reboot\r\n"
_RAW_PROMPT = b"raw REPL; CTRL-B to exit\r\n>"
_PROGRAM_ENDED = b"\x04>"


class Repl:
    """`port` is a serial port, a pyserial URL, or "auto" for the only board on USB."""

    def __init__(self, port: str) -> None:
        self.port = find_port() if port == "auto" else port
        self._transport: Any = None
        self._seen = self._launched = False

    def restart(self) -> None:
        """Stop whatever runs, and soft-reset. That frees native code and does not run main.py."""
        self._launched = False
        try:
            self._restart()
        except BoardLost:  # such as a USB port that went away when it was opened
            self._restart()

    def run(self, program: str) -> str:
        """Run a program to its end, and return what it printed."""
        with self.transport() as transport:
            return transport.exec(program).decode(errors="replace")

    def ask(self, expression: str) -> Any:
        answer = self.run(f"print(repr({expression}))")
        try:
            # A board's firmware may log lines of its own.
            return ast.literal_eval(answer.strip().rpartition("\n")[2])
        except (SyntaxError, ValueError):
            raise BoardLost("The board's answer was garbled.") from None

    def launch(self, program: str) -> None:
        """Start a program that then has the line to itself."""
        with self.transport() as transport:
            transport.exec_raw_no_follow(program)
        self._launched = True

    def write(self, data: bytes) -> None:
        with self.transport() as transport:
            transport.serial.write(data)

    def read(self) -> bytes:
        with self.transport() as transport:
            return transport.serial.read(max(1, transport.serial.in_waiting))

    def close(self) -> None:
        """Leave the board at its ordinary prompt."""
        if self._transport:
            with suppress(BoardError), self.transport() as transport:
                if self._launched:
                    transport.serial.write(_INTERRUPT)
                    transport.read_until(1, _PROGRAM_ENDED, timeout_overall=_READ_SECONDS)
                transport.serial.write(_INTERRUPT)  # discards what is left of a frame
                transport.exit_raw_repl()
            self._disconnect()

    @contextmanager
    def transport(self) -> Iterator[Any]:
        """mpremote's transport, with its failures turned into ours."""
        if self._transport is None:
            raise BoardLost("The board's port is closed.")
        try:
            yield self._transport
        except TransportExecError as error:
            complaint = error.error_output.strip().rpartition("\n")[2]
            if complaint.startswith(("KeyboardInterrupt", "SyntaxError", "NameError")):
                raise BoardLost("A command reached the board garbled.") from error
            raise board_error(complaint) from error
        except (TransportError, struct.error, UnicodeDecodeError) as error:
            raise BoardLost("The board reset or stopped answering.") from error
        except OSError as error:
            self._disconnect()
            raise BoardLost(f"The connection to {self.port} broke.") from error

    def _restart(self) -> None:
        self._connect()
        self._reach_prompt()
        with self.transport() as transport:
            transport.serial.write(_SOFT_RESET)
            if not transport.read_until(1, _REBOOTING, timeout_overall=10).endswith(_REBOOTING):
                raise TransportError("no soft reset")
            transport.read_until(1, _RAW_PROMPT, _BOOT_SECONDS, timeout_overall=_BOOT_SECONDS)
        self._reach_prompt()  # which interrupts a boot.py that never ends
        # mpremote prints what it heard when it fails, and standard output is for results.
        with self.transport() as transport, redirect_stdout(io.StringIO()):
            transport.enter_raw_repl(soft_reset=False)

    def _reach_prompt(self) -> None:
        if not (self._knock() or (self._pulse_reset() and self._knock())):
            raise BoardError(
                f"No MicroPython prompt on {self.port}. Close any serial monitor, press reset "
                "and try again.\nThe board needs MicroPython, and a main.py that Ctrl-C can stop."
            )

    def _connect(self) -> None:
        """A board with USB of its own takes its port away while it resets."""
        deadline = time.monotonic() + _REAPPEAR_SECONDS * self._seen
        while self._transport is None:
            try:
                self._transport = SerialTransport(self.port, BAUD, timeout=_READ_SECONDS)
            except (TransportError, ValueError):
                if time.monotonic() >= deadline:
                    raise BoardError(why_not_open(self.port)) from None
                time.sleep(0.25)
            else:
                self._seen = True
                if "://" not in self.port:  # rfc2217:// refuses this
                    self._transport.serial.write_timeout = _WRITE_SECONDS

    def _knock(self) -> bool:
        """Interrupt again and again, since opening the port resets many boards and they miss it."""
        heard, deadline = b"", time.monotonic() + _KNOCK_SECONDS
        with self.transport() as transport:
            line = transport.serial
            while time.monotonic() < deadline:
                if _RAW_PROMPT not in heard:
                    line.write(_INTERRUPT + _ENTER_RAW)
                time.sleep(_KNOCK_INTERVAL)
                if _RAW_PROMPT in heard and not line.in_waiting:
                    break
                while line.in_waiting and time.monotonic() < deadline:
                    heard += line.read(line.in_waiting)
        return _RAW_PROMPT in heard

    def _pulse_reset(self) -> bool:
        """RTS without DTR resets an ESP32 that has hung. Return whether the port has the lines."""
        with self.transport() as transport:
            line = transport.serial
            try:
                line.dtr, line.rts = False, True
                time.sleep(0.1)
                line.rts = False
                time.sleep(0.1)  # DTR any sooner would select the boot loader
                line.dtr = line.rts = True
            except OSError:
                return False
        return True

    def _disconnect(self) -> None:
        transport, self._transport = self._transport, None
        if transport:
            try:
                transport.close()
            except OSError:  # from setting RTS on a port that has gone
                transport.serial.close()
