"""Which interpreters the tests run on, and what becomes of a test whose target is missing."""

import functools
import os
from collections.abc import Iterator
from contextlib import contextmanager

import pytest

from smidgen_host.board.interpreter import Interpreter, find_micropython
from smidgen_host.errors import UserError
from tools.targets import TargetUnavailable, build

UNIX_TARGETS = ("x64-viper", "x64-bytecode", "i386-viper", "i386-bytecode")


def unix_interpreter(target: str) -> Interpreter:
    """The interpreter for one of UNIX_TARGETS. Skips the calling test where there is none."""
    with skip_if_unavailable():
        found = _find(target)
        if isinstance(found, TargetUnavailable):
            raise found
        return found


@contextmanager
def skip_if_unavailable() -> Iterator[None]:
    """Turn TargetUnavailable into a skip, or into a failure in CI, where all targets must run."""
    try:
        yield
    except TargetUnavailable as error:
        if os.environ.get("CI", "").lower() in ("true", "1"):
            pytest.fail(f"CI needs every target: {error}", pytrace=False)
        pytest.skip(str(error))


@functools.cache
def _find(target: str) -> Interpreter | TargetUnavailable:
    """Returns the error, so that a download that failed is not tried again by every test."""
    machine, emitter = target.split("-")
    try:
        executable = find_micropython() if machine == "x64" else build(machine)
    except (UserError, TargetUnavailable) as error:
        return TargetUnavailable(str(error))
    interpreter = Interpreter(executable, native=emitter == "viper")
    if interpreter.native and interpreter.arch is None:
        return TargetUnavailable(f"{executable} does not load native code")
    return interpreter
