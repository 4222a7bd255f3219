"""Rows as ordered integers: a key compares as its float32 does, and 0 means missing."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from smidgen_host.errors import UserError
from smidgen_host.tables.columns import Matrix
from smidgen_shared.job import Job

MISSING = 0
TOP = 0xFFFFFFFF  # above every key
_ZERO = np.uint32(1 << 31)
_BATCH_CELLS = 1 << 20


@dataclass(frozen=True)
class Rows:
    """What a model learns from.

    `costs` has one column, the price of a wrong answer, or for query learning one for each action,
    with NaN where that is unknown.
    """

    features: Matrix
    labels: np.ndarray
    costs: np.ndarray

    def __len__(self) -> int:
        return self.features.shape[0]


def outcomes(job: Job, rows: Rows) -> np.ndarray:
    """The costs that a job's method learns from: for query learning, one for each action."""
    if rows.costs.shape[1] > 1 or not job.method.startswith("csq"):
        return rows.costs
    if job.matrix:
        matrix = np.array(job.matrix, np.uint32).view(np.float32)
        return matrix.reshape(job.classes, job.classes)[rows.labels]
    return rows.costs * (rows.labels[:, None] != np.arange(job.classes))


def to_keys(values: np.ndarray) -> np.ndarray:
    values = np.asarray(values, np.float32)
    bits = values.view(np.int32)
    sign = bits >> 31
    keys = bits & np.int32(0x7FFFFFFF)
    keys ^= sign
    keys -= sign
    keys = keys.view(np.uint32)
    keys ^= _ZERO
    keys[np.isnan(values)] = MISSING
    return keys


def to_values(keys: np.ndarray) -> np.ndarray:
    """Undo `to_keys`. Keys beyond the infinities give those infinities, and MISSING gives NaN."""
    signed = np.asarray(keys, np.int64) - (1 << 31)
    magnitude = np.minimum(np.abs(signed), 0x7F800000).astype(np.uint32).view(np.float32)
    return np.where(keys == MISSING, np.float32("nan"), np.copysign(magnitude, signed, dtype="f"))


def batches(features: Matrix, span: range | None = None) -> Iterator[tuple[int, np.ndarray]]:
    """The first row number and the values of each slice of a matrix that may be on disk."""
    span = range(features.shape[0]) if span is None else span
    size = max(1, _BATCH_CELLS // features.shape[1])
    for start in range(span.start, span.stop, size):
        yield start, features[start : min(start + size, span.stop)]


def check_int16(features: Matrix) -> None:
    for _, values in batches(features):
        wrong = ~((values >= -32768) & (values <= 32767) & (values == np.floor(values)))
        if wrong.any():
            raise UserError(
                f"int16 input takes whole numbers from -32768 to 32767, not {values[wrong][0]:g}. "
                "Use float32 input."
            )
