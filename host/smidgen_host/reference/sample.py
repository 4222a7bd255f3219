"""A round's sample, as the learners see it."""

from dataclasses import dataclass, replace

import numpy as np


@dataclass(frozen=True)
class Sample:
    bins: np.ndarray  # rows x features
    labels: np.ndarray
    weights: np.ndarray  # whole numbers that sum to at most TOTAL_WEIGHT

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: np.ndarray) -> "Sample":
        return type(self)(*(field[rows] for field in vars(self).values()))

    def narrowed(self, features: np.ndarray) -> "Sample":
        return replace(self, bins=self.bins[:, features])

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


@dataclass(frozen=True)
class Outcomes(Sample):
    """Rows with a cost for each action. In place of classes, sums have a count and a total each."""

    keys: np.ndarray  # rows x actions: the costs' keys, and later their regrets. 0 is unknown

    def totals(self, classes: int) -> np.ndarray:
        return self._counts_and_costs().sum(axis=0)

    def histogram(self, bins: int, classes: int) -> np.ndarray:
        features = self.bins.shape[1]
        cells = (np.arange(features) * bins + self.bins).ravel()
        sums = [
            np.bincount(cells, np.repeat(column, features), features * bins)
            for column in self._counts_and_costs().T
        ]
        return np.stack(sums, axis=1).astype(np.int64).reshape(features, bins, classes)

    def _counts_and_costs(self) -> np.ndarray:
        known = self.keys > 0
        return np.stack([known, self.keys - known], axis=2).reshape(-1, 2 * known.shape[1])
