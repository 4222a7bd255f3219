"""A board's binary log: columns x1, x2, ..., and label, cost and recording where it has them."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from smidgen_shared.log_format import GAP, HEAD_BYTES, MAGIC, UNLABELLED, read_log_head

from .. import arrow
from ..cells import Batch, Source

RECORDING = "recording"
_BATCH_ROWS = 1 << 16


def is_log(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def open_log(path: Path) -> Source:
    with path.open("rb") as file:
        features, typecode, has_costs = read_log_head(file.read(HEAD_BYTES))
        fields = [("label", "u1"), ("cost", "<f4", (int(has_costs),))]
        record = np.dtype([*fields, ("row", f"<{typecode}", (features,))])
        records = np.fromfile(file, record)  # a board's flash is small, and a torn end is dropped
    kept = records["label"] != GAP
    recordings, records = 1 + np.cumsum(~kept)[kept], records[kept]
    columns = {f"x{at + 1}": records["row"][:, at] for at in range(features)}
    if (labelled := records["label"] != UNLABELLED).any():
        columns["label"] = np.where(labelled, records["label"], np.nan)
    if has_costs:
        columns["cost"] = records["cost"][:, 0]
    columns[RECORDING] = recordings
    return Source(list(columns), _batches(list(columns.values())), f"{path}, row")


def _batches(columns: list[np.ndarray]) -> Iterator[Batch]:
    for start in range(0, len(columns[0]), _BATCH_ROWS):
        parts = [np.ascontiguousarray(column[start : start + _BATCH_ROWS]) for column in columns]
        yield Batch(
            [arrow.from_numpy(part) for part in parts], start + 1 + np.arange(len(parts[0]))
        )
