"""A regression tree for the cost of every action at once."""

import numpy as np

from smidgen_host.reference.fixed import OCTAVE, log2
from smidgen_host.reference.learners.tree import FULL_VOTE, Tree
from smidgen_host.reference.regrets import regrets
from smidgen_host.reference.sample import Outcomes, Sample
from smidgen_shared.job import Job
from smidgen_shared.trees import MOST_REACH

PRIOR_ROWS = 4  # of the whole sample's mean, which each leaf's mean starts from
MOST_VOTE = 16383
TYPICAL_VOTE_BITS = 7
UNIT_BIAS = 64
_PENALTY_BITS = 4


class RegressionTree(Tree):
    """Its sums hold two columns for each action: how many costs are known, and their total."""

    def __init__(self, job: Job, edges: np.ndarray, unit: np.ndarray) -> None:
        super().__init__(job, edges)
        self.vote_unit = unit  # the UNIT section, which the first sample sets
        self.most_vote = min(MOST_VOTE, (MOST_REACH - 1) // job.rounds)
        self.width = 2 * job.classes
        self.priors = self.dampings = np.zeros(job.classes, np.int64)
        self.gain_shift = self.vote_shift = 0

    def fit(self, sample: Sample, key: int) -> np.ndarray:
        assert isinstance(sample, Outcomes)
        targets, scale = regrets(sample.keys)
        sample = Outcomes(sample.bins, sample.labels, sample.weights, targets)
        counts, sums = sample.totals(self.width).reshape(-1, 2).T
        known, total = int(counts.sum()), int(sums.sum())
        self.priors = np.where(counts, sums // np.maximum(counts, 1), total // max(known, 1))
        # An action far dearer than the second cheapest would drown the choice between the others.
        excess = (self.priors >> _PENALTY_BITS) // (np.sort(self.priors)[1] + 1)
        self.dampings = np.array([times.bit_length() for times in excess.tolist()])
        spread = int(((np.abs(targets - 1 - self.priors) >> self.dampings) * (targets > 0)).sum())
        self.gain_shift = (spread + known >> 15).bit_length()
        if total and not self.vote_unit[0]:
            octaves = int(log2(spread or total) - log2(known)) // OCTAVE
            self.vote_unit[0] = scale + octaves - TYPICAL_VOTE_BITS + UNIT_BIAS
        self.vote_shift = scale + UNIT_BIAS - int(self.vote_unit[0])
        return super().fit(sample, key)

    def is_mixed(self, sample: Sample) -> bool:
        return len(sample) >= 2 * self.job.leaf_rows

    def gains(self, left: np.ndarray, totals: np.ndarray) -> np.ndarray:
        """Half the log of the fall in squared error, summed over the actions."""
        means = totals[1::2] // np.maximum(totals[::2], 1)
        fall, enough = 0, True
        for side in (left, totals - left):
            counts = side[..., ::2]
            centred = np.abs(side[..., 1::2] - counts * means) >> self.gain_shift + self.dampings
            fall = fall + (centred * centred // (counts + PRIOR_ROWS)).sum(axis=-1)
            enough = enough & (counts.max(axis=-1) >= self.job.leaf_rows)
        return (log2(fall + 1) >> 1) * enough

    def merits(self, sample: Sample) -> tuple[np.ndarray, int]:
        return self.most_vote - self.losses(sample, self.priors, self.most_vote), FULL_VOTE

    def losses(self, sample: Sample, priors: np.ndarray, most: int) -> np.ndarray:
        """How much more than the best one each action is expected to cost, in votes."""
        counts, sums = sample.totals(self.width).reshape(-1, 2).T
        means = (sums + PRIOR_ROWS * priors) // (counts + PRIOR_ROWS)
        return np.minimum(shifted(means - means.min(), self.vote_shift), most)


def shifted(values: np.ndarray, shift: int) -> np.ndarray:
    """values * 2 ** shift. Callers cap the result, so a longer shift would change nothing."""
    return values << min(shift, 30) if shift > 0 else values >> min(-shift, 30)
