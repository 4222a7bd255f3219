"""Checking what a caller passes to M2LID."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_array

from smidgen_host.errors import UserError
from smidgen_host.m2lid.tasks import COMMON, RARE, UNLABELLED


def _each_view(X: Any) -> Any:
    several = isinstance(X, list | tuple) and len(X) and np.ndim(X[0]) == 2
    return X if several else [X]


def column_names(X: Any) -> list[list[Any]]:
    """Of each view; none unless it is a data frame."""
    return [list(getattr(view, "columns", ())) for view in _each_view(X)]


def as_views(X: Any) -> list[Any]:
    """One matrix for each view, from a list of matrices or from a single one."""
    options: dict[str, Any] = {"accept_sparse": "csr", "dtype": float, "ensure_all_finite": False}
    views: list[Any] = [check_array(view, **options) for view in _each_view(X)]
    if len({view.shape[0] for view in views}) > 1:
        sizes = ", ".join(str(view.shape[0]) for view in views)
        raise UserError(f"Every view must describe the same rows, but these have {sizes}.")
    return views


def kinds(views: list[Any]) -> list[str]:
    """What must stay the same between fitting and scoring."""
    return [f"{v.shape[1]} {'sparse' if sparse.issparse(v) else 'dense'} columns" for v in views]


def as_labels(y: Any, rows: int) -> np.ndarray:
    labels = _one_each(y, rows, "y")
    try:
        labels = np.nan_to_num(labels.astype(float), nan=UNLABELLED)
        valid = np.isin(labels, (UNLABELLED, COMMON, RARE)).all()
    except (TypeError, ValueError):
        valid = False
    if not valid:
        raise UserError("y must hold 1 for rare, 0 for common, and -1 or NaN for unlabelled.")
    for label, name in ((RARE, "rare"), (COMMON, "common")):
        if label not in labels:
            raise UserError(
                f"No row is labelled {name} ({label}). Label at least one, in any task."
            )
    return labels.astype(np.int64)


def as_tasks(task: Any, rows: int) -> tuple[list[Any], np.ndarray]:
    """The tasks' names, and each row's position among them."""
    if task is None:
        return [None], np.zeros(rows, np.int64)
    given = np.full(rows, task) if np.ndim(task) == 0 else _one_each(task, rows, "task")
    if any(name is None or name != name for name in set(given.tolist())):
        raise UserError("Every row needs a task, but some are missing.")
    names, numbers = np.unique(given, return_inverse=True)
    return names.tolist(), numbers


def _one_each(values: Any, rows: int, name: str) -> np.ndarray:
    values = np.asarray(values)
    if values.shape != (rows,):
        raise UserError(f"{name} needs one value for each of {rows} rows, not {values.shape}.")
    return values
