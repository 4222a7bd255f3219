"""The two things that a link can run over: a child process's pipes, and a serial port."""

import os
import select
import subprocess
from pathlib import Path
from typing import Protocol

from smidgen_host.board.interpreter import Interpreter
from smidgen_host.errors import BoardError

START_AGENT = "import smidgen.agent;smidgen.agent.serve()"


class Line(Protocol):
    """A byte pipe with the agent running at its far end."""

    def write(self, data: bytes) -> None: ...

    def read(self, seconds: float) -> bytes:
        """Whatever has arrived, after waiting at most this long for the first byte."""
        ...

    def close(self) -> None: ...


class ProcessLine:
    def __init__(
        self, interpreter: Interpreter, program: str = START_AGENT, folder: Path | None = None
    ) -> None:
        self._process = subprocess.Popen(
            # `-c` puts the working folder first, where one named smidgen would hide the library.
            interpreter.command("-c", f"import sys;sys.path.pop(0);{program}"),
            env=interpreter.environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            cwd=folder,
            start_new_session=True,  # Ctrl-C is the host's to handle
        )
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        self._last_words = b""

    def write(self, data: bytes) -> None:
        try:
            self._input.write(data)
        except BrokenPipeError:
            pass  # the next read says why

    def read(self, seconds: float) -> bytes:
        if not select.select([self._output], [], [], seconds)[0]:
            return b""
        data = os.read(self._output.fileno(), 4096)
        if not data:
            lines = self._last_words.decode(errors="replace").strip().splitlines()
            raise BoardError(lines[-1] if lines else "MicroPython stopped")
        self._last_words = data
        return data

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._input.close()
        self._output.close()


class SerialLine:
    def __init__(self, port: str) -> None:
        from mpremote.transport_serial import SerialTransport

        self._transport = SerialTransport(port, 115200)
        self._transport.enter_raw_repl()
        self._transport.exec_raw_no_follow(START_AGENT)
        self._serial = self._transport.serial

    def write(self, data: bytes) -> None:
        self._serial.write(data)

    def read(self, seconds: float) -> bytes:
        if self._serial.timeout != seconds:
            self._serial.timeout = seconds
        return self._serial.read(max(1, self._serial.in_waiting))

    def close(self) -> None:
        self._serial.write(b"\x03")
        self._transport.exit_raw_repl()
        self._transport.close()
