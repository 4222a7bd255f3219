"""A linear SVM: subgradient descent, with momentum, on Crammer and Singer's hinge loss.

Its inputs are each number's rank and missing flag, and a flag for each category.
"""

import numpy as np

from smidgen_host.reference.learners.stagewise import NO_VOTE, PULL_BITS, Stagewise
from smidgen_host.reference.ranks import ranks
from smidgen_shared.job import Job

HINGE = 2048  # the lead, in votes, past which a row stops pulling
DECAY_BITS = 6  # the penalty on the weights: each stage takes 1/64 of them
FULL_STEP = 98304
SVM_STAGES = 32
GRADIENT_BITS = 12
HALF_RANK_BITS = 6


class Svm(Stagewise):
    stages = SVM_STAGES

    def __init__(self, job: Job, edges: np.ndarray) -> None:
        super().__init__(job, edges)
        self.speeds = np.zeros((job.features, job.classes), np.int64)
        self.ranks = ranks(edges)
        self.ranks[list(job.categorical)] = 0
        self.is_flag = np.zeros(edges.shape, bool)
        self.is_flag[:, 0] = self.is_flag[list(job.categorical)] = True

    def pull(self, leads: np.ndarray) -> np.ndarray:
        return (leads < HINGE) << PULL_BITS

    def move_features(self, cells: np.ndarray, ups: np.ndarray, downs: np.ndarray) -> np.ndarray:
        """Inputs are centred on the rows that pull, so that no step also shifts the prior."""
        mass, net = ups.sum(axis=2), ups - downs
        pulled = int(mass[0].sum())
        centred = self.ranks - (mass * self.ranks).sum(axis=1, keepdims=True) // pulled
        slopes = (np.einsum("fb,fbk->fk", centred, net) << HALF_RANK_BITS) // pulled
        self.speeds = slopes + (7 * self.speeds >> 3)
        flags = net - mass[:, :, None] * net[0].sum(axis=0) // pulled
        flags = (flags << GRADIENT_BITS) // pulled * self.is_flag[:, :, None]
        gradient = (centred[:, :, None] * self.speeds[:, None] >> HALF_RANK_BITS) + 2 * flags
        return (gradient * self._step() >> GRADIENT_BITS) - (cells - NO_VOTE >> DECAY_BITS)

    def move_prior(self, all_up: np.ndarray, all_down: np.ndarray) -> np.ndarray:
        return (all_up - all_down) * self._step() // int(all_up.sum())

    def _step(self) -> int:
        """It falls to nothing, and is shorter where many features may say the same."""
        return FULL_STEP * (SVM_STAGES - self.stage) // SVM_STAGES // (self.job.features + 8)
