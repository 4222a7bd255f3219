"""A Python user's arrays or data frame, as a learning problem."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from smidgen_host.errors import UserError
from smidgen_host.names import Names
from smidgen_host.problem import Problem
from smidgen_host.reference.rows import Rows
from smidgen_host.tables.columns import Column, positional_names


def as_features(X: Any, names: Names | None = None) -> np.ndarray:
    """A data frame's columns are matched by name, if the model has `names`."""
    wanted = [column.name for column in names.columns] if names else []
    if hasattr(X, "columns") and wanted != positional_names(len(wanted)):
        titles = {str(title): title for title in X.columns}
        if lacking := [name for name in wanted if name not in titles]:
            raise UserError(f"X has no column {lacking[0]!r}, which the model learned from.")
        X = X[[titles[name] for name in wanted]]
    try:
        features = np.asarray(X, np.float32)
    except ValueError as error:
        raise UserError(
            f"X must hold numbers alone: give categories as codes ({error})."
        ) from error
    if features.ndim != 2 or not features.shape[1]:
        raise UserError(f"X must have the shape (rows, features), not {features.shape}.")
    return features


def as_problem(X: Any, y: ArrayLike | None, cost: ArrayLike) -> tuple[Problem, np.ndarray]:
    """The problem, and the label that each class number stands for. No `y` means normal."""
    features = as_features(X)
    count, width = features.shape
    detects, y = y is None, np.zeros(count, int) if y is None else y
    if np.shape(y) != (count,) or np.shape(cost) not in ((), (count,)):
        raise UserError(f"y and cost must each have one value for each of the {count} rows of X.")
    costs = np.broadcast_to(np.asarray(cost, np.float32), count)
    if not (np.isfinite(costs) & (costs >= 0)).all():
        raise UserError("A cost must be a finite number, zero or more.")
    classes, labels = np.unique(np.asarray(y), return_inverse=True)
    classes = np.arange(2) if detects else classes
    titles = getattr(X, "columns", positional_names(width))
    names = Names(tuple(Column(str(title)) for title in titles), tuple(map(str, classes)))
    return Problem(Rows(features, labels, costs[:, None].copy()), names), classes
