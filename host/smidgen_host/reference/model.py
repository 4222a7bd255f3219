"""A trained model: its job and sections, and what they say of new rows."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from smidgen_host.reference.ensembles.forest import Forest
from smidgen_host.reference.ensembles.table import Table
from smidgen_host.reference.rows import to_keys
from smidgen_host.tables.columns import Matrix
from smidgen_shared.job import Job

_BATCH_CELLS = 1 << 20


class Model:
    def __init__(self, job: Job, sections: dict[str, np.ndarray]) -> None:
        self.job, self.sections = job, sections
        self.ensemble = (Table if job.has_tables() else Forest)(job, sections)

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

    def _answer(self, keys: np.ndarray) -> np.ndarray:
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
