"""Costs as scikit-learn gives them: a weight for each row, a weight for each class, or a matrix."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.utils import check_array

from smidgen_host.errors import UserError
from smidgen_host.problem import matrix_prices


def _checked(values: Any, name: str, shape: tuple[int, ...]) -> np.ndarray:
    costs = check_array(values, dtype=np.float32, ensure_2d=False, input_name=name)  # pyright: ignore[reportArgumentType]
    if costs.shape != shape:
        raise UserError(f"{name} must have the shape {shape}, not {costs.shape}.")
    if costs.min() < 0:
        raise UserError(f"Negative values in {name}: a cost must be zero or more.")
    return costs


def settle_costs(
    labels: np.ndarray, classes: np.ndarray, sample_weight: Any, class_weight: Any, matrix: Any
) -> tuple[np.ndarray, np.ndarray | None]:
    """The `costs` and the `matrix` of a problem."""
    if matrix is not None:
        if sample_weight is not None or class_weight is not None:
            raise UserError("Give cost_matrix or weights, not both.")
        matrix = _checked(_in_order(matrix, classes), "cost_matrix", 2 * classes.shape)
        if (matrix.min(axis=1) < matrix.diagonal()).any():
            raise UserError("In cost_matrix, a wrong answer costs less than the right one.")
        return matrix_prices(matrix)[labels, None], matrix
    costs = _class_prices(labels, classes, class_weight)[labels]
    if sample_weight is not None:
        weights = [sample_weight] * len(labels) if np.isscalar(sample_weight) else sample_weight
        costs *= _checked(weights, "sample_weight", labels.shape)
    return costs[:, None], None


def _in_order(matrix: Any, classes: np.ndarray) -> Any:
    """A pandas frame that names its rows or columns is read by those names."""
    if not hasattr(matrix, "loc"):
        return matrix
    names, picks = classes.tolist(), []
    for given in (list(matrix.index), list(matrix.columns)):
        is_named = set(names) <= set(given)
        if not is_named and given != list(range(len(given))):
            raise UserError(f"cost_matrix names {given}, but the classes are {names}.")
        picks.append(names if is_named else given)
    return matrix.loc[picks[0], picks[1]]


def _class_prices(labels: np.ndarray, classes: np.ndarray, class_weight: Any) -> np.ndarray:
    if class_weight == "balanced":
        counts = np.bincount(labels, minlength=len(classes)).clip(1)
        return (len(labels) / len(classes) / counts).astype(np.float32)
    if not isinstance(class_weight, Mapping | None):
        raise UserError('class_weight must be "balanced" or a dict such as {"fault": 20}.')
    prices, names = class_weight or {}, classes.tolist()
    # A fold may lack a class. But if another then has no price, the name is probably misspelt.
    if (unknown := [name for name in prices if name not in names]) and set(names) - set(prices):
        raise UserError(f"class_weight names {unknown[0]!r}, but the classes are {names}.")
    return _checked([prices.get(name, 1) for name in names], "class_weight", classes.shape)
