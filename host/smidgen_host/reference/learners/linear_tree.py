"""A regression tree whose leaves hold, for each action, a linear model of two ranks."""

import numpy as np

from smidgen_host.reference.fixed import OCTAVE, exp2, log2
from smidgen_host.reference.learners.regression import RegressionTree, shifted
from smidgen_host.reference.ranks import TOP_RANK, ranks
from smidgen_host.reference.sample import Outcomes, Sample
from smidgen_shared.job import Job
from smidgen_shared.trees import HIGH_SHIFT, LINEAR, MORE, RANK_BITS

TERMS = 2
RIDGE = 32 * 1365  # the squared deviations of 32 rows with evenly spread ranks


class LinearTree(RegressionTree):
    """Terms are found one at a time, each on what the last has left: matching pursuit.

    A term is a saving, never below zero. Adding it to the targets leaves the residuals.
    """

    def __init__(self, job: Job, edges: np.ndarray, unit: np.ndarray) -> None:
        super().__init__(job, edges, unit)
        self.ranks = ranks(edges)

    def leaf(self, sample: Sample) -> tuple[list[int], int]:
        assert isinstance(sample, Outcomes)
        actions, features = np.arange(self.job.classes), self.job.features
        priors, reach, words = self.priors.copy(), np.zeros_like(actions), []
        for _ in range(TERMS):
            chosen, falling, centres, weights = self._best_terms(sample)
            slopes = shifted(weights, -self.vote_shift)
            found = self.ranks[chosen, sample.bins[:, chosen]]
            savings = slopes * np.where(falling, TOP_RANK - found, found) >> RANK_BITS
            targets = sample.keys + savings * (sample.keys > 0)
            sample = Outcomes(sample.bins, sample.labels, sample.weights, targets)
            priors += slopes * np.where(falling, TOP_RANK - centres, centres) >> RANK_BITS
            reach += weights
            slots = (2 + falling) * features + chosen
            words.append(np.column_stack([weights << HIGH_SHIFT | actions | LINEAR | MORE, slots]))
        losses = self.losses(sample, priors, self.most_vote // 2)
        constants = losses.max() - losses
        last = constants << HIGH_SHIFT | actions | MORE * (actions < actions[-1])
        return np.column_stack([*words, last]).ravel().tolist(), int((reach + constants).max())

    def _best_terms(self, sample: Outcomes) -> tuple[np.ndarray, ...]:
        """For each action: the feature, whether its rank counts down, its mean rank, the vote."""
        cells = sample.histogram(self.job.bins, self.width)
        counts, sums, by_bin = cells[..., ::2], cells[..., 1::2], self.ranks[:, :, None]
        rows = np.maximum(counts[0].sum(axis=0), 1)
        centres = (counts * by_bin).sum(axis=1) // rows
        offsets = by_bin - centres[:, None]
        residuals = sums - counts * (sums[0].sum(axis=0) // rows)
        shifts = np.frexp(np.abs(residuals).sum(axis=1) >> 22)[1]
        covariances = ((residuals >> shifts[:, None]) * offsets).sum(axis=1)
        covariances[self.is_category] = 0
        sizes = log2(np.maximum(np.abs(covariances), 1)) + shifts * OCTAVE
        log_slopes = sizes - log2((counts * offsets * offsets).sum(axis=1) + RIDGE)
        gains = np.where(covariances, np.maximum(sizes + log_slopes, 0), 0)
        best = gains.argmax(axis=0), np.arange(self.job.classes)
        steepest = log2(np.minimum((1 << 27) // rows, 1 << 22))  # keeps all sums in 29 bits
        logs = (
            np.minimum(log_slopes[best] + RANK_BITS * OCTAVE, steepest) + self.vote_shift * OCTAVE
        )
        weights = np.minimum(exp2(np.maximum(15 * OCTAVE - logs, 0)), self.most_vote // 4)
        used = gains[best] > 0
        return best[0], (covariances[best] > 0) & used, centres[best], weights * used
