"""The sparse solver against the objective written out in dense matrices."""

from itertools import product

import numpy as np
import pytest
from scipy.linalg import block_diag
from scipy.spatial.distance import cdist

from smidgen_host.m2lid.graphs import Graphs
from smidgen_host.m2lid.solver import Solver
from smidgen_host.m2lid.views import make_view

K, ALPHA, BETA, GAMMA, COUPLING = 4, 0.3, 2.0, 0.05, 0.5


class Dense:
    """Nodes are (view, task, "row" or "feature", number), each with its place in a vector."""

    def __init__(self, points, links, tasks, labels):
        views, task_count = range(len(points)), tasks.max() + 1
        nodes = [(v, t, "row", row) for v in views for row, t in enumerate(tasks)]
        self.rows = len(nodes)
        for v in views:
            nodes += [(v, t, "feature", n) for t, n in np.ndindex(task_count, links[v].shape[1])]
        place, size = {node: at for at, node in enumerate(nodes)}, len(nodes)
        edges, self.graphs = np.zeros((3, size, size)), []
        for v, t in product(views, range(task_count)):
            rows = np.flatnonzero(tasks == t)
            own = [place[v, t, "row", row] for row in rows]
            own_features = [place[v, t, "feature", n] for n in range(links[v].shape[1])]
            distances = cdist(points[v][rows], points[v][rows]) + np.diag([np.inf] * len(rows))
            kth = np.sort(distances)[:, K - 1]
            near = distances <= kth[:, None]
            w = near * np.exp(-((distances / (np.median(kth) / 2)) ** 2))
            w /= w.sum(axis=1).mean()
            b = links[v][rows].toarray()
            for graph, c in zip(
                edges, ((near / K + near.T / K) / 2, w @ w.T, w.T @ w), strict=True
            ):
                whole = np.block([[c, b], [b.T, np.zeros((b.shape[1], b.shape[1]))]])
                graph[np.ix_(own + own_features, own + own_features)] = whole
            self.graphs.append(own)
        twins = np.array([hash((n,) if kind == "row" else (v, n)) for v, _, kind, n in nodes])
        same = twins[:, None] == twins
        strength = np.where(np.arange(size) < self.rows, ALPHA, BETA)[:, None]
        agreement = strength * (np.eye(size) - same / same.sum(axis=1))
        roots = np.sqrt(edges.sum(axis=2))
        inverses = (roots > 0) / np.maximum(roots, 1e-300)
        self.H = [
            np.eye(size) - d[:, None] * s * d + agreement
            for s, d in zip(edges, inverses, strict=True)
        ]
        self.I = np.eye(size)
        pull = (labels == 1) / np.sum(labels == 1) - (labels == 0) / np.sum(labels == 0)
        self.y = np.pad(np.tile(pull, len(points)), (0, size - self.rows))
        self.h0, self.a0 = roots[1:]
        self.sigma = self.per_graph(np.sum, self.h0, 0) / self.per_graph(np.sum, self.a0, 1)
        self.f = np.linalg.solve(self.H[0] + GAMMA * self.I, GAMMA * self.y)
        self.h = np.linalg.solve(self.H[1] + self.I, self.h0)
        self.a = np.linalg.solve(self.H[2] + self.I, self.a0)
        f_unit, b_unit = self.f[: self.rows].std(), self.b[: self.rows].std()
        self.f, self.y = self.f / f_unit, self.y / f_unit
        self.h, self.a, self.h0, self.a0 = np.array([self.h, self.a, self.h0, self.a0]) / b_unit
        self.mf, self.mb = (self.per_graph(np.mean, v, 0) for v in (self.f, self.b))
        self.sf, self.sb = (self.per_graph(np.std, v, np.inf) for v in (self.f, self.b))

    @property
    def b(self):
        return self.h - self.sigma * self.a

    def per_graph(self, statistic, vector, on_features):
        found = np.full(len(vector), float(on_features))
        for own in self.graphs:
            found[own] = statistic(vector[own])
        return found

    def objective(self):
        whole = np.concatenate([self.f, self.h, self.a])
        coupled = (self.f - self.mf) / self.sf * (self.b - self.mb) / self.sb
        anchored = (
            GAMMA * (self.f - self.y) ** 2 + (self.h - self.h0) ** 2 + (self.a - self.a0) ** 2
        )
        return whole @ block_diag(*self.H) @ whole + anchored.sum() + COUPLING * coupled @ coupled

    def sweep(self):
        def solve(matrix, ridge, target):
            return np.linalg.solve(matrix + np.diag(ridge), target)

        p = COUPLING * ((self.b - self.mb) / self.sb / self.sf) ** 2
        self.f = solve(self.H[0], GAMMA + p, GAMMA * self.y + p * self.mf)
        q, sigma = COUPLING * ((self.f - self.mf) / self.sf / self.sb) ** 2, self.sigma
        self.h = solve(self.H[1], 1 + q, self.h0 + q * (sigma * self.a + self.mb))
        self.a = solve(self.H[2], 1 + sigma**2 * q, self.a0 + sigma * q * (self.h - self.mb))


@pytest.mark.parametrize(("task_count", "view_count"), [(1, 1), (1, 3), (3, 1), (2, 2)])
def test_each_sweep_matches_the_dense_solution_and_lowers_the_objective(task_count, view_count):
    random = np.random.default_rng(task_count)
    tasks = random.permutation(45) % task_count
    labels = np.array([1, 1, 0, 0, 0, 0, 0] + [-1] * 38)
    raw = [random.normal(size=(45, 2 + view)) for view in range(view_count)]
    views = [make_view(values, tasks, 0) for values in raw]
    points = [view.points(values, tasks) for view, values in zip(views, raw, strict=True)]
    links = [view.links(values) for view, values in zip(views, points, strict=True)]
    solver = Solver(Graphs(points, links, tasks, K, 0), labels, ALPHA, BETA, GAMMA, COUPLING)
    dense = Dense(points, links, tasks, labels)
    for _ in range(4):
        for name in "fha":
            np.testing.assert_allclose(getattr(solver, name), getattr(dense, name), 1e-3, 2e-3)
        before = solver.objective()
        assert before == pytest.approx(dense.objective(), rel=1e-4)
        solver.sweep()
        dense.sweep()
        assert solver.objective() < before
