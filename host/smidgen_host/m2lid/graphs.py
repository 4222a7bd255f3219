"""The graphs of every task and view, as one graph in many pieces.

A vector over it holds the instance nodes, as view x row, and then each view's feature nodes, as
task x node.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from smidgen_host.m2lid.neighbours import as_graph, nearest_others
from smidgen_host.m2lid.tasks import mean_and_deviation, rows_by_task

_LEAST_DEVIATION = 1e-9


class Graphs:
    """`near` is the slides' N, `weights` their W, and `links` joins instances to features."""

    def __init__(
        self, points: Sequence[Any], links: Sequence[Any], tasks: np.ndarray, count: int, seed: int
    ) -> None:
        self.views, self.tasks = len(points), int(tasks.max()) + 1
        self.instances = self.views * len(tasks)
        self.graph_of = (tasks + self.tasks * np.arange(self.views)[:, None]).ravel()
        members = rows_by_task(tasks)
        near, weights = zip(*(_edges(view, members, count, seed) for view in points), strict=True)
        self.near, self.weights = _diagonal(near), _diagonal(weights)
        self.links = _diagonal([_by_task(view, tasks, self.tasks) for view in links])
        self._starts = np.cumsum([self.instances, *(self.tasks * view.shape[1] for view in links)])
        self.size = int(self._starts[-1])

    def by_view(self, vector: np.ndarray) -> np.ndarray:
        """The instance nodes, as view x row."""
        return vector[: self.instances].reshape(self.views, -1)

    def by_task(self, vector: np.ndarray) -> list[np.ndarray]:
        """Each view's feature nodes, as task x node."""
        return [
            vector[start:stop].reshape(self.tasks, -1) for start, stop in pairwise(self._starts)
        ]

    def on_instances(self, values: np.ndarray) -> np.ndarray:
        """A whole vector that is zero on the feature nodes."""
        return np.pad(values, (0, self.size - self.instances))

    def moments(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each instance node, the mean and deviation of the values in its own graph."""
        mean, deviation = mean_and_deviation(values, self.graph_of)
        return mean[self.graph_of], np.maximum(deviation, _LEAST_DEVIATION)[self.graph_of]


def _edges(points: Any, members: Sequence[np.ndarray], count: int, seed: int) -> tuple[Any, Any]:
    near, weights = [], []
    for rows in members:
        distances, others = nearest_others(points[rows], count, seed)
        furthest = distances.max(axis=1, initial=0)
        apart = furthest[furthest > 1e-6]  # rounding leaves duplicates this far from each other
        width = np.median(apart) / 2 if len(apart) else 1
        closeness = np.exp(-((distances / width) ** 2))
        closeness *= len(rows) / (closeness.sum() or 1)
        even = np.ones_like(distances) / distances.shape[1]
        near.append(as_graph(rows[others], even, points.shape[0]))
        weights.append(as_graph(rows[others], closeness, points.shape[0]))
    file_order = np.argsort(np.concatenate(members))
    return _stacked(near)[file_order], _stacked(weights)[file_order]


def _by_task(links: Any, tasks: np.ndarray, count: int) -> Any:
    """Give each task its own copy of the feature nodes."""
    rows, nodes = links.shape
    targets = links.indices + nodes * np.repeat(tasks, np.diff(links.indptr))
    return sparse.csr_matrix((links.data, targets, links.indptr), (rows, count * nodes))


def _stacked(blocks: Sequence[Any]) -> Any:
    return sparse.vstack(blocks, format="csr")


def _diagonal(blocks: Sequence[Any]) -> Any:
    return sparse.block_diag(blocks, format="csr")
