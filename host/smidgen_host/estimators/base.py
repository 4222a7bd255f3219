"""What the three estimators share: reading X, planning the job, and saving the model."""

import os
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from smidgen_host.errors import UserError
from smidgen_host.estimators import inputs
from smidgen_host.model_file import SavedModel
from smidgen_host.problem import Problem
from smidgen_host.reference.training import fit
from smidgen_host.tables.columns import Column, Matrix

_SEEDS = 1 << 30
_JOB_OPTIONS = ("learner", "rounds", "vote", "input", "bins", "leaves", "depth", "sample")
_JOB_OPTIONS += ("false_alarms", "background")


class Estimator(BaseEstimator):
    _METHODS: ClassVar[tuple[str, ...]]
    method: str
    ram: int
    categorical: Any
    random_state: Any
    model_: SavedModel

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a .smg file, with the names of the columns, categories and classes."""
        check_is_fitted(self)
        self.model_.save(path)

    def encode(self, X: Any) -> np.ndarray:
        """X as the float32 rows that a board takes: categories as codes, and NaN for missing."""
        return np.ascontiguousarray(self._features(X)[:])

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _training_features(self, X: Any) -> tuple[Matrix, tuple[Column, ...]]:
        vars(self).pop("model_", None)  # a fit that fails must not leave half of the last one
        table = inputs.as_table(X)
        validate_data(self, table, skip_check_array=True)
        columns = inputs.describe(table, self.categorical)
        return inputs.encode(table, columns), columns

    def _features(self, X: Any) -> Matrix:
        check_is_fitted(self)
        table = inputs.as_table(X)
        validate_data(self, table, reset=False, skip_check_array=True)
        assert self.model_.names
        return inputs.encode(table, self.model_.names.columns)

    def _train(self, problem: Problem) -> None:
        if self.method not in self._METHODS:
            raise UserError(f"method must be {' or '.join(self._METHODS)}, not {self.method!r}.")
        options = {name: _plain(getattr(self, name, None)) for name in _JOB_OPTIONS}
        job = problem.job(self.method, _plain(self.ram), seed=self._seed(), **options)
        self.model_ = SavedModel(fit(job, problem.rows), problem.names)

    def _seed(self) -> int:
        """A whole number is the seed itself, so that the command line gives the same model."""
        if isinstance(self.random_state, Integral) and int(self.random_state) >= 0:
            return int(self.random_state) % _SEEDS
        return int(check_random_state(self.random_state).randint(_SEEDS))


def _plain(value: Any) -> Any:
    """A parameter grid often holds NumPy's numbers."""
    return value.item() if isinstance(value, np.generic) else value
