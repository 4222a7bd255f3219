"""Naive Bayes over bins, as a table of votes."""

import numpy as np

from smidgen_host.reference.fixed import OCTAVE, log2
from smidgen_host.reference.sample import Sample
from smidgen_shared.job import Job

SMOOTHING_ROWS = 1
CELL_OCTAVES = 16  # a member's cells span this many doublings of the odds


class Bayes:
    def __init__(self, job: Job, edges: np.ndarray) -> None:
        self.job = job

    def fit(self, sample: Sample, key: int) -> np.ndarray:
        """A row of cells for each feature's bins, then one for the prior; a column per class."""
        job = self.job
        totals = sample.totals(job.classes)
        cells = sample.histogram(job.bins, job.classes).reshape(-1, job.classes)
        smoothing = min(SMOOTHING_ROWS * sample.unit, 4096)
        likelihoods = cells * totals.sum() // np.maximum(totals, 1) + smoothing
        logs = np.vstack([log2(likelihoods) - log2(smoothing), log2(totals + 1)])
        return np.minimum(logs, CELL_OCTAVES * OCTAVE - 1)
