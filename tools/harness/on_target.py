"""Runs on MicroPython: calls one test, and prints how it ended on a line of its own."""

import gc
import os
import sys

import micropython
import target

_DIRECTORY = 0x4000

# Without this, a failure under heap_lock() has no traceback. Some ports reserve it themselves.
if hasattr(micropython, "alloc_emergency_exception_buf"):
    micropython.alloc_emergency_exception_buf(256)


def run(module: str, function: str) -> None:
    _empty(target.SCRATCH)
    os.chdir(target.SCRATCH)
    try:
        _call(module, function)
        verdict = "passed"
    except target.Skipped as reason:
        verdict = "skipped " + str(reason)
    except BaseException as error:
        sys.print_exception(error)
        verdict = "failed"
    print("\n@verdict", verdict)


def serve(module: str) -> None:
    """Run each test that standard input names."""
    while line := sys.stdin.readline():
        run(module, line.strip())


def _call(module: str, function: str) -> None:
    try:
        test = getattr(__import__(module), function)
        gc.collect()
        test()
    finally:
        # Locks nest, and unlocking a heap that is not locked breaks it.
        micropython.heap_lock()
        while micropython.heap_unlock():
            pass


def _empty(folder: str) -> None:
    for entry in list(os.ilistdir(folder)):
        path = folder + "/" + entry[0]
        if entry[1] != _DIRECTORY:
            os.remove(path)
        elif entry[0] not in (".", ".."):
            _empty(path)
            os.rmdir(path)
