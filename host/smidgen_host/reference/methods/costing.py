"""Costing (figure 1 of the sampling paper), and bagging, which is costing without costs."""

from functools import cached_property

import numpy as np

from smidgen_host.reference.fixed import UNIT_WEIGHT, log_cost
from smidgen_host.reference.training import Trainer


class Costing(Trainer):
    @cached_property
    def _log_costs(self) -> np.ndarray:
        return log_cost(self.rows.costs[:, 0])

    def weights(self, span: range) -> np.ndarray:
        return self._log_costs[span.start : span.stop]


class Bagging(Trainer):
    def weights(self, span: range) -> np.ndarray:
        return np.broadcast_to(np.int32(UNIT_WEIGHT), len(span))
