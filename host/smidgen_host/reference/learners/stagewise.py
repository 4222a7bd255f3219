"""What boosted Bayes and the SVM share: a table of votes, improved in stages.

In each stage a row pulls its own class up and its strongest rival down, by a share of its
weight that falls as its lead grows. Subclasses say how it falls, and how pulls move the table.
"""

import numpy as np
from scipy.sparse import csr_array

from smidgen_host.reference.sample import Sample
from smidgen_shared.job import Job

NO_VOTE = 0x8000  # cells are unsigned, so they start in the middle
PULL_BITS = 8


class Stagewise:
    stages = 0

    def __init__(self, job: Job, edges: np.ndarray) -> None:
        self.job, self.edges = job, edges
        self.stage, self.unit = 0, 1

    def pull(self, leads: np.ndarray) -> np.ndarray:
        """The share of its weight, in 256ths, with which each row pulls."""
        raise NotImplementedError

    def move_features(self, cells: np.ndarray, ups: np.ndarray, downs: np.ndarray) -> np.ndarray:
        """How far each cell moves. All of these are by feature, bin and class."""
        raise NotImplementedError

    def move_prior(self, all_up: np.ndarray, all_down: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def fit(self, sample: Sample, key: int) -> np.ndarray:
        job, self.unit = self.job, sample.unit
        member = np.full((job.features * job.bins + 1, job.classes), NO_VOTE, np.int64)
        cells = member[:-1].reshape(job.features, job.bins, job.classes)
        rows, flags = np.arange(len(sample)), _flags(sample.bins, job.bins)
        by_cell = flags.T
        following = (sample.labels + 1) % job.classes  # so that ties do not all fall on one class
        for stage in range(self.stages):
            self.stage = stage
            votes = flags @ member[:-1] + member[-1]
            own = votes[rows, sample.labels]
            votes[rows, sample.labels] = -1
            most = votes.max(axis=1)
            rivals = np.where(votes[rows, following] == most, following, votes.argmax(axis=1))
            weights = sample.weights * self.pull(own - most) + (1 << PULL_BITS - 1) >> PULL_BITS
            if not weights.any():
                break
            pulls = np.zeros((2, len(sample), job.classes), np.int64)
            pulls[0, rows, sample.labels] = pulls[1, rows, rivals] = weights
            ups, downs = ((by_cell @ side).reshape(cells.shape) for side in pulls)
            cells += self.move_features(cells, ups, downs)
            member[-1] += self.move_prior(ups[0].sum(axis=0), downs[0].sum(axis=0))
            np.clip(member, 0, 0xFFFF, out=member)
        return member


def _flags(bins: np.ndarray, bin_count: int) -> csr_array:
    """For each row, a 1 at the bin of each feature."""
    rows, features = bins.shape
    places = (np.arange(features) * bin_count + bins).ravel()
    starts = np.arange(rows + 1) * features
    return csr_array((np.ones_like(places), places, starts), (rows, features * bin_count))
