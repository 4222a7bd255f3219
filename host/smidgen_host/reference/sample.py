"""A round's sample, as the learners see it."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Sample:
    bins: np.ndarray  # rows x features
    labels: np.ndarray
    weights: np.ndarray  # whole numbers that sum to at most TOTAL_WEIGHT

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: np.ndarray) -> "Sample":
        return Sample(self.bins[rows], self.labels[rows], self.weights[rows])

    @property
    def unit(self) -> int:
        """The weight of one ordinary row."""
        return int(self.weights.min()) if len(self) else 1

    def totals(self, classes: int) -> np.ndarray:
        return np.bincount(self.labels, self.weights, classes).astype(np.int64)

    def histogram(self, bins: int, classes: int) -> np.ndarray:
        """Weight by feature, bin and class."""
        features = self.bins.shape[1]
        cells = (np.arange(features) * bins + self.bins) * classes + self.labels[:, None]
        weights = np.repeat(self.weights, features)
        sums = np.bincount(cells.ravel(), weights, features * bins * classes)
        return sums.astype(np.int64).reshape(features, bins, classes)
