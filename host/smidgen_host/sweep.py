"""Held-out quality at several RAM budgets."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from smidgen_host.errors import UserError
from smidgen_host.model_file import SavedModel
from smidgen_host.problem import Problem
from smidgen_host.quality import measure_answers
from smidgen_host.reference.training import fit
from smidgen_host.summary import ram_to_predict
from smidgen_shared.job import Job

TOLERANCE = 0.01


@dataclass(frozen=True)
class Point:
    """One budget, trained once for each seed."""

    job: Job
    ram_to_predict: int
    runs: list[dict[str, float | None]]

    def values(self, measure: str) -> list[float]:
        return [value for run in self.runs if (value := run.get(measure)) is not None]

    def means(self) -> dict[str, float | None]:
        found = {measure: self.values(measure) for measure in self.runs[0]}
        return {name: float(np.mean(values)) if values else None for name, values in found.items()}


def try_budget(jobs: Sequence[Job], train: Problem, test: Problem) -> Point:
    models = [SavedModel(fit(job, train.rows)) for job in jobs]
    runs = [measure_answers(model.job, test, model.answers(test.rows.features)) for model in models]
    return Point(jobs[0], max(map(ram_to_predict, models)), runs)


def main_measure(point: Point) -> str:
    """The one to choose a budget by. Higher is better."""
    for measure in ("auc", "savings", "accuracy"):
        if point.values(measure):
            return measure
    raise UserError(
        "The held-out rows need both normal and anomalous ones, to tell which budget does better. "
        "Name their column with --label, or choose other rows with --test or --split."
    )


def smallest_adequate(points: Sequence[Point], measure: str) -> Point:
    """The first of these rising budgets that comes within TOLERANCE of the best."""
    means = np.array([np.mean(point.values(measure)) for point in points])
    return points[int(np.argmax(means >= means.max() - TOLERANCE))]
