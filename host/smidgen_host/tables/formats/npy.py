"""NumPy's .npy: a plain array, whose columns are named x1, x2, ..., or a structured one."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa

from smidgen_host.errors import UserError

from .. import arrow
from ..cells import Batch, Source

BATCH_CELLS = 1 << 20


def open_npy(path: Path) -> Source:
    array = _map(path)
    if array.ndim not in (1, 2) or any(column.ndim != 1 for column in _columns(array)):
        raise UserError(f"{path} has shape {array.shape}. Save an array of rows by columns.")
    width = len(_columns(array))
    names = array.dtype.names or [f"x{number}" for number in range(1, width + 1)]
    return Source(list(names), _batches(path, len(array), width), f"{path}, row")


def _map(path: Path) -> np.ndarray:
    return np.lib.format.open_memmap(path, mode="r")  # never unpickles


def _columns(array: np.ndarray) -> list[np.ndarray]:
    if array.dtype.names:
        return [array[name] for name in array.dtype.names]
    return [array] if array.ndim == 1 else list(array.T)


def _batches(path: Path, rows: int, width: int) -> Iterator[Batch]:
    step = BATCH_CELLS // max(width, 1)
    for start in range(0, rows, step):
        # Mapped afresh each time, so that the pages already read leave the process.
        part = _map(path)[start : start + step]
        yield Batch([_plain(column) for column in _columns(part)], start + 1 + np.arange(len(part)))


def _plain(column: np.ndarray) -> pa.Array:
    if column.dtype.kind == "f" and column.itemsize not in (4, 8):
        column = column.astype(np.float64)
    if column.dtype.kind in "iuf":
        return arrow.from_numpy(column)
    return arrow.from_texts([text.strip() for text in column.astype(str)])
