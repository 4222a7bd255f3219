"""How good a model's answers are."""

import numpy as np

from smidgen_host.problem import Problem
from smidgen_shared.job import Job


def measure(problem: Problem, predictions: np.ndarray) -> dict[str, float | None]:
    """Accuracy, total cost, and savings: the share saved of the best constant answer's cost."""
    cost = float(problem.costs_of(predictions).sum())
    constant = min(problem.costs_of(answer).sum() for answer in range(len(problem.names.classes)))
    accuracy: float | None = float(np.mean(predictions == problem.rows.labels))
    if problem.by_action:  # any of the cheapest is right, and which that is may be unknown
        cheapest = problem.rows.costs.min(axis=1)
        right = problem.costs_of(predictions) == cheapest
        accuracy = None if np.isnan(cheapest).any() else float(right.mean())
    return {
        "accuracy": accuracy,
        "cost": cost,
        "savings": float(1 - cost / constant) if constant > 0 else None,
    }


def measure_alarms(
    problem: Problem, alarms: np.ndarray, scores: np.ndarray
) -> dict[str, float | None]:
    """For a detector. Rows without a label count as normal."""
    anomalous = problem.rows.labels == 1
    anomalies, normals = int(anomalous.sum()), int((~anomalous).sum())
    found: dict[str, float | None] = {
        "false_alarms": float(alarms[~anomalous].mean()) if normals else None
    }
    if anomalies:
        found["detected"] = float(alarms[anomalous].mean())
    if anomalies and normals:
        from sklearn.metrics import roc_auc_score

        found["auc"] = float(roc_auc_score(anomalous, scores))
        found |= measure(problem, alarms)
    return found


def measure_answers(
    job: Job, problem: Problem, answers: tuple[np.ndarray, np.ndarray]
) -> dict[str, float | None]:
    """Whichever measures suit the kind of model."""
    return measure_alarms(problem, *answers) if job.false_alarms else measure(problem, answers[0])
