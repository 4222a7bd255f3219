"""The two cost-sensitive classifiers."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils import assert_all_finite, check_array, check_consistent_length, column_or_1d
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets

from smidgen_host.errors import UserError
from smidgen_host.estimators.base import Estimator
from smidgen_host.estimators.costs import settle_costs
from smidgen_host.names import Names
from smidgen_host.problem import Problem
from smidgen_host.reference.learners.tree import FULL_VOTE
from smidgen_host.reference.rows import Rows


class _Classifier(ClassifierMixin, Estimator):
    class_weight: Any
    cost_matrix: Any

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """`sample_weight` is the price of getting each row wrong, in any unit."""
        features, columns = self._training_features(X)
        labels = self._number_classes(y, features.shape[0])
        costs, matrix = settle_costs(
            labels, self.classes_, sample_weight, self.class_weight, self.cost_matrix
        )
        if not costs.any():
            raise UserError("Every row has a weight of zero, so there is nothing to learn.")
        names = Names(columns, tuple(map(str, self.classes_)))
        self._train(Problem(Rows(features, labels, costs), names, matrix))
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The answer that is expected to cost least."""
        features = self._features(X)
        return self.classes_[self.model_.predict(features)]

    def decision_function(self, X: Any) -> np.ndarray:
        """The board's score for two classes, and otherwise each class's votes.

        These are weighted by cost. They rank rows, but they are not calibrated.
        """
        features = self._features(X)
        scores = self.model_.score if len(self.classes_) == 2 else self.model_.votes
        return scores(features).astype(np.float64)

    def _number_classes(self, y: Any, rows: int) -> np.ndarray:
        if y is None:
            raise UserError("A classifier requires y to be passed, but the target y is None.")
        y = column_or_1d(y, warn=True)
        check_consistent_length(range(rows), y)
        assert_all_finite(y, input_name="y")
        if y.dtype == object and isinstance(y[0], str):
            self.classes_, labels = _number_strings(y)
        else:
            check_classification_targets(y)
            self.classes_ = np.unique(y)
            labels = np.searchsorted(self.classes_, y)
        if len(self.classes_) < 2:
            raise UserError("y has one class. For normal rows alone, use AnomalyDetector.")
        return labels


def _number_strings(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """By hashing, since sorting millions of Python strings takes longer than the fit."""
    names = set(y)
    if strays := [name for name in names if not isinstance(name, str)]:
        raise UserError(f"y holds text, but also {strays[0]!r}. Every row needs a label.")
    numbers = {name: number for number, name in enumerate(sorted(names))}
    return np.array(list(numbers), object), np.fromiter(map(numbers.get, y), np.intp, len(y))


class CostingClassifier(_Classifier):
    """Costing: each member learns from a small sample, drawn in proportion to the rows' costs.

    A row's cost is its `sample_weight` times its `class_weight`. Or give
    `cost_matrix[true][answer]`, in the order of `classes_`. `method="bagging"` ignores costs.
    `ram` is the board's budget in bytes, and settings left at None are planned from it.

    >>> model = CostingClassifier(ram=24_000, class_weight={"fault": 20}).fit(X, y)
    >>> model.save("pump.smg")
    """

    _METHODS = ("costing", "bagging")

    def __init__(
        self,
        *,
        method: str = "costing",
        learner: str = "tree",
        ram: int = 32768,
        rounds: int = 40,
        class_weight: Any = None,
        cost_matrix: Any = None,
        vote: str = "confidence",
        bins: int | None = None,
        leaves: int | None = None,
        depth: int | None = None,
        sample: int | None = None,
        categorical: Sequence[str | int] | None = None,
        input: str = "float32",
        random_state: Any = 0,
    ) -> None:
        self.method, self.learner, self.ram, self.rounds = method, learner, ram, rounds
        self.class_weight, self.cost_matrix, self.vote = class_weight, cost_matrix, vote
        self.bins, self.leaves, self.depth, self.sample = bins, leaves, depth, sample
        self.categorical, self.input, self.random_state = categorical, input, random_state

    @available_if(lambda self: self.learner in ("tree", "stump"))
    def predict_proba(self, X: Any) -> np.ndarray:
        """Each class's share of the cost among similar rows. Not a calibrated probability.

        If a missed fault costs 20, a row with 1 chance in 21 of being one gets about 0.5.
        """
        features = self._features(X)
        leads = self.model_.votes(features) / (FULL_VOTE * self.model_.job.members())
        return leads + (1 - leads.sum(axis=1, keepdims=True)).clip(0) / len(self.classes_)


class QueryClassifier(_Classifier):
    """Cost-sensitive query learning: members learn each answer's cost where the rest are unsure.

    `method` is "csq-cu", which goes by the vote's margin, or "csq-ci", by the Z-value.
    `fit` takes labels and costs as CostingClassifier does, and `fit_costs` takes a cost for
    each row and action.

    >>> model = QueryClassifier().fit_costs(X, costs[["skip", "mail"]])
    >>> model.predict(X)  # "skip" or "mail"
    """

    _METHODS = ("csq-cu", "csq-ci")

    def __init__(
        self,
        *,
        method: str = "csq-cu",
        learner: str = "tree",
        ram: int = 32768,
        rounds: int = 40,
        class_weight: Any = None,
        cost_matrix: Any = None,
        vote: str = "confidence",
        bins: int | None = None,
        leaves: int | None = None,
        depth: int | None = None,
        sample: int | None = None,
        categorical: Sequence[str | int] | None = None,
        input: str = "float32",
        random_state: Any = 0,
    ) -> None:
        self.method, self.learner, self.ram, self.rounds = method, learner, ram, rounds
        self.class_weight, self.cost_matrix, self.vote = class_weight, cost_matrix, vote
        self.bins, self.leaves, self.depth, self.sample = bins, leaves, depth, sample
        self.categorical, self.input, self.random_state = categorical, input, random_state

    def fit_costs(self, X: Any, costs: Any) -> Self:
        """`costs` has a column for each action: negative for a gain, and NaN where unknown.

        `classes_` are then a frame's column names, or an array's column numbers.
        """
        if self.class_weight is not None or self.cost_matrix is not None:
            raise UserError("fit_costs is given every cost: unset class_weight and cost_matrix.")
        features, columns = self._training_features(X)
        values = check_array(
            costs,
            dtype=np.float32,  # pyright: ignore[reportArgumentType]
            order="C",
            ensure_all_finite="allow-nan",  # pyright: ignore[reportArgumentType]
            ensure_min_features=2,
            input_name="costs",
        )
        check_consistent_length(range(features.shape[0]), values)
        if (unknown := np.isnan(values).all(axis=1)).any():
            raise UserError(f"Row {unknown.argmax()} has no cost for any action. Drop it.")
        self.classes_ = np.array(list(getattr(costs, "columns", range(values.shape[1]))))
        names = Names(columns, tuple(map(str, self.classes_)))
        self._train(Problem.of_actions(features, values, names))
        return self
