"""A trained model: its job and sections, and what they say of new rows."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from smidgen_host.reference.alarm import Alarm
from smidgen_host.reference.ensembles.forest import Forest
from smidgen_host.reference.ensembles.nearest import Nearest
from smidgen_host.reference.ensembles.table import Table
from smidgen_host.reference.rows import to_keys
from smidgen_host.tables.columns import Matrix
from smidgen_shared.job import Job
from smidgen_shared.rates import adjusted_rate

_BATCH_CELLS = 1 << 20


class Model:
    def __init__(self, job: Job, sections: dict[str, np.ndarray]) -> None:
        self.job, self.sections = job, sections
        kind = Table if job.has_tables() else Nearest if job.learner == "nearest" else Forest
        self.ensemble: Any = kind(job, sections)
        self.alarm = Alarm(job, sections, self.ensemble) if job.false_alarms else None

    def votes(self, features: Matrix) -> np.ndarray:
        """The ensemble's votes, as row x class."""
        return self._in_batches(self.ensemble.votes, features).T

    def answers(self, features: Matrix) -> tuple[np.ndarray, np.ndarray]:
        """What the board's `predict` and `score` return for each row."""
        predictions, scores = self._in_batches(self._answer, features)
        return predictions, scores

    def predict(self, features: Matrix) -> np.ndarray:
        return self.answers(features)[0]

    def score(self, features: Matrix) -> np.ndarray:
        return self.answers(features)[1]

    def explain(self, features: Matrix, count: int = 3) -> list[list[int]]:
        """For each row, the features that make it anomalous, the most to blame first."""
        return self._detector().explain(to_keys(features[:]), count)

    def set_false_alarms(self, rate: float) -> None:
        """Move a detector's threshold, with no retraining."""
        self._detector().job.false_alarms = adjusted_rate(self.job, rate)

    def _detector(self) -> Alarm:
        if not self.alarm:
            raise ValueError("this model is a classifier, not a detector")
        return self.alarm

    def _answer(self, keys: np.ndarray) -> np.ndarray:
        if self.alarm:
            scores = self.alarm.score(keys)
            return np.stack([scores > self.alarm.threshold, scores], dtype=np.int32)
        votes = self.ensemble.votes(keys)
        if len(votes) == 2:
            lead = votes[1] - votes[0]
            return np.stack([lead > 0, lead])
        lead = votes[1] - np.delete(votes, 1, axis=0).max(axis=0)
        return np.stack([votes.argmax(axis=0), lead], dtype=np.int32)

    def _in_batches(self, work: Callable[[np.ndarray], np.ndarray], features: Matrix) -> np.ndarray:
        rows, width = features.shape
        if width != self.job.features:
            raise ValueError(f"the model takes {self.job.features} features, not {width}")
        size = _BATCH_CELLS // max(width, 16)
        if rows <= size:
            return work(to_keys(features[:rows]))
        with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
            parts = pool.map(
                lambda at: work(to_keys(features[at : at + size])), range(0, rows, size)
            )
            return np.concatenate(list(parts), axis=-1)
