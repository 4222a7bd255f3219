"""Costing with a cost matrix: each row stands for an answer, drawn by that answer's benefit."""

from functools import cached_property

import numpy as np

from smidgen_host.reference.fixed import draw, log_cost
from smidgen_host.reference.reservoir import Kept
from smidgen_host.reference.sample import Sample
from smidgen_host.reference.training import RELABELLING, Trainer
from smidgen_shared.benefits import SHARE_BITS, benefits


class MatrixCosting(Trainer):
    @cached_property
    def _log_prices(self) -> np.ndarray:
        prices = np.array(benefits(self.job)[0], np.uint32).view(np.float32)
        return log_cost(prices)[self.rows.labels]

    def weights(self, span: range) -> np.ndarray:
        return self._log_prices[span.start : span.stop]

    @cached_property
    def _shares(self) -> np.ndarray:
        return np.array(benefits(self.job)[1]).reshape(self.job.classes, -1)

    def member(self, sample: Sample, kept: Kept, costs: np.ndarray) -> np.ndarray:
        chances = draw(self.key(RELABELLING), kept.numbers) >> 30 - SHARE_BITS
        answers = (self._shares[sample.labels] <= chances[:, None]).sum(axis=1)
        return super().member(Sample(sample.bins, answers, sample.weights), kept, costs)
