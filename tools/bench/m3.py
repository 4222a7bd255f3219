"""The emulated Cortex-M3, which counts instructions."""

import ast
from collections.abc import Iterator
from contextlib import closing, contextmanager

from smidgen_host.board.compiler import compiled_library, native_arch
from smidgen_host.board.library import Library
from smidgen_host.board.progress import no_progress
from smidgen_host.board.repl import Repl
from tools.targets import emulated_board

_PATIENCE_SECONDS = 300

_COUNTER = """\
from array import array
from emulator import count_instructions
from micropython import heap_lock, heap_unlock
class Counter:
    def __init__(self):
        self.calls = self.total = self.worst = 0
    def call(self, function, row, label=None):
        heap_lock()  # or collecting this program's own garbage could fall within the count
        if label is None:
            count = count_instructions(function, row)
        else:
            count = count_instructions(function, row, label)
        heap_unlock()
        self.calls += 1
        self.total += count
        self.worst = max(self.worst, count)
    def result(self):
        return self.total // self.calls, self.worst
def rows_in(path, typecode, features):
    row = array(typecode, range(features))
    with open(path, "rb") as file:
        while file.readinto(row):
            yield row
"""


class CountingBoard:
    def __init__(self, repl: Repl) -> None:
        self._repl = repl
        repl.restart()
        self.arch = native_arch(repl.ask("__import__('sys').implementation._mpy"))
        library, compiled = Library(repl), compiled_library(self.arch)
        library.update(compiled, library.outdated(compiled), no_progress)

    def put(self, name: str, data: bytes) -> None:
        with self._repl.transport() as transport:
            transport.fs_writefile(name, data, chunk_size=4096)

    def count(self, program: str) -> list[tuple[int, int]]:
        """Run a program that fills `counters`, and return the mean and the worst of each."""
        self._repl.restart()
        program = f"{_COUNTER}{program}\nprint([counter.result() for counter in counters])"
        with self._repl.transport() as transport:
            output, complaint = transport.exec_raw(program, timeout=_PATIENCE_SECONDS)
        if complaint:
            raise RuntimeError(f"The board failed:\n{complaint.decode()}")
        return ast.literal_eval(output.decode())


@contextmanager
def counting_board() -> Iterator[CountingBoard]:
    with emulated_board("m3", count_instructions=True) as port, closing(Repl(port)) as repl:
        yield CountingBoard(repl)
