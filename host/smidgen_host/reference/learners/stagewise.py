"""What boosted Bayes and the SVM share: a table of votes, improved in stages.

In each stage a row pulls its own class up and its strongest rival down, by a share of its
weight that falls as its lead grows. Subclasses say how it falls, and how pulls move the table.
"""

import numpy as np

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
        places, rows = np.arange(job.features) * job.bins + sample.bins, np.arange(len(sample))
        following = (sample.labels + 1) % job.classes  # so that ties do not all fall on one class
        for stage in range(self.stages):
            self.stage = stage
            votes = member.take(places.T, axis=0).sum(axis=0) + member[-1]
            own = votes[rows, sample.labels]
            votes[rows, sample.labels] = -1
            most = votes.max(axis=1)
            rivals = np.where(votes[rows, following] == most, following, votes.argmax(axis=1))
            weights = sample.weights * self.pull(own - most) + (1 << PULL_BITS - 1) >> PULL_BITS
            if not weights.any():
                break
            ups, downs = (
                Sample(sample.bins, labels, weights).histogram(job.bins, job.classes)
                for labels in (sample.labels, rivals)
            )
            cells += self.move_features(cells, ups, downs)
            member[-1] += self.move_prior(ups[0].sum(axis=0), downs[0].sum(axis=0))
            np.clip(member, 0, 0xFFFF, out=member)
        return member
