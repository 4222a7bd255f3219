"""Installing Smidgen on a board: as machine code if that fits and is right, else as bytecode."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from smidgen_host.board import compiler
from smidgen_host.board.board import Board
from smidgen_host.board.examples import covering_pairs, example
from smidgen_host.board.library import Library, module_files
from smidgen_host.board.lines import SerialLine
from smidgen_host.board.progress import Progress, Say, announce, no_progress
from smidgen_host.board.repl import Repl
from smidgen_host.errors import BoardError, BoardFull, BoardLost
from smidgen_host.model_file import encode

_INSTALL_TRIES = 3
_PASTED_BYTES = 3.5  # on the line for each byte of a file, which mpremote sends as a literal
# A program loads one module of each of these kinds, and may load all the others.
_ALTERNATIVES = re.compile("methods|learners|ensembles")

_MEASURE_HEAP = """\
import gc, smidgen.agent
smidgen.Costing(1, ram=8000, rounds=1)
gc.collect()
free, block, step = gc.mem_free(), 0, 1 << 23
while step >= 256:
 try:
  if block + step <= free: block = len(bytearray(block + step))
 except MemoryError: pass
 gc.collect()
 step >>= 1
"""


@dataclass(frozen=True)
class Installation:
    port: str
    machine: str
    micropython: str
    version: str
    folder: str
    arch: str | None
    """What the kernels are compiled for. None means bytecode."""
    why_bytecode: str | None
    free_bytes: int
    """Heap that is left with the agent and costing loaded."""
    largest_block: int


def flash(port: str, native: bool, say: Say, progress: Progress = no_progress) -> Installation:
    repl = Repl(port)
    try:
        repl.restart()
        machine, release, mpy = _identify(repl)
        arch = compiler.native_arch(mpy) if native else None
        why = "the firmware does not load our machine code" if native else "as asked"
        if arch and (why := _try_install(repl, arch, say, progress)):
            say(f"Falling back to bytecode: with machine code, {why}.")
            arch = None
        if not arch and (fault := _try_install(repl, None, say, progress)):
            raise BoardError(f"Smidgen does not work on this board: {fault}.")
        repl.restart()
        repl.run(_MEASURE_HEAP)
        free, block = repl.ask("(free, block)")
        library = Library(repl)
        library.approve(compiler.compiled_library(arch))
    finally:
        repl.close()
    version = compiler.library_version()
    return Installation(
        repl.port, machine, release, version, library.folder, arch, why, free, block
    )


def _identify(repl: Repl) -> tuple[str, str, int]:
    repl.run("import sys; about = sys.implementation")
    name, version, mpy, machine = repl.ask(
        "(about.name, about.version, getattr(about, '_mpy', 0), getattr(about, '_machine', ''))"
    )
    release = ".".join(map(str, version[:3]))
    if name != "micropython" or not compiler.loads_bytecode(mpy):
        raise BoardError(f"The board runs {name} {release}. Install MicroPython 1.23 or later.")
    return machine, release, mpy


def _try_install(repl: Repl, arch: str | None, say: Say, progress: Progress) -> str | None:
    """Copy and check one build. Return what is wrong with it, if anything."""
    try:
        compiled = compiler.compiled_library(arch)
    except compiler.CompileError:
        return f"the kernels do not compile for {arch}"
    _copy(repl, compiled, say, progress)
    try:
        return _wrong_answer(repl, compiled)
    except BoardFull:
        return "the library does not fit in memory"
    except BoardLost:
        return "the board crashed or hung in the check"
    except BoardError as error:
        return f"the check failed ({error})"


def _copy(repl: Repl, compiled: Path, say: Say, progress: Progress) -> None:
    for tries_left in reversed(range(_INSTALL_TRIES)):
        try:
            repl.restart()
            library = Library(repl)
            library.refuse_shadows()
            outdated = library.outdated(compiled)
            size = _PASTED_BYTES * sum(map(len, outdated.values()))
            announce(say, "Installing", size / SerialLine.bytes_per_second)
            return library.update(compiled, outdated, progress)
        except BoardLost as error:
            if not tries_left:
                raise BoardLost(f"{error} Check its cable, and run this again.") from error


def _wrong_answer(repl: Repl, compiled: Path) -> str | None:
    """Train each method and learner on the board, and compare with NumPy.

    An ESP32 keeps machine code in scarce memory of its own, which could run out only when a
    program loads its last module. So each example runs beside all the optional machine code.
    """
    optional = [
        name.removesuffix(".mpy").removesuffix("/__init__").replace("/", ".")
        for name in module_files(compiled)
        if compiler.has_machine_code(compiled / name) and not _ALTERNATIVES.search(name)
    ]

    def load_code(repl: Repl) -> None:
        repl.run(f"import {', '.join(['smidgen.agent', *optional])}")

    board = Board(SerialLine(repl, load_code), say=lambda _: None, restarts=1)
    for number, (method, learner) in enumerate(covering_pairs()):
        job, rows = example(method, learner, input="fh"[number % 2])
        reference, probes = board.fit(job, rows), rows.features[:40]
        same_model = board.model_bytes() == encode(reference)
        if not (same_model and np.array_equal(board.answers(probes), reference.answers(probes))):
            return f"{method} with the {learner} learner gave a wrong answer"
    return None
