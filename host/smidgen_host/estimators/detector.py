"""The anomaly detector, with scikit-learn's signs: -1 and low scores mean outliers."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import OutlierMixin

from smidgen_host.errors import UserError
from smidgen_host.estimators.base import Estimator
from smidgen_host.names import Names
from smidgen_host.problem import DETECTOR_CLASSES, DETECTORS, Problem
from smidgen_host.reference.rows import Rows


class AnomalyDetector(OutlierMixin, Estimator):
    """Learns what normal rows look like, and flags about `false_alarms` of new normal ones.

    `method` is "anomaly" or "qbad". `ram` is the board's budget in bytes, and settings left at
    None are planned from it. A saved model keeps the board's signs: 1 and high mean anomalous.

    >>> detector = AnomalyDetector(false_alarms=0.001).fit(normal_rows)
    >>> detector.predict(new_rows)  # 1 for normal, -1 for an outlier
    """

    _METHODS = DETECTORS

    def __init__(
        self,
        *,
        method: str = "anomaly",
        false_alarms: float = 0.01,
        ram: int = 32768,
        rounds: int | None = None,
        learner: str | None = None,
        background: str | None = None,
        bins: int | None = None,
        leaves: int | None = None,
        depth: int | None = None,
        sample: int | None = None,
        categorical: Sequence[str | int] | None = None,
        input: str = "float32",
        random_state: Any = 0,
    ) -> None:
        self.method, self.false_alarms, self.ram, self.rounds = method, false_alarms, ram, rounds
        self.learner, self.background = learner, background
        self.bins, self.leaves, self.depth, self.sample = bins, leaves, depth, sample
        self.categorical, self.input, self.random_state = categorical, input, random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Every row of X is taken to be normal, and `y` is ignored."""
        features, columns = self._training_features(X)
        count = features.shape[0]
        if count == 1:
            raise UserError("X has 1 sample, and a detector needs many normal rows.")
        rows = Rows(features, np.zeros(count, np.int8), np.broadcast_to(np.float32(1), (count, 1)))
        self._train(Problem(rows, Names(columns, DETECTOR_CLASSES)))
        assert self.model_.alarm
        self.offset_ = -float(self.model_.alarm.threshold)
        return self

    def score_samples(self, X: Any) -> np.ndarray:
        """Minus the board's score: the lower, the more anomalous."""
        features = self._features(X)
        return -self.model_.score(features).astype(np.float64)

    def decision_function(self, X: Any) -> np.ndarray:
        """Negative for outliers."""
        return self.score_samples(X) - self.offset_

    def predict(self, X: Any) -> np.ndarray:
        return np.where(self.decision_function(X) < 0, -1, 1)
