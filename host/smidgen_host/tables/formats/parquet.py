"""Parquet, streamed in batches."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from .. import arrow
from ..cells import Batch, Source

BATCH_CELLS = 1 << 20
_PANDAS_INDEX = "__index_level_"


def open_parquet(path: Path) -> Source:
    file = pyarrow.parquet.ParquetFile(pa.OSFile(str(path)), buffer_size=1 << 16, pre_buffer=False)
    names = ["" if name.startswith(_PANDAS_INDEX) else name for name in file.schema_arrow.names]
    return Source([name.strip() for name in names], _batches(file, len(names)), f"{path}, row")


def _batches(file: pyarrow.parquet.ParquetFile, width: int) -> Iterator[Batch]:
    first = 1
    with file:
        for batch in file.iter_batches(BATCH_CELLS // max(width, 1), use_threads=False):
            yield Batch([_plain(cells) for cells in batch.columns], first + np.arange(len(batch)))
            first += len(batch)


def _plain(cells: pa.Array) -> pa.Array:
    kind = cells.type
    if pa.types.is_dictionary(kind):
        return _plain(cells.dictionary_decode())
    if pa.types.is_float16(kind):
        return cells.cast(pa.float32())
    if pa.types.is_duration(kind):
        return cells.cast(pa.duration("ns")).cast(pa.int64())
    if pa.types.is_integer(kind) or pa.types.is_floating(kind):
        return cells
    if pa.types.is_timestamp(kind):
        cells = cells.cast(pa.timestamp(kind.unit))  # UTC, with no time zone database
    try:
        return arrow.compute.utf8_trim_whitespace(arrow.to_text(cells))
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):  # lists, structs and raw bytes
        return arrow.from_texts(["" if cell is None else str(cell) for cell in cells.to_pylist()])
