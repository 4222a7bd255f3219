"""Members that are samples of normal rows. A row is as strange as its nearest ones are far."""

import numpy as np

from smidgen_host.reference.floats import scaled
from smidgen_host.reference.rows import MISSING
from smidgen_shared.job import Job

WHOLE_BIAS = 1 << 29
MIDDLE = 128
_MISMATCH = 16
_BATCH = 1024  # rows whose distances stay in the processor's cache
# Each 32 steps are twice as wide as the last, so a byte spans 60 deviations.
_STEPS = np.repeat(np.arange(128), 1 << np.arange(128) // 32)


class Nearest:
    def __init__(self, job: Job, sections: dict[str, np.ndarray]) -> None:
        self.job, self.sections = job, sections
        shape = (job.rounds, job.sample, job.features)
        self.rows = sections.setdefault("NEAR", np.zeros(shape, np.uint8)).reshape(shape)
        self.sizes = sections.setdefault("SIZE", np.zeros(job.rounds, np.uint16))
        self.is_number = ~np.isin(np.arange(job.features), job.categorical)

    def add(self, member: np.ndarray) -> None:
        at = self.job.trained % self.job.rounds
        self.rows[at], self.sizes[at] = 0, len(member)
        self.rows[at, : len(member)] = member

    def standardise(self, keys: np.ndarray) -> np.ndarray:
        """Rows as bytes: the numbers, then the categories in reverse."""
        head, median, deviation = self.sections["SCAL"].reshape(-1, 3)[self.is_number].T.astype(int)
        numbers, codes = keys[:, self.is_number], keys[:, ~self.is_number]
        offset = scaled(numbers, head & 0xFF) - (median - WHOLE_BIAS)
        coarse = deviation >= 4096
        size = np.where(coarse, np.abs(offset), np.minimum(np.abs(offset), 1 << 20) * 8)
        size //= np.where(coarse, deviation >> 3, deviation)
        found = MIDDLE + np.sign(offset) * _STEPS[np.minimum(size, len(_STEPS) - 1)]
        found = np.where(numbers == MISSING, head >> 8 & 0xFF, found)
        hashed = ((codes ^ codes >> 13) & 0x7FFFF) % 251
        return np.hstack([found, hashed[:, ::-1]]).astype(np.uint8)

    def strangeness(self, keys: np.ndarray, holds_row: np.ndarray | None = None) -> np.ndarray:
        """`holds_row`, as member x row, says where one exact match does not count."""
        job, rows = self.job, self.standardise(keys)
        total = np.zeros(len(rows), np.int64)
        for start in range(0, len(rows), _BATCH):
            batch = slice(start, start + _BATCH)
            columns = np.ascontiguousarray(rows[batch].T)
            for member in range(job.members()):
                distances = self._distances(self.rows[member, : self.sizes[member]], columns)
                if holds_row is not None and len(distances):
                    held = np.flatnonzero(holds_row[member, batch] & (distances.min(axis=0) == 0))
                    distances[distances[:, held].argmin(axis=0), held] = 255 * job.features
                total[batch] += distances.min(axis=0, initial=255 * job.features)
        numbers = rows[:, : self.is_number.sum()].astype(np.int64)
        furthest = np.abs(numbers - MIDDLE).max(axis=1, initial=0)
        return (16 * total // job.members() + 4 * furthest) // ((job.features + 15) // 16)

    def _distances(self, members: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Sums of absolute differences, as stored row x new row."""
        wide = np.int32 if len(columns) > 128 else np.int16
        distances = np.zeros((len(members), columns.shape[1]), wide)
        step = np.empty(distances.shape, np.int16)
        numbers = int(self.is_number.sum())
        pairs = zip(members.T.astype(np.int16)[:, :, None], columns.astype(np.int16), strict=True)
        for feature, (stored, new) in enumerate(pairs):
            np.abs(np.subtract(stored, new, out=step), out=step)
            distances += step if feature < numbers else np.sign(step) * np.int16(_MISMATCH)
        return distances
