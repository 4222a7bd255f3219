"""Rows grouped by task: their scales, and the share of each task that is flagged."""

import numpy as np

UNLABELLED, COMMON, RARE = -1, 0, 1
_FEWEST_ROWS = 5  # a smaller task has no scale of its own


def rows_by_task(tasks: np.ndarray, count: int = 0) -> list[np.ndarray]:
    """The rising row numbers of each task, given tasks numbered from 0."""
    sizes = np.bincount(tasks, minlength=count)
    return np.split(np.argsort(tasks, kind="stable"), np.cumsum(sizes)[:-1])


def mean_and_deviation(values: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of the finite values in each group. Both are 0 for a group that has none."""
    known = np.isfinite(values)
    counts = np.maximum(np.bincount(groups, known), 1)
    mean = np.bincount(groups, np.where(known, values, 0)) / counts
    squares = np.where(known, values - mean[groups], 0) ** 2
    return mean, np.sqrt(np.bincount(groups, squares) / counts)


class TaskScaling:
    """Z-scores within each task. `mean` and `deviation` are task x column."""

    def __init__(self, values: np.ndarray, tasks: np.ndarray) -> None:
        self.mean, self.deviation = np.empty((2, tasks.max() + 1, values.shape[1]))
        for at, column in enumerate(values.T):
            mean, deviation = mean_and_deviation(column, tasks)
            fleet_mean, fleet_deviation = mean_and_deviation(column, np.zeros_like(tasks))
            known = np.bincount(tasks, np.isfinite(column)) >= _FEWEST_ROWS
            varies = known & (deviation > 1e-9 * np.abs(mean))
            self.mean[:, at] = np.where(known, mean, fleet_mean)
            fleet_varies = fleet_deviation > 1e-9 * np.abs(fleet_mean)
            self.deviation[:, at] = np.where(
                varies, deviation, np.where(fleet_varies, fleet_deviation, 1)
            )

    def __call__(self, values: np.ndarray, tasks: np.ndarray) -> np.ndarray:
        """Missing values stay missing."""
        scores = values - self.mean[tasks]
        scores /= self.deviation[tasks]
        return scores


def flag_top(scores: np.ndarray, labels: np.ndarray, tasks: np.ndarray, share: float) -> np.ndarray:
    """The labels, with the top `share` of each task's unlabelled rows rare and the rest common."""
    filled = np.maximum(labels, COMMON)
    for rows in rows_by_task(tasks):
        unlabelled = rows[labels[rows] == UNLABELLED]
        ranked = unlabelled[np.argsort(-scores[unlabelled], kind="stable")]
        filled[ranked[: round(share * len(ranked))]] = RARE
    return filled
