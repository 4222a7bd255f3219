"""A matrix too large for memory."""

import tempfile
import threading
import weakref
from collections.abc import Iterable

import numpy as np


class DiskMatrix:
    """Float32 rows in a temporary file. Read, not mapped: mapped pages count as memory in use."""

    def __init__(self, blocks: Iterable[np.ndarray], shape: tuple[int, int]) -> None:
        self.shape = shape
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._lock = threading.Lock()  # a model scores batches in several threads
        weakref.finalize(self, self._file.close)
        for block in blocks:
            self._file.write(block.tobytes())

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: slice | np.ndarray, /) -> np.ndarray:
        if isinstance(rows, slice):
            span = range(len(self))[rows]
            if span.step == 1:
                return self._read(span.start, len(span))
            rows = np.array(span, np.int64)
        if rows.dtype == bool:
            rows = np.flatnonzero(rows)
        chosen = np.empty((len(rows), self.shape[1]), np.float32)
        for position, row in enumerate(rows.tolist()):
            chosen[position] = self._read(range(len(self))[row], 1)
        return chosen

    def _read(self, start: int, count: int) -> np.ndarray:
        block = np.empty((count, self.shape[1]), np.float32)
        with self._lock:
            self._file.seek(start * self.shape[1] * block.itemsize)
            self._file.readinto(block.reshape(-1).data)
        return block
