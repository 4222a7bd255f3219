"""Smidgen on the computer: train in NumPy, talk to a board, and check that the two agree."""

from importlib import import_module
from typing import Any

# Loaded on first use, so that the command line starts quickly.
_HOMES = {
    "AnomalyDetector": "estimators",
    "CostingClassifier": "estimators",
    "QueryClassifier": "estimators",
    "savings_score": "estimators",
    "savings_scorer": "estimators",
    "from_sklearn": "importing",
    "M2LID": "m2lid",
    "Board": "board.board",
    "load": "model_file",
}
__all__ = list(_HOMES)  # pyright: ignore[reportUnsupportedDunderAll]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
