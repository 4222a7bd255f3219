"""How good a model's answers are."""

import numpy as np

from smidgen_host.problem import Problem


def measure(problem: Problem, predictions: np.ndarray) -> dict[str, float | None]:
    """Accuracy, total cost, and savings: the share saved of the best constant answer's cost."""
    cost = float(problem.costs_of(predictions).sum())
    constant = min(problem.costs_of(answer).sum() for answer in range(len(problem.names.classes)))
    return {
        "accuracy": float(np.mean(predictions == problem.rows.labels)),
        "cost": cost,
        "savings": float(1 - cost / constant) if constant > 0 else None,
    }
