"""Compiling what a target needs beside the library: tests, helpers and the `target` module."""

from pathlib import Path

from smidgen_host.board.compiler import compile_source

_TARGET_MODULE = """\
NAME = {name!r}
NATIVE = {native}
BITS = {bits}
BOARD = {board}
SCRATCH = {scratch!r}

class Skipped(BaseException):
    pass

def skip(reason):
    raise Skipped(reason)
"""


def compile_file(path: Path, arch: str | None) -> bytes:
    return compile_source(path.read_text(encoding="utf-8"), path.name, arch)


def stage_helpers(
    suite: Path, into: Path, *, name: str, arch: str | None, board: bool, scratch: str
) -> None:
    """Write the test runner, `target` and every module in `suite` that is not a test to `into`."""
    helpers = [path for path in suite.glob("*.py") if not path.match("test_*.py")]
    for path in [*helpers, Path(__file__).with_name("on_target.py")]:
        if path.name != "conftest.py":
            (into / f"{path.stem}.mpy").write_bytes(compile_file(path, arch))
    bits = 64 if name.startswith("x64") else 32
    source = _TARGET_MODULE.format(
        name=name, native=arch is not None, bits=bits, board=board, scratch=scratch
    )
    (into / "target.mpy").write_bytes(compile_source(source, "target.py", None))
