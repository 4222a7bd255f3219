"""From filled-in labels to models that boards can hold."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from smidgen_host.fleet.folding import fold, standardised
from smidgen_host.m2lid.tasks import TaskScaling
from smidgen_host.model_file import SavedModel
from smidgen_host.names import Names
from smidgen_host.problem import Problem
from smidgen_host.reference.rows import Rows
from smidgen_host.reference.training import fit
from smidgen_shared.spec import choose

MISS_COST = 2.0


def for_fleet(
    values: np.ndarray,
    classes: np.ndarray,
    costs: np.ndarray,
    names: Names,
    ram: int,
    input: str = "float32",
    **options: Any,
) -> SavedModel:
    """One model for every board. It learns from raw rows, since tasks' scales differ."""
    problem = Problem(Rows(values, classes, costs.astype(np.float32)[:, None]), names)
    model = fit(problem.job("costing", ram, **options), problem.rows)
    choose(model.job, "input", input)  # thresholds are the same for either type
    return SavedModel(model, names)


def for_each_task(
    values: np.ndarray,
    classes: np.ndarray,
    costs: np.ndarray,
    tasks: np.ndarray,
    names: Names,
    ram: int,
    **options: Any,
) -> Iterator[SavedModel]:
    """One model learns from every task's z-scores. Each task gets it in its own raw units."""
    scaling, categorical = TaskScaling(values, tasks), list(names.categorical)
    mean, deviation = scaling.mean, scaling.deviation
    mean[:, categorical], deviation[:, categorical] = 0, 1
    scores = standardised(values, mean[tasks], deviation[tasks])
    model = for_fleet(scores, classes, costs, names, ram, **options)
    return (SavedModel(fold(model, *own), names) for own in zip(mean, deviation, strict=True))
