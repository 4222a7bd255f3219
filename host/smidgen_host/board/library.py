"""The library's files on a board: copying them there, and telling whether they are current."""

import posixpath
from binascii import crc32
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from smidgen_host.board.compiler import PACKAGES, library_version
from smidgen_host.board.progress import Progress
from smidgen_host.board.repl import Repl
from smidgen_host.errors import BoardError, BoardFull, BoardLost

# The version, which is blank until the library has passed its check; then the files copied.
_RECEIPT = "smidgen/flashed.txt"
_COPY_TRIES = 3

_HELPERS = """\
import binascii, os, sys
def attempt(action, *arguments):
 try: return action(*arguments)
 except OSError: pass
def read(path):
 with open(path, 'rb') as file: return file.read()
def crc(path): return binascii.crc32(read(path))
"""


class Library:
    """Only ever changes files that belong to Smidgen."""

    def __init__(self, repl: Repl) -> None:
        self._repl = repl
        repl.run(_HELPERS)
        search_path: list[str] = repl.ask("sys.path")
        folders = [at for at in search_path if at.endswith("/lib") and not at.startswith("/rom")]
        if not folders:
            raise BoardError("The board has no lib folder in sys.path. Check its boot.py.")
        self.folder = folders[0]
        self._searched_first = search_path[: search_path.index(self.folder)]

    def version(self) -> str | None:
        """None where `smidgen flash` did not finish, or `mip` has since put source on top."""
        if self._attempt("os.stat", "smidgen/__init__.py"):
            return None
        return self._receipt()[0] or None

    def refuse_shadows(self) -> None:
        """A file or folder of the user's with a package's name would be imported in its place."""
        names = [package + suffix for package in PACKAGES for suffix in ("", ".py", ".mpy")]
        paths = [posixpath.join(at, name) for at in self._searched_first for name in names]
        if found := self._repl.ask(f"[path for path in {paths!r} if attempt(os.stat, path)]"):
            raise BoardError(
                f"{found[0]} on the board hides the library in {self.folder}. Rename or remove it."
            )

    def outdated(self, compiled: Path) -> dict[str, bytes]:
        """The compiled modules that the board lacks, by name."""
        modules = {name: (compiled / name).read_bytes() for name in module_files(compiled)}
        return {name: data for name, data in modules.items() if not self._holds(name, data)}

    def update(self, compiled: Path, outdated: dict[str, bytes], progress: Progress) -> None:
        names, earlier = module_files(compiled), self._receipt()[1:]
        self._attempt("os.mkdir", "")
        for folder in sorted({posixpath.dirname(name) for name in names}):
            self._attempt("os.mkdir", folder)
        self._write_receipt("", sorted({*names, *earlier}))
        # MicroPython prefers a .py, such as mip installs, to the .mpy beside it.
        for name in names:
            self._attempt("os.remove", name.removesuffix(".mpy") + ".py")
        for name in set(earlier) - set(names):
            if name.partition("/")[0] in PACKAGES and name.endswith(".mpy"):
                self._attempt("os.remove", name)
                self._attempt("os.rmdir", posixpath.dirname(name))  # only if it is empty
        done, total = 0, sum(map(len, outdated.values()))
        for name, data in outdated.items():
            self._copy(name, data)
            progress(done := done + len(data), total)

    def approve(self, compiled: Path) -> None:
        self._write_receipt(library_version(), module_files(compiled))

    def _receipt(self) -> list[str]:
        return (self._attempt("read", _RECEIPT) or b"").decode(errors="replace").split("\n")

    def _write_receipt(self, version: str, names: Iterable[str]) -> None:
        self._copy(_RECEIPT, "\n".join([version, *names]).encode())

    def _copy(self, name: str, data: bytes) -> None:
        """The raw REPL has no checksum of its own, so every file is read back."""
        for _ in range(_COPY_TRIES):
            with self._repl.transport() as transport:
                try:
                    transport.fs_writefile(self._path(name), data)
                except OSError as error:
                    if error.strerror != self._path(name):  # the port's error, not the board's
                        raise
                    break
            if self._holds(name, data):
                return
        raise BoardError(
            f"Cannot write {self._path(name)} on the board. Is its file system full or read-only?"
        )

    def _holds(self, name: str, data: bytes) -> bool:
        return self._attempt("crc", name) == crc32(data)

    def _attempt(self, action: str, name: str) -> Any:
        return self._repl.ask(f"attempt({action}, {self._path(name)!r})")

    def _path(self, name: str) -> str:
        return f"{self.folder}/{name}".removesuffix("/")


def module_files(compiled: Path) -> list[str]:
    return sorted(path.relative_to(compiled).as_posix() for path in compiled.rglob("*.mpy"))


def require_installed(repl: Repl) -> None:
    """Load the agent, provided that the board has exactly this computer's library."""
    library, wanted = Library(repl), library_version()
    remedy = f"Run `smidgen flash {repl.port}`."
    if (found := library.version()) is None:
        raise BoardError(f"Smidgen has not been flashed to this board. {remedy}")
    if found != wanted:
        raise BoardError(f"The board has Smidgen {found}, and this computer {wanted}. {remedy}")
    library.refuse_shadows()
    try:
        repl.run("del attempt, read, crc\nimport smidgen.agent")
    except (BoardLost, BoardFull):
        raise
    except BoardError as error:  # such as after an update of the firmware
        raise BoardError(f"Smidgen does not load on the board ({error}). {remedy}") from error
