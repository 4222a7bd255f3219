"""Running, timing and squeezing programs on MicroPython's unix port."""

import subprocess
import time
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from smidgen_host.board.compiler import compile_source, compiled_library
from smidgen_host.board.interpreter import Interpreter
from tools.targets import build

_AMPLE_HEAP = 24 << 20
_MOST_KB = 512

_RACE = """\
import gc, time
best = [1 << 60] * len(contenders)
for _ in range({repeats}):
    for at, contender in enumerate(contenders):
        gc.collect()
        started = time.ticks_us()
        contender()
        best[at] = min(best[at], time.ticks_diff(time.ticks_us(), started))
print(*best)
"""

READ_ROWS = """\
from array import array
def read_rows(path, typecode, features):
    rows, row = [], array(typecode, range(features))
    with open(path, "rb") as file:
        while file.readinto(row):
            rows.append(row[:])
    return rows
"""


@dataclass(frozen=True)
class Workbench:
    folder: Path
    """Programs run here, and can import what is in it."""
    emlearn: Path | None = None
    interpreter: Interpreter = field(default_factory=Interpreter)

    def on_32_bits(self) -> "Workbench":
        """The same on the i386 port, whose objects are a board's size, in a folder inside this."""
        (folder := self.folder / "i386").mkdir(exist_ok=True)
        return Workbench(folder, interpreter=Interpreter(build("i386")))

    def put_module(self, name: str, source: str) -> None:
        compiled = compile_source(source, name, self.interpreter.arch)
        (self.folder / f"{name}.mpy").write_bytes(compiled)

    def put_rows(self, name: str, rows: np.ndarray) -> str:
        """Save a matrix, and return the expression that reads it, given READ_ROWS."""
        np.ascontiguousarray(rows).tofile(self.folder / name)
        return f"read_rows({name!r}, {rows.dtype.char!r}, {rows.shape[1]})"

    def run(self, program: str) -> str:
        self.put_module("program", program)
        done = self._start(_AMPLE_HEAP)
        if done.returncode:
            raise RuntimeError(f"MicroPython failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    def race(self, setup: str, contenders: dict[str, str], repeats: int) -> dict[str, float]:
        """Each contender is a function's body. Returns its best seconds, over interleaved runs."""
        lines = [READ_ROWS, setup, "contenders = []"]
        for body in contenders.values():
            lines += ["def contender():", *(f"    {line}" for line in body.splitlines())]
            lines.append("contenders.append(contender)")
        best = self.run("\n".join([*lines, _RACE.format(repeats=repeats)])).split()
        return {name: int(micros) / 1e6 for name, micros in zip(contenders, best, strict=True)}

    def smallest_heap(self, program: str) -> str:
        """The whole interpreter's heap, to the KB, with the program loaded as .mpy."""
        self.put_module("program", program)

        def runs(kilobytes: int) -> bool:
            done = self._start(kilobytes * 1024)
            if done.returncode and "Memory" not in (said := done.stdout + done.stderr):
                raise RuntimeError(f"MicroPython failed:\n{said}")
            return not done.returncode

        kilobytes = bisect_left(range(_MOST_KB), True, lo=3, key=runs)
        return f"{'over ' * (kilobytes == _MOST_KB)}{kilobytes}K"

    def _start(self, heap: int) -> subprocess.CompletedProcess[str]:
        # Short names, since the search path is on the heap.
        if not (self.folder / "lib").exists():
            (self.folder / "lib").symlink_to(compiled_library(self.interpreter.arch))
        command = replace(self.interpreter, heap=heap).command("-c", "import program")
        return subprocess.run(
            command, cwd=self.folder, env={"MICROPYPATH": "lib"}, capture_output=True, text=True
        )


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started
