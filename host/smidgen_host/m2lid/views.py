"""A view's rows as points to measure distances between, and as links to its feature nodes."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from smidgen_host.errors import UserError
from smidgen_host.m2lid.neighbours import as_graph
from smidgen_host.m2lid.tasks import TaskScaling

_CENTRES = 128
_LINKS = 3
_CLUSTERED_ROWS = 10_000


class DenseView:
    """Rows are z-scored by task. Feature nodes are k-means centres that all tasks share."""

    def __init__(self, values: np.ndarray, tasks: np.ndarray, seed: int) -> None:
        self._scaling = TaskScaling(values, tasks)
        sample = np.random.default_rng(seed).permutation(len(values))[:_CLUSTERED_ROWS]
        points = self.points(values[sample], tasks[sample])
        centres = np.unique(points.round(6), axis=0)
        if len(centres) > _CENTRES:
            centres = KMeans(_CENTRES, max_iter=30, random_state=seed).fit(points).cluster_centers_
        self.nodes = len(centres)
        self._centres = NearestNeighbors(n_neighbors=min(_LINKS, self.nodes), algorithm="brute")
        self._centres.fit(centres)

    def points(self, values: np.ndarray, tasks: np.ndarray) -> np.ndarray:
        """A missing or infinite value counts as its task's mean."""
        return np.nan_to_num(self._scaling(values, tasks), copy=False, posinf=0, neginf=0)

    def links(self, points: np.ndarray) -> Any:
        nearest = np.asarray(self._centres.kneighbors(points, return_distance=False))
        return as_graph(nearest, np.full(nearest.shape, 1 / nearest.shape[1]), self.nodes)


class SparseView:
    """Rows, such as word counts, have unit length. Feature nodes are the columns."""

    def __init__(self, values: Any) -> None:
        self.nodes = values.shape[1]

    def points(self, values: Any, tasks: np.ndarray) -> Any:
        points = sparse.csr_matrix(values, dtype=np.float64, copy=True)
        np.nan_to_num(points.data, copy=False, posinf=0, neginf=0)
        if (points.data < 0).any():
            raise UserError("A sparse view cannot hold negative values. Pass it as a dense array.")
        return normalize(points)

    def links(self, points: Any) -> Any:
        return normalize(points, "l1")


View = DenseView | SparseView


def make_view(values: Any, tasks: np.ndarray, seed: int) -> View:
    return SparseView(values) if sparse.issparse(values) else DenseView(values, tasks, seed)
