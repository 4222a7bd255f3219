"""Cutting a table of raw samples into windows."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from smidgen_host.reference.rows import batches
from smidgen_host.reference.window import window_features
from smidgen_host.tables.columns import Matrix

UNLABELLED = -1
_BATCH_CELLS = 1 << 20


@dataclass(frozen=True)
class Windows:
    """A matrix with a row for each window, of all its samples one after another."""

    samples: Matrix
    starts: np.ndarray  # rising
    size: int
    step: int

    @classmethod
    def cut(
        cls, samples: Matrix, size: int, step: int, groups: np.ndarray | None = None
    ) -> "Windows":
        """Windows start afresh wherever the group changes, and none spans two."""
        changes = [] if groups is None else np.flatnonzero(groups[1:] != groups[:-1]) + 1
        bounds = [0, *changes, samples.shape[0]]
        runs = pairwise(bounds)
        return cls(
            samples, np.concatenate([np.arange(a, b - size + 1, step) for a, b in runs]), size, step
        )

    @property
    def shape(self) -> tuple[int, ...]:
        return len(self.starts), self.size * self.samples.shape[1]

    def __getitem__(self, rows: slice | np.ndarray) -> np.ndarray:
        starts = self.starts[rows]
        if len(starts) and starts.max() - starts.min() < 4 * self.size * len(starts):
            span = self.samples[int(starts.min()) : int(starts.max()) + self.size]
            found = span[(starts - starts.min())[:, None] + np.arange(self.size)]
        else:
            found = self.samples[(starts[:, None] + np.arange(self.size)).ravel()]
        return found.reshape(len(starts), self.shape[1])

    def only(self, chosen: np.ndarray) -> "Windows":
        return Windows(self.samples, self.starts[chosen], self.size, self.step)

    def features(self) -> np.ndarray:
        channels = self.samples.shape[1]
        shape = (-1, self.size, channels)
        parts = [window_features(values.reshape(shape)) for _, values in batches(self)]
        return np.concatenate(parts) if parts else np.empty((0, 10 * channels), np.float32)

    def deciding_rows(self, labels: np.ndarray) -> np.ndarray:
        """For each window, the last of its rows that has its commonest label.

        Of equally common ones the lowest class wins, and UNLABELLED loses to all.
        """
        rows, size = np.empty(len(self.starts), np.int64), max(1, _BATCH_CELLS // self.size)
        for at in range(0, len(rows), size):
            starts = self.starts[at : at + size]
            seen = sliding_window_view(labels, self.size)[starts]
            present = np.array(sorted(np.unique(seen), key=lambda label: (label < 0, label)))
            commonest = present[np.argmax([(seen == label).sum(axis=1) for label in present], 0)]
            from_end = np.argmax(seen[:, ::-1] == commonest[:, None], axis=1)
            rows[at : at + size] = starts + self.size - 1 - from_end
        return rows
