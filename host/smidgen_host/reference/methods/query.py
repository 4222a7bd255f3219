"""Cost-sensitive query learning (figures 3 and 4 of the sampling paper)."""

from dataclasses import replace
from typing import Any

import numpy as np

from smidgen_host.reference.confidence import Confidence
from smidgen_host.reference.fixed import UNIT_WEIGHT
from smidgen_host.reference.margin import Margin
from smidgen_host.reference.model import Model
from smidgen_host.reference.registry import learner_class
from smidgen_host.reference.reservoir import Kept
from smidgen_host.reference.rows import Rows, batches, outcomes, to_keys
from smidgen_host.reference.sample import Outcomes, Sample
from smidgen_host.reference.training import FITTING, Trainer
from smidgen_shared.job import Job


class Query(Trainer):
    _judged: tuple[range, Margin | Confidence] | None = None

    def __init__(self, job: Job, rows: Rows, resume: Model | None = None) -> None:
        super().__init__(job, replace(rows, costs=outcomes(job, rows)), resume)
        self.model.sections.setdefault("UNIT", np.zeros(1, np.uint32))

    def survey_weights(self, span: range) -> np.ndarray:
        return np.broadcast_to(np.int32(UNIT_WEIGHT), len(span))

    def weights(self, span: range) -> np.ndarray:
        if self.job.method == "csq-random":
            return self.survey_weights(span)
        if self._judged is None or self._judged[0] != span:
            make: Any = Margin if self.job.method == "csq-cu" else Confidence
            self._judged = span, make(self.model.ensemble, len(span))
        return self._judged[1].weights(
            (start - span.start, to_keys(values))
            for start, values in batches(self.rows.features, span)
        )

    def can_fit(self, span: range) -> bool:
        return True

    def member(self, sample: Sample, kept: Kept, costs: np.ndarray) -> np.ndarray:
        learner = learner_class(self.job)(self.job, self.edges, self.model.sections["UNIT"])
        keys = to_keys(costs)
        return learner.fit(
            Outcomes(sample.bins, sample.labels, sample.weights, keys), self.key(FITTING)
        )
