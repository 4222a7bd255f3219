"""Nearest neighbours within one task and view."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.metrics import pairwise_distances_argmin
from sklearn.neighbors import NearestNeighbors

from smidgen_host.m2lid.tasks import rows_by_task

EXACT_ROWS = 8_000
_CELL_ROWS = 250
_TREE_COLUMNS = 6  # in more dimensions a k-d tree is slower than trying every pair


def as_graph(targets: np.ndarray, weights: np.ndarray, nodes: int) -> Any:
    """A sparse matrix from each row's equally many edges."""
    starts = np.arange(len(targets) + 1) * targets.shape[1]
    return sparse.csr_matrix((weights.ravel(), targets.ravel(), starts), (len(targets), nodes))


def nearest(points: Any, queries: Any, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The distances and positions of the `count` points nearest each query."""
    narrow = not sparse.issparse(points) and points.shape[1] <= _TREE_COLUMNS
    search = NearestNeighbors(n_neighbors=count, algorithm="kd_tree" if narrow else "brute")
    distances, positions = search.fit(points).kneighbors(queries)
    return distances, positions


def nearest_others(points: Any, count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Each point's nearest points, itself apart. Approximate for a large, dense task."""
    rows = points.shape[0]
    count = min(count, rows - 1)
    if rows > max(EXACT_ROWS, count * _CELL_ROWS) and not sparse.issparse(points):
        distances, positions = _nearest_by_cell(points, count + 1, seed)
    else:
        distances, positions = nearest(points, points, count + 1)
    others = positions != np.arange(rows)[:, None]
    others[others.all(axis=1), -1] = False  # among many duplicates, a point may miss itself
    return distances[others].reshape(rows, count), positions[others].reshape(rows, count)


def _nearest_by_cell(points: np.ndarray, count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Group the points into cells, and search only the cells around each. Time is then linear."""
    seeds = np.random.default_rng(seed).permutation(len(points))[: len(points) // _CELL_ROWS]
    cells = rows_by_task(np.asarray(pairwise_distances_argmin(points, points[seeds])))
    cells = [
        piece
        for cell in cells
        for piece in np.array_split(cell, len(cell) // (4 * _CELL_ROWS) + 1)
        if len(piece)
    ]
    centres = np.array([points[cell].mean(axis=0) for cell in cells])
    sizes = np.array([len(cell) for cell in cells])
    distances, positions = np.empty((len(points), count)), np.empty((len(points), count), np.int32)
    for cell, centre in zip(cells, centres, strict=True):
        around = np.argsort(np.linalg.norm(centres - centre, axis=1), kind="stable")
        enough = np.searchsorted(np.cumsum(sizes[around]), max(EXACT_ROWS, count)) + 1
        candidates = np.concatenate([cells[other] for other in around[:enough]])
        distances[cell], found = nearest(points[candidates], points[cell], count)
        positions[cell] = candidates[found]
    return distances, positions
