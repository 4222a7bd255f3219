"""Members that are samples of normal rows. A row is as strange as its nearest ones are far."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from smidgen_host.reference.floats import scaled
from smidgen_host.reference.rows import MISSING
from smidgen_shared.job import Job

WHOLE_BIAS = 1 << 29
MIDDLE = 128
_MISMATCH = 16
_BLOCK_ROWS = 4
_SHORTEST_RUN = 16
_RUN_SHARE = 10
_BATCH_CELLS = 1 << 18  # differences that stay in the processor's cache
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
        self.rows[at, : len(member)] = member[self._sort_keys(member, at).argsort()]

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

    def strangeness(self, keys: np.ndarray) -> np.ndarray:
        job, rows = self.job, self.standardise(keys)
        total = np.zeros(len(rows), np.int64)
        for member in np.flatnonzero(self.sizes[: job.members()]).tolist():
            total += self._nearest(member, rows)
        total += 255 * job.features * np.count_nonzero(self.sizes[: job.members()] == 0)
        numbers = rows[:, : self.is_number.sum()].astype(np.int64)
        furthest = np.abs(numbers - MIDDLE).max(axis=1, initial=0)
        return (16 * total // job.members() + 4 * furthest) // ((job.features + 15) // 16)

    def _sort_keys(self, rows: np.ndarray, member: int) -> np.ndarray:
        """Each row as one string, starting at the member's own feature."""
        features = self.job.features
        turned = np.roll(rows, -(member * features // self.job.rounds), axis=1)
        return np.ascontiguousarray(turned).view(f"S{features}")[:, 0]

    def _nearest(self, member: int, rows: np.ndarray) -> np.ndarray:
        """Each row's least distance to the run of stored rows around its place among them."""
        stored, features = self.rows[member, : self.sizes[member]], self.job.features
        run = min(max(_SHORTEST_RUN, len(stored) // _RUN_SHARE), len(stored))
        block_ends = self._sort_keys(stored, member)[_BLOCK_ROWS - 1 :: _BLOCK_ROWS]
        places = (
            _BLOCK_ROWS * block_ends.searchsorted(self._sort_keys(rows, member)) + _BLOCK_ROWS // 2
        )
        starts = np.clip(places - run // 2, 0, len(stored) - run)
        runs = sliding_window_view(stored.T.astype(np.int16), run, axis=1).copy()
        numbers, step = int(self.is_number.sum()), max(1, _BATCH_CELLS // (run * features))
        found = np.empty(len(rows), np.int32)
        for first in range(0, len(rows), step):
            batch = slice(first, first + step)
            gaps = runs.take(starts[batch], axis=1)  # feature x new row x stored row
            gaps -= rows[batch].T.astype(np.int16).repeat(run, axis=1).reshape(gaps.shape)
            np.abs(gaps, out=gaps)
            gaps[numbers:] = _MISMATCH * (gaps[numbers:] > 0)
            distances = gaps.sum(axis=0, dtype=np.int32 if features > 128 else np.int16)
            least = distances.min(axis=1)
            exact = np.flatnonzero(least == 0)  # one exact match, maybe the row itself, is skipped
            distances[exact, distances[exact].argmin(axis=1)] = 255 * features
            least[exact] = distances[exact].min(axis=1)
            found[batch] = least
        return found
