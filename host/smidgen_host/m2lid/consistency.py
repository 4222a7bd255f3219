"""The matrix H of each consistency objective, applied without being formed."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from smidgen_host.m2lid.graphs import Graphs

_TOLERANCE = 1e-6
_MOST_STEPS = 2000


class Consistency:
    """v'Hv is v's roughness on the graphs, plus its disagreement between views and between tasks.

    `similarity` multiplies by the instance-to-instance block, whose diagonal is `loops`.
    """

    def __init__(
        self,
        graphs: Graphs,
        similarity: Callable[[np.ndarray], np.ndarray],
        loops: np.ndarray,
        alpha: float,
        beta: float,
    ) -> None:
        self.graphs, self._similarity, self._alpha, self._beta = graphs, similarity, alpha, beta
        self.root_degree = np.sqrt(self._spread(np.ones(graphs.size)))
        linked = self.root_degree > 0
        self.inverse_root = np.divide(1, self.root_degree, np.zeros(graphs.size), where=linked)
        self._diagonal = 1 - graphs.on_instances(loops) * self.inverse_root**2
        self._diagonal[: graphs.instances] += alpha * (1 - 1 / graphs.views)
        self._diagonal[graphs.instances :] += beta * (1 - 1 / graphs.tasks)

    def __call__(self, vector: np.ndarray) -> np.ndarray:
        graphs = self.graphs
        product = vector - self.inverse_root * self._spread(self.inverse_root * vector)
        views = graphs.by_view(vector)
        graphs.by_view(product)[:] += self._alpha * (views - views.mean(axis=0))
        for target, tasks in zip(graphs.by_task(product), graphs.by_task(vector), strict=True):
            target += self._beta * (tasks - tasks.mean(axis=0))
        return product

    def solve(self, ridge: np.ndarray | float, target: np.ndarray, start: np.ndarray) -> np.ndarray:
        """Solve (H + diag(ridge)) v = target. Every step from `start` lowers the objective."""
        diagonal = self._diagonal + ridge
        system = self._operator(lambda vector: self(vector) + ridge * vector)
        preconditioner = self._operator(lambda vector: vector / diagonal)
        return cg(system, target, start, rtol=_TOLERANCE, maxiter=_MOST_STEPS, M=preconditioner)[0]

    def _operator(self, multiply: Callable[[np.ndarray], np.ndarray]) -> Any:
        make: Any = LinearOperator
        return make((self.graphs.size, self.graphs.size), multiply, dtype=float)

    def _spread(self, vector: np.ndarray) -> np.ndarray:
        """Multiply by the whole graph's edges."""
        instances, features = np.split(vector, [self.graphs.instances])
        links = self.graphs.links
        return np.concatenate([self._similarity(instances) + links @ features, links.T @ instances])


def for_prediction(graphs: Graphs, alpha: float, beta: float) -> Consistency:
    mutual = (graphs.near + graphs.near.T) / 2
    return Consistency(graphs, mutual.dot, np.zeros(graphs.instances), alpha, beta)


def for_sharing(graphs: Graphs, edges: Any, alpha: float, beta: float) -> Consistency:
    """Rows are alike if their edges lead to the same rows: W gives hubs, and W' authorities."""
    loops = edges.power(2) @ np.ones(graphs.instances)
    return Consistency(graphs, lambda vector: edges @ (edges.T @ vector), loops, alpha, beta)
