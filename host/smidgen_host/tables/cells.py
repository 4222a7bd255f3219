"""A table's cells as read, kept column by column in batches that spill to a temporary file."""

import bisect
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from . import arrow

MEMORY_BYTES = 32 << 20


@dataclass
class Batch:
    """Some rows. A column is trimmed text with "" for an empty cell, or numbers, or dates."""

    columns: list[pa.Array]
    lines: np.ndarray

    def select(self, wanted: np.ndarray) -> "Batch":
        if wanted.all():
            return self
        return Batch([arrow.select(cells, wanted) for cells in self.columns], self.lines[wanted])


@dataclass
class Source:
    """An opened file. `place` followed by one of a batch's `lines` tells a user where to look."""

    names: list[str]
    batches: Iterable[Batch]
    place: str


class CellStore:
    """Reads a source once, then gives any batch of any column without parsing the file again."""

    def __init__(self, source: Source) -> None:
        self._place = source.place
        self._file = tempfile.SpooledTemporaryFile(MEMORY_BYTES)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._extents: list[list[tuple[int, int, pa.DataType]]] = []
        self.starts = [0]  # each batch's first row, then the number of rows
        for batch in source.batches:
            if len(batch.lines):
                arrays = [*batch.columns, arrow.from_numpy(batch.lines)]
                self._extents.append([self._write(cells) for cells in arrays])
                self.starts.append(self.starts[-1] + len(batch.lines))

    def _write(self, cells: pa.Array) -> tuple[int, int, pa.DataType]:
        message = pa.RecordBatch.from_arrays([cells], ["cells"]).serialize()
        return self._file.tell(), self._file.write(message), cells.type

    def read(self, batch: int, position: int) -> pa.Array:
        offset, size, kind = self._extents[batch][position]
        self._file.seek(offset)
        message = pa.py_buffer(self._file.read(size))
        return pa.ipc.read_record_batch(message, pa.schema([("cells", kind)])).column(0)

    def cell(self, row: int, position: int) -> str:
        batch = bisect.bisect_right(self.starts, row) - 1
        cells = self.read(batch, position).slice(row - self.starts[batch], 1)
        return arrow.to_text(cells)[0].as_py()

    def where(self, row: int) -> str:
        return f"{self._place} {self.cell(int(row), -1)}"


@dataclass(frozen=True)
class Cells:
    """One column of a store. Iterating gives its batches."""

    store: CellStore
    position: int
    header: str  # empty for a column with no name

    @property
    def name(self) -> str:
        return self.header or f"column {self.position + 1}"

    def __len__(self) -> int:
        return self.store.starts[-1]

    def __iter__(self) -> Iterator[pa.Array]:
        for batch in range(len(self.store.starts) - 1):
            yield self.store.read(batch, self.position)

    def numbered(self) -> Iterator[tuple[int, pa.Array]]:
        """Each batch with its first row."""
        return zip(self.store.starts, self, strict=False)

    def describe(self, row: int) -> str:
        """The start of a message about a cell: data.csv, line 7: 'oops' in column 'speed'."""
        text = self.store.cell(row, self.position)
        shown = text if len(text) <= 40 else text[:37] + "..."
        return f"{self.store.where(row)}: {shown!r} in column {self.name!r}"
