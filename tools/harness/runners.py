"""One class for each kind of target. Both start a fresh interpreter for each test file."""

import os
import re
import select
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from mpremote.transport import TransportError
from mpremote.transport_serial import SerialTransport

from smidgen_host.board.compiler import compiled_library, native_arch
from tools.targets import emulated_board

from .availability import unix_interpreter
from .staging import compile_file, stage_helpers

VERDICT = re.compile(r"^@verdict (\w+) ?(.*)\n", re.MULTILINE)
TEST_SECONDS = 120


class UnixRunner:
    """Runs tests in a child process. `cleanup` undoes everything that this starts."""

    def __init__(self, target: str, suite: Path, cleanup: ExitStack) -> None:
        self._interpreter = unix_interpreter(target)
        self._folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        self._process: subprocess.Popen[bytes] | None = None
        cleanup.callback(self._stop)
        scratch = self._folder / "scratch"
        scratch.mkdir()
        arch = self._interpreter.arch
        stage_helpers(
            suite, self._folder, name=target, arch=arch, board=False, scratch=str(scratch)
        )

    def load(self, file: Path) -> None:
        self._stop()
        (self._folder / f"{file.stem}.mpy").write_bytes(compile_file(file, self._interpreter.arch))
        environment = self._interpreter.environment()
        environment["MICROPYPATH"] += f":{self._folder}"
        self._process = subprocess.Popen(
            self._interpreter.command("-c", f"import on_target; on_target.serve({file.stem!r})"),
            env=environment,
            cwd=self._folder,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def run(self, function: str) -> str:
        """The test's output, which has no VERDICT if the interpreter crashed or hung."""
        process = self._process
        assert process and process.stdin and process.stdout
        process.stdin.write(f"{function}\n".encode())
        deadline = time.monotonic() + TEST_SECONDS
        output = ""
        while not VERDICT.search(output):
            seconds_left = deadline - time.monotonic()
            if seconds_left <= 0 or not select.select([process.stdout], [], [], seconds_left)[0]:
                return f"{output}\nThe test did not end in {TEST_SECONDS} s."
            if not (chunk := os.read(process.stdout.fileno(), 1 << 16)):
                return f"{output}\nMicroPython ended with status {process.wait()}."
            output += chunk.decode(errors="replace")
        return output

    def _stop(self) -> None:
        if self._process:
            with self._process:
                self._process.kill()
            self._process = None


class BoardRunner:
    """Runs tests on an emulated board, through mpremote. `cleanup` stops the board."""

    def __init__(self, target: str, suite: Path, cleanup: ExitStack) -> None:
        port = cleanup.enter_context(emulated_board(target))
        mpy = _mpremote(
            port, "mkdir", "scratch", "+", "eval", "__import__('sys').implementation._mpy"
        )
        self._arch = native_arch(int(mpy.split()[-1]))
        with tempfile.TemporaryDirectory() as folder:
            library = Path(shutil.copytree(compiled_library(self._arch), Path(folder, "lib")))
            stage_helpers(
                suite, library, name=target, arch=self._arch, board=True, scratch="/scratch"
            )
            _mpremote(port, "cp", "-r", str(library), ":")
        # On a pty, mpremote's own timeouts do not work unless the port has one too.
        self._transport = SerialTransport(port, timeout=TEST_SECONDS)
        cleanup.callback(self._transport.close)
        self._module = ""

    def load(self, file: Path) -> None:
        self._module = file.stem
        self._transport.enter_raw_repl(soft_reset=True)
        self._transport.fs_writefile(f"/lib/{file.stem}.mpy", compile_file(file, self._arch))

    def run(self, function: str) -> str:
        """The test's output, which has no VERDICT if the board crashed or hung."""
        output = bytearray()
        try:
            # A small heap must not depend on which tests came before.
            self._transport.enter_raw_repl(soft_reset=True)
            program = f"import on_target\non_target.run({self._module!r}, {function!r})"
            self._transport.exec_raw_no_follow(program)
            output += self._transport.follow(TEST_SECONDS, output.extend)[1]
        except (TransportError, OSError) as error:
            output += f"\nThe board stopped answering: {error}".encode()
        return output.decode(errors="replace").replace("\r", "").replace("\x04", "")


def _mpremote(port: str, *arguments: str) -> str:
    command = [sys.executable, "-m", "mpremote", "connect", port, *arguments]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    if result.returncode:
        raise RuntimeError(f"mpremote failed:\n{result.stdout}{result.stderr}")
    return result.stdout
