"""Block coordinate descent on the prediction f, the hub h and the authority a."""

import numpy as np
from scipy.special import expit

from smidgen_host.m2lid.consistency import for_prediction, for_sharing
from smidgen_host.m2lid.graphs import Graphs
from smidgen_host.m2lid.tasks import COMMON, RARE


class Solver:
    """Starts at the solution without coupling. Each `sweep` then lowers `objective`."""

    def __init__(
        self,
        graphs: Graphs,
        labels: np.ndarray,
        alpha: float,
        beta: float,
        gamma: float,
        coupling: float,
    ) -> None:
        self.graphs, self._gamma, self._coupling = graphs, gamma, coupling
        self._prediction = for_prediction(graphs, alpha, beta)
        self._hub = for_sharing(graphs, graphs.weights, alpha, beta)
        self._authority = for_sharing(graphs, graphs.weights.T, alpha, beta)
        rare, common = labels == RARE, labels == COMMON
        pull = rare / rare.sum() - common / common.sum()
        self.y = graphs.on_instances(np.tile(pull, graphs.views))
        # Without these anchors, the Laplacians' null vectors, h = a = 0 would be the best answer.
        self.h0, self.a0 = self._hub.root_degree, self._authority.root_degree
        hubs, authorities = (graphs.moments(self._instances(v))[0] for v in (self.h0, self.a0))
        self.sigma = np.divide(hubs, authorities, np.ones_like(hubs), where=authorities > 0)

        self.f = self._prediction.solve(gamma, gamma * self.y, np.zeros(graphs.size))
        self.h = self._hub.solve(1, self.h0, self.h0)
        self.a = self._authority.solve(1, self.a0, self.a0)
        f_unit, b_unit = self._instances(self.f).std() or 1, self.border.std() or 1
        self.f, self.y = self.f / f_unit, self.y / f_unit
        self.h, self.a, self.h0, self.a0 = (v / b_unit for v in (self.h, self.a, self.h0, self.a0))
        # Frozen once: taking them afresh in each sweep can raise the objective.
        self._f_mean, self._f_deviation = graphs.moments(self._instances(self.f))
        self._b_mean, self._b_deviation = graphs.moments(self.border)

    @property
    def border(self) -> np.ndarray:
        """The border degree b of each instance node."""
        return self._instances(self.h) - self.sigma * self._instances(self.a)

    def objective(self) -> float:
        f, h, a = self.f, self.h, self.a
        rough = f @ self._prediction(f) + h @ self._hub(h) + a @ self._authority(a)
        astray = self._gamma * (f - self.y) ** 2 + (h - self.h0) ** 2 + (a - self.a0) ** 2
        return float(rough + astray.sum() + self._coupling * self._f_squares() @ self._b_squares())

    def sweep(self) -> float:
        """Solve for f, h and a in turn. Return the relative change in f."""
        whole, before, sigma = self.graphs.on_instances, self.f, self.sigma
        on_f = self._coupling * self._b_squares() / self._f_deviation**2
        target = self._gamma * self.y + whole(on_f * self._f_mean)
        self.f = self._prediction.solve(self._gamma + whole(on_f), target, self.f)
        on_b = self._coupling * self._f_squares() / self._b_deviation**2
        target = self.h0 + whole(on_b * (sigma * self._instances(self.a) + self._b_mean))
        self.h = self._hub.solve(1 + whole(on_b), target, self.h)
        target = self.a0 + whole(sigma * on_b * (self._instances(self.h) - self._b_mean))
        self.a = self._authority.solve(1 + whole(sigma**2 * on_b), target, self.a)
        return float(np.linalg.norm(self.f - before) / np.linalg.norm(before))

    def evidence(self) -> np.ndarray:
        """Each node's prediction, freed of its degree."""
        return self.f * self._prediction.inverse_root

    def view_weights(self) -> np.ndarray:
        """As view x row: a view counts for less where the row lies on one of its borders."""
        graphs = self.graphs
        mean, deviation = graphs.moments(self.border)
        doubt = graphs.by_view(expit((self.border - mean) / deviation))
        if graphs.views == 1:
            return np.ones_like(doubt)
        return (1 - doubt / doubt.sum(axis=0)) / (graphs.views - 1)

    def _instances(self, vector: np.ndarray) -> np.ndarray:
        return vector[: self.graphs.instances]

    def _f_squares(self) -> np.ndarray:
        return ((self._instances(self.f) - self._f_mean) / self._f_deviation) ** 2

    def _b_squares(self) -> np.ndarray:
        return ((self.border - self._b_mean) / self._b_deviation) ** 2
