"""The two things that a link can run over: a child process's pipes, and a serial port."""

import os
import select
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Protocol

from smidgen_host.board.interpreter import Interpreter
from smidgen_host.board.library import require_installed
from smidgen_host.board.repl import BAUD, Repl
from smidgen_host.errors import board_error

START_AGENT = "import smidgen.agent;smidgen.agent.serve()"


class Line(Protocol):
    """A byte pipe with the agent at its far end."""

    bytes_per_second: float

    def start(self) -> None:
        """Run the agent in a fresh interpreter, whatever was running before."""
        ...

    def write(self, data: bytes) -> None: ...

    def read(self, seconds: float) -> bytes:
        """Whatever has arrived, after waiting about this long for the first byte."""
        ...

    def close(self) -> None: ...


class ProcessLine:
    bytes_per_second = float("inf")

    def __init__(
        self, interpreter: Interpreter, program: str = START_AGENT, folder: Path | None = None
    ) -> None:
        # `-c` puts the working folder first, where one named smidgen would hide the library.
        self._command = interpreter.command("-c", f"import sys;sys.path.pop(0);{program}")
        self._environment, self._folder = interpreter.environment(), folder
        self._process: subprocess.Popen[bytes] | None = None
        self._cleanup = ExitStack()

    def start(self) -> None:
        self.close()
        # Each module's path stays on the heap, so the library gets a short one, as on a board.
        library = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="")), "lib")
        library.symlink_to(self._environment["MICROPYPATH"])
        self._process = subprocess.Popen(
            self._command,
            env=self._environment | {"MICROPYPATH": str(library)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            cwd=self._folder,
            start_new_session=True,  # Ctrl-C is the host's to handle
        )
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        self._last_words = b""

    def write(self, data: bytes) -> None:
        with suppress(BrokenPipeError):  # the next read says why
            self._input.write(data)

    def read(self, seconds: float) -> bytes:
        if not select.select([self._output], [], [], seconds)[0]:
            return b""
        data = os.read(self._output.fileno(), 4096)
        if not data:
            lines = self._last_words.decode(errors="replace").strip().splitlines()
            raise board_error(lines[-1] if lines else "MicroPython stopped.")
        self._last_words = data
        return data

    def close(self) -> None:
        self._cleanup.close()
        if self._process:
            with self._process:
                self._process.kill()
            self._process = None


class SerialLine:
    bytes_per_second = BAUD / 10  # with a start bit and a stop bit

    def __init__(self, repl: Repl, prepare: Callable[[Repl], None] = require_installed) -> None:
        self._repl, self._prepare = repl, prepare

    def start(self) -> None:
        self._repl.restart()
        self._prepare(self._repl)
        self._repl.launch(START_AGENT)

    def write(self, data: bytes) -> None:
        self._repl.write(data)

    def read(self, seconds: float) -> bytes:
        return self._repl.read()

    def close(self) -> None:
        self._repl.close()
