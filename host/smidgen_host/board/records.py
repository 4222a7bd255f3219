"""Rows as the bytes that the agent reads. See docs/protocol.md."""

import struct
from collections.abc import Iterator

import numpy as np

from smidgen_host.reference.rows import Rows, batches, check_int16, outcomes
from smidgen_host.reference.training import Pass
from smidgen_shared import commands
from smidgen_shared.job import Job


def row_values(job: Job, values: np.ndarray, samples: bool = False) -> np.ndarray:
    """Raw rows, or the samples of windows, in the type that the board takes."""
    if job.input == "f" or (job.window and not samples):
        return np.asarray(values, "<f4")
    check_int16(values)
    return values.astype("<i2")


def side_by_side(*fields: np.ndarray) -> bytes:
    """One record per row, of each field's bytes in turn."""
    rows = len(fields[0])
    parts = [np.ascontiguousarray(field).view(np.uint8).reshape(rows, -1) for field in fields]
    return np.hstack(parts).tobytes()


def record_bytes(job: Job, rows: Rows, binned: bool) -> int:
    """The size of a row in a pass: its number, label, costs and values."""
    costs = job.classes if job.method.startswith("csq") else 1
    return 5 + 4 * costs + (job.features if binned else value_bytes(job))


def value_bytes(job: Job) -> int:
    """A row for training. Windows cross as their features, which are float32."""
    return job.features * (2 if job.input == "h" and not job.window else 4)


def shortcut_pass(job: Job, needed: Pass) -> bytes:
    """Only the rows that decide a pass."""
    if not len(needed.numbers):
        return _end(needed.offered)
    run = _run(job, needed.numbers, needed.labels, needed.costs, needed.values)
    return run + _end(needed.offered)


def whole_pass(job: Job, rows: Rows) -> Iterator[bytes]:
    costs = outcomes(job, rows)
    for start, values in batches(rows.features):
        span = np.arange(start, start + len(values))
        yield _run(job, span, rows.labels[span], costs[span], values)
    yield _end(0)


def live_rows(job: Job, rows: Rows) -> Iterator[bytes]:
    costs = outcomes(job, rows).astype("<f4", copy=False)
    for start, values in batches(rows.features):
        span = slice(start, start + len(values))
        yield side_by_side(rows.labels[span].astype("u1"), costs[span], row_values(job, values))


def _run(
    job: Job, numbers: np.ndarray, labels: np.ndarray, costs: np.ndarray, values: np.ndarray
) -> bytes:
    binned = values.dtype == np.uint8
    values = values | commands.BIN_MARK if binned else row_values(job, values)
    head = struct.pack("<BI", commands.BINNED if binned else commands.RAW, len(numbers))
    return head + side_by_side(
        numbers.astype("<u4"), labels.astype("u1"), costs.astype("<f4"), values
    )


def _end(offered: int) -> bytes:
    return struct.pack("<BI", commands.END, offered)
