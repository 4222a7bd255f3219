"""Boosted naive Bayes: each stage adds a share of naive Bayes on the reweighted rows."""

import numpy as np

from smidgen_host.reference.fixed import exp2, log2
from smidgen_host.reference.learners.stagewise import PULL_BITS, Stagewise

BOOST_SMOOTHING_ROWS = 4
BOOST_RATE = 512  # in 256ths, shared among the features, which all move at once


class BoostedBayes(Stagewise):
    stages = 16

    def pull(self, leads: np.ndarray) -> np.ndarray:
        """The rival's probability, when a lead is the log of the odds."""
        odds = exp2(np.abs(leads))
        return (np.where(leads > 0, odds, 1 << 15) << PULL_BITS) // (odds + (1 << 15))

    def move_features(self, cells: np.ndarray, ups: np.ndarray, downs: np.ndarray) -> np.ndarray:
        """Compare where a class's upward and downward pulls fall, with both scaled alike."""
        all_up, all_down = ups[0].sum(axis=0), downs[0].sum(axis=0)
        both = all_up + all_down >> 1
        odds = self._log_odds(ups * both // (all_up + 1), downs * both // (all_down + 1))
        return odds * (BOOST_RATE // (self.job.features + 4) + 1) >> 8

    def move_prior(self, all_up: np.ndarray, all_down: np.ndarray) -> np.ndarray:
        return self._log_odds(all_up, all_down) >> 1

    def _log_odds(self, ups: np.ndarray, downs: np.ndarray) -> np.ndarray:
        smoothing = BOOST_SMOOTHING_ROWS * self.unit
        return log2(ups + smoothing) - log2(downs + smoothing)
