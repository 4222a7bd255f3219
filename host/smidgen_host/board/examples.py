"""A small, fixed job for each method and learner, with rows that exercise every kernel."""

from typing import Any

import numpy as np

from smidgen_host.problem import make_job
from smidgen_host.reference.fixed import draw
from smidgen_host.reference.rows import Rows
from smidgen_shared.job import Job
from smidgen_shared.plan import learners
from smidgen_shared.spec import choices

_ROWS = 160
_FEATURES = 4


def covering_pairs() -> list[tuple[str, str]]:
    """Pairs of method and learner in which each method and each learner appears."""
    every = [(method, learner) for method in choices("method") for learner in learners(method)]
    pairs: list[tuple[str, str]] = []
    for method, learner in every:
        if all(method != pair[0] for pair in pairs) or all(learner != pair[1] for pair in pairs):
            pairs.append((method, learner))
    return pairs


def example(method: str, learner: str, **options: Any) -> tuple[Job, Rows]:
    """The last feature is a category. Float rows also hold missing and infinite values."""
    options = {"rounds": 3, "sample": 60, "bins": 16, "leaves": 6, "categorical": (3,)} | options
    job = make_job(method, _FEATURES, 2, 32768, learner=learner, **options)
    draws = draw(1, np.arange(_ROWS * _FEATURES, dtype=np.uint32)).reshape(_ROWS, _FEATURES)
    values = (draws % 2000).astype(np.float32) - 1000
    values[:, 3] %= 5
    labels = ((values[:, 0] + values[:, 1] > 500) | (values[:, 3] == 2)).astype(np.int64)
    if job.input == "f":
        values[:, 1] /= 4096
        values[::11, 0], values[5, 2] = np.nan, -np.inf
    costs = (1 + labels * (draws[:, 2] % 20)).astype(np.float32)
    return job, Rows(values, labels * (not job.false_alarms), costs[:, None])
