"""Replacing a model's file so that, wherever the power is cut, the old or the new one loads.

The model is written to a spare file, then copied, so one of the two is always whole. Renaming
would be quicker, but on FAT a cut can leave neither name, or both sharing the same clusters.
"""

import os

from micropython import const

from smidgen_shared import container

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_ENOENT = const(2)
_EISDIR = const(21)
_CHUNK_BYTES = const(256)


def locate(path: str) -> "tuple[str, dict[str, tuple[int, int]]]":
    """The whole file that stands for `path`, and its sections: the spare, if a save was cut."""
    try:
        return path, _index_of(path)
    except (OSError, ValueError) as error:
        if error.args[0] != _ENOENT:  # a model that was deleted stays deleted
            try:
                return path + ".new", _index_of(path + ".new")
            except (OSError, ValueError):
                pass
        raise error


def replace(path: str, fill: "Callable[[Callable[[Any], Any]], None]") -> None:
    """`fill` is given a function to which it passes the new file in pieces."""
    spare = path + ".new"
    if _was_cut(path):
        _copy(spare, path)
    file = open(spare, "wb")  # noqa: SIM115 (there is nothing to remove if this fails)
    try:
        with file:
            fill(file.write)
        _read_back(spare)
    except BaseException:
        os.remove(spare)
        raise
    _copy(spare, path)
    os.remove(spare)


def _was_cut(path: str) -> bool:
    try:
        return locate(path)[0] != path
    except (OSError, ValueError) as error:
        if error.args[0] == _EISDIR:  # before there is a spare to leave behind
            raise
        return False


def _copy(source: str, target: str) -> None:
    with open(source, "rb") as old, open(target, "wb") as new:
        while chunk := old.read(_CHUNK_BYTES):
            new.write(chunk)
    _read_back(target)


def _read_back(path: str) -> None:
    try:
        _index_of(path)
    except ValueError:
        raise OSError("the model did not read back whole, so the file system may be full")


def _index_of(path: str) -> "dict[str, tuple[int, int]]":
    with open(path, "rb") as file:
        return container.index(file)
