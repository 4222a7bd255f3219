"""Finding MicroPython's unix port, and starting it with the device code on its path."""

import asyncio
import functools
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from smidgen_host.board.cache import cached_folder
from smidgen_host.board.compiler import compiled_library, loads_bytecode, native_arch
from smidgen_host.errors import UserError

# The first release that loads the native code of our mpy-cross.
OLDEST_VERSION = (1, 23)
_CONDA_VERSION = "1.29"
_PROBE = "from sys import implementation as i; print(i.name, i._mpy, i.version[0], i.version[1])"
_OTHER_WAYS = "set SMIDGEN_MICROPYTHON to a MicroPython executable, or use --on host or a board"


@dataclass(frozen=True)
class Interpreter:
    """One way to run the unix port: `subprocess.run(i.command("x.py"), env=i.environment())`."""

    executable: Path | None = None
    """By default, the one from `find_micropython`."""
    native: bool = True
    """False runs the kernels as bytecode, even where there is an emitter."""
    heap: int | None = None
    """Bytes for the whole interpreter. By default, the port's own size."""

    @property
    def arch(self) -> str | None:
        """What the kernels are compiled for; None means bytecode."""
        return native_arch(_identify(self._path()).mpy) if self.native else None

    def command(self, *args: str | Path) -> list[str]:
        heap = [] if self.heap is None else ["-X", f"heapsize={self.heap}"]
        return [str(self._path()), *heap, *map(str, args)]

    def environment(self) -> dict[str, str]:
        return {**os.environ, "MICROPYPATH": str(compiled_library(self.arch))}

    def _path(self) -> Path:
        return self.executable or find_micropython()


def find_micropython() -> Path:
    """SMIDGEN_MICROPYTHON, else a recent enough one on the PATH, else conda-forge's build."""
    if chosen := os.environ.get("SMIDGEN_MICROPYTHON"):
        executable = Path(shutil.which(chosen) or chosen).absolute()
        try:
            _identify(executable)
        except UserError as error:
            raise UserError(f"SMIDGEN_MICROPYTHON: {error} Correct it or unset it.") from error
        return executable
    if (on_path := shutil.which("micropython")) and _is_recent(Path(on_path)):
        return Path(on_path).absolute()
    return cached_folder(f"micropython-{_CONDA_VERSION}", _install) / "bin" / "micropython"


@dataclass(frozen=True)
class _Identity:
    version: tuple[int, int]
    mpy: int


@functools.cache
def _identify(executable: Path) -> _Identity:
    try:
        answer = subprocess.run(
            [executable, "-c", _PROBE],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=30,
            check=False,
        ).stdout
    except (OSError, subprocess.TimeoutExpired) as error:
        reason = error.strerror if isinstance(error, OSError) else "it does not answer"
        raise UserError(f"Cannot run {executable}: {reason}.") from error
    match answer.split():
        case [b"micropython", mpy, major, minor] if loads_bytecode(int(mpy)):
            return _Identity((int(major), int(minor)), int(mpy))
    raise UserError(f"{executable} is not MicroPython 1.19 or later.")


def _is_recent(executable: Path) -> bool:
    try:
        return _identify(executable).version >= OLDEST_VERSION
    except UserError:
        return False


def _install(prefix: Path) -> None:
    try:
        import rattler
    except ImportError:
        raise UserError(
            "MicroPython's unix port was not found. Install Smidgen with its [unix] extra "
            f"(or pip install py-rattler), {_OTHER_WAYS}."
        ) from None

    async def solve_and_install() -> None:
        packages = await rattler.solve(
            ["conda-forge"],
            [f"micropython {_CONDA_VERSION}.*"],
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(packages, prefix, show_progress=False)

    try:
        # In a thread of its own, because a notebook already runs an event loop in this one.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, solve_and_install()).result()
    except Exception as error:  # rattler's errors have no base class of their own.
        reason = str(error).strip().partition("\n")[0]
        raise UserError(
            f"Could not get MicroPython from conda-forge: {reason}\n"
            f"Check the network, {_OTHER_WAYS}."
        ) from error
